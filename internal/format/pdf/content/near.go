package content

import (
	"iter"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// indexes keep the cost of a question about one place from growing with the page.
// Each is made when first needed.
type indexes struct {
	runIndex, paintIndex *geom.Index
	subpathIndexes       map[int32]*geom.Index // by a long path's first subpath
}

// GlyphsIn returns the glyphs that are largely in an area: their middle and a
// third of their core, or else about half of it. One of a text layer is both where it is set and on its ink.
func (s *Scene) GlyphsIn(area geom.Quad) []int32 {
	if s.runIndex == nil || s.runIndex.Len() != len(s.Runs) { // words from pictures come later
		reaches := make([]geom.Rect, len(s.Runs))
		for r := range s.Runs {
			reaches[r] = s.reachOf(&s.Runs[r])
		}
		s.runIndex = geom.IndexOf(reaches)
	}
	var inside []int32
	bounds := area.Bounds()
	for _, r := range s.runIndex.Touching(bounds) {
		run := &s.Runs[r]
		near := bounds.Grow(4 * max(run.Size, run.Along.Len()*math.Abs(run.Ascent-run.Descent)))
		for i := run.First; i < run.Last; i++ {
			g := &s.Glyphs[i]
			isSetThere := near.Contains(g.Origin) && isLargelyIn(coreOf(s.ownQuad(g)), area)
			if isSetThere || g.Ink > 0 && isLargelyIn(s.Core(g), area) {
				inside = append(inside, i)
			}
		}
	}
	return inside
}

// reachOf returns a rectangle around the boxes of a run's glyphs, or all of the
// plane if its numbers are out of range.
func (s *Scene) reachOf(run *Run) geom.Rect {
	origins, longest := geom.Nowhere(), 0.0
	for i := run.First; i < run.Last; i++ {
		g := &s.Glyphs[i]
		origins, longest = origins.Union(geom.Bounds(g.Origin)), max(longest, g.Extent())
		if g.Ink > 0 {
			origins = origins.Union(s.Quad(g).Bounds())
		}
	}
	box := run.Band(geom.Point{}, run.Along.Scale(longest)).Bounds()
	reach := geom.Rect{X0: origins.X0 + box.X0, Y0: origins.Y0 + box.Y0, X1: origins.X1 + box.X1, Y1: origins.Y1 + box.Y1}
	if !reach.Touches(geom.Everywhere()) {
		return geom.Everywhere()
	}
	return reach
}

func isLargelyIn(core, area geom.Quad) bool {
	votes := 0
	for i := range 9 {
		if area.Contains(core.At(0.15+0.35*float64(i%3), 0.15+0.35*float64(i/3))) {
			if votes++; i == 4 {
				votes++
			}
		}
	}
	return votes >= 4
}

// PaintsNear returns, in order, the paints whose bounds touch an area.
func (s *Scene) PaintsNear(area geom.Rect) []int32 {
	if s.paintIndex == nil || s.paintIndex.Len() != len(s.Paints) {
		s.paintIndex = geom.NewIndex(len(s.Paints), func(i int) geom.Rect { return s.Paints[i].Bounds })
	}
	return s.paintIndex.Touching(area)
}

// SubpathsNear yields, in order and with their bounds, the subpaths of a shape that touch an area.
func (s *Scene) SubpathsNear(shape *Shape, area geom.Rect) iter.Seq2[Subpath, geom.Rect] {
	const fewPoints = 64
	subpaths := s.Subpaths[shape.First:shape.Last]
	return func(yield func(Subpath, geom.Rect) bool) {
		if len(subpaths) == 0 || subpaths[len(subpaths)-1].Last-subpaths[0].First <= fewPoints {
			for _, sub := range subpaths {
				if bounds := geom.Bounds(s.Outline(sub)...); bounds.Touches(area) && !yield(sub, bounds) {
					return
				}
			}
			return
		}
		index := s.subpathIndex(shape)
		for _, i := range index.Touching(area) {
			if !yield(subpaths[i], index.Bounds(i)) {
				return
			}
		}
	}
}

func (s *Scene) subpathIndex(shape *Shape) *geom.Index {
	if s.subpathIndexes == nil {
		s.subpathIndexes = map[int32]*geom.Index{}
	}
	if s.subpathIndexes[shape.First] == nil {
		bounds := make([]geom.Rect, shape.Last-shape.First)
		for i, sub := range s.Subpaths[shape.First:shape.Last] {
			bounds[i] = geom.Bounds(s.Outline(sub)...)
		}
		s.subpathIndexes[shape.First] = geom.IndexOf(bounds)
	}
	return s.subpathIndexes[shape.First]
}
