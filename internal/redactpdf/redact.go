// Package redact removes content from a PDF: it deletes the glyphs, pixels and
// paths, draws the boxes, scrubs what is off the page and writes a new file.
//
// It works in rounds. Each reads the file, removes what it finds and writes it
// again; the output is the first file in which a round finds nothing.
package redact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/license"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Order says what is to go. Whatever the check calls a leak always goes, so an
// empty Order repairs a failed redaction and does nothing else.
type Order struct {
	Regions []Region
	Texts   []string
	Kinds   []detect.Kind
	// KeepLayout leaves every remaining glyph in place, and with that the width of each gap.
	KeepLayout bool
	NoBoxes    bool
	Password   string
}

func (o *Order) searches() bool    { return len(o.Texts)+len(o.Kinds) > 0 }
func (o *Order) onlyRepairs() bool { return !o.searches() && len(o.Regions) == 0 }

// Hit is a value that was removed.
type Hit struct {
	Page    *int   `json:"page" help:"from 0; null if it was off the page"`
	Kind    string `json:"kind"`
	Preview string `json:"preview" help:"masked"`
}

// Result is a finished redaction.
type Result struct {
	// PDF is nil if nothing was found to remove.
	PDF    []byte
	Report audit.Report
	Hits   []Hit
	Gaps   []finding.Gap
	// Notes are for the caller alone: in the report they would hint at what went.
	Notes []string
	// StillVisibleOn lists the pages that still show text that a region removed.
	StillVisibleOn []int

	grant license.Grant
}

// maxRounds allows for what a removal brings to light: words that are then on no
// page but still in a bookmark, or text that a new box covers.
const maxRounds = 5

// redaction is the state that lasts from round to round.
type redaction struct {
	Order
	sealing
	env      *job.Env
	literals *diagnose.Literals
	learned  learned
	record   record
	round    int
}

// Redact carries out an order on a file. Nothing that fails its own check is returned.
func Redact(ctx context.Context, env *job.Env, data []byte, order Order) (*Result, error) {
	literals, err := diagnose.NewLiterals(order.Texts)
	if err != nil {
		return nil, err
	}
	r := &redaction{Order: order, env: env, literals: literals, record: newRecord(len(order.Texts))}
	if r.grant, err = license.Authorize(env.Settings); err != nil {
		return nil, err
	}
	for ; r.round < maxRounds; r.round++ {
		doc, err := diagnose.Open(env, data, order.Password)
		if err != nil && r.round > 0 {
			return nil, fmt.Errorf("the redacted file could not be read back, so nothing was written: %w", err)
		} else if err != nil {
			return nil, err
		}
		survey, err := doc.Survey(ctx, env, "", diagnose.Pictures)
		if err != nil {
			return nil, err
		}
		found, err := r.find(ctx, survey)
		if err != nil {
			return nil, err
		}
		if found.isEmpty() && r.round == 0 {
			return &Result{Gaps: found.gaps, Notes: Unmatched(r.record.matched)}, nil
		} else if found.isEmpty() && r.isReported(survey, found) {
			return r.finish(ctx, survey, found, data)
		}
		if err := r.remove(ctx, survey, found); err != nil {
			return nil, err
		}
		data = r.sealed(survey, found)
	}
	return nil, errors.New("the redacted file still failed its own check, so nothing was written: export the PDF again and retry")
}

// remove edits the surveyed document, after which the survey is out of date.
func (r *redaction) remove(ctx context.Context, survey *diagnose.Survey, found *targets) error {
	var mu sync.Mutex
	var plans []*plan
	err := survey.Each(ctx, r.env, found.pageIndexes(), func(int) diagnose.Depth { return diagnose.Pictures }, func(page *diagnose.Page) error {
		if err := survey.Confirm(page); err != nil {
			return err
		}
		p, err := r.planPage(survey, page, found)
		mu.Lock()
		defer mu.Unlock()
		plans = append(plans, p)
		return err
	})
	if err != nil {
		return err
	}
	slices.SortFunc(plans, func(a, b *plan) int { return a.index - b.index })
	fonts, err := fontUses(ctx, r.env, survey, plans, found.holdings)
	if err != nil {
		return err
	}
	edits := newEditor(survey, &r.record)
	for _, p := range plans {
		if err := edits.apply(p); err != nil {
			return fmt.Errorf("page %d cannot be redacted, so nothing was written: %w", p.index+1, err)
		}
		r.record.addPage(p)
		r.learned.fromPage(p)
		r.env.Progress(p.index+1, len(survey.Pages))
	}
	edits.dropReplaced()
	detachReport(survey.PDF)
	r.scrub(survey, found, plans)
	pruneFonts(survey, fonts, &r.record)
	return nil
}

// finish verifies the regions in the file that came out clean, and reports.
func (r *redaction) finish(ctx context.Context, survey *diagnose.Survey, found *targets, data []byte) (*Result, error) {
	occupied, err := survey.Occupied(ctx, r.env, r.record.regions)
	if err != nil {
		return nil, err
	}
	if len(occupied) > 0 {
		return nil, fmt.Errorf("a region on page %d could not be emptied, so nothing was written", occupied[0].Page+1)
	}
	result := &Result{PDF: data, Hits: r.record.hits, Gaps: found.gaps, Notes: Unmatched(r.record.matched), StillVisibleOn: r.learned.stillVisible(survey)}
	if len(result.StillVisibleOn) > 0 {
		result.Notes = append(result.Notes, "Text that a region removed is still visible on "+diagnose.PageList(result.StillVisibleOn)+".")
	}
	result.grant, result.Notes = r.grant, append(result.Notes, r.notes()...)
	result.Report = r.report(len(survey.Pages), len(found.gaps) > 0)
	return result, nil
}
