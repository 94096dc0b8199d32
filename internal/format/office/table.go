package office

import (
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// maxSpan is the most columns that a Word table has.
const maxSpan = 63

// newTable returns the position above the first row of a table or sheet.
func (pkg *Package) newTable() doc.Position {
	pkg.tables++
	return doc.Position{Table: pkg.tables}
}

// table reads a Word or DrawingML table, and notes which cell each paragraph is in.
func (r *reader) table(n *xmlscan.Node, sc scope) {
	at := r.pkg.newTable()
	r.noteCaption(at)
	mergeStarts := map[float32]cellIndex{} // by column
	for row := n.First; row != nil; row = row.Next {
		if !row.Is("tr") {
			r.walk(row, sc)
			continue
		}
		inRow, height := sc, row.Child("trPr", "trHeight")
		if row.Child("trPr", "del") != nil {
			inRow.hiding = doc.TrackedDeletion
		} else if height.Attr("hRule") == "exact" && isCollapsed(height.Attr("val"), twipsPerPoint*smallestLegible) {
			inRow.hiding = doc.HiddenRow.Within(sc.hiding)
		}
		at.Top++
		r.tableRow(row, inRow, at, mergeStarts)
	}
}

// noteCaption makes the paragraph before a table its row 0, since that may be the label of its boxes.
func (r *reader) noteCaption(at doc.Position) {
	if f := r.bodyFlow; f != nil && len(f.Blocks) > 0 {
		at.Bottom, at.Left, at.Right = 1, 1, 1+maxSpan
		f.Cells = append(f.Cells, doc.Cell{Span: f.SpanOf(len(f.Blocks) - 1), Position: at})
	}
}

// A cellIndex is one of the Cells of a flow.
type cellIndex struct {
	flow  *Flow
	index int
}

func (r *reader) tableRow(row *xmlscan.Node, sc scope, at doc.Position, mergeStarts map[float32]cellIndex) {
	r.attributes(row, sc)
	outer := r.position
	at.Left = float32(1 + number(row.Child("trPr", "gridBefore").Attr("val")))
	for child := row.First; child != nil; child = child.Next {
		cell := child
		if !cell.Is("tc") {
			cell = child.Find("tc") // in a content control
		}
		if cell == nil {
			r.walk(child, sc)
			continue
		}
		// Word leaves out the cells that a merged one covers on its right. DrawingML has them all.
		columns := spanOf(cell.Child("tcPr", "gridSpan").Attr("val"))
		at.Right = at.Left + max(columns, spanOf(cell.Attr("gridSpan")))
		at.Bottom = at.Top + spanOf(cell.Attr("rowSpan"))
		if merge := cell.Child("tcPr", "vMerge"); merge.Attr("val") == "restart" {
			mergeStarts[at.Left] = cellIndex{r.body(), len(r.body().Cells)}
		} else if merge != nil {
			mergeStarts[at.Left].growDownTo(at)
		}
		r.position = at
		r.walk(child, sc)
		r.position = outer
		at.Left += columns
	}
}

func spanOf(value string) float32 { return float32(min(max(number(value), 1), maxSpan)) }

// growDownTo makes a merged cell take in the one at a position below it.
func (c cellIndex) growDownTo(at doc.Position) {
	if c.flow == nil || c.index >= len(c.flow.Cells) {
		return
	}
	if first := &c.flow.Cells[c.index]; first.Table == at.Table && first.Left == at.Left {
		first.Bottom = at.Bottom
	}
}
