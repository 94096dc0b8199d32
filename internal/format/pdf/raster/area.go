package raster

import (
	"image"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// ToPixels maps an image's unit square to its pixels, whose rows count down from the top.
func ToPixels(width, height int) geom.Matrix {
	return geom.Matrix{float64(width), 0, 0, -float64(height), 0, float64(height)}
}

// An Area is a quad over the pixels of an image.
type Area struct {
	// Bounds holds every pixel of the image that the quad meets.
	Bounds image.Rectangle
	quad   geom.Quad
}

// slack keeps rounding errors from reaching into the next pixel.
const slack = 1e-6

// NewArea places a quad, given in the unit square, on an image of the given size.
func NewArea(quad geom.Quad, width, height int) Area {
	a := Area{quad: quad.Transform(ToPixels(width, height))}
	if r := a.quad.Bounds().Intersect(geom.Rect{X1: float64(width), Y1: float64(height)}); r.X0 <= r.X1 && r.Y0 <= r.Y1 {
		a.Bounds.Min = image.Pt(int(r.X0+slack), int(r.Y0+slack))
		a.Bounds.Max = image.Pt(int(math.Ceil(r.X1-slack)), int(math.Ceil(r.Y1-slack)))
	}
	return a
}

// Touched returns the columns of row y that the quad meets at all.
func (a *Area) Touched(y int) (from, to int) {
	left, right := a.extent(float64(y), float64(y+1))
	return a.columns(math.Floor(left+slack), math.Ceil(right-slack))
}

// inner returns the columns of row y that lie at least a margin inside the quad.
func (a *Area) inner(y int, margin float64) (from, to int) {
	top, bottom := float64(y)-margin+slack, float64(y+1)+margin-slack
	left0, right0 := a.extent(top, top)
	left1, right1 := a.extent(bottom, bottom)
	return a.columns(math.Ceil(max(left0, left1)+margin-slack), math.Floor(min(right0, right1)-margin+slack))
}

func (a *Area) columns(left, right float64) (from, to int) {
	left, right = max(left, float64(a.Bounds.Min.X)), min(right, float64(a.Bounds.Max.X))
	if left < right {
		return int(left), int(right)
	}
	return 0, 0
}

// extent returns how far the quad reaches left and right between two heights.
func (a *Area) extent(top, bottom float64) (left, right float64) {
	left, right = math.Inf(1), math.Inf(-1)
	for i, p := range a.quad {
		q := a.quad[(i+1)%4]
		if p.Y > q.Y {
			p, q = q, p
		}
		if q.Y < top || p.Y > bottom {
			continue
		}
		x0, x1 := p.X, q.X
		if p.Y < q.Y && x0 != x1 {
			slope := (q.X - p.X) / (q.Y - p.Y)
			x0, x1 = p.X+slope*(max(top, p.Y)-p.Y), p.X+slope*(min(bottom, q.Y)-p.Y)
		}
		left, right = min(left, x0, x1), max(right, x0, x1)
	}
	return left, right
}
