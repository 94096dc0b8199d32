package audit

import (
	"context"

	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// Occupied returns those of a report's regions that the document does not have empty.
func Occupied(ctx context.Context, d *doc.Document, regions []Region) ([]Region, error) {
	var failed, marked []Region
	var areas []doc.Area
	for _, region := range regions {
		switch {
		case region.Page < 0 || region.Page >= d.PageCount():
			failed = append(failed, region)
		case region.ReasonCode != Unmarked:
			marked, areas = append(marked, region), append(areas, doc.Area{Page: region.Page, Box: region.BBox})
		}
	}
	if len(areas) == 0 {
		return failed, nil
	}
	indexes, err := d.Pages.Occupied(ctx, areas)
	for _, i := range indexes {
		failed = append(failed, marked[i])
	}
	return failed, err
}
