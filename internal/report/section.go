package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/document"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/preview"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Section is what a report says of one file. Nothing in it is unmasked.
type Section struct {
	Name, Title string
	Outcome     finding.Outcome
	Pages       []Page
	// Undrawn names the affected pages past the limit, if any.
	Undrawn string
	Unpaged []finding.OffPage
	Gaps    []finding.Gap
}

// Page is an affected page of a PDF.
type Page struct {
	Number        int // from 1
	Marks         []Mark
	Picture       job.Image
	Width, Height int
	// Problem says why there is no picture.
	Problem string
}

// Mark is a finding on a page.
type Mark struct {
	finding.Unseen
	Area geom.Quad // in pixels, once the page is drawn
}

// SectionRequest asks for one file's part of a report.
type SectionRequest struct {
	document.CheckRequest
	MaxPages int
}

// Describe checks a file and draws its affected pages.
var Describe = job.Job[SectionRequest, Section]{
	Name: "describe_file", Worker: true, Unlisted: true,
	Run: func(ctx context.Context, env *job.Env, in SectionRequest) (Section, error) {
		_, section, err := describe(ctx, env, in)
		return section, err
	},
}

func describe(ctx context.Context, env *job.Env, in SectionRequest) (document.Checked, Section, error) {
	f, err := in.Open(ctx, env)
	if err != nil {
		return document.Checked{}, Section{}, err
	}
	checked, survey, err := f.Check(ctx, env, in.Kinds)
	if err != nil {
		return document.Checked{}, Section{}, err
	}
	s := Section{
		Name: MaskName(env, in.Path), Title: titleOf(env, f, survey, checked), Outcome: checked.Outcome,
		Unpaged: checked.Unpaged(), Gaps: checked.Coverage.NotScanned,
	}
	marks := marksOf(checked.Checked)
	if len(marks) == 0 {
		return checked, s, nil
	}
	pages, rest := worstPages(marks, in.MaxPages)
	if len(rest) > 0 {
		s.Undrawn = diagnose.PageList(rest)
	}
	drawer, failure := preview.NewDrawer(ctx, env, survey, f.Data, in.Password, pages, in.Kinds)
	if failure == nil {
		defer drawer.Close()
	}
	for i, index := range pages {
		page := Page{Number: index + 1, Marks: marks[index]}
		if failure != nil {
			page.Problem = "the page cannot be drawn: " + failure.Error()
		} else if ctx.Err() == nil {
			page.draw(drawer)
		}
		s.Pages = append(s.Pages, page)
		env.Progress(i+1, len(pages))
	}
	return checked, s, ctx.Err()
}

func (p *Page) draw(drawer *preview.Drawer) {
	picture, err := drawer.Draw(p.Number - 1)
	if err != nil {
		p.Problem = err.Error()
		return
	}
	p.Picture, p.Width, p.Height = picture.Encode(), picture.Rect.Dx(), picture.Rect.Dy()
	for i := range p.Marks {
		p.Marks[i].Area = p.Marks[i].Area.Transform(picture.ToPixels)
	}
}

// marksOf returns the findings by page, leaks first.
func marksOf(checked diagnose.Checked) map[int][]Mark {
	marks := map[int][]Mark{}
	for _, s := range slices.Concat(checked.Survivors, checked.Hidden) {
		marks[s.Page] = append(marks[s.Page], Mark{s.Unseen, s.Shape()})
	}
	for _, r := range checked.Regions {
		marks[r.Page] = append(marks[r.Page], Mark{document.InPlainSight(r.Kind, r.Preview), r.Shape()})
	}
	return marks
}

// worstPages chooses up to limit pages, those with leaks before others. Both lists are in order.
func worstPages(marks map[int][]Mark, limit int) (chosen, rest []int) {
	pages := slices.SortedFunc(maps.Keys(marks), func(a, b int) int {
		return cmp.Or(marks[b][0].Severity.Rank()-marks[a][0].Severity.Rank(), a-b)
	})
	chosen, rest = pages[:min(len(pages), limit)], pages[min(len(pages), limit):]
	slices.Sort(chosen)
	slices.Sort(rest)
	return chosen, rest
}

// MaskName masks the identifiers and policy terms in a path, or in a message that quotes one.
func MaskName(env *job.Env, name string) string {
	return detect.Mask(name, env.Detector(detect.IdentifierKinds()).Find(name))
}

// titleOf returns the document's title, with every value and hidden word of the document masked.
func titleOf(env *job.Env, f *document.File, survey *diagnose.Survey, checked document.Checked) string {
	var title string
	var texts, hidden []string
	switch {
	case survey != nil:
		title, texts = survey.PDF.Trailer().Key("Info").Key("Title").Text(), survey.Texts()
		for _, facts := range survey.Facts {
			for _, h := range facts.Hidden {
				hidden = slices.AppendSeq(hidden, finding.Words(facts.Text[h.Start:h.End]))
			}
		}
	case f.Office != nil && f.Office.Title() != "":
		text := f.Office.Text(detect.New(nil))
		title, texts = f.Office.Title(), []string{text.Content}
		for _, h := range text.Hidden {
			hidden = slices.AppendSeq(hidden, finding.Words(text.Content[h.Start:h.End]))
		}
	}
	if title = strings.TrimSpace(title); title == "" {
		return ""
	}
	kinds := detect.DefaultKinds()
	for kind := range checked.ByKind {
		if slices.Contains(detect.AllKinds(), detect.Kind(kind)) {
			kinds = append(kinds, detect.Kind(kind))
		}
	}
	findings := env.Detector(kinds).FindAll(append(texts, title))[len(texts)]
	findings = diagnose.Merge(append(findings, detect.NewTerms(detect.Hidden, hidden).Detect(title)...))
	return fmt.Sprintf("%.200s", span.Replace(title, findings, func(f detect.Finding, value string) string { return detect.Preview(f.Kind, value) }))
}
