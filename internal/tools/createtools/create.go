// Package createtools declares the tool that makes a PDF from Markdown or HTML.
package createtools

import (
	"context"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/create"
	"github.com/lacuna-mcp/lacuna/internal/guess"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/system/inert"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Request is a document to create.
type Request struct {
	OutputPath string `json:"outputPath" flag:"output,o,required" help:"a new file"`
	create.Document
}

// Created is the result of create_pdf.
type Created struct {
	Output string `json:"output"`
	Note   string `json:"note,omitempty" help:"says if anything was not loaded"`
}

// Text implements job.Texter.
func (c Created) Text() string {
	return strings.TrimSpace("Wrote "+inert.Line(c.Output)+". "+c.Note) + "\n"
}

// PDF is the tool create_pdf.
var PDF = job.Job[Request, Created]{
	Name: "create_pdf", Title: "Create a PDF", Toolset: settings.PDF, Worker: true, Writes: true,
	Description: "Typeset Markdown (with tables, code and task lists) or HTML as a new PDF. It redacts nothing. " +
		"Scripts do not run; images and style sheets load from the allowed folders, never from the network.",
	Verb: &job.Verb{Name: "create", Example: "lacuna create -o report.pdf report.md\nlacuna create -o letter.pdf --css '@page { size: letter }' letter.html"},
	Run:  run,
}

func run(ctx context.Context, env *job.Env, in Request) (Created, error) {
	if err := env.Files.CheckNew(in.OutputPath); err != nil {
		return Created{}, err
	}
	resources, err := resourceScope(env, in)
	if err != nil {
		return Created{}, err
	}
	printer := create.Printer{Settings: env.Settings, Files: env.Files, Resources: resources, Progress: env.Progress}
	printed, err := printer.Print(ctx, in.Document)
	if err != nil {
		return Created{}, err
	}
	if !env.CLI && !env.Raw {
		if err := refuseUnmasking(ctx, env, in.Document, printed); err != nil {
			return Created{}, err
		}
	}
	if !env.CLI {
		link(env, printed.PDF, in.SourcePath)
	}
	return Created{in.OutputPath, printed.Note}, env.Files.Write(files.Output{Path: in.OutputPath, Data: printed.PDF})
}

// link has guesses at a new PDF count against what it was made from.
// A ledger that cannot be written answers no guess at all.
func link(env *job.Env, pdf []byte, sourcePath string) {
	source := guess.ByModel
	if data, err := env.Files.ReadFile(sourcePath); err == nil {
		source = audit.Hash(data)
	}
	_ = input.Ledger(env).Link(audit.Hash(pdf), source)
}

// resourceScope is confined on the command line too: a person chose the source, but not the paths inside it.
func resourceScope(env *job.Env, in Request) (*files.Scope, error) {
	if !env.CLI {
		return env.Files, nil
	}
	folders := env.Settings.Folders()
	if folder, err := in.Folder(env.Files); err != nil {
		return nil, err
	} else if folder != "" {
		folders = append([]string{folder}, folders...)
	}
	confined, err := job.ServerEnv(env.Settings, folders)
	if err != nil {
		return nil, err
	}
	return confined.Files, nil
}
