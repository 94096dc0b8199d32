package content

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

func sceneOf(t *testing.T, f *pdftest.File) *Scene {
	t.Helper()
	doc := f.Open(t)
	pages, _ := doc.Pages()
	return NewInterpreter(NewLibrary(doc)).Page(pages[0], Graphics)
}

func TestGlyphsFollowTheTextState(t *testing.T) {
	const show = "[(a b) -500 (c)] TJ"
	var f pdftest.File
	form := f.Stream("/Subtype/Form/BBox[0 0 99 99]/Matrix[2 0 0 2 0 0]", "BT /F3 10 Tf 1 Tc 4 Tw 50 Tz 3 Ts 10 20 Td "+show+" ET")
	f.Page("1 0 0 1 100 0 cm /X Do", "/XObject<</X "+form+">>", "")
	scene := sceneOf(t, &f)
	for i, x := range []float64{120, 127, 138, 150} { // Courier is 0.6 em wide
		if got := scene.Glyphs[i].Origin; got.Sub(geom.Point{X: x, Y: 46}).Len() > 1e-9 {
			t.Errorf("glyph %d is at %v, want x=%g", i, got, x)
		}
	}
	run := scene.Runs[0]
	if source := scene.Streams[run.Stream].Data[run.Start:run.End]; string(source) != show || run.Size != 20 {
		t.Errorf("source %q, size %g", source, run.Size)
	}
}

func TestAPageOfSeveralStreamsIsOneProgram(t *testing.T) {
	var f pdftest.File
	f.Page("", "", "/Contents["+f.Stream("", "BT /F1 9 Tf (ab)")+" "+f.Stream("", "Tj ET")+"]")
	if glyphs := sceneOf(t, &f).Glyphs; len(glyphs) != 2 {
		t.Errorf("got %d glyphs", len(glyphs))
	}
}

func TestFormsThatMultiplyAreCutShortAndReported(t *testing.T) {
	var f pdftest.File
	form := f.Stream("/Subtype/Form/BBox[0 0 9 9]", "")
	for range 30 {
		form = f.Stream("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X "+form+">>>>", "/X Do /X Do /X Do")
	}
	self := f.Stream(fmt.Sprintf("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</S %s>>>>", f.Next(0)), "/S Do")
	f.Page("/S Do /X Do", "/XObject<</X "+form+"/S "+self+">>", "")
	if problems := sceneOf(t, &f).Problems; len(problems) != 1 || !strings.Contains(problems[0], "MiB of content") {
		t.Errorf("got %q", problems)
	}
}
