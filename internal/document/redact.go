package document

import (
	"context"
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/office"
	redact "github.com/lacuna-mcp/lacuna/internal/redactpdf"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// RedactRequest asks for values to be removed wherever they are.
type RedactRequest struct {
	Path       string `json:"path" arg:"FILE|DIR" help:"a PDF, Word, Excel, PowerPoint or text file"`
	OutputPath string `json:"outputPath" flag:"output,o,required" help:"a new file of the same type; its audit is written beside it"`
	diagnose.KindFilter
	Texts      []string `json:"texts,omitempty" flag:"text,t" help:"words or numbers to remove; without kinds, only these go"`
	Password   string   `json:"password,omitempty" flag:"password" help:"if a PDF needs one"`
	KeepLayout bool     `json:"keepLayout,omitempty" flag:"keep-layout" help:"in a PDF, move no text; the gaps then show how wide each value was"`
	// Always has a file written even if nothing is found, provided that all of it was searched.
	Always bool `json:"-"`
}

// Redacted is the result of redact_by_entity, for any format.
type Redacted struct {
	File   string     `json:"file"`
	Format model.Kind `json:"format"`
	redact.Redacted
	Places []office.Sighting `json:"places,omitempty" help:"where the values were in an Office file; the first 50"`
}

// Redact is the tool redact_document.
var Redact = job.Job[RedactRequest, Redacted]{
	Name: "redact_document", Title: "Redact values from any document", Toolset: settings.Office, Worker: true, Writes: true,
	Description: "Write a copy of a Word, Excel, PowerPoint, PDF or text file with the given texts and kinds of value removed from every part, " +
		"and verify it. With neither, every identifier and name goes. With kinds: [] it only repairs what check_document calls a leak.",
	Run: redactFile,
}

func redactFile(ctx context.Context, env *job.Env, in RedactRequest) (Redacted, error) {
	request := in.forPDF(findMasked(env, in.Path))
	order, err := request.Order()
	if err == nil {
		err = env.Files.CheckNew(in.OutputPath, audit.SidecarPath(in.OutputPath))
	}
	if err != nil {
		return Redacted{}, err
	}
	f, err := Selection{Path: request.PDFPath}.Open(ctx, env)
	if err != nil {
		return Redacted{}, err
	}
	result := Redacted{File: in.Path, Format: f.Format}
	if named := formatOfName(in.OutputPath); f.unread == "" && named != f.Format && named != model.Other && named != formatOfName(in.Path) {
		return Redacted{}, fmt.Errorf("the output is a %s file like its source, not a %s: give it a name that says so", f.Format, named)
	}
	switch {
	case f.unread != "":
		result.Verdict, result.NotScanned, result.Note = new(audit.Incomplete), f.gaps(), "The file cannot be read, so no file was written."
	case f.Format != model.PDF:
		err = result.rewrite(env, f, in, order)
	default:
		f.Data = nil // the redaction reads it again, and frees it as soon as it can
		result.Redacted, err = redact.ByEntity.Run(ctx, env, request)
		if err == nil && in.Always && result.Output == nil && len(result.NotScanned) == 0 {
			if f.Data, err = env.Files.ReadFile(request.PDFPath); err == nil {
				err = result.rewrite(env, f, in, order)
			}
		}
	}
	return result, err
}

func (in RedactRequest) forPDF(path string) redact.EntityRequest {
	output := redact.Output{File: diagnose.File{PDFPath: path, Password: in.Password}, OutputPath: in.OutputPath, KeepLayout: in.KeepLayout}
	return redact.EntityRequest{Output: output, KindFilter: in.KindFilter, Texts: in.Texts}
}

// Order returns what the request asks to remove.
func (in RedactRequest) Order() (redact.Order, error) { return in.forPDF(in.Path).Order() }

// Text implements job.Texter.
func (r Redacted) Text() string {
	if r.Format == model.PDF {
		return r.Redacted.Text()
	}
	return strings.Replace(r.Redacted.Text(), ", 0 regions cleared", "", 1)
}
