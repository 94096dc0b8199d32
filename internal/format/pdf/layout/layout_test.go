package layout_test

import (
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

func build(t testing.TB, stream string) *layout.Page {
	var f pdftest.File
	special := "/F4<</Subtype/Type1/BaseFont/Courier/FirstChar 1/LastChar 5/Widths[600 600 600 600 600]/Encoding<</Differences[1/fi/acute/uni05D0/uni05D1/uni05D2]>>>>"
	f.Page(stream, strings.Replace(pdftest.Fonts, "<<", "<<"+special, 1), "")
	doc := f.Open(t)
	pages, _ := doc.Pages()
	return new(layout.Builder).Build(content.NewInterpreter(content.NewLibrary(doc)).Page(pages[0], content.Graphics))
}

func TestText(t *testing.T) {
	at := pdftest.Text
	show := func(operators string) string { return "BT /F1 12 Tf 72 700 Td " + operators + " ET " }
	for name, c := range map[string]struct{ stream, want string }{
		"kerns and gaps":           {show("[(Wa) 40 (ter) -280 (fall) -3000 (cell)] TJ"), "Water fall\tcell"},
		"letter-spacing":           {show("3 Tc (CARLO) Tj 0 Tc (S) Tj"), "CARLOS"},
		"a soft hyphen":            {show("(Bren) Tj /Span<</ActualText<feff00ad>>>BDC [( ) 278] TJ EMC (nan) Tj"), "Brennan"},
		"a ligature":               {show("(So) Tj /F4 12 Tf <01> Tj /F1 12 Tf (a) Tj"), "Sofia"},
		"a separate accent":        {show("(Jos) Tj /F4 12 Tf [<02> 580] TJ /F1 12 Tf (e) Tj"), "José"},
		"false bold":               {show("[(A) 650 (An) 540 (nn)] TJ"), "Ann"},
		"right to left":            {show("/F4 12 Tf <050403> Tj"), "אבג"},
		"a number in Hebrew":       {show("(12-34 ) Tj /F4 12 Tf <050403> Tj"), "אבג 12-34"},
		"Hebrew in English":        {show("(the word ) Tj /F4 12 Tf <050403> Tj /F1 12 Tf ( here) Tj"), "the word אבג here"},
		"a gap filled later":       {at(72, 700, "Dear") + at(130, 700, "hello") + at(72, 680, "next") + at(101, 700, "Ann,"), "Dear Ann, hello\nnext"},
		"a label and its value":    {at(72, 700, "SSN:") + at(72, 680, "DOB:") + at(160, 700, "1") + at(160, 680, "2"), "SSN:\t1\nDOB:\t2"},
		"drawn from the bottom up": {at(72, 660, "three") + at(72, 680, "two") + at(72, 700, "one"), "one\ntwo\nthree"},
		"a rotated page":           {"0 1 -1 0 612 0 cm " + at(72, 100, "one") + at(72, 80, "two"), "one\ntwo"},
		"two columns, footer first and heading last": {
			at(300, 50, "footer") + at(72, 700, "a1") + at(72, 680, "a2") + at(300, 700, "b1") + at(300, 680, "b2") + at(72, 750, "heading"),
			"heading\na1\na2\nb1\nb2\nfooter",
		},
		"an inline image that holds EI and (": {"BI /W 6 /H 1 /BPC 8 /CS /G ID  EI (x EI " + at(72, 700, "after"), "after"},
	} {
		if got := build(t, c.stream).Text; got != c.want+"\n" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzContent(f *testing.F) {
	f.Add("q 1 0 0 1 5 5 cm /P<</ActualText(a)>>BDC BT /F4 9 Tf [<0305> 9 (12 b)]TJ (c)' ET EMC 0 0 m 1 2 3 4 5 6 c h W b* BI/W 1/H 1/F/AHx ID 00> EI Q")
	f.Fuzz(func(t *testing.T, stream string) {
		if strings.Contains(stream, "end") || strings.Contains(stream, "obj") {
			return // it would break the file around it
		}
		page, seen := build(t, stream), map[int32]bool{}
		for _, item := range page.Items {
			if seen[item.Glyph] || item.Start > item.End || int(item.End) > len(page.Text) {
				t.Fatalf("item %+v of %q", item, page.Text)
			}
			seen[item.Glyph] = true
		}
		for i, g := range page.Scene.Glyphs {
			if !g.Space && !seen[int32(i)] {
				t.Fatalf("glyph %d is missing from %q", i, page.Text)
			}
		}
	})
}
