package pdf

import (
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
)

// splitReadings makes a block of its own of the second reading of a page's pictures, if there is one.
func splitReadings(part *doc.Part, page *Page) {
	if int(page.Reread) == len(page.Text) {
		return
	}
	part.Blocks[0].End = page.Reread
	second := doc.Block{Start: page.Reread, End: int32(len(page.Text)), Traits: doc.Scanned | doc.Repeat}
	part.Blocks = append(part.Blocks, second)
	for i := range part.Hidden {
		if part.Hidden[i].Start >= page.Reread {
			part.Hidden[i].Block = 1
		}
	}
	for i := range part.Cells {
		if part.Cells[i].Start >= page.Reread {
			part.Cells[i].Block = 1
		}
	}
	part.Rereadings = rereadingsOn(page)
}

// rereadingsOn pairs each word of the second reading with the text of the first that lies on it.
func rereadingsOn(page *Page) (pairs []doc.Rereading) {
	scene := page.Scene
	items := make([]layout.Item, len(scene.Glyphs))
	for _, item := range page.Items {
		items[item.Glyph] = item
	}
	for _, item := range page.Between(int(page.Reread), len(page.Text)) {
		run := &scene.Runs[page.Glyph(item).Run]
		if item.Glyph != run.First {
			continue
		}
		last := run.Last - 2 // before the space that ends every such word
		pair := doc.Rereading{Span: doc.Span{Block: 1, Start: item.Start, End: items[last].End}}
		box := run.Band(scene.Glyphs[run.First].Origin, scene.Glyphs[run.Last-1].Origin)
		for _, glyph := range scene.GlyphsIn(box.Part(geom.Rect{X0: -0.02, X1: 1.02, Y1: 1})) {
			g, under := &scene.Glyphs[glyph], items[glyph]
			isOnInk := g.Ink == 0 || box.Overlaps(scene.Core(g))
			if under.Start < page.Reread && !g.Space && isOnInk {
				pair.First = pair.First.Around(doc.Span{Start: under.Start, End: under.End})
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
