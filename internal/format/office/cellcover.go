package office

import (
	"cmp"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// A cellCover is an opaque shape on a sheet. Its box is in columns and rows, from 0.
type cellCover struct {
	box    geom.Rect
	hiding doc.Hiding
}

// maxCellCovers bounds the comparison of each cell with every shape.
const maxCellCovers = 1000

// The size of a cell, in EMU, unless the sheet says otherwise.
const defaultColumnWidth, defaultRowHeight = 609600, 190500

// cellCovers returns the opaque shapes of the sheet's drawing.
func (r *reader) cellCovers(sheet *xmlscan.Node) []cellCover {
	drawing := r.Related("drawing")
	var covers []cellCover
	pictures := map[*Part]geom.Rect{}
	for anchor := range drawing.root().All("") {
		if anchor.Child("from") == nil {
			continue
		}
		hiding, fill := drawing.coverOf(anchor)
		if hiding == doc.Visible {
			picture := drawing.target(anchor.Child("pic", "blipFill", "blip").Attr("embed"))
			if picture != nil && len(pictures) < maxCellCovers {
				pictures[picture] = anchorBox(sheet, anchor)
			}
			continue
		}
		r.pkg.patched = r.pkg.patched || hiding == doc.Covered
		over := cellCover{anchorBox(sheet, anchor), hiding}
		covers = append(covers, over)
		for picture, box := range pictures {
			if hiding == doc.Covered && fill.isBlack() && liesMostlyOn(over.box, box) {
				picture.markCovered()
			}
		}
	}
	if len(covers) > maxCellCovers {
		r.gap("it has too many shapes to work out which cover cells")
		return nil
	}
	return covers
}

// coverOf says how the object in an anchor hides the cells below it, and with what colour.
func (p *Part) coverOf(anchor *xmlscan.Node) (doc.Hiding, colour) {
	for shape := range anchor.Child("grpSp").All("sp") { // where in the group a bar lies is not worked out
		if isBlock(shape) && p.colours().shapeFill(shape).isBlack() && isBare(shape) {
			return doc.Overlapped, black
		}
	}
	shape := cmp.Or(anchor.Child("sp"), anchor.Child("pic"))
	fill := p.colours().shapeFill(shape)
	if shape.Is("pic") {
		fill = p.pictureFill(shape)
	}
	switch {
	case !fill.isOpaque() || isHiddenShape(shape) || !isBlock(shape), shape.Is("pic") && fill == mixed:
		return doc.Visible, fill
	case isBare(shape):
		return doc.Covered, fill
	}
	return doc.Overlapped, fill // a note that someone put on the sheet
}

func anchorBox(sheet, anchor *xmlscan.Node) geom.Rect {
	from, size := anchor.Child("from"), anchor.Child("ext")
	end := corner(sheet, from, decimal(size.Attr("cx")), decimal(size.Attr("cy")))
	if to := anchor.Child("to"); to != nil {
		end = corner(sheet, to, 0, 0)
	}
	return geom.Bounds(corner(sheet, from, 0, 0), end)
}

// corner returns the point that lies dx and dy EMU from an anchor's marker.
func corner(sheet, marker *xmlscan.Node, dx, dy float64) geom.Point {
	field := func(name string) float64 { return decimal(marker.Child(name).Content()) }
	col, dx := number(marker.Child("col").Content()), dx+field("colOff")
	for col < maxColumn && col >= 0 && dx > columnWidth(sheet, col+1) {
		col, dx = col+1, dx-columnWidth(sheet, col+1)
	}
	rows := (field("rowOff") + dy) / defaultRowHeight
	if dy == 0 {
		rows = min(rows, 1) // the offset lies within its row, however tall that is
	}
	return geom.Point{X: float64(col) + dx/columnWidth(sheet, col+1), Y: field("row") + rows}
}

func columnWidth(sheet *xmlscan.Node, col int) float64 {
	const emuPerCharacter = 7 * 9525
	for c := range sheet.Child("cols").Elements() {
		if number(c.Attr("min")) <= col && col <= number(c.Attr("max")) {
			return cmp.Or(decimal(c.Attr("width"))*emuPerCharacter, defaultColumnWidth)
		}
	}
	return defaultColumnWidth
}

// over says how the shapes hide a cell of the current row: by covering its middle.
func (s *sheetState) over(col int32) (hiding doc.Hiding) {
	for _, c := range s.shapes {
		if hiding != doc.Covered && c.box.Contains(geom.Point{X: float64(col) - 0.5, Y: float64(s.row) - 0.5}) {
			hiding = c.hiding
		}
	}
	return hiding
}
