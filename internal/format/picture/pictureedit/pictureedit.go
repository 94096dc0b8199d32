// Package pictureedit blacks out values in picture files.
package pictureedit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap/pixmapedit"
	"github.com/lacuna-mcp/lacuna/internal/format/picture"
)

// Format returns picture.Format with its editor.
func Format() doc.Format {
	format := picture.Format()
	format.Edit = edit
	return format
}

// The documented codes for what a redaction takes out besides values.
const (
	removedMetadata  = "picture_metadata"
	removedThumbnail = "thumbnail"
	removedTrailer   = "appended_data"
	removedLayers    = "layers"
)

var errDamaged = errors.New("cannot redact the picture: it is damaged or too large; save it again as a PNG or JPEG")

func edit(ctx context.Context, d *doc.Document, edit *doc.Edit) ([]byte, doc.Receipt, error) {
	file, ok := d.Native.(*picture.File)
	if !ok || file.Damaged {
		return nil, doc.Receipt{}, errDamaged
	}
	receipt := receiptFor(file)
	if err := addRegions(ctx, file, edit.Regions, &receipt); err != nil {
		return nil, doc.Receipt{}, err
	}
	for page, cuts := range edit.Cuts[:file.Count()] { // the other parts are not written anyway
		for _, cut := range cuts {
			for _, quad := range file.Cover(page, cut.Span) {
				area := doc.Area{Page: page, Box: geom.BoxOf(quad)}
				receipt.Regions = append(receipt.Regions, doc.Region{Area: area, Reason: string(cut.Kind)})
			}
		}
	}
	order := pixmapedit.Order{
		Areas:    make([][]geom.Quad, file.Count()),
		Progress: func(done, total int) { doc.Progress(ctx, done, total) },
	}
	for _, region := range receipt.Regions {
		order.Areas[region.Page] = append(order.Areas[region.Page], region.Shape().Transform(file.Flip(region.Page)))
	}
	output, err := pixmapedit.Erase(ctx, file.File, order)
	if err != nil {
		return nil, doc.Receipt{}, fmt.Errorf("cannot write the redacted file: %w", err)
	}
	return output, receipt, nil
}

// receiptFor counts what every edit of a file leaves out.
func receiptFor(file *picture.File) doc.Receipt {
	receipt := doc.Receipt{Scrubbed: true}
	receipt.Count(removedThumbnail, len(file.Thumbnails))
	for code, isThere := range map[string]bool{
		removedMetadata: file.HasMetadata, removedTrailer: file.Trailer != nil, removedLayers: file.HasLayers,
	} {
		if isThere {
			receipt.Count(code, 1)
		}
	}
	return receipt
}

// addRegions adds the regions that were asked for, with what they hold.
func addRegions(ctx context.Context, file *picture.File, regions []doc.Region, receipt *doc.Receipt) error {
	if len(regions) == 0 {
		return nil
	}
	areas := make([]doc.Area, len(regions))
	for i, region := range regions {
		areas[i] = region.Area
		receipt.Text = slices.AppendSeq(receipt.Text, strings.Lines(file.WordsIn(region.Area)))
	}
	occupied, err := file.Occupied(ctx, areas)
	for i := range regions {
		if _, holdsDetail := slices.BinarySearch(occupied, i); !holdsDetail {
			receipt.EmptyRegions = append(receipt.EmptyRegions, i)
		}
	}
	receipt.Regions = append(receipt.Regions, regions...)
	return err
}
