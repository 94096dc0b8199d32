package redact

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// What is counted in a report, besides the classes of diagnose.
const (
	removedPixels      = "image-area"
	removedPaths       = "path"
	removedAnnotations = "annotation"
)

// record is what the rounds have done.
type record struct {
	timestamp string
	regions   []audit.Region
	removed   map[string]int
	hits      []Hit
	matched   []bool // by text of the order
	aliases   int

	widthsKept, fontsKept bool
}

func newRecord(texts int) record {
	return record{timestamp: time.Now().UTC().Format(time.RFC3339), removed: map[string]int{}, matched: make([]bool, texts)}
}

func (r *record) count(what string, n int) {
	if n > 0 {
		r.removed[what] += n
	}
}

func (r *record) noteMatches(literals *diagnose.Literals, text string) {
	for _, match := range literals.Matches(text) {
		r.matched[match.Term] = true
	}
}

// Unmatched warns of texts that were not found, by number, since they are secrets.
func Unmatched(matched []bool) []string {
	var notes []string
	for i, found := range matched {
		if !found {
			notes = append(notes, fmt.Sprintf("Text %d of %d was not found as spelt.", i+1, len(matched)))
		}
	}
	return notes
}

func (r *record) addPage(p *plan) {
	r.count(removedPaths, p.paths)
	for _, a := range p.areas {
		quad := a.quad
		if !a.rounded && len(a.glyphs) > 0 {
			r.widthsKept = true
		}
		// Even where the page shows a gap's width, the report gives it only rounded.
		if width := quad[1].Sub(quad[0]).Len(); !a.rounded && a.size > 0 && !p.keepsLayout && width > a.size {
			quad = quad.Part(geom.Rect{X1: roundedWidth(width, a.size) / width, Y1: 1})
		}
		r.regions = append(r.regions, audit.Region{
			Page: p.index, BBox: geom.BoxOf(quad), Timestamp: r.timestamp, ReasonCode: a.reason,
			Verification: audit.Verification{Result: audit.Pass}, // no report is made unless all do
		})
	}
}

// reasonCode returns a caller's reason if it is a short code that gives nothing away.
func (r *redaction) reasonCode(reason string) string {
	isCode := len(reason) <= 40 && !strings.ContainsFunc(reason, func(c rune) bool { return c < ' ' || c > '~' })
	switch {
	case reason == "":
		return "region"
	case !isCode || reason == audit.Unmarked || len(r.env.Detector(detect.DefaultKinds()).Find(reason)) > 0:
		return "other"
	}
	return reason
}

func (r *redaction) report(pages int, hasGaps bool) audit.Report {
	report := audit.Report{
		Version: audit.Version, Verdict: audit.Pass, PageCount: pages, RegionCount: len(r.record.regions), Regions: r.record.regions,
		MetadataScrubbed: !r.onlyRepairs(), License: r.grant.Label, LicensedTo: r.grant.LicensedTo, Warnings: []string{}, Removed: []audit.Removal{},
		Disclosures: []string{audit.DisclosureScope},
	}
	if report.Regions == nil {
		report.Regions = []audit.Region{}
	}
	removed, given := r.learned.removedText(), map[string]bool{}
	for _, region := range r.Regions {
		given[region.Reason] = true
	}
	for i := range report.Regions {
		if region := &report.Regions[i]; given[region.ReasonCode] && len(removed.Detect(region.ReasonCode)) > 0 {
			region.ReasonCode = "other"
		}
	}
	for _, what := range slices.Sorted(maps.Keys(r.record.removed)) {
		report.Removed = append(report.Removed, audit.Removal{What: what, Count: r.record.removed[what]})
	}
	warn := func(when bool, warning string) {
		if when {
			report.Warnings = append(report.Warnings, warning)
		}
	}
	warn(hasGaps, audit.WarningNotSearched)
	warn(r.record.widthsKept, audit.WarningWidthKept)
	warn(r.record.fontsKept, audit.WarningFontKept)
	warn(r.record.removed[string(diagnose.Signature)] > 0, audit.WarningSignature)
	warn(r.record.removed[string(diagnose.Attachment)] > 0, audit.WarningAttachment)
	// A region is emptied whether or not anything else could be read.
	if hasGaps && (r.searches() || r.onlyRepairs()) {
		report.Verdict = audit.Incomplete
	}
	return report
}
