package document

import (
	"context"
	"fmt"
	"slices"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/office"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// CheckRequest asks whether a file is safe to send.
type CheckRequest struct {
	Selection
	Kinds []detect.Kind `json:"kinds,omitempty" flag:"kinds,comma" help:"further kinds to list where they are visible, such as person"`
}

// Checked is the result of check_redaction, for any format. A file without pages
// has all that is unseen in OffPage, and what is in plain sight in Visible.
type Checked struct {
	File   string     `json:"file"`
	Format model.Kind `json:"format" help:"pdf, docx, xlsx, pptx or text; legacy, encrypted, iwork and other are not read"`
	diagnose.Checked
	Visible []office.Sighting `json:"visible,omitempty" help:"identifiers in plain sight in a file that is not a PDF"`
}

// Check checks one file. The tool check_document adds a report to it.
var Check = job.Job[CheckRequest, Checked]{
	Name: "check_file", Worker: true, Unlisted: true,
	Run: func(ctx context.Context, env *job.Env, in CheckRequest) (Checked, error) {
		f, err := in.Open(ctx, env)
		if err != nil {
			return Checked{}, err
		}
		checked, _, err := f.Check(ctx, env, in.Kinds)
		return checked, err
	},
}

// Check inspects the file. For a PDF it also returns the survey that it made.
func (f *File) Check(ctx context.Context, env *job.Env, more []detect.Kind) (result Checked, survey *diagnose.Survey, err error) {
	result = Checked{File: f.selection.Path, Format: f.Format}
	switch {
	case f.Format == model.PDF:
		if survey, err = f.Survey(ctx, env, diagnose.Pictures); err == nil {
			result.Checked, err = survey.Check(ctx, env, more)
		}
	case f.Office != nil:
		result.fill(f.Office.Check(more...))
		result.Coverage.MetadataScanned = true
	default:
		result.fill(f.checkPlain(env, more))
	}
	return result, survey, err
}

func (f *File) checkPlain(env *job.Env, more []detect.Kind) office.Report {
	report := office.Report{Outcome: finding.Clean, Gaps: f.gaps()}
	lines := lineCounter{text: f.text}
	for _, found := range env.Detector(append(detect.IdentifierKinds(), more...)).Find(f.text) {
		i := slices.IndexFunc(report.Visible, func(s office.Sighting) bool { return s.Kind == found.Kind })
		if i < 0 {
			first := office.Sighting{Source: lines.place(found.Start), Kind: found.Kind, Preview: detect.Preview(found.Kind, f.text[found.Start:found.End])}
			i, report.Visible = len(report.Visible), append(report.Visible, first)
		}
		if report.Visible[i].Count++; found.Kind.IsIdentifier() || found.Kind == detect.Term {
			report.Outcome = finding.Review
		}
	}
	if len(report.Gaps) > 0 {
		report.Outcome = finding.Incomplete
	}
	return report
}

func (c *Checked) fill(report office.Report) {
	c.Outcome, c.Clean, c.Summary = report.Outcome, report.Outcome == finding.Clean, diagnose.DescribeOutcome(report.Outcome)
	if c.Outcome == finding.Leak {
		c.Summary += " Do not send this file. To write a repaired copy, call redact_document with kinds: [], or run lacuna redact --repair -o OUT FILE."
	}
	c.OffPage, c.Visible, c.Coverage.NotScanned, c.ByKind = report.Unseen, report.Visible, report.Gaps, map[string]int{}
	for _, unseen := range c.OffPage {
		c.ByKind[unseen.Kind]++
		c.TotalFindings++
	}
	for _, seen := range c.Visible {
		c.ByKind[string(seen.Kind)] += seen.Count
		c.TotalFindings += seen.Count
	}
}

// Unpaged lists the findings that are on no page: OffPage, and then Visible in the same form.
func (c Checked) Unpaged() []finding.OffPage {
	list := slices.Clone(c.OffPage)
	for _, seen := range c.Visible {
		if seen.Count > 1 {
			seen.Source += fmt.Sprintf(" and %d more", seen.Count-1)
		}
		list = append(list, finding.OffPage{Source: seen.Source, Unseen: InPlainSight(string(seen.Kind), seen.Preview)})
	}
	return list
}

// InPlainSight describes a visible value as unseen ones are described.
func InPlainSight(kind, preview string) finding.Unseen {
	return finding.Unseen{Kind: kind, Preview: preview, Severity: finding.Review, How: "in plain sight"}
}

// Text implements job.Texter.
func (c Checked) Text() string {
	c.OffPage = c.Unpaged()
	return c.Checked.Text()
}
