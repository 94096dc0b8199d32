package pdfedit_test

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/plan"
)

// failedRedaction returns a PDF whose secret is only painted over, with further entries for its catalog.
func failedRedaction(catalog func(*pdftest.File) string) string {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "Number")+pdftest.Text(200, 700, pdftest.Secret)+"198 696 72 15 re f", "", "")
	f.Catalog = catalog(&f)
	return string(f.Bytes())
}

func attaching(data string) []byte {
	var f pdftest.File
	f.Page(pdftest.Text(72, 700, "See the annex"), "", "")
	stream := f.Stream("/DL 1/Params<</Size 1/CheckSum<00>>>", data)
	f.Catalog = "/Names<</EmbeddedFiles<</Names[(annex)" + f.Add("<</F(annex.pdf)/EF<</F "+stream+">>>>") + "]>>>>"
	return f.Bytes()
}

func TestARepairMendsAnAttachmentInPlace(t *testing.T) {
	desk := withoutOCR(t)
	result := desk.Redact(attaching(failedRedaction(func(*pdftest.File) string { return "" })), plan.Request{})
	d := desk.Open(result.File)
	if len(d.Embedded) != 1 || slices.Contains(result.Report.Warnings, audit.WarningAttachment) {
		t.Fatalf("%d attachments, warnings %q", len(d.Embedded), result.Report.Warnings)
	}
	annex := d.Embedded[0]
	if text := annex.Document.Parts[0].Text; text != "Number\n" || annex.Document.Report != nil {
		t.Errorf("the attachment reads %q", text)
	}
	stream := fileOf(desk, result.File).PDF.Catalog().Key("Names").Key("EmbeddedFiles").Key("Names").Index(1).Key("EF").Key("F")
	params := stream.Key("Params")
	if stream.Has("DL") || params.Key("Size").Int() != len(annex.Data) || [md5.Size]byte(params.Key("CheckSum").Bytes()) != md5.Sum(annex.Data) {
		t.Error("the attachment's parameters describe its old bytes")
	}
}

func TestARepairDropsALeakingAttachmentThatWasNotReadInFull(t *testing.T) {
	desk := withoutOCR(t)
	result := desk.Redact(attaching(failedRedaction(func(f *pdftest.File) string {
		return "/Metadata " + f.Stream("/Filter/FlateDecode", "x\x9c\xff\xff\xff")
	})), plan.Request{})
	if len(desk.Open(result.File).Embedded) != 0 || !slices.Contains(result.Report.Warnings, audit.WarningAttachment) {
		t.Errorf("it stayed, or the audit is silent: %q", result.Report.Warnings)
	}
}

func TestAnAliasIsUnlikeThoseOfAnEarlierRedaction(t *testing.T) {
	var f pdftest.File
	page := f.Page(pdftest.Text(72, 700, "See Thackeby"), "", "")
	f.Catalog = fmt.Sprintf("/Names<</Dests<</Names[(_1)[%s/Fit](about.Thackeby)[%[1]s/FitH 5]]>>>>", page)
	desk := withoutOCR(t)
	out := desk.Redact(f.Bytes(), plan.Request{Texts: []string{"Thackeby"}}).File
	names := fileOf(desk, out).PDF.Catalog().Key("Names").Key("Dests").Key("Names")
	if first, second := names.Index(0).Text(), names.Index(2).Text(); first != "_1" || second != "_2" {
		t.Errorf("the destinations are %q and %q", first, second)
	}
}

func TestAPortfolioIsOnlyRepaired(t *testing.T) {
	data := []byte(failedRedaction(func(*pdftest.File) string { return "/Collection<<>>" }))
	desk := withoutOCR(t)
	desk.Redact(data, plan.Request{})
	if _, err := desk.TryRedact(data, plan.Request{Texts: []string{"Number"}}); err == nil || !strings.Contains(err.Error(), "portfolio") {
		t.Errorf("got %v", err)
	}
}
