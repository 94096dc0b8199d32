package office

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// A placedWord is a word, or the part of one that is in one run.
type placedWord struct {
	text          string
	source, start int32 // the run's offset in the part, and the word's in the run
	box           geom.Rect
}

// typesetter estimates where the lines of a frame fall.
type typesetter struct {
	area      geom.Rect
	wrap      bool
	stretch   float64
	words     []placedWord
	lineStart int // in words
	x, y      float64
	em        float64 // the largest on the line

	indent, spacing float64 // of the current paragraph
	below           float64 // of the spacing, what follows a line rather than precedes it, in em
	align           string
}

func (f *textFrame) layOut(box geom.Rect, stretch float64) []placedWord {
	inset := func(side, usual string) float64 {
		return decimal(firstAttr(f.bodies, side+"Ins", firstAttr(f.bodies, "mar"+strings.ToUpper(side), usual)))
	}
	t := typesetter{wrap: firstAttr(f.bodies, "wrap", "") != "none", stretch: stretch}
	const across, down = "91440", "45720" // the insets that DrawingML assumes
	t.area.X0, t.area.X1 = box.X0+inset("l", across), box.X1-inset("r", across)
	t.area.Y0, t.area.Y1 = box.Y0+inset("t", down), box.Y1-inset("b", down)
	scale := cmp.Or(fraction(f.bodies[0].Child("normAutofit").Attr("fontScale")), 1)
	for p := range f.shape.All("p") {
		t.paragraph(p, f.levels(p), scale)
	}
	shift := t.area.Y0 + (t.area.Height()-t.y)*share(firstAttr(f.bodies, "anchor", "t"))
	for i := range t.words {
		t.words[i].box.Y0 += shift
		t.words[i].box.Y1 += shift
	}
	return t.words
}

// share returns how much of the spare room goes before text with that alignment.
func share(alignment string) float64 {
	switch alignment {
	case "ctr", "center":
		return 0.5
	case "r", "b", "right", "end":
		return 1
	}
	return 0
}

func (t *typesetter) paragraph(p *xmlscan.Node, levels []*xmlscan.Node, scale float64) {
	defaults := make([]*xmlscan.Node, len(levels))
	for i, level := range levels {
		defaults[i] = level.Child("defRPr")
	}
	emOf := func(properties *xmlscan.Node) float64 {
		return decimal(cmp.Or(properties.Attr("sz"), firstAttr(defaults, "sz", "1800"))) / 100 * emuPerPoint * scale
	}
	t.em = emOf(cmp.Or(p.Child("r", "rPr"), p.Child("endParaRPr")))
	t.align, t.indent = firstAttr(levels, "algn", "l"), decimal(firstAttr(levels, "marL", "0"))
	t.x, t.spacing = t.indent+max(decimal(firstAttr(levels, "indent", "0")), 0), cmp.Or(t.lines(levels, "lnSpc"), 1)
	if t.y > 0 {
		t.y += t.lines(levels, "spcBef") * t.em * lineHeight
	}
	for run := range p.Elements() {
		if run.Is("br") {
			t.endLine()
		} else if text := run.Child("t"); text != nil && text.First != nil {
			t.run(text.First, emOf(run.Child("rPr")))
		}
	}
	t.endLine()
	t.y += t.lines(levels, "spcAft") * t.em * lineHeight
}

// lineHeight is single spacing, in em.
const lineHeight = 1.2

// lines returns one of a paragraph's spacings, in lines.
func (t *typesetter) lines(levels []*xmlscan.Node, name string) float64 {
	for _, level := range levels {
		if spacing := level.Child(name); spacing != nil {
			points := decimal(spacing.Child("spcPts").Attr("val")) / 100
			return fraction(spacing.Child("spcPct").Attr("val")) + points*emuPerPoint/(t.em*lineHeight)
		}
	}
	return 0
}

func (t *typesetter) run(text *xmlscan.Node, em float64) {
	start := 0
	for token := range strings.SplitAfterSeq(text.Text, " ") {
		word := strings.TrimSuffix(token, " ")
		width := widthOf(word) * em * t.stretch
		if t.wrap && t.x+width > t.area.Width() && t.x > t.indent {
			t.justify()
			t.endLine()
		}
		if word != "" {
			t.em = max(t.em, em)
			box := geom.Rect{X0: t.x, X1: t.x + width, Y1: em}
			t.words = append(t.words, placedWord{word, int32(text.Start), int32(start), box})
		}
		t.x, start = t.x+widthOf(token)*em*t.stretch, start+len(token)
	}
}

// justify spreads a full line of a justified paragraph to the right edge.
func (t *typesetter) justify() {
	line := t.words[t.lineStart:]
	isJustified := t.align == "both" || t.align == "just"
	if !isJustified || len(line) < 2 {
		return
	}
	gap := (t.area.Width() - line[len(line)-1].box.X1) / float64(len(line)-1)
	for i := range line {
		line[i].box.X0 += gap * float64(i)
		line[i].box.X1 += gap * float64(i)
	}
}

func (t *typesetter) endLine() {
	shift := t.area.X0 + (t.area.Width()-t.x)*share(t.align)
	t.y += t.em * lineHeight * t.spacing
	for i := t.lineStart; i < len(t.words); i++ {
		box, bottom := t.words[i].box, t.y-t.em*(t.below+(lineHeight-1)/2)
		t.words[i].box = geom.Rect{X0: box.X0 + shift, X1: box.X1 + shift, Y0: bottom - box.Height(), Y1: bottom}
	}
	t.lineStart, t.x = len(t.words), t.indent
}

// widthOf estimates the width of text in em, between those of Calibri and Arial.
func widthOf(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" iljI.,:;'!|", r):
			width += 0.245
		case strings.ContainsRune("ftr-()/", r):
			width += 0.32
		case strings.ContainsRune("mwMW@", r):
			width += 0.82
		case r >= 0x2E80: // East Asian scripts
			width++
		case r == '\t':
			width += 2
		case unicode.IsUpper(r):
			width += 0.61
		default:
			width += 0.51
		}
	}
	return width
}
