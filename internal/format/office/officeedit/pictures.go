package officeedit

import (
	"bytes"
	"context"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap/pixmapedit"
	"github.com/lacuna-mcp/lacuna/internal/format/office"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
)

// blackOut notes that Text[start:end] of one of a picture's passages is to go.
func (d *draft) blackOut(passage office.Passage, start, end int32) {
	for len(d.areas) <= passage.Frame {
		d.areas = append(d.areas, nil)
	}
	d.areas[passage.Frame] = append(d.areas[passage.Frame], passage.Cover(start, end)...)
}

// repaintPictures writes anew the pictures that lose some of their pixels, or what else their files hold.
// A picture goes whole if that fails, or if it changes nothing although a value was read from it.
func (e *editor) repaintPictures(ctx context.Context) {
	parallel.Each(len(e.Parts), func(i int) {
		part := e.Parts[i]
		d := e.drafts[part]
		if d.removal != "" || d.areas == nil && !part.NeedsRewriting {
			return
		}
		d.content = repainted(ctx, part, d.areas)
		if d.content == nil {
			e.remove(part)
		}
	})
}

func repainted(ctx context.Context, part *office.Part, areas [][]geom.Quad) []byte {
	data, err := part.Data()
	if err != nil {
		return nil
	}
	file, err := pixmap.Open(data)
	if err != nil {
		return nil
	}
	order := pixmapedit.Order{Areas: areas, KeepOrientation: true, Progress: func(int, int) { doc.Progress(ctx, 0, 0) }}
	edited, err := pixmapedit.Erase(ctx, file, order)
	if err != nil || bytes.Equal(edited, data) {
		return nil
	}
	return edited
}
