package preview

import (
	"image"
	"image/color"
	"iter"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// overhang is how far ink may reach past a word's box, as a fraction of its height.
const overhang = 0.12

// grown returns an area in pixels, with each edge moved out by a fraction of its height and some pixels more.
func (p *Picture) grown(area geom.Quad, fraction, pixels float64) geom.Quad {
	q := area.Transform(p.ToPixels)
	width, height := q[1].Sub(q[0]).Len(), q[3].Sub(q[0]).Len()
	if min(width, height) < 1 {
		return q.Bounds().Grow(pixels).Quad()
	}
	margin := fraction*height + pixels
	return q.Part(geom.Rect{X0: -margin / width, Y0: -margin / height, X1: 1 + margin/width, Y1: 1 + margin/height})
}

// within yields the pixels of the picture whose centres are in q.
func (p *Picture) within(q geom.Quad) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		b := q.Bounds().Intersect(geom.Rect{X1: float64(p.Rect.Dx()), Y1: float64(p.Rect.Dy())})
		if b.Empty() {
			return
		}
		for y := int(b.Y0); y < int(math.Ceil(b.Y1)); y++ {
			for x := int(b.X0); x < int(math.Ceil(b.X1)); x++ {
				if q.Contains(geom.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}) && !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// hatch paints an area out in stripes, which nobody takes for a redaction in the file.
func (p *Picture) hatch(area geom.Quad, margin float64) {
	stripes := [2]color.RGBA{{0xCB, 0xD5, 0xE1, 0xFF}, {0xE8, 0xED, 0xF3, 0xFF}}
	for at := range p.within(p.grown(area, margin, 1)) {
		p.SetRGBA(at.X, at.Y, stripes[(at.X+at.Y)/6%2])
	}
}

// level paints an area in its commonest colour. A black box still looks like one,
// and whatever showed through it or around its edge is gone.
func (p *Picture) level(area geom.Quad) {
	q := p.grown(area, 0, 1)
	counts, commonest := map[color.RGBA]int{}, color.RGBA{}
	for at := range p.within(q) {
		c := p.RGBAAt(at.X, at.Y)
		if counts[c]++; counts[c] > counts[commonest] {
			commonest = c
		}
	}
	for at := range p.within(q) {
		p.SetRGBA(at.X, at.Y, commonest)
	}
}

// Outline draws a red line just outside an area.
func (p *Picture) Outline(area geom.Quad) {
	inner := p.grown(area, 0, 0.5)
	for at := range p.within(p.grown(area, 0, 3)) {
		if !inner.Contains(geom.Point{X: float64(at.X) + 0.5, Y: float64(at.Y) + 0.5}) {
			p.SetRGBA(at.X, at.Y, color.RGBA{0xDC, 0x26, 0x26, 0xFF})
		}
	}
}
