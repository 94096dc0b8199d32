package sight

import (
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
)

// maxWork bounds the edges and paints examined for one page: about two seconds.
const maxWork = 400_000_000

// shapes answers whether a point is in a path.
type shapes struct {
	scene   *content.Scene
	indexes map[indexKey]*edgeIndex
	edges   []edge
	work    int
}

func (s *shapes) exhausted() bool { return s.work > maxWork }

// edge is a segment between two of the scene's points.
type edge struct{ from, to int32 }

type indexKey struct {
	first   int32
	stroked bool
}

// edgeIndex sorts the edges of a long path into horizontal bands.
type edgeIndex struct {
	bounds geom.Rect
	bands  [][]edge
}

func (s *shapes) touches(p *content.Paint, at geom.Point) bool {
	switch p.Kind {
	case content.Stroke:
		return s.onStroke(p, at)
	case content.Image:
		return geom.UnitSquare().Contains(p.Image.Inverse.Apply(at))
	}
	return s.inside(&p.Shape, at)
}

func (s *shapes) insideClip(clip *content.Clip, at geom.Point) bool {
	if clip == nil {
		return true
	}
	inside := clip.Limit.Contains(at)
	for ; inside && clip != nil && !clip.Plain; clip = clip.Parent {
		inside = s.inside(&clip.Shape, at)
	}
	return inside
}

func (s *shapes) inside(shape *content.Shape, at geom.Point) bool {
	if within := shape.Bounds.Contains(at); shape.IsRect || !within {
		return within
	}
	winding := 0
	edges := s.edgesNear(shape, at.Y, -1)
	s.work += len(edges)
	for _, e := range edges {
		a, b := s.scene.Points[e.from], s.scene.Points[e.to]
		if rising := b.Y > at.Y; rising != (a.Y > at.Y) && rising == (b.Sub(a).Cross(at.Sub(a)) > 0) {
			if winding--; rising {
				winding += 2
			}
		}
	}
	return winding%2 != 0 || winding != 0 && !shape.EvenOdd
}

func (s *shapes) onStroke(p *content.Paint, at geom.Point) bool {
	pen := &p.Style.Pen
	toPen, ok := pen.Matrix.Invert()
	if !ok || pen.Sparse {
		return false
	}
	half := pen.Width / 2
	reach := half * math.Hypot(pen.Matrix[1], pen.Matrix[3]) * math.Sqrt2
	for _, e := range s.edgesNear(&p.Shape, at.Y, reach) {
		s.work++
		start := s.scene.Points[e.from]
		along, to := toPen.Vector(s.scene.Points[e.to].Sub(start)), toPen.Vector(at.Sub(start))
		square, far := along.Dot(along), to.Dot(along)
		if 0 <= far && far <= square && square > 0 {
			if side := along.Cross(to); side*side <= half*half*square {
				return true
			}
		} else if past := to.Sub(along); pen.Capped && min(to.Dot(to), past.Dot(past)) <= half*half {
			return true
		}
	}
	return false
}

// edgesNear returns the edges that may come within reach of height y. A
// negative reach asks for the edges of a fill, which closes every subpath.
func (s *shapes) edgesNear(shape *content.Shape, y, reach float64) []edge {
	subpaths := s.scene.Subpaths[shape.First:shape.Last]
	if s.exhausted() || len(subpaths) == 0 {
		return nil
	}
	if subpaths[len(subpaths)-1].Last-subpaths[0].First <= 64 {
		s.edges = appendEdges(s.edges[:0], subpaths, reach < 0)
		return s.edges
	}
	key := indexKey{shape.First, reach >= 0}
	if s.indexes[key] == nil {
		if s.indexes == nil {
			s.indexes = map[indexKey]*edgeIndex{}
		}
		s.indexes[key] = s.index(shape.Bounds, appendEdges(nil, subpaths, reach < 0), max(reach, 0))
	}
	index := s.indexes[key]
	return index.bands[bucket(y, index.bounds.Y0, index.bounds.Y1, len(index.bands))]
}

func appendEdges(edges []edge, subpaths []content.Subpath, closed bool) []edge {
	for _, sub := range subpaths {
		for i := sub.First + 1; i < sub.Last; i++ {
			edges = append(edges, edge{i - 1, i})
		}
		if closed {
			edges = append(edges, edge{sub.Last - 1, sub.First})
		}
	}
	return edges
}

// index uses as many bands as keep each edge in about four of them.
func (s *shapes) index(bounds geom.Rect, edges []edge, reach float64) *edgeIndex {
	extent := func(e edge) (low, high float64) {
		a, b := s.scene.Points[e.from].Y, s.scene.Points[e.to].Y
		return min(a, b) - reach, max(a, b) + reach
	}
	total := 0.0
	for _, e := range edges {
		low, high := extent(e)
		total += high - low
	}
	count := 1
	if fit := 3 * bounds.Height() * float64(len(edges)) / total; fit >= 1 {
		count = max(int(min(fit, float64(len(edges))/4, 4096)), 1)
	}
	index := &edgeIndex{bounds, make([][]edge, count)}
	for _, e := range edges {
		low, high := extent(e)
		for band := bucket(low, bounds.Y0, bounds.Y1, count); band <= bucket(high, bounds.Y0, bounds.Y1, count); band++ {
			index.bands[band] = append(index.bands[band], e)
		}
	}
	return index
}
