// Package textedit removes values from plain text files.
package textedit

import (
	"cmp"
	"context"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/markup"
	"github.com/lacuna-mcp/lacuna/internal/format/text"
)

// Format returns the format of plain text, with its editor. A file that changes becomes UTF-8.
func Format() doc.Format {
	format := text.Format()
	format.Edit = edit
	return format
}

// A removal is a stretch of the text that goes.
type removal struct {
	markup.Range
	continues bool // it is a later piece of a value, so it gets no placeholder
}

func edit(_ context.Context, d *doc.Document, edit *doc.Edit) ([]byte, doc.Receipt, error) {
	removals := removalsOf(d, edit.Cuts)
	if len(removals) == 0 {
		data, err := d.Source.Bytes()
		return data, doc.Receipt{}, err
	}
	// Both parts may cut the same value. At one place, the removal with a placeholder is listed first.
	slices.SortStableFunc(removals, func(a, b removal) int { return cmp.Compare(a.Start, b.Start) })
	source, at := d.Parts[0].Text, 0
	output := make([]byte, 0, len(source))
	for _, r := range removals {
		if r.Start >= at {
			output = append(output, source[at:r.Start]...)
			if !r.continues {
				output = append(output, "["+doc.Placeholder+"]"...)
			}
		}
		at = max(at, r.End)
	}
	return append(output, source[at:]...), doc.Receipt{}, nil
}

func removalsOf(d *doc.Document, cuts [][]doc.Cut) (removals []removal) {
	if len(cuts) == 0 {
		return nil
	}
	for _, cut := range cuts[0] {
		if cut.End > cut.Start {
			removals = append(removals, removal{Range: markup.Range{Start: int(cut.Start), End: int(cut.End)}})
		}
	}
	if len(cuts) == 1 {
		return removals
	}
	// In markup only character data goes, so that the tags still balance.
	left, block := cuts[1], int32(0)
	for field := range text.MarkupFields(d.Parts[0].Text) {
		if len(left) == 0 {
			break
		}
		for ; len(left) > 0 && left[0].Block == block; left = left[1:] {
			start := d.Parts[1].Blocks[block].Start
			for i, piece := range field.Sources(int(left[0].Start-start), int(left[0].End-start)) {
				removals = append(removals, removal{piece, i > 0})
			}
		}
		block++
	}
	return removals
}
