package redact

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/audit/seal"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdfedit/rewrite"
	"github.com/lacuna-mcp/lacuna/internal/license"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// sealing is what each round adds to the file that it writes, so that the bytes
// that pass the last check are those that the caller gets.
type sealing struct {
	grant    license.Grant
	signer   *seal.Signer // nil until there is something to write
	withheld bool         // the licensee is left out
}

// sealed writes the edited document with its report and a seal.
func (r *redaction) sealed(survey *diagnose.Survey, found *targets) []byte {
	if r.signer == nil {
		r.signer = seal.NewSigner(r.env.Settings.StateDir)
	}
	if name := r.grant.LicensedTo; name != nil && !r.mayName(*name, survey, found) {
		r.grant.LicensedTo, r.withheld = nil, true
	}
	attachReport(survey.PDF, r.embedded(survey, found))
	return r.signer.Append(rewrite.Bytes(survey.PDF), r.grant.Label == audit.Evaluation)
}

func (r *redaction) embedded(survey *diagnose.Survey, found *targets) []byte {
	via := audit.ViaMCP
	if r.env.CLI {
		via = audit.ViaCLI
	}
	return r.report(len(survey.Pages), len(found.gaps) > 0).Embed(via)
}

// isReported tells whether the file's report is true of it. It was written
// before the file was checked, and what could not be read may since have gone.
func (r *redaction) isReported(survey *diagnose.Survey, found *targets) bool {
	report := pdf.FindReport(survey.PDF)
	return report != nil && bytes.Equal(report.Data, r.embedded(survey, found))
}

// mayName reports whether the report can name the licensee: not if that is an
// identifier, or has a word in common with what went.
func (r *redaction) mayName(name string, survey *diagnose.Survey, found *targets) bool {
	if !audit.IsLicensee(name) || len(r.env.Detector(detect.IdentifierKinds()).Find(name)) > 0 || len(r.learned.terms(survey, r.Texts).find(name)) > 0 {
		return false
	}
	gone := slices.Concat(r.Texts, slices.Collect(maps.Keys(r.learned.always)), slices.Collect(maps.Keys(r.learned.unlessShown)))
	for page, targets := range found.pages {
		for _, f := range targets.findings {
			gone = append(gone, survey.Facts[page].Text[f.Start:f.End])
		}
	}
	words := detect.NewTerms(detect.Text, append(slices.Collect(finding.Words(name)), name))
	return !slices.ContainsFunc(gone, func(text string) bool { return len(words.Matches(text)) > 0 })
}

// detachReport drops the report of an earlier redaction or round, before it can be counted as an attachment.
func detachReport(doc *cos.Document) {
	if old := pdf.FindReport(doc); old != nil {
		doc.Remove(old.Spec)
		doc.Remove(old.Stream)
	}
}

// attachReport needs the list of attachments to be one node, as scrubbing leaves it.
func attachReport(doc *cos.Document, report []byte) {
	if doc.Catalog().Key("Names").Kind() != cos.KindDict {
		doc.Catalog().Set("Names", cos.Dict{})
	}
	trees := doc.Catalog().Key("Names")
	file := doc.NewStream(cos.Dict{"Type": cos.Name("EmbeddedFile")}, report)
	spec := doc.Add(cos.Dict{"Type": cos.Name("Filespec"), "F": pdf.ReportName, "UF": pdf.ReportName, "EF": cos.Dict{"F": file}})
	entries := []any{pdf.ReportName, spec}
	for i, item := range trees.Key("EmbeddedFiles").Key("Names").Items() {
		if pdf.IsReportName(item) { // a repair keeps another file of that name
			item = doc.New(fmt.Sprintf("_%d.%d", spec.Number(), i))
		}
		entries = append(entries, item)
	}
	rebuildNameTree(trees, "EmbeddedFiles", doc.New(cos.Dict{"Names": entries}))
}

// notes returns what the caller should know about the licence and the seal.
func (s *sealing) notes() []string {
	notes := []string{s.grant.Notice, s.signer.Notice}
	if s.withheld {
		notes = append(notes, "The audit does not name the licensee, since that name is among what was removed, or is an identifier.")
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// written starts any trial and keeps the file's origin. It returns a sentence for the result, or "".
func (o Output) written(env *job.Env, sourceHash string, result *Result) string {
	result.grant.Used()
	origin := seal.Origin{
		SourceFilename: filepath.Base(o.PDFPath), InputSHA256: sourceHash,
		OutputFilename: filepath.Base(o.OutputPath), LicenseID: result.grant.LicenseID,
	}
	if origin.Keep(env.Settings.StateDir, audit.Hash(result.PDF)) != nil {
		return "The state folder cannot be written, so verify_seal will not name this file's source."
	}
	return ""
}
