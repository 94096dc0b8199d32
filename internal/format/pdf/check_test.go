package pdf_test

import (
	"fmt"
	"image"
	"image/draw"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/present/results"
	"github.com/lacuna-mcp/lacuna/internal/tools/checktools"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
)

func withoutOCR(t testing.TB) *tooltest.Desk { return tooltest.New(t).WithoutOCR() }

func leakClasses(c results.CheckedFile) []string {
	var classes []string
	for _, s := range c.Survivors {
		classes = append(classes, s.Class)
	}
	for _, held := range c.OffPage {
		if held.Severity == check.Leak {
			classes = append(classes, held.Class)
		}
	}
	return classes
}

func TestEveryFailedRedactionLeaksAndNoLookAlikeDoes(t *testing.T) {
	for _, c := range pdftest.Cases() {
		t.Run(c.Name, func(t *testing.T) {
			result := withoutOCR(t).Check(c.PDF)
			if c.Class == "" && result.Outcome != check.Clean || c.Class != "" && (result.Outcome != check.Leak || !slices.Contains(leakClasses(result), c.Class)) {
				t.Errorf("want class %q, got:\n%s", c.Class, result.Text())
			}
			if encoded, _ := job.Encode(result); strings.Contains(string(encoded)+result.Text(), "536") {
				t.Errorf("the result holds the value: %s", encoded)
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	file := func(content, trailer string) []byte {
		var f pdftest.File
		f.Page(content, "", "")
		f.Trailer = "/Info " + f.Add("<<"+trailer+">>")
		return f.Bytes()
	}
	hello := pdftest.Text(72, 700, "Hello")
	var damaged, cut, unmapped, filled, credited, stamped pdftest.File
	stamped.Page(hello, "", "/Annots[<</Subtype/Stamp/Rect[9 9 99 29]/AP<</D "+stamped.Stream("/BBox[0 0 90 20]", pdftest.Text(0, 0, "Hartley"))+">>>>]")
	credited.Page(hello, "", "/Metadata "+credited.Stream("", `<Iptc4xmpCore:CreatorContactInfo Iptc4xmpCore:CiEmailWork="jo@example.com"/>`))
	cut.Page("/X Do", "/XObject<</X "+cut.Stream("/Subtype/Form/BBox[0 0 9 9]/Filter/FlateDecode", "x\x9c\x01\x20\x00\xdf\xffq Q q Q")+">>", "")
	filled.Page(hello, "", "/Annots[<</Subtype/Widget/FT/Tx/Rect[9 9 99 29]/V("+pdftest.Secret+")>>]")
	damaged.Page("/X Do", "/XObject<</X "+damaged.Stream("/Subtype/Form/BBox[0 0 9 9]/Filter/FlateDecode", "x\x9c\xff\xff\xff")+">>", "")
	unmapped.Page("BT /F 12 Tf 72 700 Td <000100020003> Tj ET", "/Font<</F<</Subtype/Type0/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2>>]>>>>", "")
	for name, c := range map[string]struct {
		data []byte
		want check.Outcome
	}{
		"a name in plain sight":           {pdftest.Lines("Mrs Patricia Hartley attended."), check.Clean},
		"an identifier in plain sight":    {pdftest.Lines("SSN " + pdftest.Secret), check.Review},
		"an author":                       {file(hello, "/Author(jo@example.com)"), check.Review},
		"a shown identifier in metadata":  {file(pdftest.Text(72, 700, pdftest.Secret), "/Title("+pdftest.Secret+")"), check.Review},
		"white words on their own":        {file(hello+"1 g "+pdftest.Text(72, 300, "keywords here"), ""), check.Review},
		"white words in a gap":            {file(hello+"1 g "+pdftest.Text(103, 700, "dear Hartley"), ""), check.Leak},
		"any covered words":               {file(hello+"70 695 40 18 re f", ""), check.Leak},
		"a stream that is cut short":      {cut.Bytes(), check.Incomplete},
		"a field that viewers draw":       {filled.Bytes(), check.Review},
		"a photographer's address":        {credited.Bytes(), check.Review},
		"a stamp's other appearance":      {stamped.Bytes(), check.Review},
		"a damaged stream":                {damaged.Bytes(), check.Incomplete},
		"a font without a character map":  {unmapped.Bytes(), check.Incomplete},
		"an attachment of an unread kind": {pdftest.Attached("a.bin", []byte("\x00\x01\x02\x03\xff\x00\x00\x80")), check.Incomplete},
	} {
		if got := withoutOCR(t).Check(c.data); got.Outcome != c.want || got.Clean != (c.want == check.Clean) {
			t.Errorf("%s: want %s, got %s", name, c.want, got.Text())
		}
	}
}

var scanLines = []string{"The committee reviewed the quarterly ledger.", "Taxpayer number " + pdftest.Secret + " remains unchanged"}

func textLayer(words map[string]geom.Rect) string {
	var out strings.Builder
	for _, word := range strings.Fields(strings.Join(scanLines, " ")) {
		b := words[word]
		fmt.Fprintf(&out, "BT 3 Tr /F3 1 Tf %g 0 0 12 %g %g Tm (%s) Tj ET\n", b.Width()/0.6/float64(len(word)), b.X0, words["Taxpayer"].Y1-9.5+19.5*float64(int((b.Y1-words["Taxpayer"].Y1+6)/15)), word)
	}
	return out.String()
}

func TestScans(t *testing.T) {
	boxOver := func(_ *image.Gray, words map[string]geom.Rect) string {
		b := words[pdftest.Secret].Grow(2)
		return fmt.Sprintf("%g %g %g %g re f", b.X0, b.Y0, b.Width(), b.Height())
	}
	burnt := func(picture *image.Gray, words map[string]geom.Rect) string {
		b := words[pdftest.Secret].Grow(3)
		draw.Draw(picture, image.Rect(int(2*b.X0), 400-int(2*b.Y1), int(2*b.X1), 400-int(2*b.Y0)), image.Black, image.Point{}, draw.Src)
		return textLayer(words)
	}
	bare := pdftest.ScannedPage(t, func(*image.Gray, map[string]geom.Rect) string { return "" }, scanLines...)
	var outlined pdftest.File
	outlined.Page(pdftest.Outlines(t, 72, 700, scanLines[1])+"182 696 88 16 re f", "", "")
	for class, data := range map[string][]byte{
		"covered-picture": pdftest.ScannedPage(t, boxOver, scanLines...), "ocr-layer": pdftest.ScannedPage(t, burnt, scanLines...), "covered-outlines": outlined.Bytes(),
	} {
		if got := withoutOCR(t).Check(data); !slices.Contains(leakClasses(got), class) {
			t.Errorf("want %s, got %s", class, got.Text())
		}
	}
	layered := pdftest.ScannedPage(t, func(_ *image.Gray, words map[string]geom.Rect) string { return textLayer(words) }, scanLines...)
	if got := withoutOCR(t).Check(layered); got.Outcome != check.Review || len(got.Regions) != 1 || len(got.Hidden) != 0 {
		t.Errorf("an OCR layer that matches its scan: %s", got.Text())
	}
	if got := withoutOCR(t).Check(bare); got.Outcome != check.Incomplete {
		t.Errorf("a scan without Tesseract: %s", got.Text())
	}
	pdftest.Needs(t, "tesseract")
	if got := tooltest.New(t).Check(bare); got.Outcome != check.Review || len(got.Regions) != 1 {
		t.Errorf("a scan with Tesseract: %s", got.Text())
	}
}

func TestWordsBlottedOutOfAScan(t *testing.T) {
	pdftest.Needs(t, "tesseract")
	const width, height = 1224, 400
	scan, words := pdftest.Scan(t, width, height, 26, "The committee reviewed the quarterly ledger.", "Signed by Thackeby without delay")
	word := words["Thackeby"].Inset(-8)
	blotted := func(from image.Image) string {
		picture := image.NewGray(scan.Rect)
		draw.Draw(picture, scan.Rect, from, image.Point{}, draw.Src)
		draw.Draw(picture, word, image.Black, image.Point{}, draw.Src)
		return string(picture.Pix)
	}
	const gray, paint = "/Subtype/Image/Width 1224/Height 400/BitsPerComponent 8/ColorSpace/DeviceGray", "q 612 0 0 200 0 0 cm /I Do Q "
	box := fmt.Sprintf("%d %d %d %d re f ", word.Min.X/2, (height-word.Max.Y)/2, word.Dx()/2, word.Dy()/2)
	label := fmt.Sprintf("1 g BT /F1 3 Tf %d %d Td (Withheld under exemption six of the Act) Tj ET", word.Min.X/2+1, (height-word.Max.Y)/2+4)
	for name, c := range map[string]struct{ content, mask string }{
		"by a picture over live text": {pdftest.Text(72, 40, "These words were pasted over") + paint, ""},
		"by its mask":                 {paint, "/SMask 3 0 R"},
		"by a redacted copy on top":   {paint + strings.Replace(paint, "/I", "/Copy", 1), ""},
		"by a box with a long label":  {paint + box + label, ""},
		"by a box as big as the page": {paint + "0 0 612 200 re f", ""},
		"by a box over its pattern":   {"q /Pattern cs /P scn 0 0 612 200 re f Q " + box, ""},
	} {
		var f pdftest.File
		f.Stream(gray, blotted(image.White))
		images := "/XObject<</I " + f.Stream(gray+c.mask, string(scan.Pix)) + "/Copy " + f.Stream(gray, blotted(scan)) + ">>"
		pattern := f.Stream("/PatternType 1/PaintType 1/BBox[0 0 612 200]/XStep 612/YStep 200/Resources<<"+images+">>", paint)
		f.Page(c.content, images+"/Pattern<</P "+pattern+">>", "/MediaBox[0 0 612 200]")
		if got := tooltest.New(t).Check(f.Bytes()); len(got.Survivors) == 0 {
			t.Errorf("%s: %s", name, got.Text())
		}
	}
}

func TestValuesBehindAnInnocentPicture(t *testing.T) {
	pdftest.Needs(t, "tesseract")
	const gray = "/Subtype/Image/BitsPerComponent 8/ColorSpace/DeviceGray"
	scan, _ := pdftest.Scan(t, 1224, 400, 26, scanLines...)
	ramp := make([]byte, 64*64)
	for i := range ramp {
		ramp[i] = byte(4 * (i % 64))
	}
	var thumbnail, backdrop pdftest.File
	thumbnail.Page(pdftest.Text(72, 700, "Taxpayer number"), "", "/Thumb "+thumbnail.Stream(gray+"/Width 1224/Height 400", string(scan.Pix)))
	backdrop.Page("q 100 0 0 100 60 650 cm /I Do Q 3 Tr "+pdftest.Text(72, 700, pdftest.Secret), "/XObject<</I "+backdrop.Stream(gray+"/Width 64/Height 64", string(ramp))+">>", "")
	for class, f := range map[string]*pdftest.File{"thumbnail": &thumbnail, "invisible": &backdrop} {
		if got := tooltest.New(t).Check(f.Bytes()); !slices.Contains(leakClasses(got), class) {
			t.Errorf("want %s, got %s", class, got.Text())
		}
	}
}

func TestSomePagesAreNeverClean(t *testing.T) {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "Hello"), "", "")
	f.Page(pdftest.Text(72, 700, "Hello")+"70 695 40 18 re f", "", "")
	for selection, want := range map[string]check.Outcome{"1": check.Incomplete, "2": check.Leak, "1–2": check.Leak} {
		desk := withoutOCR(t)
		desk.Reading.Pages = selection
		if got := desk.Check(f.Bytes()); got.Outcome != want {
			t.Errorf("pages %s: want %s, got %s", selection, want, got.Outcome)
		}
	}
	for _, selection := range []string{"0", "3", "2-1", "a", "1,,2"} {
		desk := withoutOCR(t)
		desk.Reading.Pages = selection
		if _, err := desk.TryOpen(f.Bytes()); err == nil || !strings.Contains(err.Error(), "pages") {
			t.Errorf("pages %q: got %v", selection, err)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range pdftest.Cases() {
		f.Add(c.PDF)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		desk := withoutOCR(t)
		d, err := desk.TryOpen(data)
		if err == nil {
			_, err = checktools.Check(t.Context(), desk.Env, "", d, nil)
		}
		if err != nil && strings.Contains(err.Error(), "internal") {
			t.Fatal(err)
		}
	})
}

func TestAPatchThatIsClippedAwayHidesNothing(t *testing.T) {
	data := pdftest.ScannedPage(t, func(_ *image.Gray, words map[string]geom.Rect) string {
		b := words[pdftest.Secret].Grow(2)
		return textLayer(words) + fmt.Sprintf("0 0 612 200 re 0 0 612 200 re W* n %g 0 0 %g %g %g cm BI /W 1 /H 1 /IM true ID \x00 EI", b.Width(), b.Height(), b.X0, b.Y0)
	}, scanLines...)
	if got := withoutOCR(t).Check(data); got.Outcome == check.Leak {
		t.Error(got.Text())
	}
}
