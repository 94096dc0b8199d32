package probe

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

func pdfWith(pages int, catalog, pageEntries string) *pdftest.File {
	f := &pdftest.File{Catalog: catalog}
	for range pages {
		f.Page("", "", pageEntries)
	}
	return f
}

func describedPDF() []byte {
	f := pdfWith(3, "/Version/2.0/Lang(fr-CA)", "")
	f.Trailer = "/Info " + f.Add(`<</Title<FEFF001B6672001B00C9007400E9D83DDE00>/Subject(\223nal \240)/Author( )/CreationDate(D:20240301102030+01'00')>>`)
	f.Catalog += "/Metadata " + f.Stream("/Type/Metadata", `<x:xmpmeta><rdf:RDF><rdf:Description xmlns:d="http://purl.org/dc/elements/1.1/"
		xmlns:p="http://ns.adobe.com/pdf/1.3/" p:Producer="Press"><d:title>Not this</d:title>
		<d:description><rdf:Alt><rdf:li xml:lang="de">Nein</rdf:li><rdf:li xml:lang="x-default">Yes</rdf:li></rdf:Alt></d:description>
		<d:creator><rdf:Seq><rdf:li>Ann</rdf:li><rdf:li>Bo</rdf:li></rdf:Seq></d:creator></rdf:Description></rdf:RDF></x:xmpmeta>`)
	return f.Bytes()
}

const described = `"title": "Été😀", "subject": "ﬁnal €", "author": "Ann; Bo", "application": "Press", "description": "Yes",
	"created_at": "D:20240301102030+01'00'", "language": "fr-CA", "has_xmp": true, "page_count": 3, "version": "2.0"`

func TestPDFProperties(t *testing.T) {
	file := describedPDF()
	expect(t, ask(t, "a.pdf", file, everything()), described+`, "object_count": 10, "xref_type": "table", "repaired": false, "encrypted": false`)
	expect(t, ask(t, "a.pdf", append([]byte("mail header\n"), file...), everything()), described+`, "repaired": false`)
}

func TestDamagedPDFTakesTheFullRead(t *testing.T) {
	for name, file := range map[string][]byte{
		"at the start": bytes.Replace(describedPDF(), []byte("startxref\n"), []byte("startxref\n9"), 1),
		"part way":     bytes.Replace(describedPDF(), []byte("9 0 obj\n<</Title"), []byte("x\n9 0 obj<</Title")[:17], 1),
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, ask(t, "a.pdf", file, everything()), `"page_count": 3, "author": "Ann; Bo", "repaired": true`)
		})
	}
}

func TestPDFActiveContent(t *testing.T) {
	for _, c := range []struct{ catalog, page, want string }{
		{"", "", `"active_content_risk": "none", "has_javascript": false, "annotation_count": 0`},
		{"/OpenAction<</S/GoTo/Next[<</S/J#61vaScript/JS(1)>>]>>", "", `"active_content_risk": "high", "has_javascript": true`},
		{"", "/AA<</O<</S/Launch/F(a.exe)>>>>", `"active_content_risk": "high", "has_javascript": false`},
		{"", "/Annots[<</A<</S/SubmitForm>>>>]", `"active_content_risk": "medium", "annotation_count": 2`},
		{"", "/Annots[<</A<</S/URI/URI(https://example.com)>>>>]", `"active_content_risk": "low", "has_external_relationships": true`},
		{"/AF[<</EF<</F 3 0 R>>>>]", "", `"active_content_risk": "low", "attachment_count": 1, "has_embedded_files": true`},
		{"/AcroForm<</Fields[<</T(a)/Kids[<</T(b)/Kids[<<>><<>>]>><</T(c)/V<</ByteRange[0 1]/Contents<00>>>>>]>>]>>", "",
			`"form_field_count": 2, "signature_count": 1, "has_digital_signature": true`},
	} {
		t.Run(c.catalog+c.page, func(t *testing.T) {
			expect(t, ask(t, "a.pdf", pdfWith(2, c.catalog, c.page).Bytes(), everything()), c.want)
		})
	}
}

// heavyPDF has 100 pages of 20 KB.
func heavyPDF() []byte {
	var f pdftest.File
	for range 100 {
		f.Page(strings.Repeat(" ", 20<<10), "", "")
	}
	return f.Bytes()
}

func TestPageCountIsBelievedOnlyWhereWalkingIsDear(t *testing.T) {
	lying := bytes.Replace(heavyPDF(), []byte("/Count 100"), []byte("/Count 101"), 1)
	report := ask(t, "a.pdf", lying, only("page_count"))
	if got := report.Results["pdf.page_count"]; got.Value != 101 || got.Confidence != "high" || report.Execution.ActualCost.Physical > 32<<10 {
		t.Errorf("got %+v for %+v", got, report.Execution.ActualCost)
	}
	expect(t, ask(t, "a.pdf", lying, Options{Targets: []string{"page_count"}, MinConfidence: "exact"}), `"page_count": 100`)
	expect(t, ask(t, "a.pdf", bytes.Replace(describedPDF(), []byte("/Count 3"), []byte("/Count 9"), 1), only("page_count")), `"page_count": 3`)
}

func TestWalkPastTheBudgetIsUnresolved(t *testing.T) {
	report := ask(t, "a.pdf", heavyPDF(), Options{Targets: []string{"@security,page_count,repaired"}, Budget: Budget{MaxPhysicalBytes: 64 << 10}})
	expect(t, report, `"page_count": 100, "encrypted": false, "repaired": false, "has_javascript": null, "active_content_risk": null`)
	if got := report.Results["security.has_javascript"].Status; got != budgetExceeded || report.Status != StatusPartial {
		t.Errorf("got %s in a report that is %s", got, report.Status)
	}
}

func TestRepairPastTheBudget(t *testing.T) {
	small := Budget{MaxPhysicalBytes: 1 << 20}
	expectError(t, ask(t, "a.pdf", heavyPDF()[:2_000_000], Options{Budget: small}), "BUDGET_EXCEEDED", "damaged")
	misplaced := bytes.Replace(heavyPDF(), []byte("\n9 0 obj"), []byte("\n8 0 obj"), 1)
	expect(t, ask(t, "a.pdf", misplaced, Options{Targets: []string{"has_javascript,repaired"}, Budget: small}), `"has_javascript": null, "repaired": null`)
}

func TestPDFsFromQpdf(t *testing.T) {
	if _, err := exec.LookPath("qpdf"); err != nil {
		t.Skip("qpdf is not installed")
	}
	rewrite := func(arguments string) []byte {
		in := save(t, "in.pdf", describedPDF())
		if out, err := exec.Command("qpdf", append(strings.Fields(arguments), "--allow-weak-crypto", in, in+".out")...).CombinedOutput(); err != nil {
			t.Fatalf("qpdf: %v: %s", err, out)
		}
		file, _ := os.ReadFile(in + ".out")
		return file
	}
	const packed = " --object-streams=generate"
	expect(t, ask(t, "a.pdf", rewrite("--linearize"+packed), everything()), described+`, "linearized": true, "xref_type": "stream", "repaired": false`)
	for _, cipher := range []string{"40", "128 --use-aes=y --cleartext-metadata", "256"} {
		file := rewrite("--encrypt secret owner " + cipher + " --" + packed)
		expect(t, ask(t, "a.pdf", file, Options{Level: "header"}), `"encrypted": true`)
		expect(t, ask(t, "a.pdf", file, everything()), `"password_protected": true, "title": null, "has_javascript": null`)
		unlocked := everything()
		unlocked.Password = "secret"
		expect(t, ask(t, "a.pdf", file, unlocked), described+`, "password_protected": true, "repaired": false`)
	}
	expect(t, ask(t, "a.pdf", rewrite("--encrypt secret owner 256 -- --linearize"+packed), only("page_count")), `"page_count": 3`)
}
