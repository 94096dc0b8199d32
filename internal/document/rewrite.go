package document

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/license"
	"github.com/lacuna-mcp/lacuna/internal/office"
	redact "github.com/lacuna-mcp/lacuna/internal/redactpdf"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// maxPlaces is how many places a result lists.
const maxPlaces = 50

// rewrite redacts an Office or text file, or copies a PDF in which nothing was found.
func (r *Redacted) rewrite(env *job.Env, f *File, in RedactRequest, order redact.Order) error {
	grant, err := license.Authorize(env.Settings)
	if err != nil {
		return err
	}
	texts, err := newTexts(order.Texts)
	if err != nil {
		return err
	}
	search := office.Search{Kinds: order.Kinds, Providers: []detect.Provider{texts}}
	if len(order.Kinds) > 0 {
		search.Providers = slices.Concat(env.Providers, search.Providers)
	}
	output, done, err := f.without(search, texts)
	if err != nil {
		return err
	}
	r.NotScanned, r.Note = done.Gaps, ""
	notes := redact.Unmatched(texts.matched)
	onlyRepairs := len(order.Kinds)+len(order.Texts) == 0
	if done.Count > 0 || onlyRepairs && len(done.Removed) > 0 || in.Always && len(done.Gaps) == 0 {
		report := auditOf(done, grant, search.Detector())
		report.MetadataScrubbed = f.Office != nil
		if err := write(env, in.OutputPath, output, report); err != nil {
			return err
		}
		grant.Used()
		r.Output, r.Verdict, r.Audit, notes = &in.OutputPath, &report.Verdict, &report, append(notes, grant.Notice)
		r.RedactedCount, r.Places = done.Count, done.Places[:min(len(done.Places), maxPlaces)]
	} else {
		r.Note = "Nothing was found to remove, so no file was written. "
	}
	r.Note = strings.TrimSpace(r.Note + strings.Join(notes, " "))
	return nil
}

// without returns the file less what the search finds. A text file that changes becomes UTF-8.
func (f *File) without(search office.Search, texts *texts) ([]byte, office.Redaction, error) {
	if f.Office != nil {
		var output bytes.Buffer
		done, err := f.Office.Redact(&output, search, misread{texts})
		return output.Bytes(), done, err
	}
	values := search.Detector().Find(f.text)
	done := office.Redaction{Count: len(values), Gaps: f.gaps()}
	if len(values) == 0 {
		return f.Data, done, nil
	}
	return []byte(span.Replace(f.text, values, func(detect.Finding, string) string { return "[REDACTED]" })), done, nil
}

// auditOf reports counts alone. removed is what the redaction looked for.
func auditOf(done office.Redaction, grant license.Grant, removed *detect.Detector) audit.Report {
	report := audit.Report{
		Version: audit.Version, Verdict: audit.Pass, Regions: []audit.Region{}, Removed: []audit.Removal{}, Warnings: []string{},
		Disclosures: []string{audit.DisclosureScope}, License: grant.Label,
	}
	isLiteral := func(f detect.Finding) bool { return f.Kind == detect.Text || f.Kind == detect.Term }
	if grant.LicensedTo != nil && !slices.ContainsFunc(removed.Find(*grant.LicensedTo), isLiteral) {
		report.LicensedTo = grant.LicensedTo
	}
	report.ValueCount = done.Count
	for _, what := range slices.Sorted(maps.Keys(done.Removed)) {
		report.Removed = append(report.Removed, audit.Removal{What: string(what), Count: done.Removed[what]})
	}
	if len(done.Gaps) > 0 {
		report.Verdict, report.Warnings = audit.Incomplete, append(report.Warnings, audit.WarningNotSearched)
	}
	if done.Removed[office.RemovedSignature] > 0 {
		report.Warnings = append(report.Warnings, audit.WarningSignature)
	}
	return report
}

func write(env *job.Env, path string, output []byte, report audit.Report) error {
	sidecar, err := report.Sidecar(output)
	if err != nil {
		return err
	}
	return env.Files.Write(files.Output{Path: path, Data: output}, files.Output{Path: audit.SidecarPath(path), Data: sidecar})
}

// texts finds a caller's texts, and notes which it has found.
type texts struct {
	*diagnose.Literals
	mu      sync.Mutex
	matched []bool
}

func newTexts(list []string) (*texts, error) {
	literals, err := diagnose.NewLiterals(list)
	return &texts{Literals: literals, matched: make([]bool, len(list))}, err
}

// Detect implements detect.Provider.
func (t *texts) Detect(text string) []detect.Finding {
	findings := t.Literals.Detect(text)
	if len(findings) > 0 {
		matches := t.Matches(text)
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, match := range matches {
			t.matched[match.Term] = true
		}
	}
	return findings
}

// misread finds the same texts where OCR got a letter wrong.
type misread struct{ *texts }

// Detect implements detect.Provider.
func (m misread) Detect(text string) []detect.Finding { return m.InPicture(text) }
