package diagnose

import (
	"context"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// FindRequest asks where the sensitive values are.
type FindRequest struct {
	Selection
	KindFilter
}

// LocateRequest asks where given texts are.
type LocateRequest struct {
	Selection
	Texts []string `json:"texts" min:"1" flag:"text,t,required" help:"words or numbers to find; case, spacing and punctuation do not matter"`
}

// Located is the places where something was found.
type Located struct {
	Count      int           `json:"count"`
	Regions    []Region      `json:"regions" help:"redact_pdf takes these as they are"`
	NotScanned []finding.Gap `json:"notScanned"`
	Note       string        `json:"note,omitempty"`
}

// Find is the tool find_sensitive_regions.
var Find = job.Job[FindRequest, Located]{
	Name: "find_sensitive_regions", Title: "Find sensitive data in a PDF", Toolset: settings.PDF, Worker: true, Metered: true,
	Description: "List the identifiers and names on a PDF's pages, masked, with the box around each. " +
		"To learn whether an earlier redaction worked, use check_redaction.",
	Run: func(ctx context.Context, env *job.Env, in FindRequest) (Located, error) {
		s, err := in.survey(ctx, env, Pictures)
		if err != nil {
			return Located{}, err
		}
		return s.Find(ctx, env, in.KindFilter)
	},
}

// Find places the values of the given kinds, and all text under marks.
func (s *Survey) Find(ctx context.Context, env *job.Env, filter KindFilter) (Located, error) {
	kinds, err := filter.Resolve(detect.DefaultKinds())
	if err != nil {
		return Located{}, err
	}
	findings := env.Detector(kinds).FindAll(s.Texts())
	for page := range s.Facts {
		for _, h := range s.Facts[page].Hidden {
			if h.Telling && h.Cause.Deliberate() {
				findings[page] = append(findings[page], detect.Finding{Kind: detect.Hidden, Start: h.Start, End: h.End})
			}
		}
		findings[page] = Merge(findings[page])
	}
	return s.located(ctx, env, findings)
}

// Locate is the tool locate_text.
var Locate = job.Job[LocateRequest, Located]{
	Name: "locate_text", Title: "Locate text in a PDF", Toolset: settings.PDF, Worker: true,
	Description: "Give the box around each place where given words or numbers are on a PDF's pages, visible or hidden.",
	Verb:        &job.Verb{Name: "locate", Example: `lacuna locate --text "Jane Doe" --text 555-0142 filing.pdf`, EachFile: true},
	Run: func(ctx context.Context, env *job.Env, in LocateRequest) (Located, error) {
		literals, err := NewLiterals(in.Texts)
		if err != nil {
			return Located{}, err
		}
		s, err := in.survey(ctx, env, Pictures)
		if err != nil {
			return Located{}, err
		}
		return s.located(ctx, env, literals.In(s.Facts))
	},
}

func (s *Survey) located(ctx context.Context, env *job.Env, findings [][]detect.Finding) (Located, error) {
	regions, err := s.Regions(ctx, env, findings)
	result := Located{Count: len(regions), Regions: regions, NotScanned: s.Gaps()}
	if len(result.NotScanned) > 0 {
		result.Note = "Part of the file could not be read, so there may be more: see notScanned."
	} else if !slices.ContainsFunc(s.Selected, func(page int) bool { return s.Facts[page].Text != "" }) {
		result.Note = "The pages hold no text."
	}
	return result, err
}

// Text implements job.Texter.
func (l Located) Text() string {
	var text strings.Builder
	text.WriteString(Count(l.Count, "region") + " found.\n")
	writeRegions(&text, l.Regions)
	WriteGaps(&text, l.NotScanned)
	return text.String()
}

// ExitCode implements job.ExitCoder.
func (l Located) ExitCode() int {
	if l.Count > 0 {
		return job.ExitFound
	}
	return GapExit(l.NotScanned)
}

// GapExit returns the exit code of a job that is fine unless something was not inspected.
func GapExit(gaps []finding.Gap) int {
	if len(gaps) > 0 {
		return job.ExitIncomplete
	}
	return job.ExitOK
}
