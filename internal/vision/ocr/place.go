package ocr

import (
	"image"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// HintFor describes an image from the matrix that takes its pixels to the page as a
// reader holds it: in points, with y up.
func HintFor(pixelsToPage geom.Matrix) Hint {
	toPixels, ok := pixelsToPage.Invert()
	if !ok {
		return Hint{}
	}
	hint := Hint{DPI: 72 * math.Sqrt(math.Abs(toPixels.Det()))}
	hint.Stretch = pixelsToPage.Vector(geom.Point{Y: 1}).Len() / pixelsToPage.Vector(geom.Point{X: 1}).Len()
	sign := func(x float64) int { return int(math.Copysign(1, x)) }
	right, down := toPixels.Vector(geom.Point{X: 1}), toPixels.Vector(geom.Point{Y: -1})
	if math.Abs(right.X) >= math.Abs(right.Y) {
		hint.Along, hint.Down = image.Pt(sign(right.X), 0), image.Pt(0, sign(down.Y))
	} else {
		hint.Along, hint.Down = image.Pt(0, sign(right.Y)), image.Pt(sign(down.X), 0)
	}
	return hint
}

// Quad returns the word's box in the image's pixels, with its corners in the order
// that geom.Quad gives for text.
func (w Word) Quad() geom.Quad {
	if w.Slot != (geom.Quad{}) {
		return w.Slot
	}
	way, size := orientation{w.Along, w.Down}, w.Box.Size()
	upright := way.uprightSize(size)
	var quad geom.Quad
	for i, corner := range [4]image.Point{{0, upright.Y}, upright, {upright.X, 0}, {}} {
		p := way.corner(corner, size).Add(w.Box.Min)
		quad[i] = geom.Point{X: float64(p.X), Y: float64(p.Y)}
	}
	return quad
}
