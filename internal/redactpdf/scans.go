package redact

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
)

// isTranscript reports whether a run that counts as seen is only an OCR layer.
func (p *planner) isTranscript(run *content.Run, quad geom.Quad) bool {
	return run.Mode == 3 || run.Style.Fill.Alpha == 0 || slices.ContainsFunc(p.Scene.Paints[run.Paints:], func(paint content.Paint) bool {
		return paint.Kind == content.Image && paint.Bounds.Encloses(quad.Bounds())
	})
}

// Margins round text in a picture, in ems.
const (
	wordMargin   = 0.14
	insideMargin = 0.45 // where the text is part of a longer word
	inkReach     = 1.3  // how far a word's ink may run on past its text
)

// withMargin widens the box of text in a picture, whose letters are only roughly
// where OCR puts them. Tesseract's own text layer ends each word a letter early.
func (p *planner) withMargin(stretch layout.Stretch, size float64) geom.Quad {
	q := stretch.Quad
	width := q[1].Sub(q[0]).Len()
	if width == 0 || q[3].Sub(q[0]).Len() == 0 {
		return q
	}
	start, end := int(stretch.Items[0].Start), int(stretch.Items[len(stretch.Items)-1].End)
	em, before, after := size/width, insideMargin, insideMargin
	if start == 0 || p.Text[start-1] <= ' ' {
		before = p.inkBeyond(q, 0, -em)
	}
	if rest := p.Text[end:]; !strings.ContainsFunc(rest[:max(strings.IndexAny(rest, " \t\n"), 0)], finding.IsWordRune) {
		after = p.inkBeyond(q, 1, em)
	}
	return q.Part(geom.Rect{X0: -before * em, Y0: -0.08, X1: 1 + after*em, Y1: 1.08})
}

// inkBeyond returns how many ems past one end of a box the next word space
// begins. Both edge and em are in fractions of the box, and em points outward.
func (p *planner) inkBeyond(q geom.Quad, edge, em float64) float64 {
	const step, space = 0.05, 0.2
	for ems := 0.0; ems < inkReach; ems += step {
		if p.isBlank(q.Part(geom.Rect{X0: edge + ems*em, Y0: 0.25, X1: edge + (ems+space)*em, Y1: 0.7})) {
			return ems + wordMargin
		}
	}
	return wordMargin
}

func (p *planner) isBlank(strip geom.Quad) bool {
	return !slices.ContainsFunc(p.Scene.PaintsNear(strip.Bounds()), func(i int32) bool {
		paint := &p.Scene.Paints[i]
		if paint.Kind != content.Image {
			return false
		}
		image, err := p.survey.Pictures.Image(paint.Image.Value)
		if err != nil {
			return false // overwriting it reports that
		}
		patch := image.Patch(strip.Transform(paint.Image.Inverse))
		return !patch.Solid && !patch.Clear
	})
}

// widen makes a region that was drawn round an OCR layer's text take in all of its ink.
func (p *planner) widen(a *area, stretch layout.Stretch) {
	if run := p.runOf(stretch.Items[0].Glyph); run.Picture == 0 && !p.isTranscript(run, stretch.Quad) {
		return
	}
	if wide := p.withMargin(stretch, a.size); geom.BoxOf(a.quad).Quad == nil {
		a.quad = a.quad.Bounds().Union(wide.Bounds()).Quad()
	} else {
		a.quad = wide
	}
	for _, glyph := range p.Scene.GlyphsIn(a.quad) { // such as a comma after the word
		p.gone[glyph] = true
	}
}
