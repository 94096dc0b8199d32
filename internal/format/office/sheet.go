package office

import (
	"cmp"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/numfmt"
)

// maxColumn is the last column of a sheet, XFD.
const maxColumn = 16384

// sheetState is what reading one row of a sheet leaves for the next.
type sheetState struct {
	row, lastFilled int32
	hiddenColumns   []bool
	headers         []string // by column
	headerWidth     int      // cells in the last header row
	back            colour   // of the current cell, unless it has a fill
	paper           colour
	merged, styled  rowRanges
	shapes          []cellCover
	iso             numfmt.Format

	cells []cell // of the current row
	runs  []run
	rich  []stringRun
}

// sheetElement handles the elements of SpreadsheetML other than rows of cells.
func (r *reader) sheetElement(n *xmlscan.Node, sc *scope) (done bool) {
	switch n.Local {
	case "si", "is", "text":
		if n.Is("si") && sc.hiding == doc.Markup {
			sc.traits |= doc.Repeat
		}
		r.paragraph(n, *sc)
		return true
	case "rPh":
		sc.space(" ")
	case "cacheField":
		sc.labels.Heading = n.Attr("name")
		r.fields = append(r.fields, sc.labels.Heading)
	case "r":
		if n.Parent.Is("pivotCacheRecords") && r.From != nil {
			r.record(n, *sc)
			return true
		}
	case "cfRule":
		id := n.Attr("dxfId")
		if id != "" && r.pkg.book != nil && at(r.pkg.book.hidingRules, number(id)) {
			r.gap("a conditional format hides cells, and its rule is not evaluated")
		}
	case "dataValidation":
		if n.Attr("type") == "list" {
			sc.traits |= doc.Option
		}
	case "oleObject":
		r.pairPreviews(n)
	}
	return false
}

// record reads a row of a pivot cache, labelled by the cache's fields.
func (r *reader) record(n *xmlscan.Node, sc scope) {
	i := 0
	for item := n.First; item != nil; item = item.Next {
		sc.labels.Heading = at(r.From.fields, i)
		r.walk(item, sc)
		if item.Kind == xmlscan.StartTag {
			i++
		}
	}
}

// narrowestColumn is the width, in characters, below which a column shows nothing.
const narrowestColumn = 0.3

// startSheet reads what applies to all rows. Of the tree, only what comes before the first row is there yet.
func (r *reader) startSheet(root *xmlscan.Node) {
	s := &sheetState{paper: white, shapes: r.cellCovers(root), iso: numfmt.Parse("yyyy-mm-dd")}
	for col := range root.All("col") {
		if isTrue(col.Attr("hidden")) || isCollapsed(col.Attr("width"), narrowestColumn) {
			if s.hiddenColumns == nil {
				s.hiddenColumns = make([]bool, maxColumn+1)
			}
			for i := max(number(col.Attr("min")), 0); i <= min(number(col.Attr("max")), maxColumn); i++ {
				s.hiddenColumns[i] = true
			}
		}
	}
	if r.Related("image") != nil {
		s.paper = mixed
	}
	s.merged, s.styled = newRowRanges(mergedCells(r.src)), newRowRanges(r.styledCells())
	r.sheet = s
}

func isCollapsed(size string, least float64) bool { return size != "" && decimal(size) < least }

func (r *reader) row(n *xmlscan.Node, sc *scope) {
	if r.sheet == nil {
		r.startSheet(n.Parent.Parent)
	}
	s := r.sheet
	s.row = cmp.Or(int32(number(n.Attr("r"))), s.row+1)
	s.cells, s.runs = s.cells[:0], s.runs[:0]
	s.merged.advance(s.row)
	s.styled.advance(s.row)
	hiding := sc.hiding
	if isTrue(n.Attr("hidden")) || isCollapsed(n.Attr("ht"), smallestLegible) {
		hiding = cmp.Or(hiding, doc.HiddenRow)
	}
	var col int32
	for child := n.First; child != nil && r.Damage == nil; child = child.Next {
		if !child.Is("c") {
			r.walk(child, *sc)
			continue
		}
		col = min(cmp.Or(columnOf(child.Attr("r")), col+1), maxColumn)
		s.back = s.paper
		if s.styled.at(col) != nil {
			s.back = mixed
		}
		s.cells = append(s.cells, cell{})
		c := &s.cells[len(s.cells)-1]
		c.col, c.hiding = col, cmp.Or(hiding, s.columnHiding(col))
		r.cell(c, child, sc)
		if r.Damage != nil || !hasText(c.runs) {
			s.cells = s.cells[:len(s.cells)-1]
		}
	}
	for i := range s.cells {
		r.addCell(i)
	}
	s.noteHeaders()
}

// columnHiding says whether a cell of the current row is in a hidden column, or merged into another.
func (s *sheetState) columnHiding(col int32) doc.Hiding {
	if at(s.hiddenColumns, int(col)) {
		return doc.HiddenColumn
	}
	if block := s.merged.at(col); block != nil && (block.top != s.row || block.left != col) {
		return doc.SwitchedOff
	}
	return doc.Visible
}

func columnOf(reference string) (col int32) {
	for _, c := range []byte(reference) {
		c |= 'a' - 'A' // lower case
		if c < 'a' || c > 'z' || col > maxColumn {
			break
		}
		col = col*26 + int32(c-'a') + 1
	}
	return col
}

// addCell adds one of the row's cells, labelled by its column's header, and
// by the cell on its left where the row looks like a line of a form.
func (r *reader) addCell(i int) {
	s, c := r.sheet, &r.sheet.cells[i]
	block := doc.Block{Row: s.row, Column: c.col, Hiding: c.hiding}
	labels := doc.Labels{Heading: at(s.headers, int(c.col))}
	if i > 0 && s.cells[i-1].isText {
		if left := joined(s.cells[i-1].runs); len(s.cells) == 2 || strings.HasSuffix(left, ":") {
			labels.Beside = asLabel(left)
		}
	}
	if names := r.pkg.book.columnNames; len(names) > 0 && names[joined(c.runs)] {
		for j := range c.runs {
			c.runs[j].Syntax = Name
		}
	}
	first := &c.runs[0]
	if len(c.runs) == 1 && first.hiding == doc.Visible {
		r.body().add(block, labels, c.runs...)
	} else {
		r.addReadings(block, labels, c.runs)
	}
	if c.stored == "" || c.stored == first.text {
		return
	}
	block.Traits = doc.Repeat
	if strings.ContainsAny(c.stored, ".-") { // a fraction, a negative number or a date
		block.Traits, labels = doc.Repeat|doc.Opaque, doc.Labels{}
	}
	if first.hiding != doc.Visible {
		block.Hiding, block.Traits = doc.Markup, doc.Repeat|doc.Opaque
	}
	r.aside().add(block, labels, run{text: c.stored, Source: c.source})
}

// noteHeaders takes a row with labels as the header of its columns, if it is the
// sheet's first such row, follows an empty one, or is wider than the title above it.
func (s *sheetState) noteHeaders() {
	if len(s.cells) == 0 {
		return
	}
	afterBreak := s.row > s.lastFilled+1
	s.lastFilled = s.row
	if !afterBreak && len(s.cells) <= s.headerWidth {
		return
	}
	texts, count := make([]string, len(s.cells)), 0
	for i, c := range s.cells {
		if c.isText {
			texts[i] = asLabel(joined(c.runs))
		}
		if texts[i] != "" {
			count++
		}
	}
	// Some columns may be headed by years, but only a row of nothing but labels displaces a header about as wide.
	tooFewLabels := count*3 < len(texts)
	yieldsToHeader := count < len(texts) && len(texts) < 2*s.headerWidth
	if tooFewLabels || yieldsToHeader {
		return
	}
	replacesTitle := afterBreak && s.headerWidth == 1
	for i, c := range s.cells {
		if grow := int(c.col) + 1 - len(s.headers); grow > 0 {
			s.headers = append(s.headers, make([]string, grow)...)
		}
		if count > 1 || s.headers[c.col] == "" || replacesTitle {
			s.headers[c.col] = texts[i]
		}
	}
	if count > 1 || s.headerWidth == 0 { // a lone label inside a table heads a group of its rows
		s.headerWidth = len(texts)
	}
}
