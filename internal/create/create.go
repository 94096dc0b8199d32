// Package create makes a PDF from Markdown or HTML, with an installed browser.
package create

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/create/browser"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// maxSource is the size of the largest source, with its css.
const maxSource = 32 << 20

// Request is a document to create.
type Request struct {
	OutputPath string `json:"outputPath" flag:"output,o,required" help:"a new file"`
	Source     string `json:"source,omitempty" help:"the document's text; give this or sourcePath"`
	SourcePath string `json:"sourcePath,omitempty" arg:"SOURCE" help:"a Markdown or HTML file"`
	Format     string `json:"format,omitempty" flag:"format" enum:"markdown,html" help:"markdown by default, or html for a file named .html"`
	Title      string `json:"title,omitempty" flag:"title" help:"the PDF's title; by default its first heading"`
	CSS        string `json:"css,omitempty" flag:"css" help:"style rules, applied last; @page sets the size and margins"`
}

// Created is the result of create_pdf.
type Created struct {
	Output string `json:"output"`
	Note   string `json:"note,omitempty" help:"says if anything was not loaded"`
}

// Text implements job.Texter.
func (c Created) Text() string { return strings.TrimSpace("Wrote "+c.Output+". "+c.Note) + "\n" }

// PDF is the tool create_pdf.
var PDF = job.Job[Request, Created]{
	Name: "create_pdf", Title: "Create a PDF", Toolset: settings.PDF, Worker: true, Writes: true,
	Description: "Typeset Markdown (with tables, code and task lists) or HTML as a new PDF. It redacts nothing. " +
		"Scripts do not run; images and style sheets load from the allowed folders, never from the network.",
	Verb: &job.Verb{Name: "create", Example: "lacuna create -o report.pdf report.md\nlacuna create -o letter.pdf --css '@page { size: letter }' letter.html"},
	Run:  create,
}

func create(ctx context.Context, env *job.Env, in Request) (Created, error) {
	source, err := in.read(env)
	if err != nil {
		return Created{}, err
	}
	if err := env.Files.CheckNew(in.OutputPath); err != nil {
		return Created{}, err
	}
	bin, err := browser.Find(env.Settings.BrowserBin)
	if err != nil {
		return Created{}, err
	}
	page, err := in.page(source)
	if err != nil {
		return Created{}, err
	}
	loader, err := newLoader(env, in)
	if err != nil {
		return Created{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, env.Settings.Timeout)
	defer cancel()
	printed, err := browser.Print(ctx, bin, browser.Page{URL: pageURL(), HTML: page, Load: loader.load})
	if errors.Is(err, context.DeadlineExceeded) {
		return Created{}, fmt.Errorf("the browser had not printed after %v: split the document, or raise LACUNA_TIMEOUT_MS", env.Settings.Timeout)
	} else if err != nil {
		return Created{}, err
	}
	created := Created{Output: in.OutputPath}
	if printed.Refused > 0 {
		created.Note = fmt.Sprintf("Images, style sheets or fonts left out: %d. Each must be a file of at most %d MiB in the allowed folders; nothing loads from the network.",
			printed.Refused, maxResource>>20)
	}
	return created, env.Files.Write(files.Output{Path: in.OutputPath, Data: printed.PDF})
}

func (in Request) read(env *job.Env) (source string, err error) {
	switch source = in.Source; {
	case (in.Source == "") == (in.SourcePath == ""):
		return "", errors.New("give either source or sourcePath")
	case in.SourcePath != "":
		data, err := readFile(env.Files, in.SourcePath, maxSource)
		if err != nil {
			return "", err
		}
		if source, err = plaintext.Decode(data); err != nil {
			return "", fmt.Errorf("%s is %w", in.SourcePath, err)
		}
	}
	switch {
	case strings.TrimSpace(source) == "":
		return "", errors.New("the source is empty")
	case len(source)+len(in.CSS) > maxSource:
		return "", fmt.Errorf("the source is over the limit of %d MiB: split it", maxSource>>20)
	}
	return source, nil
}

func readFile(scope *files.Scope, path string, limit int64) ([]byte, error) {
	f, err := scope.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.ReadAll(limit)
}

func (in Request) isHTML() bool {
	byName := "markdown"
	if slices.Contains([]string{".html", ".htm", ".xhtml"}, strings.ToLower(filepath.Ext(in.SourcePath))) {
		byName = "html"
	}
	return cmp.Or(in.Format, byName) == "html"
}
