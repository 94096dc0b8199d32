package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/numfmt"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// cell reads a cell's value as it is shown, and adds its formula.
func (r *reader) cell(n *xmlscan.Node, col int32, hiding doc.Hiding, sc scope) cell {
	s, book := r.sheet, r.pkg.book
	c := cell{col: col, hiding: hiding}
	style := at(book.styles, number(n.Attr("s")))
	kind, first := n.Attr("t"), len(s.runs)
	var shared *sharedString
	for child := n.First; child != nil; child = child.Next {
		switch {
		case child.Is("v") && kind == "s":
			if i := number(strings.TrimSpace(child.Content())); i >= 0 && i < len(book.strings) && child.First != nil {
				shared, c.isText = &book.strings[i], true
				s.appendString(book.runs[shared.first:shared.last], AsSharedText, style)
			}
		case child.Is("v"):
			r.cellValue(&c, n, child.Content(), style)
		case child.Is("is"):
			var plain bool
			if s.rich, plain = book.appendRuns(s.rich[:0], child, stringRun{}); !plain {
				r.walk(child, scope{hiding: doc.Markup, traits: doc.Repeat})
			}
			r.noteReadings(child)
			c.isText = true
			s.appendString(s.rich, AsSheetText, style)
		default:
			if child.Is("f") && child.Attr("t") == "shared" {
				f := SharedFormula{int32(n.Start), int32(child.Start), int32(child.End), int32(number(child.Attr("si"))), child.First != nil}
				r.Formulas = append(r.Formulas, f)
			}
			r.walk(child, sc)
		}
	}
	c.runs = s.runs[first:]
	if shared != nil && !r.chargeCopy(c.runs) {
		return cell{}
	}
	if c.isText && style.format.HidesText() {
		c.hiding = cmp.Or(c.hiding, doc.SwitchedOff)
	}
	r.coverCell(&c, n, shared)
	return c
}

// chargeCopy counts a shared string each time that it is used, since a few bytes of XML can repeat a long one.
func (r *reader) chargeCopy(runs []run) (withinLimit bool) {
	const runOverhead = 16
	for _, x := range runs {
		if err := r.pkg.budget.Spend(int64(len(x.text) + runOverhead)); err != nil {
			r.Damage = err
		}
	}
	return r.Damage == nil
}

func (s *sheetState) appendString(rich []stringRun, f Form, style cellStyle) {
	for _, x := range rich {
		hiding := s.legibility(cmp.Or(x.ink, style.ink), style)
		if x.phonetic {
			hiding = doc.Markup
		}
		s.runs = append(s.runs, run{text: x.text, Source: Source{From: x.from, To: x.to, Form: f}, hiding: hiding})
	}
}

func (s *sheetState) legibility(ink colour, style cellStyle) doc.Hiding {
	back := cmp.Or(style.fill, s.back)
	if style.tiny {
		return cmp.Or(legibility(cmp.Or(ink, black), back), doc.Invisible)
	}
	if ink = cmp.Or(ink, black); ink == black && back == white {
		return doc.Visible
	}
	return legibility(ink, back)
}

// cellValue reads a value that is not a rich string: a number, a date or a formula's result.
func (r *reader) cellValue(c *cell, n *xmlscan.Node, value string, style cellStyle) {
	s := r.sheet
	x := run{text: value, Source: nodeSource(n, AsCell), hiding: s.legibility(style.ink, style)}
	switch n.Attr("t") {
	case "str":
		x.text, x.Form, c.isText = ooxml.UnescapeString(value), AsResultCell, true
	case "b":
		x.text = strings.ToUpper(strconv.FormatBool(isTrue(value)))
	case "", "n":
		const exactDigits = 15
		if style.general && len(value) <= exactDigits && isNumeral(value) {
			break
		}
		v, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if err != nil {
			break
		}
		x.text, c.stored = style.format.Show(v, r.pkg.book.from1904), run{text: numfmt.General(v), Source: x.Source}
		if isBlank(x.text) || style.format.Masks(v) {
			if x.text = c.stored.text; v != 0 {
				c.hiding = cmp.Or(c.hiding, doc.SwitchedOff)
			}
		} else if style.format.IsDate() {
			c.stored.text = s.iso.Show(v, r.pkg.book.from1904)
		}
	}
	s.runs = append(s.runs, x)
}

// coverCell applies the shapes that lie over a cell. Other cells may show the
// same shared string, so a covered cell is replaced whole instead of edited.
func (r *reader) coverCell(c *cell, n *xmlscan.Node, shared *sharedString) {
	over := r.sheet.over(c.col)
	if over == doc.Overlapped {
		c.hiding = cmp.Or(c.hiding, over)
	}
	whole := over == doc.Covered
	if !whole && len(c.runs) > 0 {
		over = doc.SameColour
		whole = !slices.ContainsFunc(c.runs, func(x run) bool { return x.hiding != doc.SameColour && x.hiding != doc.Markup })
	}
	use := used
	if whole && !doc.SaysNothing(joined(c.runs)) {
		c.runs, use = []run{{text: joined(c.runs), Source: nodeSource(n, AsCell), hiding: over}}, usedUnderCover
	}
	if shared != nil {
		shared.use = max(shared.use, use)
	}
}
