package pdf_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/checktools"
	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// tryRead runs the format alone, without Tesseract. It opens no embedded file.
func tryRead(t *testing.T, data []byte, options doc.Options) (*doc.Document, error) {
	options.Vision, options.Budget = vision.Choose(settings.OCRTesseract, "no-such-program"), guard.NewBudget(doc.MaxExpanded)
	return pdf.Format().Open(t.Context(), doc.FromBytes(data), options)
}

func read(t *testing.T, data []byte, options doc.Options) *doc.Document {
	t.Helper()
	d, err := tryRead(t, data, options)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// offPage describes each block after the pages as "place|hiding|traits|label|text".
func offPage(d *doc.Document) []string {
	names := map[doc.Traits]string{doc.StandIn: "stand-in", doc.WasOnPage: "was on page"}
	var blocks []string
	for _, part := range d.Parts[d.PageCount():] {
		for i, block := range part.Blocks {
			text := strings.TrimSpace(part.Slice(part.SpanOf(i)))
			blocks = append(blocks, fmt.Sprintf("%s|%s|%s|%s|%s", part.Place, block.Hiding, names[block.Traits], part.Label(i), text))
		}
	}
	return blocks
}

func TestWhatIsOffThePage(t *testing.T) {
	var f pdftest.File
	const rect = "/Rect[9 9 99 29]"
	annotations := "<</Subtype/Text" + rect + "/T(Jo)/NM(note-1)/Contents(Too long)/RC(<p>Too <b>long</b></p>)>>" +
		"<</Subtype/Link" + rect + "/A<</S/URI/URI(mailto:jo%40example.com)>>>>" +
		"<</Subtype/Widget/FT/Tx/Rect[9 40 99 60]/T(town)/V(Leeds)>>" +
		"<</Subtype/Widget/FT/Tx/Rect[9 70 99 90]/T(name)/V(Thackeby)/MK<</BG[0]>>>>"
	spare := f.Stream("/Subtype/Form/BBox[0 0 612 792]", pdftest.Text(72, 700, "An old draft"))
	page := f.Page("% made by hand\n/P<</MCID 0/ActualText(Marisol)>>BDC "+pdftest.Text(72, 700, "XXXXX")+"EMC",
		"/XObject<</Old "+spare+">>", "/Annots["+annotations+"]")
	xmp := f.Stream("", "<dc:title>Lease</dc:title><dc:creator>Jo Bloggs</dc:creator>")
	f.Catalog = "/Metadata " + xmp + "/StructTreeRoot<</K<</S/P/K 0/Pg " + page + "/ActualText(Marisol T)>>>>"
	f.Trailer = "/Info " + f.Add("<</Title(Notice)/Author(Jo)>>")
	f.Add("(forgotten)")

	d := read(t, f.Bytes(), doc.Options{})
	got := offPage(d)
	for _, want := range []string{
		"metadata|property||Title|Notice",
		"metadata|authorship||Author|Jo",
		"metadata|property||title|Lease",
		"metadata|authorship||creator|Jo Bloggs",
		"annotation:page1|comment|||Too long",
		"annotation:page1|markup|||note-1",
		"annotation:page1|authorship|||Jo",
		"link:page1|mail link|||mailto:jo@example.com",
		"form-field|visible||town|Leeds",
		"form-field|form field|stand-in|name|Thackeby",
		"page-data:page1|page data|||made by hand",
		"page-data:page1|page data|stand-in||Marisol",
		"tag:page1|alt text|stand-in||Marisol T",
		"unused-content:page1|undrawn content|was on page||An old draft",
		"orphan-object|leftover|||forgotten",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%s is missing from:\n%s", want, strings.Join(got, "\n"))
		}
	}
	want := pdf.Coverage{Metadata: true, AcroForm: true, Appearances: true}
	if coverage := d.Native.(*pdf.File).Coverage(); coverage != want || d.Title != "Notice" {
		t.Errorf("title %q, coverage %+v", d.Title, coverage)
	}
}

func TestAnEarlierRevisionSaysWhatWasHiddenThen(t *testing.T) {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "Shown")+pdftest.Text(200, 700, "Covered")+"198 696 72 15 re f", "", "")
	d := read(t, f.Updated("3 0 R", pdftest.Stream("", pdftest.Text(72, 700, "Now"))), doc.Options{})
	old := d.Parts[1]
	if old.Hiding != doc.PriorRevision || !old.Blocks[0].Has(doc.WasOnPage) || len(old.Hidden) != 1 {
		t.Fatalf("got %+v", old)
	}
	if hidden := old.Hidden[0]; old.Slice(hidden.Span) != "Covered" || hidden.Hiding != doc.Invisible {
		t.Errorf("hidden then: %+v", hidden)
	}
}

func TestACopyThatASaveLeftBehindIsNoBlock(t *testing.T) {
	var f pdftest.File
	f.Page("", "", "")
	info := f.Add("<</Title(Same)/Subject(Before)>>")
	f.Trailer = "/Info " + info
	got := offPage(read(t, f.Updated(info, "<</Title(Same)/Subject(After)>>"), doc.Options{}))
	if !slices.Contains(got, "prior-revision|earlier revision|||Before") || slices.Contains(got, "prior-revision|earlier revision|||Same") {
		t.Errorf("got %q", got)
	}
}

func TestHiddenSpansHaveCoversFirst(t *testing.T) {
	data := pdftest.ScannedPage(t, func(_ *image.Gray, words map[string]geom.Rect) string {
		b := words[pdftest.Secret].Grow(2)
		return fmt.Sprintf("%g %g %g %g re f ", b.X0, b.Y0, b.Width(), b.Height()) +
			pdftest.Text(72, 20, "Ask") + "3 Tr " + pdftest.Text(96, 20, "Marisol")
	}, scanLines...)
	page := read(t, data, doc.Options{}).Parts[0]
	if len(page.Hidden) != 2 || !page.Blocks[0].Has(doc.Scanned) {
		t.Fatalf("got %+v", page)
	}
	if cover := page.Hidden[0]; cover.Hiding != doc.CoveredPicture || cover.Span != (doc.Span{}) || cover.Area == nil {
		t.Errorf("the cover: %+v", cover)
	}
	if word := page.Hidden[1]; page.Slice(word.Span) != "Marisol" || !word.InGap || word.Area[0].X != 96 {
		t.Errorf("the word: %+v", word)
	}
}

func TestEmbeddedFilesArePassedOn(t *testing.T) {
	var f pdftest.File
	f.Page("", "", "/PieceInfo<</App<</Private "+f.Stream("", "\x89\x00\x00\x01")+">>>>")
	f.Catalog = "/AF[<</EF<</F " + f.Stream("", "notes") + ">>>>]"
	f.Stream("", "\x89\x00\x00\x02")
	f.Stream("", "\x00\x01\x00\x00 a piece of a font")
	d := read(t, f.Bytes(), doc.Options{})
	var got []string
	for _, e := range d.Embedded {
		got = append(got, fmt.Sprintf("%s|%s|%t", e.Place, pdf.ClassOf(e.Hiding), e.Fragment))
	}
	want := []string{"private-data:page1|private-data|false", "attachment 1|attachment|false", "orphan-object|orphan-object|true"}
	if !slices.Equal(got, want) || !slices.Contains(offPage(d), "orphan-object|leftover|||a piece of a font") {
		t.Errorf("files %q, blocks %q", got, offPage(d))
	}
}

func TestTextOnlyGivesTheSameTextGapsAndFiles(t *testing.T) {
	var outlined, damaged pdftest.File
	outlined.Page(pdftest.Text(72, 720, "Typed")+pdftest.Outlines(t, 72, 700, scanLines[1]), "", "")
	damaged.Page("", "", "/Metadata "+damaged.Stream("/Filter/FlateDecode", "x\x9c\xff\xff\xff"))
	scan := pdftest.ScannedPage(t, func(*image.Gray, map[string]geom.Rect) string { return "" }, scanLines...)
	withGaps := []pdftest.Case{{Name: "outlines", PDF: outlined.Bytes()}, {Name: "damage", PDF: damaged.Bytes()}, {Name: "scan", PDF: scan}}
	for i, c := range append(withGaps, pdftest.Cases()...) {
		full, quick := read(t, c.PDF, doc.Options{}), read(t, c.PDF, doc.Options{TextOnly: true})
		if full.Parts[0].Text != quick.Parts[0].Text || !slices.Equal(full.Gaps, quick.Gaps) || len(full.Embedded) != len(quick.Embedded) {
			t.Errorf("%s: %q with gaps %v, and %q with %v", c.Name, full.Parts[0].Text, full.Gaps, quick.Parts[0].Text, quick.Gaps)
		}
		if i < len(withGaps) && len(quick.Gaps) == 0 {
			t.Errorf("%s: no gap", c.Name)
		}
	}
}

func TestOtherPagesAreOnlyContext(t *testing.T) {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "First")+"BI", "", "")
	f.Page(pdftest.Text(72, 700, "Second"), "", "")
	f.Trailer = "/Info " + f.Add("<</Title(Notice)>>")
	d := read(t, f.Bytes(), doc.Options{Pages: "2"})
	if len(d.Parts) != 2 || d.Parts[0].Text != "First\n" || len(d.Gaps) != 0 || !slices.Equal(d.Selected, []int{1}) {
		t.Errorf("%d parts, gaps %v, selected %v", len(d.Parts), d.Gaps, d.Selected)
	}
}

func TestOnlyAMentionOfTheHeaderIsAnotherFormat(t *testing.T) {
	for text, want := range map[string]bool{"Files begin with %PDF-1.7": true, "%PDF-1.7\n": false, "x %PDF-1.7 1 0 obj endobj": false} {
		if _, err := tryRead(t, []byte(text), doc.Options{}); err == nil || errors.Is(err, doc.ErrOtherFormat) != want {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestOneOversizedPageIsUnreadAndSeveralAreRefused(t *testing.T) {
	withPages := func(pages int) []byte {
		var f pdftest.File
		form := f.Stream("/Subtype/Form", "")
		for range 8 {
			form = f.Stream("/Subtype/Form/Resources<</XObject<</X "+form+">>>>", strings.Repeat("/X Do ", 10))
		}
		for range pages {
			f.Page(pdftest.Text(72, 720, "Covered later")+"/X Do 70 710 200 30 re f", "/XObject<</X "+form+">>", "")
		}
		return f.Bytes()
	}
	if d := read(t, withPages(1), doc.Options{}); d.Parts[0].Text != "" || len(d.Gaps) == 0 {
		t.Errorf("one page: %q, gaps %v", d.Parts[0].Text, d.Gaps)
	}
	if _, err := tryRead(t, withPages(3), doc.Options{}); err == nil || !strings.Contains(err.Error(), "the pages together") {
		t.Errorf("three pages: %v", err)
	}
}

func TestAValueIsLocatedOnEachOfItsLines(t *testing.T) {
	d := read(t, pdftest.Lines("The one on file is 536-90-", "4399 today"), doc.Options{})
	start := int32(strings.Index(d.Parts[0].Text, "536"))
	got, err := d.Pages.Locate(t.Context(), [][]doc.Span{{{End: 3}, {Start: start, End: start + 12}}})
	if err != nil || len(got) != 3 {
		t.Fatalf("got %+v, %v", got, err)
	}
	last := got[2]
	if last.Span != 1 || last.X != 72 || math.Abs(last.Width-4*0.556*12) > 0.02 || last.Y > 704 || last.Y+last.Height < 712 {
		t.Errorf("got %+v", last)
	}
	blank := doc.Area{Box: geom.Box{X: 9, Y: 9, Width: 50, Height: 50}}
	occupied, err := d.Pages.Occupied(t.Context(), []doc.Area{blank, last.Area, {Page: 1}})
	if err != nil || !slices.Equal(occupied, []int{1, 2}) {
		t.Errorf("occupied: %v, %v", occupied, err)
	}
}

func TestIdentifiersAndHiddenTextAreMaskedWhateverTheKinds(t *testing.T) {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "\xc9mile Hartley, SSN "+pdftest.Secret)+pdftest.Text(72, 680, "The plan is")+
		pdftest.Text(140, 680, "merger")+"138 676 50 15 re f", "", "")
	desk := withoutOCR(t)
	narrow, err := checktools.ExtractFrom(desk.Env, desk.Open(f.Bytes()), input.KindFilter{Kinds: []detect.Kind{detect.Email}}, true)
	if want := "Émile Hartley, SSN •••-••-••••\nThe plan is ••••••\n"; err != nil || narrow.Pages[0].Text != want {
		t.Fatalf("got %+v, %v", narrow, err)
	}
	page := desk.Text(f.Bytes(), false).Pages[0]
	var spans []string
	for _, span := range page.Spans {
		spans = append(spans, span.Kind+"="+string([]rune(page.Text)[span.Start:span.End]))
	}
	if got := strings.Join(spans, "|"); got != "person=Émile Hartley|ssn="+pdftest.Secret+"|hidden=merger" {
		t.Errorf("spans: %s", got)
	}
}
