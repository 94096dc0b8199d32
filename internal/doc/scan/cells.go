package scan

import (
	"cmp"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// In heights of a line: the gap that parts two cells, and how far apart the middles of one row's cells may be.
const cellGap, rowSlack = 1.0, 0.45

// Cells returns the runs of words that stand apart, row by row, so that a form's labels name its values.
func (p Passage) Cells(table int32) []doc.Cell {
	var direction geom.Point
	for _, word := range p.Words {
		quad := word.Quad()
		direction = direction.Add(quad[1].Sub(quad[0]))
	}
	toLevel, _ := axesOf(direction)
	var cells []doc.Cell
	for i, word := range p.Words {
		box := word.Quad().Transform(toLevel).Bounds()
		at := doc.Position{
			Table: table, Top: float32(box.Y0), Bottom: float32(box.Y1), Left: float32(box.X0), Right: float32(box.X1),
		}
		isOnLine := i > 0 && word.Line == p.Words[i-1].Line
		if isOnLine && at.Left-cells[len(cells)-1].Right <= cellGap*(at.Bottom-at.Top) {
			last := &cells[len(cells)-1]
			last.End, last.Right = p.Spans[i].End, max(last.Right, at.Right)
		} else {
			cells = append(cells, doc.Cell{Span: p.Spans[i], Position: at})
		}
	}
	arrangeInRows(cells)
	return cells
}

// arrangeInRows puts cells in the order that doc.Position asks for.
func arrangeInRows(cells []doc.Cell) {
	middle := func(c doc.Cell) float32 { return (c.Top + c.Bottom) / 2 }
	slices.SortStableFunc(cells, func(a, b doc.Cell) int { return cmp.Compare(middle(a), middle(b)) })
	for first := 0; first < len(cells); {
		lead := cells[first]
		top := lead.Top
		if first > 0 { // large type must not rise above the row before
			top = max(top, cells[first-1].Top+1)
		}
		isInRow := func(c doc.Cell) bool { return middle(c)-middle(lead) <= rowSlack*(lead.Bottom-lead.Top) }
		next := first + 1
		cells[first].Top = top
		for ; next < len(cells) && isInRow(cells[next]); next++ {
			cells[next].Top = top
		}
		slices.SortStableFunc(cells[first:next], func(a, b doc.Cell) int { return cmp.Compare(a.Left, b.Left) })
		first = next
	}
}
