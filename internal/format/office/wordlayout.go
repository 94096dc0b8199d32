package office

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// estimates is how many times a paragraph is laid out, from narrower letters than expected to wider.
const estimates = 9

const (
	estimateStep  = 0.015 // how much wider the letters are in each estimate than in the last
	boldStretch   = 1.04
	singleSpacing = 240 // in the 240ths of a line that Word counts
	defaultSize   = 20  // half-points
)

// A paragraphLayout is where a Word paragraph's words may fall, from the top left of its first line.
type paragraphLayout struct {
	words   [estimates][]placedWord
	heights [estimates]float64 // with the space after
	before  float64            // what the space before adds to the usual space after
}

// An inline is an element of a run that takes up room.
type inline struct {
	node        *xmlscan.Node
	em, stretch float64
}

// fontMetrics returns a font's width relative to widthOf, and its line height in em. Both are 0 if not known.
func fontMetrics(name string) (stretch, height float64) {
	switch name {
	case "Calibri", "Calibri Light", "Carlito":
		return 0.95, 1.22
	case "Aptos", "Aptos Display":
		return 1.02, 1.22
	case "Arial", "Helvetica", "Liberation Sans":
		return 1.05, 1.15
	case "", "Times New Roman", "Liberation Serif":
		return 0.95, 1.15
	case "Cambria", "Caladea":
		return 1, 1.17
	}
	return 0, 0
}

// layOut fails for anything but a paragraph of plain text in a common font.
func (s *wordStyles) layOut(p *xmlscan.Node, width float64) (layout paragraphLayout, ok bool) {
	if !p.Is("p") {
		return layout, false
	}
	style := cmp.Or(p.Child("pPr", "pStyle").Attr("val"), s.normal)
	levels := s.paragraphLevels(p, style)
	property := func(element, name string) string {
		nodes := make([]*xmlscan.Node, len(levels))
		for i, level := range levels {
			nodes[i] = level.Child(element)
		}
		return firstAttr(nodes, name, "")
	}
	length := func(element, name string) float64 { return decimal(property(element, name)) * emuPerTwip }
	base := s.look(style).over(s.defaults)
	inlines, ok := s.appendInlines(nil, p, base)
	mark := s.lookOf(p.Child("pPr", "rPr")).over(base)
	_, height := fontMetrics(mark.font)
	if !ok || height == 0 || slices.ContainsFunc(levels, isElaborate) {
		return layout, false
	}
	left, after := length("ind", "left")+length("ind", "start"), length("spacing", "after")
	layout.before = max(length("spacing", "before")-after, 0)
	for i := range estimates {
		t := typesetter{wrap: true, em: mark.em(), indent: left, align: property("jc", "val")}
		t.area.X1 = width - length("ind", "right") - length("ind", "end")
		t.x = left + length("ind", "firstLine") - length("ind", "hanging")
		t.spacing = height / lineHeight
		if property("spacing", "lineRule") == "exact" {
			t.spacing = length("spacing", "line") / (t.em * lineHeight)
		} else if property("spacing", "lineRule") != "atLeast" {
			t.spacing *= cmp.Or(decimal(property("spacing", "line"))/singleSpacing, 1)
			t.below = max(t.spacing*lineHeight-height, 0)
		}
		t.inlines(inlines, 1+estimateStep*float64(i-estimates/2))
		layout.words[i], layout.heights[i] = t.words, t.y+after
	}
	return layout, true
}

// isElaborate reports whether paragraph properties move text in a way that layOut does not follow.
func isElaborate(properties *xmlscan.Node) bool {
	names := []string{"numPr", "tabs", "framePr", "bidi", "contextualSpacing", "pageBreakBefore", "sectPr"}
	return slices.ContainsFunc(names, func(name string) bool { return isOn(properties.Child(name)) })
}

// paragraphLevels returns the properties that apply to a paragraph, nearest first.
func (s *wordStyles) paragraphLevels(p *xmlscan.Node, style string) []*xmlscan.Node {
	levels := []*xmlscan.Node{p.Child("pPr")}
	for ancestor := range s.lineage(style) {
		levels = append(levels, ancestor.Child("pPr"))
	}
	return append(levels, s.paragraphDefaults)
}

func (l runLook) em() float64 { return cmp.Or(l.halfPoints, defaultSize) / 2 * emuPerPoint }

func (s *wordStyles) appendInlines(list []inline, parent *xmlscan.Node, look runLook) (_ []inline, ok bool) {
	for n := range parent.Elements() {
		ok = true
		switch n.Local {
		case "r":
			if own := s.runLook(n).over(look); own.vanish <= 0 {
				list, ok = s.appendInlines(list, n, own)
			}
		case "hyperlink", "ins", "moveTo", "sdt", "sdtContent", "smartTag", "fldSimple", "customXml":
			list, ok = s.appendInlines(list, n, look)
		case "t", "tab", "br", "cr":
			stretch, _ := fontMetrics(look.font)
			staysOnPage := cmp.Or(n.Attr("type"), "textWrapping") == "textWrapping"
			ok = stretch > 0 && look.respaced <= 0 && staysOnPage && isEuropean(n.Content())
			if look.bold > 0 {
				stretch *= boldStretch
			}
			list = append(list, inline{n, look.em(), stretch})
		case "drawing", "AlternateContent":
			ok = n.Find("anchor").Child("wrapNone") != nil
		case "pict", "object", "oMath", "oMathPara", "ruby", "ptab", "del", "moveFrom": // deletions may be on show
			ok = false
		}
		if !ok {
			return nil, false
		}
	}
	return list, true
}

// isEuropean reports whether text runs from the left, breaks at spaces and is set in the run's main font.
func isEuropean(text string) bool {
	const firstHebrew = 0x590
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r >= firstHebrew && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
	})
}

func (t *typesetter) inlines(list []inline, stretch float64) {
	const tabStop = 720 * emuPerTwip
	for _, x := range list {
		switch {
		case x.node.Is("tab"):
			t.x = (math.Floor(t.x/tabStop) + 1) * tabStop
		case !x.node.Is("t"):
			t.endLine()
		case x.node.First != nil:
			t.stretch = x.stretch * stretch
			t.run(x.node.First, x.em)
		}
	}
	t.endLine()
}
