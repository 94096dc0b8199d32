package font

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// The extent of letters, in ems, in a font that does not state a believable one.
const (
	usualAscent  = 0.8
	usualDescent = -0.22
)

// describedExtent keeps a descriptor's figures to the range in which the ink of letters lies. Many
// give the line spacing instead, or font units, or the wrong sign.
func describedExtent(descriptor cos.Value) (ascent, descent float64) {
	ascent, descent = descriptor.Key("Ascent").Float()/1000, -math.Abs(descriptor.Key("Descent").Float())/1000
	if ascent < 0.4 || ascent > 1.4 {
		return usualAscent, usualDescent
	}
	if descent > -0.1 || descent < -0.6 {
		descent = usualDescent
	}
	return min(max(ascent, 0.72), 0.95), max(descent, -0.3)
}

// measureType3 finds the size of a font whose em may be anything, and whose glyphs may hang upside
// down from the baseline for the text matrix to put right.
func (s *simple) measureType3() {
	f, matrix := s.font, geom.Matrix{0.001, 0, 0, 0.001, 0, 0}
	if given := f.Dict.Key("FontMatrix"); given.Len() >= 6 {
		matrix = given.Matrix()
	}
	s.scale = matrix[0]
	if f.Dict.Key("CharProcs").Kind() != cos.KindDict {
		f.Problem = "the Type 3 font has no glyph procedures"
	}
	ink, em := f.Dict.Key("FontBBox").Rect().Quad().Transform(matrix).Bounds(), s.emFromWidths()
	if ink.Height() < 0.5*em || ink.Height() > 1.5*em || ink.Height() == 0 {
		if drawn := s.procedureBounds(); !drawn.Empty() {
			ink = drawn.Quad().Transform(matrix).Bounds()
		}
	}
	if em == 0 {
		em = ink.Height()
	}
	if em > 0 && (em < 0.4 || em > 2.5) {
		f.Em = em
	}
	above, below := ink.Y1, ink.Y0
	upsideDown := -below > above
	if upsideDown {
		above, below = -below, -above
	}
	if ink.Height() == 0 {
		above, below = usualAscent*f.Em, usualDescent*f.Em
	}
	f.Ascent, f.Descent = min(max(above, 0.5*f.Em), 1.2*f.Em), max(min(below, 0), -0.5*f.Em)
	if upsideDown {
		f.Ascent, f.Descent = -f.Descent, -f.Ascent
	}
}

// emFromWidths returns 0 if the font gives no widths.
func (s *simple) emFromWidths() float64 {
	var widths []float64
	for _, at := range s.evidence() {
		widths = append(widths, math.Abs(at.width))
	}
	if len(widths) == 0 {
		return 0
	}
	slices.Sort(widths)
	return widths[len(widths)/2] / typicalWidth
}

func (s *simple) procedure(code int) cos.Value {
	return s.font.Dict.Key("CharProcs").Key(s.name(code))
}

// procedureBounds joins the boxes that the glyph procedures declare, in glyph space.
func (s *simple) procedureBounds() geom.Rect {
	bounds := geom.Nowhere()
	for code := range 256 {
		if _, box, _ := glyphMetrics(s.procedure(code)); !box.Empty() {
			bounds = bounds.Union(box)
		}
	}
	return bounds
}

func (s *simple) procedureShape(code int) shape {
	draws := func(code int) bool { _, _, draws := glyphMetrics(s.procedure(code)); return draws }
	if draws(code) {
		return inked
	}
	// As in a font program, blanks tell nothing where every glyph is one.
	if e := s.evidence(); len(e) > 1 && !slices.ContainsFunc(e, func(at sample) bool { return draws(at.code) }) {
		return unknown
	}
	return blank
}

// glyphMetrics reads the d0 or d1 that starts a glyph procedure, and whether anything follows it.
func glyphMetrics(procedure cos.Value) (width float64, box geom.Rect, draws bool) {
	if procedure.IsNull() {
		return 0, box, false
	}
	data, err := procedure.Data()
	lexer := cos.Lexer{Data: data}
	var operands [6]float64
	t := lexer.Next()
	for n := 0; t.Kind == cos.TokenNumber && n < len(operands); t, n = lexer.Next(), n+1 {
		operands[n] = t.Number
	}
	switch string(lexer.Source(t)) {
	case "d1":
		box = geom.Bounds(geom.Point{X: operands[2], Y: operands[3]}, geom.Point{X: operands[4], Y: operands[5]})
		fallthrough
	case "d0":
		width, t = operands[0], lexer.Next()
	}
	return width, box, err != nil || t.Kind != cos.TokenEOF
}
