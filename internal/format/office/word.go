package office

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// bodyBlock reads a paragraph, table or other child of a Word document's body.
func (r *reader) bodyBlock(n *xmlscan.Node, sc scope) {
	sc.back = r.pkg.styles.page(n.Parent.Parent)
	if r.pkg.styles != nil {
		r.coverBlock(n)
	}
	r.walk(n, sc)
}

// word handles an element of WordprocessingML, and reports whether it read the children too.
func (r *reader) word(n *xmlscan.Node, sc *scope) (done bool) {
	styles := r.pkg.styles
	switch n.Local {
	case "p":
		sc.style = n.Child("pPr", "pStyle").Attr("val")
		shade := styles.look(cmp.Or(sc.style, styles.normalStyle())).paragraphShade
		if own := n.Child("pPr", "shd"); own != nil {
			shade = r.colours().shading(own)
		}
		sc.back = cmp.Or(shade, sc.back)
		r.noteBar(n, shade)
		r.paragraph(n, *sc)
		return true
	case "r":
		if sc.runHiding != doc.TrackedDeletion {
			sc.runHiding = styles.hiding(n, sc)
		}
	case "hyperlink":
		r.noteLink(relationshipID(n), n)
	case "del", "moveFrom":
		sc.runHiding = doc.TrackedDeletion
		if sc.runs == nil {
			sc.hiding = doc.TrackedDeletion
		}
	case "ins", "moveTo":
		sc.inserted = true
	case "tab", "ptab":
		if n.Parent.Is("r") {
			sc.space("\t")
		}
	case "br", "cr":
		sc.space("\n")
	case "noBreakHyphen":
		sc.space("-")
	case "fldChar", "footnoteReference", "endnoteReference", "rt", "rubyBase":
		if sc.runs != nil { // keeps one field's code apart from the next
			*sc.runs = append(*sc.runs, run{})
		}
	case "tbl":
		sc.tableStyle = n.Child("tblPr", "tblStyle").Attr("val")
		sc.styledTable = styles.shadesCells(n)
		if sc.styledTable {
			sc.back = mixed
		}
		sc.back = cmp.Or(r.colours().shading(n.Child("tblPr", "shd")), sc.back)
		r.table(n, *sc)
		return true
	case "tc":
		shade := r.colours().shading(n.Child("tcPr", "shd"))
		sc.back = cmp.Or(shade, sc.back)
		r.noteBar(n, shade)
		if merge := n.Child("tcPr", "vMerge"); merge != nil && merge.Attr("val") != "restart" {
			sc.hiding = doc.SwitchedOff.Within(sc.hiding)
		}
	case "hdr", "ftr":
		sc.back = styles.margin()
	case "footnotes", "endnotes", "comments":
		sc.back = styles.page(nil)
	case "object":
		r.pairPreviews(n)
	case "sdt":
		r.datePicker(n)
	case "sectPr":
		r.headers.note(n)
	}
	return false
}

// datePicker ties the date that a control stores to the text that it shows, so that both go together.
func (r *reader) datePicker(control *xmlscan.Node) {
	if date := control.Child("sdtPr", "date"); date != nil {
		for _, a := range date.Attrs {
			if a.Local == "fullDate" {
				shown := run{text: shownText(control), Source: attrSource(a, AsDate)}
				r.note(doc.Markup, doc.Repeat|doc.Opaque, "", shown)
			}
		}
	}
}

// showsDate reports whether text has the day, month and year of a stored date. A month in words is taken on trust.
func showsDate(text, stored string) bool {
	date, err := time.Parse(time.DateOnly, stored[:min(len(stored), len(time.DateOnly))])
	if err != nil {
		return false
	}
	var numbers []int
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		numbers = append(numbers, number(digits))
	}
	hasYear := slices.Contains(numbers, date.Year()) || slices.Contains(numbers, date.Year()%100)
	hasMonth := slices.Contains(numbers, int(date.Month())) || strings.ContainsFunc(text, unicode.IsLetter)
	return hasYear && hasMonth && slices.Contains(numbers, date.Day())
}

// wordHeaders finds the headers and footers that no page uses.
type wordHeaders struct {
	first, even []string // relationship ids
	titlePage   bool
}

func (h *wordHeaders) note(section *xmlscan.Node) {
	h.titlePage = h.titlePage || isOn(section.Child("titlePg"))
	for ref := range section.Elements() {
		switch ref.Attr("type") {
		case "first":
			h.first = append(h.first, relationshipID(ref))
		case "even":
			h.even = append(h.even, relationshipID(ref))
		}
	}
}

func (h *wordHeaders) hideUnused(document *Part) {
	var unused []string
	if !h.titlePage {
		unused = h.first
	}
	if len(h.even) > 0 && !isOn(document.Related("settings").root().Child("evenAndOddHeaders")) {
		unused = append(unused, h.even...)
	}
	for _, id := range unused {
		if p := document.target(id); p != nil {
			p.hiding = doc.UnusedHeader
		}
	}
}

// isOn reads a Word switch, which is on if present without a value.
func isOn(n *xmlscan.Node) bool { return n != nil && !isFalse(n.Attr("val")) }

// legacyShape handles a VML shape.
func (r *reader) legacyShape(n *xmlscan.Node, sc *scope) {
	if n.Space != "urn:schemas-microsoft-com:vml" {
		return
	}
	style := map[string]string{}
	for rule := range strings.SplitSeq(n.Attr("style"), ";") {
		name, value, _ := strings.Cut(rule, ":")
		style[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	fill := cmp.Or(parseColour(n.Attr("fillcolor")), white)
	isTextBox := n.Is("shape") && n.Attr("fillcolor") == ""
	isPlain := n.Child("fill").Attr("opacity") == "" && cmp.Or(n.Child("fill").Attr("type"), "solid") == "solid"
	isEmpty := strings.HasPrefix(n.Attr("filled"), "f") || strings.HasPrefix(n.Child("fill").Attr("on"), "f")
	if isEmpty || !isPlain || isTextBox {
		fill = translucent
	}
	sc.back = fill
	if r.pkg.styles == nil || sc.hiding != doc.Visible {
		return
	}
	if style["visibility"] == "hidden" {
		sc.hiding = doc.HiddenShape
		return
	}
	points, inPoints := strings.CutSuffix(style["height"], "pt")
	floats := style["position"] == "absolute" && n.Child("wrap").Attr("type") == ""
	isBehind := strings.HasPrefix(style["z-index"], "-")
	isRule := inPoints && decimal(points) < thinnestCover
	isThick := decimal(strings.TrimSuffix(n.Attr("strokeweight"), "pt")) >= thinnestCover
	switch {
	case !floats || isBehind:
	case n.Is("line") || n.Attr("connectortype") != "":
		if isThick {
			r.floatingCover(n, cmp.Or(parseColour(n.Attr("strokecolor")), black))
		}
	case !isRule:
		r.floatingCover(n, fill)
	}
}
