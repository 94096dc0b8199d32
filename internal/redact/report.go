package redact

import (
	"maps"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/plan"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

// gaps returns what the plan's document holds unsearched, and what its editors were unsure of.
func (r *redaction) gaps(receipt doc.Receipt) []doc.Gap {
	gaps := slices.Clone(r.plan.Gaps)
	for _, gap := range receipt.Gaps {
		if !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// report returns the audit of a redaction that did what the receipt says.
func (r *redaction) report(receipt doc.Receipt) audit.Report {
	report := audit.Report{
		Version:          audit.Version,
		Verdict:          audit.Pass,
		PageCount:        r.plan.Document.PageCount(),
		RegionCount:      len(receipt.Regions),
		Regions:          r.auditedRegions(receipt.Regions),
		Removed:          []audit.Removal{},
		Warnings:         []string{},
		Disclosures:      []string{audit.DisclosureScope},
		MetadataScrubbed: receipt.Scrubbed,
		License:          r.Stamp.License,
		LicensedTo:       r.licensee(receipt),
	}
	if r.plan.Document.Pages == nil {
		report.ValueCount = r.tally.Count
	}
	for _, what := range slices.Sorted(maps.Keys(receipt.Removed)) {
		report.Removed = append(report.Removed, audit.Removal{What: what, Count: receipt.Removed[what]})
	}
	hasGaps := len(r.gaps(receipt)) > 0
	for _, warning := range audit.Warnings() {
		if slices.Contains(receipt.Warnings, warning) || warning == audit.WarningNotSearched && hasGaps {
			report.Warnings = append(report.Warnings, warning)
		}
	}
	// A region is emptied whether or not anything else could be read.
	if hasGaps && (r.plan.Searches() || r.plan.IsRepair()) {
		report.Verdict = audit.Incomplete
	}
	return report
}

// auditedRegions replaces a caller's reason if it has a word in common with what went.
func (r *redaction) auditedRegions(regions []doc.Region) []audit.Region {
	isTelltale := map[string]bool{}
	for _, given := range r.plan.Regions {
		if _, known := isTelltale[given.Reason]; !known {
			isTelltale[given.Reason] = r.plan.Mentions(given.Reason)
		}
	}
	audited := make([]audit.Region, len(regions))
	for i, region := range regions {
		if isTelltale[region.Reason] {
			region.Reason = plan.OtherReason
		}
		audited[i] = audit.Region{
			Page:         region.Page,
			BBox:         region.Box,
			Timestamp:    r.seal.timestamp,
			ReasonCode:   region.Reason,
			Verification: audit.Verification{Result: audit.Pass}, // no report is given unless all pass
		}
	}
	return audited
}

// Write writes the file and, beside it, its audit. Either both come to exist, or neither.
func (result *Result) Write(scope *files.Scope, path string) error {
	sidecar, err := result.Report.Sidecar(result.File)
	if err != nil {
		return err
	}
	return scope.Write(files.Output{Path: path, Data: result.File}, files.Output{Path: audit.SidecarPath(path), Data: sidecar})
}
