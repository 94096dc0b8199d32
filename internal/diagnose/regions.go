package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Place is an area of a page.
type Place struct {
	Page int `json:"page" help:"from 0"`
	geom.Box
}

func (p Place) String() string { return fmt.Sprintf("page %d at (%.0f, %.0f)", p.Page+1, p.X, p.Y) }

// Region is where a value is. One that wraps has a region on each line.
type Region struct {
	Place
	Kind    string `json:"kind"`
	Preview string `json:"preview" help:"masked"`
}

// Preview returns what may be shown of a finding on a page: nothing, if it is hidden.
func (f *PageFacts) Preview(found detect.Finding) string {
	if len(f.hiddenAt(found.Start, found.End)) > 0 {
		return detect.Preview(detect.Hidden, "")
	}
	return detect.Preview(found.Kind, f.Text[found.Start:found.End])
}

// Regions places the findings of the selected pages, given by page.
func (s *Survey) Regions(ctx context.Context, env *job.Env, findings [][]detect.Finding) ([]Region, error) {
	pages := slices.DeleteFunc(slices.Clone(s.Selected), func(page int) bool { return len(findings[page]) == 0 })
	regions := make([][]Region, len(findings))
	err := s.Each(ctx, env, pages, func(page int) Depth { return s.Facts[page].Depth }, func(page *Page) error {
		if err := s.Confirm(page); err != nil {
			return err
		}
		for _, f := range findings[page.Index] {
			preview := s.Facts[page.Index].Preview(f)
			for _, stretch := range page.Stretches(page.Between(f.Start, f.End)) {
				regions[page.Index] = append(regions[page.Index], Region{Place{page.Index, geom.BoxOf(stretch.Quad)}, string(f.Kind), preview})
			}
		}
		return nil
	})
	return slices.Concat(regions...), err
}

// Confirm returns an error unless a page that was read again gave the surveyed
// text, without which offsets into that text would name the wrong glyphs.
func (s *Survey) Confirm(page *Page) error {
	if page.Text != s.Facts[page.Index].Text {
		return fmt.Errorf("page %d read differently the second time: try again", page.Index+1)
	}
	return nil
}

func writeRegions(text *strings.Builder, regions []Region) {
	for _, r := range regions {
		fmt.Fprintf(text, "  %-26s %-9s %s\n", r.Place, r.Kind, strings.Join(strings.Fields(r.Preview), " "))
	}
}

// WriteGaps lists what was not inspected, for people.
func WriteGaps(text *strings.Builder, gaps []finding.Gap) {
	if len(gaps) > 0 {
		text.WriteString("\nNot inspected:\n")
	}
	for _, gap := range gaps {
		fmt.Fprintf(text, "  %s: %s\n", gap.Source, gap.Reason)
	}
}

// Count writes a number with its noun: "1 leak", "2 leaks".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
