package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/numfmt"
)

// cell reads a cell's value as it is shown, and adds its formula.
func (r *reader) cell(n *xmlscan.Node, col int32, hide hiding, sc scope) cell {
	s, book := r.sheet, r.pack.book
	c := cell{col: col, hide: hide}
	style := at(book.styles, number(n.Attr("s")))
	kind, first := n.Attr("t"), len(s.runs)
	var shared *sharedString
	for child := n.First; child != nil; child = child.Next {
		switch {
		case child.Is("v") && kind == "s":
			if i := number(strings.TrimSpace(child.Content())); i >= 0 && i < len(book.strings) && child.First != nil {
				shared, c.isText = &book.strings[i], true
				s.appendString(book.runs[shared.first:shared.last], asSharedText, style)
			}
		case child.Is("v"):
			r.cellValue(&c, n, child.Content(), style)
		case child.Is("is"):
			var plain bool
			if s.rich, plain = book.appendRuns(s.rich[:0], child, stringRun{}); !plain {
				r.walk(child, scope{hide: markup, traits: isRepeat})
			}
			r.noteReadings(child)
			c.isText = true
			s.appendString(s.rich, asSheetText, style)
		default:
			if child.Is("f") && child.Attr("t") == "shared" {
				f := sharedFormula{int32(n.Start), int32(child.Start), int32(child.End), int32(number(child.Attr("si"))), child.First != nil}
				r.formulas = append(r.formulas, f)
			}
			r.walk(child, sc)
		}
	}
	c.runs = s.runs[first:]
	if shared != nil && !r.chargeCopy(c.runs) {
		return cell{}
	}
	if c.isText && style.format.HidesText() {
		c.hide = cmp.Or(c.hide, hiddenText)
	}
	r.coverCell(&c, n, shared)
	return c
}

// chargeCopy counts a shared string each time that it is used, since a few bytes of XML can repeat a long one.
func (r *reader) chargeCopy(runs []run) (withinLimit bool) {
	const runOverhead = 16
	for _, x := range runs {
		if err := r.pack.doc.charge(int64(len(x.text) + runOverhead)); err != nil {
			r.damage = err
		}
	}
	return r.damage == nil
}

func (s *sheetState) appendString(rich []stringRun, f form, style cellStyle) {
	for _, x := range rich {
		hide := s.legibility(cmp.Or(x.ink, style.ink), style)
		if x.phonetic {
			hide = markup
		}
		s.runs = append(s.runs, run{text: x.text, source: source{from: x.from, to: x.to, form: f}, hide: hide})
	}
}

func (s *sheetState) legibility(ink colour, style cellStyle) hiding {
	back := cmp.Or(style.fill, s.back)
	if style.tiny {
		return cmp.Or(legibility(cmp.Or(ink, black), back), invisible)
	}
	if ink = cmp.Or(ink, black); ink == black && back == white {
		return plainSight
	}
	return legibility(ink, back)
}

// cellValue reads a value that is not a rich string: a number, a date or a formula's result.
func (r *reader) cellValue(c *cell, n *xmlscan.Node, value string, style cellStyle) {
	s := r.sheet
	x := run{text: value, source: sourceOf(n, asCell), hide: s.legibility(style.ink, style)}
	switch n.Attr("t") {
	case "str":
		x.text, x.form, c.isText = unescapeCell(value), asResultCell, true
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
		x.text, c.stored = style.format.Show(v, r.pack.book.from1904), run{text: numfmt.General(v), source: x.source}
		if isBlank(x.text) || style.format.Masks(v) {
			if x.text = c.stored.text; v != 0 {
				c.hide = cmp.Or(c.hide, hiddenText)
			}
		} else if style.format.IsDate() {
			c.stored.text = s.iso.Show(v, r.pack.book.from1904)
		}
	}
	s.runs = append(s.runs, x)
}

// coverCell applies the shapes that lie over a cell. Other cells may show the
// same shared string, so a covered cell is replaced whole instead of edited.
func (r *reader) coverCell(c *cell, n *xmlscan.Node, shared *sharedString) {
	over := r.sheet.over(c.col)
	if over == behindObject {
		c.hide = cmp.Or(c.hide, over)
	}
	whole := over == underShape
	if !whole && len(c.runs) > 0 {
		over = underMark
		whole = !slices.ContainsFunc(c.runs, func(x run) bool { return x.hide != underMark && x.hide != markup })
	}
	use := used
	if whole && !finding.SaysNothing(joined(c.runs)) {
		c.runs, use = []run{{text: joined(c.runs), source: sourceOf(n, asCell), hide: over}}, usedUnderCover
	}
	if shared != nil {
		shared.use = max(shared.use, use)
	}
}
