package redact

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/plan"
)

// earlier is what the source's own audit says of the redactions that it has been through. Anyone can write
// an audit, so its warnings are believed, but its regions only once they are seen to be empty.
type earlier struct {
	regions []audit.Region
	// isRounded says that the regions are from the embedded report, which has whole points.
	isRounded bool
	// dropped counts the regions that could not be confirmed.
	dropped  int
	warnings []string
	// wasIncomplete says that values were sought in a file that could not all be read.
	wasIncomplete bool
	// sourceHasGaps says that some of the source still cannot be read.
	sourceHasGaps bool
}

// earlierGap stands for what an earlier redaction could not search, once this one can read all of the file.
var earlierGap = doc.Gap{
	Source: "an earlier redaction",
	Reason: "it could not search part of the file, so what it sought may still be there; redact its source again",
}

// readEarlier joins the report in a plan's document with the document's sidecar. Either may be missing.
func readEarlier(p *plan.Plan, sidecar *audit.Report, now string) earlier {
	e := earlier{sourceHasGaps: len(p.Gaps) > 0}
	if sidecar != nil {
		e.addFindings(sidecar.Verdict, sidecar.Warnings)
	}
	embedded := audit.ParseEmbedded(p.Document.Report)
	if embedded == nil {
		return e
	}
	e.addFindings(embedded.Verdict, embedded.WarningTexts())
	switch {
	case embedded.PageCount != p.Document.PageCount(): // the regions' pages are no longer known
		e.dropped = len(embedded.Regions)
	case sidecar != nil && slices.Equal(audit.Areas(sidecar.Regions), embedded.Regions):
		e.regions = detailedRegions(p, sidecar.Regions, now)
	default:
		e.regions, e.isRounded = roundedRegions(embedded.Regions, now), true
	}
	return e
}

// addFindings takes an incomplete verdict only with its cause in the file, not one that lay in the request.
func (e *earlier) addFindings(verdict string, warnings []string) {
	e.warnings = append(e.warnings, warnings...)
	if verdict != audit.Pass && slices.Contains(warnings, audit.WarningNotSearched) {
		e.wasIncomplete = true
	}
}

// detailedRegions returns a sidecar's regions without any text that this redaction would not write itself.
func detailedRegions(p *plan.Plan, listed []audit.Region, now string) []audit.Region {
	reasons := map[string]string{audit.Unmarked: audit.Unmarked}
	regions := make([]audit.Region, len(listed))
	for i, region := range listed {
		reason, known := reasons[region.ReasonCode]
		if !known {
			reason = p.ReasonCode(region.ReasonCode)
			reasons[region.ReasonCode] = reason
		}
		timestamp := now
		if when, err := time.Parse(time.RFC3339, region.Timestamp); err == nil {
			timestamp = when.UTC().Format(time.RFC3339)
		}
		regions[i] = passedRegion(doc.Area{Page: region.Page, Box: geom.BoxOf(region.BBox.Shape())}, reason, timestamp)
	}
	return regions
}

func roundedRegions(areas []audit.Area, now string) []audit.Region {
	regions := make([]audit.Region, len(areas))
	for i, a := range areas {
		box := geom.Box{X: float64(a.X), Y: float64(a.Y), Width: float64(a.Width), Height: float64(a.Height)}
		regions[i] = passedRegion(doc.Area{Page: a.Page, Box: box}, audit.Earlier, now)
	}
	return regions
}

// confirm drops the regions that a document does not have empty. A rounded one is first tried
// again without its edge, where it may have come to touch the ink beside it.
func (e *earlier) confirm(ctx context.Context, d *doc.Document) error {
	occupied, err := audit.OccupiedIndexes(ctx, d, e.regions)
	if err == nil && e.isRounded && len(occupied) > 0 {
		for _, i := range occupied {
			e.regions[i].BBox = withoutRounding(e.regions[i].BBox)
		}
		occupied, err = audit.OccupiedIndexes(ctx, d, e.regions)
	}
	var empty []audit.Region
	for i, region := range e.regions {
		if _, isOccupied := slices.BinarySearch(occupied, i); !isOccupied {
			empty = append(empty, region)
		}
	}
	e.regions, e.dropped = empty, e.dropped+len(occupied)
	return err
}

// withoutRounding returns the part of a rounded box that the exact one must have had.
func withoutRounding(b geom.Box) geom.Box {
	const slack = 1 // in points: half of one from the corner, and half from the size
	if min(b.Width, b.Height) <= 2*slack {
		return b
	}
	return geom.Box{X: b.X + slack, Y: b.Y + slack, Width: b.Width - 2*slack, Height: b.Height - 2*slack}
}

// unreadPartStays reports whether what an earlier redaction could not read may still be in a file that has
// the given gaps. It has gone only if this redaction could not read it either, and removed it. If it has
// become readable, as a scan does with OCR, it still was never searched for the earlier values.
func (e *earlier) unreadPartStays(gaps []doc.Gap) bool { return len(gaps) > 0 || !e.sourceHasGaps }

// warns reports whether an earlier warning holds for a file that has the given gaps.
func (e *earlier) warns(warning string, gaps []doc.Gap) bool {
	return slices.Contains(e.warnings, warning) && (warning != audit.WarningNotSearched || e.unreadPartStays(gaps))
}

// isIncomplete reports whether an earlier incomplete verdict holds for a file that has the given gaps.
func (e *earlier) isIncomplete(gaps []doc.Gap) bool {
	return e.wasIncomplete && e.unreadPartStays(gaps)
}

func (e *earlier) notes() []string {
	if e.dropped == 0 {
		return nil
	}
	return []string{fmt.Sprintf(
		"The audit leaves out %d of the source's earlier regions, which could not be confirmed as empty.", e.dropped)}
}
