package redact

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/finding"
)

// targets is what one round has found to remove.
type targets struct {
	pages    map[int]*pageTargets
	offPage  []heldTarget
	anyLeak  bool
	terms    *terms // to be taken out of whatever is not drawn
	holdings []diagnose.Holding
	gaps     []finding.Gap
}

type pageTargets struct {
	findings []detect.Finding
	leaks    []diagnose.Hidden
	regions  []Region
}

// heldTarget is a holding with the parts of its text that must go; none means all of it.
type heldTarget struct {
	*diagnose.Holding
	parts []detect.Finding
}

func (t *targets) isEmpty() bool { return len(t.pages)+len(t.offPage) == 0 && !t.anyLeak }

func (t *targets) pageIndexes() []int { return slices.Sorted(maps.Keys(t.pages)) }

func (t *targets) page(index int) *pageTargets {
	if t.pages[index] == nil {
		t.pages[index] = &pageTargets{}
	}
	return t.pages[index]
}

func (r *redaction) find(ctx context.Context, survey *diagnose.Survey) (*targets, error) {
	inspection, err := survey.Inspect(ctx, r.env, nil)
	if err != nil {
		return nil, err
	}
	t := &targets{pages: map[int]*pageTargets{}, holdings: inspection.Holdings, gaps: inspection.Gaps, anyLeak: inspection.Outcome == finding.Leak}
	detected := make([][]detect.Finding, len(survey.Facts)+len(t.holdings))
	if r.round == 0 {
		if survey.PDF.Catalog().Has("Collection") && !r.onlyRepairs() {
			return nil, errors.New("the PDF is a portfolio, whose content is its attachments: save each of them and redact that")
		}
		if err := t.addRegions(survey, r.Regions); err != nil {
			return nil, err
		}
		if len(r.Kinds) > 0 {
			detected = r.detect(survey, t.holdings)
		}
	}
	r.findOnPages(survey, t, detected)
	wholly := r.findLeaks(survey, inspection, t)
	t.terms = r.learned.terms(survey, r.Texts)
	r.findOffPage(t, detected[len(survey.Facts):], wholly)
	return t, nil
}

func (t *targets) addRegions(survey *diagnose.Survey, regions []Region) error {
	for i, region := range regions {
		switch {
		case region.Page < 0 || region.Page >= len(survey.Pages):
			return fmt.Errorf("regions[%d] is on page %d, and the PDF has pages 0 to %d", i, region.Page, len(survey.Pages)-1)
		case !(region.Width > 0 && region.Height > 0):
			return fmt.Errorf("regions[%d] needs a width and height above 0", i)
		}
		if box := survey.Pages[region.Page].MediaBox; !region.Shape().Bounds().Touches(box) && len(survey.Facts[region.Page].Hidden) == 0 {
			return fmt.Errorf("regions[%d] lies outside its page, which runs from (%g, %g) to (%g, %g) with y up", i, box.X0, box.Y0, box.X1, box.Y1)
		}
		t.page(region.Page).regions = append(t.page(region.Page).regions, region)
	}
	return nil
}

// detect treats the pages and the holdings as one document, in that order.
func (r *redaction) detect(survey *diagnose.Survey, holdings []diagnose.Holding) [][]detect.Finding {
	parts := survey.Texts()
	for i := range holdings {
		parts = append(parts, holdings[i].Labelled())
	}
	detected := r.env.Detector(r.Kinds).FindAll(parts)
	for i := range holdings {
		at := len(survey.Facts) + i
		detected[at] = holdings[i].WithoutLabel(detected[at])
	}
	return detected
}

func (r *redaction) findOnPages(survey *diagnose.Survey, t *targets, detected [][]detect.Finding) {
	literal := r.literals.In(survey.Facts)
	for page := range survey.Facts {
		facts := &survey.Facts[page]
		findings := detected[page]
		for _, f := range findings {
			r.learned.addValue(f.Kind, facts.Text[f.Start:f.End])
		}
		if len(literal[page]) > 0 {
			findings = append(findings, literal[page]...)
			r.record.noteMatches(r.literals, facts.Text)
		}
		if findings = diagnose.Merge(findings); len(findings) > 0 {
			t.page(page).findings = findings
		}
		for _, f := range findings {
			r.record.hits = append(r.record.hits, Hit{&page, string(f.Kind), facts.Preview(f)})
		}
	}
}

// findLeaks returns the holdings that must go whole.
func (r *redaction) findLeaks(survey *diagnose.Survey, inspection *diagnose.Inspection, t *targets) map[*diagnose.Holding]bool {
	for _, v := range inspection.OnPage {
		if v.Severity != finding.Leak {
			continue
		}
		page := t.page(v.Page)
		page.leaks = append(page.leaks, v.Hidden)
		r.learned.addUnlessShown(survey.Facts[v.Page].Text[v.Start:v.End])
		if !slices.ContainsFunc(page.findings, func(f detect.Finding) bool { return f.Start < v.End && v.Start < f.End }) {
			r.record.hits = append(r.record.hits, Hit{&v.Page, v.Kind, v.Preview})
		}
	}
	for page := range survey.Facts {
		for range survey.Facts[page].Covers {
			t.page(page)
			r.record.hits = append(r.record.hits, Hit{&page, string(detect.Hidden), detect.Preview(detect.Hidden, "")})
		}
	}
	wholly := map[*diagnose.Holding]bool{}
	for _, v := range inspection.OffPage {
		switch {
		case v.Severity != finding.Leak:
		case v.Identifier != "":
			r.learned.add(v.Identifier)
		case v.Value.IsNull(): // it is in a page's content
			r.learned.add(v.Text)
		default:
			wholly[v.Holding] = true
		}
	}
	return wholly
}

func (r *redaction) findOffPage(t *targets, detected [][]detect.Finding, wholly map[*diagnose.Holding]bool) {
	for i := range t.holdings {
		h := &t.holdings[i]
		parts := diagnose.Merge(append(detected[i], t.terms.find(h.Text)...))
		if len(parts) == 0 && !wholly[h] {
			continue
		}
		r.record.noteMatches(r.literals, h.Text)
		for _, f := range detected[i] {
			r.learned.addValue(f.Kind, h.Text[f.Start:f.End])
		}
		hit := Hit{Kind: string(detect.Hidden), Preview: detect.Preview(detect.Hidden, "")}
		if wholly[h] {
			parts = nil
		} else {
			hit.Kind = string(parts[0].Kind)
		}
		r.record.hits = append(r.record.hits, hit)
		if h.Class == diagnose.PageData && h.Value.IsNull() {
			t.page(h.Page)
		} else {
			t.offPage = append(t.offPage, heldTarget{h, parts})
		}
	}
}
