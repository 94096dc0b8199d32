package layout

import (
	"cmp"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

const (
	// cellGap, in ems, is wider than the space of a typewriter font, which is 0.6.
	cellGap = 0.7
	// rowSlack is how far apart, in ems, the baselines of one row may be. Boxes are seldom level with their labels.
	rowSlack = 0.45
	// ascent is how much of an em lies above the baseline.
	ascent = 0.8
	// skewed is the cosine of the angle, about 10 degrees, within which lines run the same way.
	skewed = 0.985
)

// A cell is words that stand together on a line.
type cell struct {
	start, end   int32
	x0, x1       float64
	base, size   float64
	along, up    geom.Point
	followsSpace bool // a space glyph comes after it
}

// noteCell adds a chunk, just written from start on, to the line's last cell or to a new one.
func (b *Builder) noteCell(l *line, index, start int) {
	c := &l.chunks[index]
	end, followsSpace := len(b.text), b.page.Scene.Glyphs[c.last-1].Space
	if end > start && b.text[end-1] == ' ' {
		end--
	}
	if index > 0 {
		last := &b.cells[len(b.cells)-1]
		gap := c.x0 - last.x1
		// Where a producer draws its spaces, a gap without one is the edge of a cell, however narrow.
		isUnspaced := b.drawsSpaces && !last.followsSpace && gap > c.wordGap
		if gap <= cellGap*max(c.size, last.size) && !isUnspaced {
			last.end, last.x1, last.followsSpace = int32(end), max(last.x1, c.x1), followsSpace
			return
		}
	}
	b.cells = append(b.cells, cell{int32(start), int32(end), c.x0, c.x1, l.base, c.size, l.along, l.up, followsSpace})
}

// joinCells makes one cell of those from first on, in a line whose text is no longer in page order.
func (b *Builder) joinCells(first int) {
	last := b.cells[len(b.cells)-1]
	b.cells = b.cells[:first+1]
	b.cells[first].end, b.cells[first].x1 = last.end, last.x1
}

// hasSpaceGlyphs reports whether the page parts its words with glyphs. TeX and OCR only leave gaps.
func (b *Builder) hasSpaceGlyphs() bool {
	const oneIn = 5 // of all words; those of a table of figures have none
	spaced := 0
	for i := range b.chunks {
		if b.page.Scene.Glyphs[b.chunks[i].last-1].Space {
			spaced++
		}
	}
	return spaced*oneIn >= len(b.chunks)
}

// A Frame is the directions in which most of a page's text runs.
type Frame struct{ along, up geom.Point }

// Position returns where a rectangle of the page lies among its cells.
func (f Frame) Position(table int32, r geom.Rect) doc.Position {
	box := r.Quad().Transform(geom.Matrix{f.along.X, -f.up.X, f.along.Y, -f.up.Y, 0, 0}).Bounds()
	return doc.Position{
		Table: table, Top: float32(box.Y0), Bottom: float32(box.Y1), Left: float32(box.X0), Right: float32(box.X1),
	}
}

// Cells returns the runs of words that stand apart, row by row. It leaves out text that runs another way.
func (p *Page) Cells(table int32) ([]doc.Cell, Frame) {
	frame := mainFrame(p.cells)
	p.cells = slices.DeleteFunc(p.cells, func(c cell) bool {
		return c.start >= c.end || c.along.Dot(frame.along) < skewed
	})
	upright, fromTop := p.cells, func(a, b cell) int { return cmp.Compare(b.base, a.base) }
	if !slices.IsSortedFunc(upright, fromTop) {
		slices.SortStableFunc(upright, fromTop)
	}
	cells := make([]doc.Cell, len(upright))
	var next int
	for first := 0; first < len(upright); first = next {
		lead := &upright[first]
		at := doc.Position{Table: table, Top: float32(-lead.base - ascent*lead.size)}
		if first > 0 { // large type must not rise above the row before
			at.Top = max(at.Top, cells[first-1].Top+rowSlack)
		}
		for next = first; next < len(upright); next++ {
			c := &upright[next]
			if next > first && lead.base-c.base > rowSlack*min(lead.size, c.size) {
				break
			}
			at.Left, at.Right, at.Bottom = float32(c.x0), float32(c.x1), float32(-c.base+(1-ascent)*c.size)
			cells[next] = doc.Cell{Span: doc.Span{Start: c.start, End: c.end}, Position: at}
		}
		slices.SortStableFunc(cells[first:next], func(a, b doc.Cell) int { return cmp.Compare(a.Left, b.Left) })
	}
	return cells, frame
}

// mainFrame finds the direction of most of the text by majority vote.
func mainFrame(cells []cell) Frame {
	frame, lead := Frame{geom.Point{X: 1}, geom.Point{Y: 1}}, int32(0)
	for _, c := range cells {
		length := c.end - c.start
		switch {
		case lead > 0 && c.along.Dot(frame.along) >= skewed:
			lead += length
		case length > lead:
			frame, lead = Frame{c.along, c.up}, length-lead
		default:
			lead -= length
		}
	}
	return frame
}
