package report

import (
	"context"

	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/document"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// MaxPages is how many pages the report on one file draws.
const MaxPages = 200

// Request is the part of a request that asks for a report.
type Request struct {
	ReportPath string `json:"reportPath,omitempty" flag:"report" help:"a new .html file, in which to show a person what was found, with values masked"`
}

// Written is the part of a result that names the report.
type Written struct {
	Report string `json:"report,omitempty" help:"the report, if one was asked for; it is for the user to open"`
}

// DocumentRequest asks for a check, and perhaps a report.
type DocumentRequest struct {
	document.CheckRequest
	Request
}

// DocumentResult is the result of check_document.
type DocumentResult struct {
	document.Checked
	Written
}

// CheckDocument is the tool check_document. It is not read-only, since it may write a report.
var CheckDocument = job.Job[DocumentRequest, DocumentResult]{
	Name: "check_document", Title: "Check any document before it is sent", Toolset: settings.Office, Worker: true, Writes: true,
	Description: "Is this Word, Excel, PowerPoint, PDF or text file safe to send? Finds tracked deletions, comments, hidden and blacked-out text, " +
		"hidden sheets and slides, notes, caches, properties and embedded files. It writes nothing unless given reportPath.",
	Run: checkDocument,
}

func checkDocument(ctx context.Context, env *job.Env, in DocumentRequest) (DocumentResult, error) {
	if in.ReportPath == "" {
		checked, err := document.Check.Run(ctx, env, in.CheckRequest)
		return DocumentResult{Checked: checked}, err
	}
	if err := env.Files.CheckNew(in.ReportPath); err != nil {
		return DocumentResult{}, err
	}
	checked, section, err := describe(ctx, env, SectionRequest{in.CheckRequest, MaxPages})
	if err == nil {
		err = Report{Outcome: section.Outcome, Name: section.Name, Sections: []Section{section}}.Write(env, in.ReportPath)
	}
	return DocumentResult{checked, Written{in.ReportPath}}, err
}

type redactionRequest struct {
	diagnose.CheckRequest
	Request
}

type redactionResult struct {
	diagnose.Checked
	Written
}

// CheckRedaction returns the full edition's check_redaction: diagnose.Check, with a report.
func CheckRedaction() job.Entry {
	plain := diagnose.Check
	return job.Job[redactionRequest, redactionResult]{
		Name: plain.Name, Title: plain.Title, Toolset: plain.Toolset, Worker: true, Writes: true,
		Description: plain.Description + " It writes nothing unless given reportPath.",
		Run: func(ctx context.Context, env *job.Env, in redactionRequest) (redactionResult, error) {
			// This refuses what is no PDF, and leaves its survey in the cache for the report.
			checked, err := plain.Run(ctx, env, in.CheckRequest)
			if err == nil && in.ReportPath != "" {
				selection := document.Selection{Path: in.PDFPath, Password: in.Password, Pages: in.Pages}
				_, err = checkDocument(ctx, env, DocumentRequest{document.CheckRequest{Selection: selection, Kinds: in.Kinds}, in.Request})
			}
			return redactionResult{checked, Written{in.ReportPath}}, err
		},
	}
}
