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

type cell struct {
	col    int32
	runs   []run
	hiding doc.Hiding
	stored run // another spelling of a number: as stored, or as an ISO date
	isText bool
}

// A SharedFormula is a cell's part in a formula that several cells share.
type SharedFormula struct {
	Cell, From, To int32 // where the cell starts, and its f element
	Group          int32
	Master         bool // holds the formula's text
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
		if id := n.Attr("dxfId"); id != "" && r.pkg.book != nil && at(r.pkg.book.hidingRules, number(id)) {
			r.gap("a conditional format hides cells, and its rule is not evaluated")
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

func (r *reader) startSheet(root *xmlscan.Node) {
	s := &sheetState{paper: white, shapes: r.cellCovers(root), iso: numfmt.Parse("yyyy-mm-dd")}
	for col := range root.All("col") {
		if isTrue(col.Attr("hidden")) || isCollapsed(col.Attr("width"), 0.3) {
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

func (r *reader) row(n *xmlscan.Node, sc scope) {
	if r.sheet == nil {
		r.startSheet(n.Parent.Parent)
	}
	s := r.sheet
	s.row = cmp.Or(int32(number(n.Attr("r"))), s.row+1)
	s.cells, s.runs = s.cells[:0], s.runs[:0]
	rowHide := sc.hiding
	if sc.hiding == doc.Visible && (isTrue(n.Attr("hidden")) || isCollapsed(n.Attr("ht"), smallestLegible)) {
		rowHide = doc.HiddenRow
	}
	var col int32
	for c := n.First; c != nil && r.Damage == nil; c = c.Next {
		if !c.Is("c") {
			r.walk(c, sc)
			continue
		}
		col = min(cmp.Or(columnOf(c.Attr("r")), col+1), maxColumn)
		hiding := rowHide
		if hiding == doc.Visible && at(s.hiddenColumns, int(col)) {
			hiding = doc.HiddenColumn
		}
		if block, ok := s.merged.at(s.row, col); ok && hiding == doc.Visible && (block.top != s.row || block.left != col) {
			hiding = doc.SwitchedOff
		}
		s.back = s.paper
		if _, ok := s.styled.at(s.row, col); ok {
			s.back = mixed
		}
		if value := r.cell(c, col, hiding, sc); hasText(value.runs) {
			s.cells = append(s.cells, value)
		}
	}
	r.addCells()
}

func columnOf(reference string) (col int32) {
	for _, c := range []byte(reference) {
		if c |= 'a' - 'A'; c < 'a' || c > 'z' || col > maxColumn {
			break
		}
		col = col*26 + int32(c-'a') + 1
	}
	return col
}

// addCells adds the cells of a row, each labelled by its column's header, and
// by the cell on its left where the row looks like a line of a form.
func (r *reader) addCells() {
	s := r.sheet
	defer s.noteHeaders()
	for i, c := range s.cells {
		u := doc.Block{Row: s.row, Column: c.col, Hiding: c.hiding}
		l := doc.Labels{Heading: at(s.headers, int(c.col))}
		if i > 0 && s.cells[i-1].isText {
			if left := joined(s.cells[i-1].runs); len(s.cells) == 2 || strings.HasSuffix(left, ":") {
				l.Beside = asLabel(left)
			}
		}
		if len(r.pkg.book.columnNames) > 0 && r.pkg.book.columnNames[joined(c.runs)] {
			for j := range c.runs {
				c.runs[j].Syntax = Name
			}
		}
		r.addReadings(u, l, c.runs)
		if c.stored.text != "" && c.stored.text != c.runs[0].text {
			u.Traits = doc.Repeat
			if strings.ContainsAny(c.stored.text, ".-") {
				u.Traits, l = doc.Repeat|doc.Opaque, doc.Labels{}
			}
			if c.runs[0].hiding != doc.Visible {
				u.Hiding, u.Traits = doc.Markup, u.Traits|doc.Opaque
			}
			r.aside().add(u, l, c.stored)
		}
	}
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
		if !c.isText {
			continue
		}
		if texts[i] = asLabel(joined(c.runs)); texts[i] != "" {
			count++
		}
	}
	// Some columns may be headed by years, but it takes a row of labels alone to displace a header that is about as wide.
	if count*3 < len(texts) || count < len(texts) && len(texts) < 2*s.headerWidth {
		return
	}
	for i, c := range s.cells {
		if grow := int(c.col) + 1 - len(s.headers); grow > 0 {
			s.headers = append(s.headers, make([]string, grow)...)
		}
		if count > 1 || s.headers[c.col] == "" || afterBreak && s.headerWidth == 1 {
			s.headers[c.col] = texts[i]
		}
	}
	if count > 1 || s.headerWidth == 0 { // a lone label inside a table heads a group of its rows
		s.headerWidth = len(texts)
	}
}
