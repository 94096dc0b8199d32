package redact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	ot "github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/plan"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
)

func texts(list ...string) plan.Request { return plan.Request{Texts: list} }

func box(x, y, width, height float64, reason string) doc.Region {
	return doc.Region{Area: doc.Area{Box: geom.Box{X: x, Y: y, Width: width, Height: height}}, Reason: reason}
}

func TestATextFoundNowhereIsIncomplete(t *testing.T) {
	desk := tooltest.New(t).WithoutOCR()
	const line = "The lease of the orchard"
	for _, file := range [][]byte{pdftest.Lines(line), ot.Docx(ot.Paragraph(ot.Run(line))).Bytes(), []byte(line)} {
		some := desk.Redact(file, texts("orchard", "vineyard"))
		notes := strings.Join(some.Notes, " ")
		if some.Report.Verdict != audit.Incomplete || !slices.Equal(some.TextsNotFound, []int{1}) || some.Count != 1 {
			t.Errorf("verdict %s, not found %v, removed %d", some.Report.Verdict, some.TextsNotFound, some.Count)
		}
		if !strings.Contains(notes, "text 2 of 2") || strings.Contains(notes, "vineyard") {
			t.Errorf("notes: %s", notes)
		}
		if again := desk.Redact(some.File, texts("lease")); again.Report.Verdict != audit.Pass {
			t.Errorf("a later redaction is %s", again.Report.Verdict)
		}
		none, err := desk.TryRedact(file, texts("vineyard"))
		if err != nil || none.File != nil || none.Report.Verdict != audit.Incomplete {
			t.Errorf("%+v, %v", none, err)
		}
	}
}

func TestAnEmptyBoxIsIncomplete(t *testing.T) {
	var f pdftest.File
	const paper, rule, stroke = "q .9 g 0 0 612 792 re f Q ", "72 410 m 540 410 l S ", "80 505 m 90 515 l S "
	note := f.Add("<</Subtype/Text/Rect[80 602 96 618]/Contents(Ask again)>>")
	f.Page(paper+rule+stroke+pdftest.Text(72, 700, "The orchard"), "", "/Annots["+note+"]")
	result := tooltest.New(t).WithoutOCR().Redact(f.Bytes(), plan.Request{Regions: []doc.Region{
		box(70, 695, 90, 20, "the orchard"), box(70, 600, 90, 20, "(b)(6)"), box(70, 500, 90, 20, "§ 40"),
		box(100, 400, 90, 20, ""), box(70, 80, 90, 20, ""),
	}})
	if result.Report.Verdict != audit.Incomplete || !slices.Equal(result.EmptyRegions, []int{3, 4}) {
		t.Errorf("verdict %s, empty %v", result.Report.Verdict, result.EmptyRegions)
	}
	notes := strings.Join(result.Notes, " ")
	if !strings.Contains(notes, "Nothing was in regions 4, 5 of 5") || !strings.Contains(notes, "reason for regions 1, 3 of 5") {
		t.Errorf("notes: %s", notes)
	}
}

func TestAGapNeverGivesNothingFound(t *testing.T) {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "The orchard"), "", "/Contents "+f.Stream("/Filter/FlateDecode", "x\x9c\xff\xff\xff"))
	for _, request := range []plan.Request{{}, texts("vineyard"), {Kinds: []detect.Kind{detect.SSN}}} {
		result, err := tooltest.New(t).WithoutOCR().TryRedact(f.Bytes(), request)
		if err != nil || result.Report.Verdict != audit.Incomplete || len(result.Gaps) == 0 {
			t.Fatalf("%+v, %v", result, err)
		}
		if notes := strings.Join(result.Notes, " "); strings.Contains(notes, "Nothing was found") {
			t.Error(notes)
		}
	}
}

func TestARepairSaysWhereACoveredValueStillShows(t *testing.T) {
	desk := tooltest.New(t).WithoutOCR()
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "The child is")+pdftest.Text(200, 700, "Imogen Thackeby")+"198 696 110 15 re f", "", "")
	f.Page(pdftest.Text(72, 700, "Nobody"), "", "")
	f.Page(pdftest.Text(72, 700, "Miss Thackeby lives with her aunt"), "", "")
	if result := desk.Redact(f.Bytes(), plan.Request{}); !slices.Equal(result.StillVisibleOn, []int{2}) {
		t.Errorf("still visible on %v", result.StillVisibleOn)
	}
	covered := ot.Paragraph(ot.Run("The child is "), ot.Run("Imogen Thackeby", `<w:highlight w:val="black"/>`))
	result := desk.Redact(ot.Docx(covered+ot.Paragraph(ot.Run("Imogen Thackeby is six"))).Bytes(), plan.Request{})
	if notes := strings.Join(result.Notes, " "); !strings.Contains(notes, "still visible in another: document, paragraph 2") {
		t.Errorf("notes: %s", notes)
	}
}
