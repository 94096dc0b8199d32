package office

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/numfmt"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// workbook holds what the sheets of a pack share.
type workbook struct {
	stringsPart *Part
	strings     []sharedString
	runs        []stringRun
	styles      []cellStyle
	plain       cellStyle
	columnNames map[string]bool // of tables, which a header cell must match
	palette     palette
	indexed     []colour
	from1904    bool
	hidingRules []bool // by differential format: it hides a cell
}

type sharedString struct {
	first, last int32 // in workbook.runs
	use         stringUse
}

type stringUse uint8

const (
	unused stringUse = iota
	usedUnderCover
	used
)

type stringRun struct {
	text     string
	from, to int32
	ink      colour
	phonetic bool
	tiny     bool
}

type cellStyle struct {
	format          numfmt.Format
	formatted, tiny bool // formatted is false for General
	ink, fill       colour
}

func readWorkbook(main *Part) *workbook {
	b := &workbook{palette: main.colours(), columnNames: map[string]bool{}}
	b.from1904 = isTrue(main.root().Child("workbookPr").Attr("date1904"))
	b.readStyles(main.Related("styles").root())
	for _, p := range main.pkg.Parts {
		if p.Role == "table" {
			for column := range p.root().All("tableColumn") {
				b.columnNames[ooxml.UnescapeString(column.Attr("name"))] = true
			}
		}
	}
	if p := main.Related("sharedStrings"); p != nil && p.load() == nil {
		b.stringsPart = p
		p.tree, p.Damage = xmlscan.Parse(p.src, b.takeString)
	}
	return b
}

// takeString keeps a shared string for the cells that use it. One with markup
// that a string does not normally have stays in the tree, to be read there too.
func (b *workbook) takeString(n *xmlscan.Node) bool {
	if !n.Is("si") {
		return false
	}
	b.stringsPart.notePhonetics(n)
	first := len(b.runs)
	plain := b.appendRuns(&b.runs, n, stringRun{})
	b.strings = append(b.strings, sharedString{first: int32(first), last: int32(len(b.runs))})
	return plain
}

// A Phonetic is a guide, at [From:To] of a part's XML, to reading the string that starts at Owner.
type Phonetic struct{ Owner, From, To int }

func (p *Part) notePhonetics(text *xmlscan.Node) {
	for c := text.First; c != nil; c = c.Next {
		if c.Is("rPh") {
			p.Phonetics = append(p.Phonetics, Phonetic{text.Start, c.Start, c.End})
		}
	}
}

// appendRuns adds the runs of a rich string, and reports whether that is all it holds.
func (b *workbook) appendRuns(runs *[]stringRun, n *xmlscan.Node, look stringRun) (plain bool) {
	plain = true
	for c := n.First; c != nil; c = c.Next {
		switch {
		case c.Kind == xmlscan.CharData && n.Is("t"):
			look.text, look.from, look.to = ooxml.UnescapeString(c.Text), int32(c.Start), int32(c.End)
			*runs = append(*runs, look)
		case c.Is("t"), c.Is("r"), c.Is("rPh"):
			inner := look
			inner.phonetic = look.phonetic || c.Is("rPh")
			plain = b.appendRuns(runs, c, inner) && plain
		case c.Is("rPr"):
			look.ink, look.tiny = cmp.Or(b.colour(c.Child("color")), black), isTiny(c)
		case c.Is("phoneticPr"), c.Kind == xmlscan.CharData && isBlank(c.Text):
		default:
			plain = false
		}
	}
	return plain
}

// addUnusedStrings adds the shared strings that no cell shows. A covered cell
// is rewritten without its string, so a string that only such cells use is covered too.
func (b *workbook) addUnusedStrings() {
	if b == nil {
		return
	}
	r := &reader{Part: b.stringsPart}
	for _, s := range b.strings {
		if s.use == used {
			continue
		}
		var runs []run
		for _, x := range b.runs[s.first:s.last] {
			runs = append(runs, run{text: x.text, Source: Source{From: x.from, To: x.to, Form: AsSheetText}})
			if s.use == usedUnderCover {
				runs[len(runs)-1].hiding = doc.SameColour
			}
		}
		if s.use == usedUnderCover {
			r.note(doc.UnusedString, doc.Repeat, "", runs...)
		} else {
			r.note(doc.UnusedString, 0, "", runs...)
		}
	}
	b.strings, b.runs = nil, nil
}

// style returns a cell format by its index, or the default one.
func (b *workbook) style(i int) *cellStyle {
	if i < 0 || i >= len(b.styles) {
		return &b.plain
	}
	return &b.styles[i]
}

func (b *workbook) readStyles(root *xmlscan.Node) {
	for entry := range root.Child("colors", "indexedColors").Elements() {
		b.indexed = append(b.indexed, parseColour(entry.Attr("rgb")))
	}
	codes := map[int]string{}
	for f := range root.Child("numFmts").Elements() {
		codes[number(f.Attr("numFmtId"))] = f.Attr("formatCode")
	}
	fonts, fills := slices.Collect(root.Child("fonts").Elements()), slices.Collect(root.Child("fills").Elements())
	for xf := range root.Child("cellXfs").Elements() {
		id := number(xf.Attr("numFmtId"))
		code := cmp.Or(codes[id], numfmt.Builtin(id))
		font := at(fonts, number(xf.Attr("fontId")))
		style := cellStyle{
			format:    numfmt.Parse(code),
			formatted: code != "" && !strings.EqualFold(code, "General"),
			tiny:      isTiny(font),
			ink:       b.colour(font.Child("color")),
			fill:      b.fill(at(fills, number(xf.Attr("fillId")))),
		}
		if style.format.IsWhite() {
			style.ink = white
		}
		b.styles = append(b.styles, style)
	}
	for rule := range root.Child("dxfs").Elements() {
		ink := cmp.Or(b.colour(rule.Child("font", "color")), black)
		back := cmp.Or(b.colour(rule.Child("fill", "patternFill", "bgColor")), white)
		blanked := strings.HasPrefix(rule.Child("numFmt").Attr("formatCode"), ";;")
		b.hidingRules = append(b.hidingRules, blanked || legibility(ink, back) != doc.Visible)
	}
}

func (b *workbook) fill(n *xmlscan.Node) colour {
	pattern := n.Child("patternFill")
	switch kind := pattern.Attr("patternType"); {
	case kind == "solid":
		return cmp.Or(b.colour(pattern.Child("fgColor")), black)
	case n.Child("gradientFill") != nil, kind != "" && kind != "none":
		return mixed
	}
	return unset
}

func (b *workbook) colour(n *xmlscan.Node) colour {
	var c colour
	switch {
	case n.Attr("rgb") != "":
		c = parseColour(n.Attr("rgb"))
	case n.Attr("theme") != "":
		// The first two pairs are the other way round from their order in the theme.
		slots := []string{
			"lt1", "dk1", "lt2", "dk2",
			"accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "hlink", "folHlink",
		}
		c = cmp.Or(b.palette[at(slots, number(n.Attr("theme")))], mixed)
	case n.Attr("indexed") != "":
		c = b.indexedColour(number(n.Attr("indexed")))
	}
	tint := decimal(n.Attr("tint"))
	return c.scaled(1-max(tint, -tint), max(tint, 0))
}

func (b *workbook) indexedColour(i int) colour {
	const systemText, systemBackground = 64, 65
	basic := []colour{0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF}
	switch {
	case i == systemText:
		return black
	case i == systemBackground:
		return white
	case len(b.indexed) == 0 && i >= 0 && i < 2*len(basic):
		return known | basic[i%len(basic)]
	}
	return cmp.Or(at(b.indexed, i), mixed)
}

// isTiny reports whether a font, or the properties of a run, set type too small to read.
func isTiny(font *xmlscan.Node) bool {
	size := font.Child("sz")
	return size != nil && decimal(size.Attr("val")) <= smallestLegible
}
