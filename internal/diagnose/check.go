package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// CheckRequest asks whether a PDF's redactions worked.
type CheckRequest struct {
	Selection
	Kinds []detect.Kind `json:"kinds,omitempty" flag:"kinds,comma" help:"further kinds to list where they are visible, such as person"`
}

// Checked is the result of a check.
type Checked struct {
	Outcome       finding.Outcome   `json:"outcome" enum:"leak,incomplete,review,clean"`
	Clean         bool              `json:"clean" help:"true only if the outcome is clean"`
	Summary       string            `json:"summary"`
	TotalFindings int               `json:"totalFindings"`
	ByKind        map[string]int    `json:"byKind"`
	Survivors     []Survivor        `json:"survivors" help:"leaks on the pages"`
	OffPage       []finding.OffPage `json:"offPage"`
	Hidden        []Survivor        `json:"hidden" help:"other text on the pages that cannot be seen"`
	Regions       []Region          `json:"regions" help:"identifiers in plain sight"`
	Coverage      Coverage          `json:"coverage"`
}

// Survivor is something on a page that a reader does not see.
type Survivor struct {
	Place
	finding.Unseen
}

// Coverage says what was inspected. A flag is false if the file has no such part.
type Coverage struct {
	PagesScanned                 int           `json:"pagesScanned" help:"wholly"`
	PagesTotal                   int           `json:"pagesTotal"`
	PagesFailedCount             int           `json:"pagesFailedCount"`
	NotScanned                   []finding.Gap `json:"notScanned"`
	PriorRevisionsScanned        bool          `json:"priorRevisionsScanned"`
	MetadataScanned              bool          `json:"metadataScanned"`
	AcroformScanned              bool          `json:"acroformScanned"`
	AttachmentsScanned           bool          `json:"attachmentsScanned"`
	FormXobjectsScanned          bool          `json:"formXobjectsScanned"`
	AnnotationAppearancesScanned bool          `json:"annotationAppearancesScanned"`
}

// Check is the tool check_redaction.
var Check = job.Job[CheckRequest, Checked]{
	Name: "check_redaction", Title: "Check whether a PDF's redactions worked", Toolset: settings.PDF, Worker: true, Metered: true,
	Description: "Did the black boxes work? Finds text and pictures under marks, invisible text, and values left in " +
		"earlier revisions, metadata, fields, comments and attachments. Use it before a PDF is sent.",
	Run: func(ctx context.Context, env *job.Env, in CheckRequest) (Checked, error) {
		s, err := in.survey(ctx, env, Pictures)
		if err != nil {
			return Checked{}, err
		}
		return s.Check(ctx, env, in.Kinds)
	},
}

// Check inspects the document and reports without any handle or value.
func (s *Survey) Check(ctx context.Context, env *job.Env, more []detect.Kind) (Checked, error) {
	kinds, err := KindFilter{Kinds: more}.Resolve(nil)
	if err != nil {
		return Checked{}, err
	}
	inspection, err := s.Inspect(ctx, env, kinds)
	if err != nil {
		return Checked{}, err
	}
	result := Checked{
		Outcome: inspection.Outcome, Clean: inspection.Outcome == finding.Clean, Summary: DescribeOutcome(inspection.Outcome),
		ByKind: map[string]int{}, OffPage: listOffPage(inspection), Coverage: s.coverage(inspection),
	}
	if result.Outcome == finding.Leak {
		result.Summary += " " + RepairAdvice
	}
	result.Survivors, result.Hidden = s.listOnPage(inspection)
	for _, survivor := range slices.Concat(result.Survivors, result.Hidden) {
		result.ByKind[survivor.Kind]++
	}
	for _, held := range result.OffPage {
		result.ByKind[held.Kind]++
	}
	for _, f := range slices.Concat(inspection.Visible...) {
		result.ByKind[string(f.Kind)]++
	}
	for _, count := range result.ByKind {
		result.TotalFindings += count
	}
	result.Regions, err = s.Regions(ctx, env, inspection.Visible)
	return result, err
}

func (s *Survey) listOnPage(inspection *Inspection) (leaks, others []Survivor) {
	for _, v := range inspection.OnPage {
		if survivor := (Survivor{Place{v.Page, geom.BoxOf(v.Quad)}, v.Unseen}); v.Severity == finding.Leak {
			leaks = append(leaks, survivor)
		} else {
			others = append(others, survivor)
		}
	}
	for _, page := range s.Selected {
		for _, cover := range s.Facts[page].Covers {
			leaks = append(leaks, Survivor{Place{page, geom.BoxOf(cover.Quad)}, describeCover(cover)})
		}
	}
	slices.SortStableFunc(leaks, func(a, b Survivor) int { return a.Page - b.Page })
	return leaks, others
}

// listOffPage names each value once for each place, leaks first.
func listOffPage(inspection *Inspection) []finding.OffPage {
	type key struct {
		finding.OffPage
		value string
	}
	var list []finding.OffPage
	listed := map[key]bool{}
	for _, v := range inspection.OffPage {
		if k := (key{finding.OffPage{Source: v.Source(), Unseen: v.Unseen}, detect.Fold(v.Identifier)}); !listed[k] {
			listed[k], list = true, append(list, k.OffPage)
		}
	}
	slices.SortStableFunc(list, func(a, b finding.OffPage) int { return b.Severity.Rank() - a.Severity.Rank() })
	return list
}

func (s *Survey) coverage(inspection *Inspection) Coverage {
	holds := func(class Class) bool {
		return slices.ContainsFunc(inspection.Holdings, func(h Holding) bool { return h.Class == class })
	}
	whole := len(s.Selected) == len(s.Pages)
	c := Coverage{
		PagesTotal: len(s.Pages), NotScanned: inspection.Gaps, PriorRevisionsScanned: inspection.revisions > 0,
		MetadataScanned: holds(Metadata), AttachmentsScanned: holds(Attachment),
		AcroformScanned: holds(Field) || whole && s.PDF.Catalog().Has("AcroForm"),
	}
	for _, page := range s.Selected {
		facts := &s.Facts[page]
		if len(facts.Problems) > 0 {
			c.PagesFailedCount++
		}
		c.FormXobjectsScanned, c.AnnotationAppearancesScanned = c.FormXobjectsScanned || facts.forms, c.AnnotationAppearancesScanned || facts.looks
	}
	c.PagesScanned = len(s.Selected) - c.PagesFailedCount
	return c
}

// ExitCode implements job.ExitCoder.
func (c Checked) ExitCode() int { return c.Outcome.ExitCode() }

// maxListed is how many findings of a sort are listed for people; --json has all.
const maxListed = 20

// Text implements job.Texter.
func (c Checked) Text() string {
	var text strings.Builder
	text.WriteString(DescribeOutcome(c.Outcome) + "\n")
	var leaks, others []string
	add := func(place string, u finding.Unseen) {
		line := fmt.Sprintf("  %-26s %-9s %s\n", place, u.Kind, u.How)
		if u.Severity == finding.Leak {
			leaks = append(leaks, line)
		} else {
			others = append(others, line)
		}
	}
	for _, s := range slices.Concat(c.Survivors, c.Hidden) {
		add(s.String(), s.Unseen)
	}
	for _, held := range c.OffPage {
		add(held.Source, held.Unseen)
	}
	for _, r := range c.Regions {
		add(r.String(), finding.Unseen{Kind: r.Kind, How: "in plain sight: " + strings.Join(strings.Fields(r.Preview), " ")})
	}
	writeList(&text, "Leaks", leaks)
	writeList(&text, "To review", others)
	WriteGaps(&text, c.Coverage.NotScanned)
	if c.Outcome == finding.Leak {
		text.WriteString("\nDo not send this file. To write a repaired copy: lacuna redact --repair -o OUT FILE\n")
	}
	return text.String()
}

func writeList(text *strings.Builder, heading string, lines []string) {
	if len(lines) > 0 {
		text.WriteString("\n" + heading + ":\n" + strings.Join(lines[:min(len(lines), maxListed)], ""))
	}
	if len(lines) > maxListed {
		fmt.Fprintf(text, "  and %d more, which --json lists\n", len(lines)-maxListed)
	}
}
