package checktools

import (
	"context"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/present/results"
	"github.com/lacuna-mcp/lacuna/internal/search"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type findRequest struct {
	input.PDFPages
	input.KindFilter
}

// Find is the tool find_sensitive_regions.
var Find = job.Job[findRequest, results.Located]{
	Name: "find_sensitive_regions", Title: "Find sensitive data in a PDF", Toolset: settings.PDF, Worker: true, Metered: true,
	Description: "List the identifiers and names on a PDF's pages, masked, with the box around each. " +
		"To learn whether an earlier redaction worked, use check_redaction.",
	Run: func(ctx context.Context, env *job.Env, in findRequest) (results.Located, error) {
		d, err := in.Open(ctx, env)
		if err != nil {
			return results.Located{}, err
		}
		return find(ctx, env, d, in.KindFilter)
	},
}

// ReadRequest names a file of any format, and what to detect in it.
type ReadRequest struct {
	input.File
	input.KindFilter
}

// FindVerb is the verb find.
var FindVerb = job.Job[ReadRequest, results.Located]{
	Name: "find", Title: "List the identifiers and names in a document", Unlisted: true,
	Verb: &job.Verb{Name: "find", EachFile: true, Example: "lacuna find letter.pdf\nlacuna find --kinds ssn,card customers.xlsx"},
	Run: func(ctx context.Context, env *job.Env, in ReadRequest) (results.Located, error) {
		d, err := in.Open(ctx, env)
		if err != nil {
			return results.Located{}, err
		}
		return find(ctx, env, d, in.KindFilter)
	},
}

// find places the values of the given kinds, and all text under marks on the pages.
func find(ctx context.Context, env *job.Env, d *doc.Document, filter input.KindFilter) (results.Located, error) {
	kinds, err := filter.Resolve()
	if err != nil {
		return results.Located{}, err
	}
	hits := search.Detect(d.AllParts(), search.Query{Kinds: kinds, Terms: env.Providers, Only: (*doc.Part).HasContent})
	for i, page := range d.Parts[:d.PageCount()] {
		for _, hidden := range page.Hidden {
			if hidden.Hiding.Deliberate() && hidden.Start < hidden.End && page.SaysSomething(hidden) {
				hits[i] = append(hits[i], search.Hit{Span: hidden.Span, Kind: detect.Hidden})
			}
		}
	}
	return results.OfHits(ctx, d, hits)
}

type locateRequest struct {
	input.PDFPages
	Texts []string `json:"texts" min:"1" flag:"text,t,required" help:"words or numbers to find; case, spacing and punctuation do not matter"`
}

// Locate is the tool locate_text.
var Locate = job.Job[locateRequest, results.Located]{
	Name: "locate_text", Title: "Locate text in a PDF", Toolset: settings.PDF, Worker: true,
	Description: "Give the box around each place where given words or numbers are on a PDF's pages, visible or hidden.",
	Verb:        &job.Verb{Name: "locate", Example: `lacuna locate --text "Jane Doe" --text 555-0142 filing.pdf`, EachFile: true},
	Run: func(ctx context.Context, env *job.Env, in locateRequest) (results.Located, error) {
		texts, err := search.Texts(in.Texts)
		if err != nil {
			return results.Located{}, err
		}
		d, err := in.Open(ctx, env)
		if err != nil {
			return results.Located{}, err
		}
		return results.OfHits(ctx, d, search.NewValues(texts).Find(d.AllParts(), nil))
	},
}
