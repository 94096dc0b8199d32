package probe

import (
	"archive/zip"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// samples has a file for each way of reading.
func samples() map[string][]byte {
	return map[string][]byte{
		"pdf": describedPDF(), "docx": docx(), "xltx": xlsx(), "xlsb": xlsb(), "ppsx": zipped(zip.Deflate, slideParts()...),
		"doc": wordBinary(0, parts{}), "xls": twoSheets(), "ppt": ppt("", ""), "key09": oldKeynote(),
		"key": zipped(zip.Store, iworkShell(), keynoteParts()), "numbers": zipped(zip.Store, numbersParts()), "pages": zipped(zip.Store, pagesParts()),
	}
}

func TestContentDecidesTheFormat(t *testing.T) {
	for name, file := range samples() {
		for _, renamed := range []string{"a", "a.txt", "a.potm"} {
			expect(t, ask(t, renamed, file, Options{Level: "header"}), fmt.Sprintf(`"profile": %q, "extension_matches": false`, name))
		}
		expect(t, ask(t, "A."+strings.ToUpper(name), file, only("@header")), `"extension_matches": true, "encrypted": false`)
	}
}

// A target must not depend on what else was asked, nor a report on when.
func TestEachTargetAloneAgreesWithAllTogether(t *testing.T) {
	for name, file := range samples() {
		together := ask(t, "a."+name, file, everything())
		first, _ := job.Encode(together)
		if second, _ := job.Encode(ask(t, "a."+name, file, everything())); string(first) != string(second) {
			t.Errorf("%s: two runs differ", name)
		}
		path := save(t, "a."+name, file)
		for id, want := range together.Results {
			alone := newProber().File(t.Context(), path, Options{Targets: []string{id}, Level: "deep", View: "values"})
			if diff := cmp.Diff(want.Value, alone.Values[id]); diff != "" {
				t.Errorf("%s of %s (-together +alone):\n%s", id, name, diff)
			}
		}
	}
}

func TestNamesAreUniqueInEachFormat(t *testing.T) {
	for _, p := range theCatalog().profiles {
		if len(target.Sorted(slices.Clone(p.answered))) != len(p.answered) {
			t.Errorf("%s answers a target by two paths", p.Name)
		}
		for _, declared := range p.declared {
			for _, name := range strings.Fields(declared.Name() + " " + declared.Alias) {
				if find(p.declared, name) != declared {
					t.Errorf("%s is ambiguous in %s", name, p.Name)
				}
			}
		}
	}
}

func TestUnresolvedTargets(t *testing.T) {
	report := ask(t, "a.docx", docx(), only("title, subject", "table_count", "corrupted", "slide_count"))
	want := []Diagnostic{
		{"warning", "UNRESOLVED_TARGET", "document.subject: the file does not state it"},
		{"warning", "UNRESOLVED_TARGET", "quality.corrupted: not read from this format"},
		{"warning", "UNSUPPORTED_TARGET_AT_REQUESTED_LEVEL", "word.table_count: needs level deep"},
		{"warning", "UNRESOLVED_TARGET", "slide_count: not a target of this format"},
	}
	if diff := cmp.Diff(want, report.Diagnostics); diff != "" || report.Status != StatusPartial {
		t.Errorf("status %s, diagnostics (-want +got):\n%s", report.Status, diff)
	}
	if !slices.Equal(report.Execution.Paths, []string{"ooxml.core_properties"}) {
		t.Errorf("paths: %v", report.Execution.Paths)
	}
}

func TestSecurityNeverOmitsTheRisk(t *testing.T) {
	for name, file := range samples() {
		for _, level := range target.Levels() {
			got := ask(t, name, file, Options{Targets: []string{"@security"}, Level: level.String(), View: "values"})
			for _, id := range []string{"security.has_javascript", "security.active_content_risk"} {
				if (got.Values[id] != nil) == slices.Contains(got.Unresolved, id) {
					t.Errorf("%s at %s: %s is %v, and unresolved are %v", name, level, id, got.Values[id], got.Unresolved)
				}
			}
		}
	}
}

func TestOptionalTargetsRideAlong(t *testing.T) {
	got := ask(t, "a.docx", docx(), Options{Targets: []string{"title"}, OptionalTargets: []string{"author,subject,page_count"}, View: "values"})
	expect(t, got, `"author": "Maria Lopez", "page_count": null`)
	if got.Status != StatusOK || !slices.Equal(got.Piggyback, []string{"document.author"}) {
		t.Errorf("got %+v", got)
	}
}

func TestPlanReadsNoTarget(t *testing.T) {
	got := ask(t, "a.docx", docx(parts{"core.xml": "<broken"}), Options{Targets: []string{"title"}, PlanOnly: true})
	if got.Status != StatusOK || got.Results["document.title"].Status != Planned || got.Results["document.title"].Path != "ooxml.core_properties" {
		t.Errorf("got %+v", got)
	}
}

func TestErrors(t *testing.T) {
	expectError(t, ask(t, "a.docx", docx(), only("title,titel")), "UNSUPPORTED_TARGET", "titel")
	expectError(t, ask(t, "a.docx", docx(), only("slide_count")), "UNSUPPORTED_TARGET", "slide_count")
	expectError(t, ask(t, "a.txt", []byte("words"), Options{}), "UNSUPPORTED_FORMAT", "not PDF")
	expectError(t, ask(t, "a.pdf", []byte("words"), Options{}), "MALFORMED_INPUT", "named .pdf")
	expectError(t, ask(t, "a.pdf", nil, Options{}), "MALFORMED_INPUT", "empty")
	expectError(t, ask(t, "a.docx", docx()[:400], Options{}), "MALFORMED_INPUT", "damaged")
	expectError(t, newProber().File(t.Context(), t.TempDir(), Options{}), "SOURCE_IO", "folder")
}

func TestSchemaRefusesWrongResults(t *testing.T) {
	for name, spoil := range map[string]func(*Envelope){
		"a value of the wrong type": func(e *Envelope) { e.Values["word.page_count"] = "7" },
		"an unknown target":         func(e *Envelope) { e.Values["word.colour"] = 1 },
		"an error without one":      func(e *Envelope) { e.Status = StatusError },
	} {
		envelope := ask(t, "a.docx", docx(), Options{View: "values"})
		if spoil(&envelope); validate(t, envelope) == nil {
			t.Errorf("the schema accepts %s", name)
		}
	}
}

func TestMasking(t *testing.T) {
	const title = "Bluebird for ann.lee@example.com"
	path := save(t, "a.docx", docx(parts{"core.xml": coreXML(title)}))
	prober := newProber()
	prober.Terms = []detect.Provider{detect.NewTerms(detect.Term, []string{"Bluebird", "Costs", "Rent"})}
	expect(t, prober.File(t.Context(), path, everything()),
		`"title": "•••••••• for •••.•••@•••••••.•••", "author": "Maria Lopez", "created_at": "2024-03-01T10:20:30Z"`)
	encoded, _ := job.Encode(prober.File(t.Context(), save(t, "a.numbers", samples()["numbers"]), everything()))
	if got := string(encoded); strings.Contains(got, "Costs") || strings.Contains(got, "Rent") || !strings.Contains(got, `"Form"`) {
		t.Errorf("sheet and table names: %s", got)
	}
	prober.Raw = true
	expect(t, prober.File(t.Context(), path, everything()), fmt.Sprintf(`"title": %q`, title))
}

func TestLongTextIsMaskedBeforeItIsCut(t *testing.T) {
	start := strings.Repeat("word ", longestText/5-1)
	expect(t, ask(t, "a.docx", docx(parts{"core.xml": coreXML(start + "annlee@example.com")}), only("title")), `"title": "`+start+`•••••…"`)
}

func TestBatch(t *testing.T) {
	files, prober := samples(), newProber()
	names := slices.Sorted(maps.Keys(files))
	paths := []string{save(t, "bad.pdf", []byte("words"))}
	for _, name := range names {
		paths = append(paths, save(t, name, files[name]))
	}
	options := Options{Targets: []string{"profile"}, Level: "deep", View: "values"}
	batch, err := prober.Batch(t.Context(), paths, options, 2, func(int, int) {})
	if err != nil || batch.Status != StatusPartial {
		t.Fatalf("status %s, error %v", batch.Status, err)
	}
	expectError(t, batch.Reports[0], "MALFORMED_INPUT", "")
	for i, name := range names {
		if got := batch.Reports[i+1]; got.Values["document.format_profile"] != name || got.Path != paths[i+1] || validate(t, got) != nil {
			t.Errorf("report %d, on %s, is %+v", i+1, name, got)
		}
	}
}

func TestListings(t *testing.T) {
	formats := Formats()
	if len(formats.Formats) != 8 || !strings.Contains(formats.Text(), "office-legacy (doc, xls, ppt, encrypted-ooxml)") {
		t.Errorf("formats:\n%s", formats.Text())
	}
	list, err := Targets(".PDF", true)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Fields(`document.extension document.extension_matches document.file_size document.format document.format_profile
		document.mime_type pdf.linearized pdf.version security.encrypted`)
	if diff := cmp.Diff(want, list.Expansions["@all"]["header"]); diff != "" {
		t.Errorf("@all at level header (-want +got):\n%s", diff)
	}
	for _, info := range list.Targets {
		if info.ID == "security.has_macros" && info.Applicable || info.ID == "pdf.page_count" && !slices.Contains(info.Selectors, "@structure") {
			t.Errorf("%s: %+v", info.ID, info.TargetDetail)
		}
	}
	if _, err := Targets("odt", false); err == nil {
		t.Error("odt has targets")
	}
}
