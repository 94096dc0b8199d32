package diagnose

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Inspection is a whole check of a document, with the handles that a repair needs.
type Inspection struct {
	Holdings []Holding
	// Visible has, for each page, the findings that a reader can see.
	Visible [][]detect.Finding
	OnPage  []PageVerdict
	OffPage []HoldingVerdict
	Gaps    []finding.Gap
	Outcome finding.Outcome

	revisions      int
	failsRedaction bool // it has a leak that would be one whatever the hidden words said
}

// PageVerdict judges hidden text.
type PageVerdict struct {
	Page int
	Hidden
	finding.Unseen
}

// HoldingVerdict judges something held off the page.
type HoldingVerdict struct {
	*Holding
	finding.Unseen
	// Identifier is the value in it that was judged, or "" if it was judged as a whole.
	Identifier string
}

// Inspect checks the selected pages and, if that is all of them, the rest of the
// file. Findings of kinds are listed where they are visible; the outcome always
// rests on every identifier.
func (s *Survey) Inspect(ctx context.Context, env *job.Env, kinds []detect.Kind) (*Inspection, error) {
	return s.inspect(ctx, env, kinds, 0)
}

func (s *Survey) inspect(ctx context.Context, env *job.Env, kinds []detect.Kind, depth int) (*Inspection, error) {
	in := &inspector{survey: s, env: env, Inspection: Inspection{Gaps: s.Gaps(), Outcome: finding.Clean}}
	var pageFindings [][]detect.Finding
	detected := make(chan error)
	go func() { // while the objects are walked
		var err error
		defer func() { detected <- err }()
		defer parallel.Recover(&err)
		pageFindings = env.Detector(append(detect.IdentifierKinds(), kinds...)).FindAll(s.Texts())
	}()
	found, err := &offPage{}, error(nil)
	if len(s.Selected) == len(s.Pages) {
		found, err = s.readOffPage(ctx, env, depth)
	} else {
		in.Gaps = append(in.Gaps, finding.Gap{Source: "the other pages, and all that is off the page", Reason: "only " + PageList(s.Selected) + " asked for"})
	}
	if detectErr := <-detected; err != nil || detectErr != nil {
		return nil, errors.Join(err, detectErr)
	}
	in.revisions, in.Holdings = found.revisions, found.holdings
	held := in.findInHoldings()
	in.findShown(pageFindings, held)
	in.judgePages(pageFindings)
	in.judgeHoldings(held)
	if len(in.Gaps) > 0 {
		in.raise(finding.Incomplete)
	}
	return &in.Inspection, nil
}

type inspector struct {
	Inspection
	survey   *Survey
	env      *job.Env
	shown    map[string]bool // by folded value
	credited map[string]bool // likewise, the identifiers in authors' details
	covered  strings.Builder // the folded text that is under marks
}

func (in *inspector) raise(outcome finding.Outcome) { in.Outcome = finding.Worst(in.Outcome, outcome) }

// counts reports whether a finding bears on the outcome. Names do not.
func counts(kind detect.Kind) bool { return kind.IsIdentifier() || kind == detect.Term }

// found is an identifier in a holding.
type found struct {
	kind  detect.Kind
	value string
}

// findInHoldings runs the detector once over each distinct text.
func (in *inspector) findInHoldings() [][]found {
	type key struct{ label, text string }
	var parts []string
	indexes, partOf := map[key]int{}, make([]int, len(in.Holdings))
	for i := range in.Holdings {
		h := &in.Holdings[i]
		index, known := indexes[key{h.Label, h.Text}]
		if !known {
			index, indexes[key{h.Label, h.Text}] = len(parts), len(parts)
			parts = append(parts, h.Labelled())
		}
		partOf[i] = index
	}
	findings, held := in.env.Detector(detect.IdentifierKinds()).FindAll(parts), make([][]found, len(in.Holdings))
	for i, index := range partOf {
		for _, f := range in.Holdings[i].WithoutLabel(findings[index]) {
			if value := in.Holdings[i].Text[f.Start:f.End]; counts(f.Kind) && !isPattern(value) {
				held[i] = append(held[i], found{f.Kind, value})
			}
		}
	}
	return held
}

// findShown works out which of the unseen identifiers a page shows as well.
func (in *inspector) findShown(pageFindings [][]detect.Finding, held [][]found) {
	var unseen []string
	in.shown, in.credited = map[string]bool{}, map[string]bool{}
	for page, findings := range pageFindings {
		facts := &in.survey.Facts[page]
		for _, f := range findings {
			if value := facts.Text[f.Start:f.End]; len(facts.hiddenAt(f.Start, f.End)) > 0 {
				unseen = append(unseen, value)
			} else {
				in.shown[detect.Fold(value)] = true
			}
		}
	}
	for i, list := range held {
		for _, f := range list {
			if in.Holdings[i].typeset {
				in.shown[detect.Fold(f.value)] = true
			} else if in.Holdings[i].authorship {
				in.credited[detect.Fold(f.value)] = true
			} else {
				unseen = append(unseen, f.value)
			}
		}
	}
	maps.Copy(in.shown, in.survey.ShownAmong(slices.DeleteFunc(unseen, func(value string) bool { return in.shown[detect.Fold(value)] })))
}

func (in *inspector) judgePages(pageFindings [][]detect.Finding) {
	in.Visible = make([][]detect.Finding, len(in.survey.Facts))
	for _, page := range in.survey.Selected {
		facts := &in.survey.Facts[page]
		kinds, secret := map[int]detect.Kind{}, map[int]bool{} // by the start of a hidden span
		for _, f := range pageFindings[page] {
			spans := facts.hiddenAt(f.Start, f.End)
			if !slices.ContainsFunc(spans, func(h Hidden) bool { return h.Telling }) {
				if in.Visible[page] = append(in.Visible[page], f); counts(f.Kind) {
					in.raise(finding.Review)
				}
				continue
			}
			for _, h := range spans {
				kinds[h.Start] = f.Kind
				secret[h.Start] = secret[h.Start] || counts(f.Kind) && !in.shown[detect.Fold(facts.Text[f.Start:f.End])]
			}
		}
		for _, h := range facts.Hidden {
			if h.Telling {
				in.judgeHidden(page, h, cmp.Or(kinds[h.Start], detect.Hidden), secret[h.Start])
			}
		}
		if len(facts.Covers) > 0 {
			in.raise(finding.Leak)
			in.failsRedaction = true
		}
	}
}

func (in *inspector) judgeHidden(page int, h Hidden, kind detect.Kind, secret bool) {
	verdict := PageVerdict{page, h, describeCause(h.Cause)}
	verdict.Kind, verdict.Severity = string(kind), finding.Review
	if h.Cause.Deliberate() || h.InGap {
		in.failsRedaction, secret = true, true
		in.covered.WriteString(detect.Fold(in.survey.Facts[page].Text[h.Start:h.End]))
	}
	if secret {
		verdict.Severity = finding.Leak
	} else {
		verdict.Fix = reviewFix
	}
	in.raise(verdict.Severity)
	in.OnPage = append(in.OnPage, verdict)
}

func (in *inspector) judgeHoldings(held [][]found) {
	current := map[string]bool{}
	gaps := map[finding.Gap]bool{}
	for i := range in.Holdings {
		h := &in.Holdings[i]
		if gap := (finding.Gap{Source: h.Source(), Reason: h.Problem}); h.Problem != "" && !gaps[gap] {
			gaps[gap], in.Gaps = true, append(in.Gaps, gap)
		}
		// A save that changed something else in an object leaves a copy of its strings behind.
		if !h.IsLeftOver() || !current[h.Text] {
			in.judgeHolding(h, held[i])
		}
		if !h.IsLeftOver() && in.revisions > 0 {
			current[h.Text] = true
		}
	}
}

func (in *inspector) judgeHolding(h *Holding, identifiers []found) {
	add := func(severity finding.Outcome, f found, how string) {
		unseen := finding.Unseen{Kind: string(f.kind), Preview: detect.Preview(f.kind, f.value), Severity: severity, Class: string(h.Class), How: how, Fix: repairFix}
		if severity == finding.Review {
			unseen.Fix = reviewFix
		}
		in.raise(severity)
		in.OffPage = append(in.OffPage, HoldingVerdict{h, unseen, f.value})
	}
	whole, place := found{kind: detect.Hidden}, describeClass(h.Class)
	isCovered := func(value string) bool {
		folded := detect.Fold(value)
		return len(folded) > 3 && strings.Contains(in.covered.String(), folded)
	}
	switch {
	case h.giveaway != "" || h.wasPage && in.survey.strangeWords(h.Text) > 0:
		if in.failsRedaction = true; len(identifiers) > 0 {
			whole.kind = identifiers[0].kind
		}
		add(finding.Leak, found{kind: whole.kind}, cmp.Or(h.giveaway, "words that no page shows survive in "+place))
		in.OffPage[len(in.OffPage)-1].Preview = detect.Preview(detect.Hidden, "")
	case len(identifiers) > 0:
		for _, f := range identifiers {
			// Cameras and editors repeat an author's details in fields that carry no label.
			credit := h.authorship || (h.Class == Metadata || h.Class == PictureNotes) && in.credited[detect.Fold(f.value)]
			if secret := !credit && !in.shown[detect.Fold(f.value)]; secret || isCovered(f.value) {
				add(finding.Leak, f, "an identifier that no page shows is in "+place)
			} else {
				add(finding.Review, f, "an identifier is in "+place)
			}
		}
	case h.authorship && isCovered(h.Text):
		add(finding.Leak, found{kind: detect.Person}, "an author whose name is covered on a page is named in "+place)
	case h.authorship:
		add(finding.Review, found{kind: detect.Person}, "an author or signer is named in "+place)
	case h.Class == Attachment || (h.pictured || h.Class == Comment && (h.Key == "Contents" && !h.typeset || h.Value.Has("BBox"))) && in.survey.strangeWords(h.Text) > 0:
		add(finding.Review, whole, "there is text that no page shows in "+place)
	}
}
