package document

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/office"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type readRequest struct {
	Selection
	diagnose.KindFilter
}

// Text is the verb text. A file without pages is given as one page.
var Text = job.Command[readRequest]{
	Verb: job.Verb{
		Name: "text", Short: "Print a document's text with its secrets masked", Raw: true,
		Example: "lacuna text letter.docx\nlacuna text --raw --pages 1-3 report.pdf",
	},
	Run: func(ctx context.Context, env *job.Env, in readRequest, console *job.Console) error {
		f, err := in.Open(ctx, env)
		if err != nil {
			return err
		}
		var result diagnose.Extracted
		if f.Format == model.PDF {
			result, err = f.extractPages(ctx, env, in.KindFilter, env.Raw && !console.JSON)
		} else {
			result, err = f.extract(env, in.KindFilter)
		}
		if err != nil {
			return err
		}
		console.Print(result)
		for _, gap := range result.NotScanned {
			fmt.Fprintf(console.Err, "lacuna: %s: %s\n", gap.Source, gap.Reason)
		}
		return nil
	},
}

// extractPages skips, for bare text, the detecting and judging that it has no use for.
func (f *File) extractPages(ctx context.Context, env *job.Env, filter diagnose.KindFilter, bare bool) (diagnose.Extracted, error) {
	depth := diagnose.Scans
	if bare {
		depth = diagnose.Glyphs
	}
	survey, err := f.Survey(ctx, env, depth)
	if err == nil && bare && slices.ContainsFunc(survey.Selected, func(page int) bool { // it may be a scan
		return survey.Facts[page].Text == "" && survey.Pages[page].Resources.Key("XObject").Len() > 0
	}) {
		survey, err = f.Survey(ctx, env, diagnose.Scans)
	}
	switch {
	case err != nil:
		return diagnose.Extracted{}, err
	case bare:
		return survey.Raw(), nil
	}
	return survey.Extract(env, filter, !env.Raw)
}

func (f *File) extract(env *job.Env, filter diagnose.KindFilter) (diagnose.Extracted, error) {
	result := diagnose.Extracted{Masked: !env.Raw, NotScanned: f.gaps()}
	kinds, err := filter.Resolve(detect.DefaultKinds())
	if err != nil || f.unread != "" {
		return result, err
	}
	text, _ := f.search(env.Detector(append(kinds, detect.IdentifierKinds()...)))
	page, masks := diagnose.ExtractedPage{ContentDecoded: len(result.NotScanned) == 0}, text.Masks()
	page.Spans = diagnose.SpansOf(text.Content, masks)
	if env.Raw { // a policy's terms stay masked even so
		masks = slices.DeleteFunc(text.Findings, func(f detect.Finding) bool { return f.Kind != detect.Term })
	}
	page.Text = detect.Mask(text.Content, masks)
	result.Pages = append(result.Pages, page)
	return result, nil
}

// search returns the text of a file that is not a PDF, and a function that names
// the place of each of a rising series of offsets.
func (f *File) search(detector *detect.Detector) (office.Text, func(offset int) string) {
	if f.Office != nil {
		text := f.Office.Text(detector)
		return text, text.Place
	}
	return office.Text{Content: f.text, Findings: detector.Find(f.text)}, (&lineCounter{text: f.text}).place
}

type lineCounter struct {
	text       string
	at, passed int
}

// place must be given offsets in rising order.
func (c *lineCounter) place(offset int) string {
	c.passed, c.at = c.passed+strings.Count(c.text[c.at:offset], "\n"), offset
	return "line " + strconv.Itoa(c.passed+1)
}

// found is the result of find_sensitive_regions, with places where there are no pages.
type found struct {
	diagnose.Located
	Places []place `json:"places,omitempty"`
}

type place struct {
	Source  string      `json:"source"`
	Kind    detect.Kind `json:"kind"`
	Preview string      `json:"preview"`
}

// Find is the verb find.
var Find = job.Job[readRequest, found]{
	Name: "find", Title: "List the identifiers and names in a document", Unlisted: true,
	Verb: &job.Verb{Name: "find", EachFile: true, Example: "lacuna find letter.pdf\nlacuna find --kinds ssn,card customers.xlsx"},
	Run: func(ctx context.Context, env *job.Env, in readRequest) (found, error) {
		f, err := in.Open(ctx, env)
		if err != nil {
			return found{}, err
		}
		if f.Format != model.PDF {
			return f.find(env, in.KindFilter)
		}
		survey, err := f.Survey(ctx, env, diagnose.Pictures)
		if err != nil {
			return found{}, err
		}
		located, err := survey.Find(ctx, env, in.KindFilter)
		return found{Located: located}, err
	},
}

func (f *File) find(env *job.Env, filter diagnose.KindFilter) (found, error) {
	kinds, err := filter.Resolve(detect.DefaultKinds())
	if err != nil {
		return found{}, err
	}
	text, placeOf := f.search(env.Detector(kinds))
	result := found{Located: diagnose.Located{Count: len(text.Findings), NotScanned: f.gaps()}}
	for _, value := range text.Findings {
		preview := detect.Preview(value.Kind, text.Content[value.Start:value.End])
		if span.Overlaps(text.Hidden, value) {
			preview = detect.Preview(detect.Hidden, "")
		}
		result.Places = append(result.Places, place{placeOf(value.Start), value.Kind, preview})
	}
	return result, nil
}

// Text implements job.Texter.
func (f found) Text() string {
	if len(f.Places) == 0 {
		return f.Located.Text()
	}
	var text strings.Builder
	text.WriteString(diagnose.Count(f.Count, "value") + " found.\n")
	for _, p := range f.Places {
		fmt.Fprintf(&text, "  %-26s %-9s %s\n", p.Source, p.Kind, strings.Join(strings.Fields(p.Preview), " "))
	}
	diagnose.WriteGaps(&text, f.NotScanned)
	return text.String()
}
