package office

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// A cellRange is a block of cells, from 1 and with both ends.
type cellRange struct{ top, left, bottom, right int32 }

func parseRange(reference string) cellRange {
	first, last, isBlock := strings.Cut(strings.ReplaceAll(reference, "$", ""), ":")
	if !isBlock {
		last = first
	}
	rowOf := func(cell string) int32 {
		return int32(number(strings.TrimLeftFunc(cell, func(r rune) bool { return r > '9' })))
	}
	return cellRange{rowOf(first), columnOf(first), rowOf(last), columnOf(last)}
}

// rowRanges finds the ranges that hold a cell, as a sheet is read from the top.
type rowRanges struct {
	below, current []cellRange
}

func newRowRanges(list []cellRange) rowRanges {
	slices.SortFunc(list, func(a, b cellRange) int { return int(a.top - b.top) })
	return rowRanges{below: list}
}

// advance moves down to a row.
func (x *rowRanges) advance(row int32) {
	known := len(x.current)
	for len(x.below) > 0 && x.below[0].top <= row {
		x.current, x.below = append(x.current, x.below[0]), x.below[1:]
	}
	if len(x.current) > known {
		slices.SortFunc(x.current, func(a, b cellRange) int { return int(a.left - b.left) })
	}
	x.current = slices.DeleteFunc(x.current, func(c cellRange) bool { return c.bottom < row })
	x.current = x.current[:min(len(x.current), maxColumn)]
}

// at returns the range that holds a cell of the current row, or nil. Ranges do not overlap.
func (x *rowRanges) at(col int32) *cellRange {
	if len(x.current) == 0 {
		return nil
	}
	i, _ := slices.BinarySearchFunc(x.current, col, func(c cellRange, col int32) int { return int(c.right - col) })
	if i == len(x.current) || x.current[i].left > col {
		return nil
	}
	return &x.current[i]
}

// mergedCells returns a sheet's merged ranges. They follow the rows, which are streamed.
func mergedCells(src string) (list []cellRange) {
	tail := src[strings.LastIndex(src, "sheetData>")+1:]
	for s := xmlscan.NewScanner(tail); s.Next(); {
		if s.Opens("mergeCell") {
			list = append(list, parseRange(s.Attr("ref")))
		}
	}
	return list
}

// styledCells returns the cells to which the style of a table or pivot table may give a dark fill.
func (p *Part) styledCells() (list []cellRange) {
	for _, rel := range p.Rels {
		switch rel.Kind {
		case "pivotTable":
			list = append(list, parseRange(p.target(rel.ID).root().Child("location").Attr("ref")))
		case "table":
			table := p.target(rel.ID).root()
			style, all := table.Child("tableStyleInfo"), parseRange(table.Attr("ref"))
			name := style.Attr("name")
			pale := strings.HasPrefix(name, "TableStyleLight") || strings.HasPrefix(name, "TableStyleMedium")
			if !pale || isTrue(style.Attr("showFirstColumn")) || isTrue(style.Attr("showLastColumn")) {
				list = append(list, all)
				continue
			}
			list = append(list, cellRange{all.top, all.left, all.top, all.right})
			if number(table.Attr("totalsRowCount")) > 0 {
				list = append(list, cellRange{all.bottom, all.left, all.bottom, all.right})
			}
		}
	}
	return list
}
