package pixmap

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// ClearAlpha is the opacity, out of 255, up to which nobody sees a pixel.
const ClearAlpha = 7

// IsOpaque reports whether a picture has no transparency.
func IsOpaque(picture image.Image) bool {
	solid, ok := picture.(interface{ Opaque() bool })
	return ok && solid.Opaque()
}

// ToNRGBA returns a picture with the colours that its transparent pixels store, which package draw would lose.
// One of that type is returned as it is.
func ToNRGBA(picture image.Image) *image.NRGBA {
	if same, ok := picture.(*image.NRGBA); ok {
		return same
	}
	out := image.NewNRGBA(picture.Bounds())
	if IsOpaque(picture) {
		draw.Draw((*image.RGBA)(out), out.Rect, picture, out.Rect.Min, draw.Src)
		return out
	}
	for y := out.Rect.Min.Y; y < out.Rect.Max.Y; y++ {
		for x := out.Rect.Min.X; x < out.Rect.Max.X; x++ {
			out.SetNRGBA(x, y, StoredColour(picture.At(x, y)))
		}
	}
	return out
}

// StoredColour is color.NRGBAModel, but keeps the colour of what is transparent.
func StoredColour(c color.Color) color.NRGBA {
	switch c := c.(type) {
	case color.NRGBA64:
		return color.NRGBA{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), uint8(c.A >> 8)}
	case color.NYCbCrA:
		r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		return color.NRGBA{r, g, b, c.A}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}

// Rows returns the pixels within bounds that a quad touches, as a rectangle for each row.
func Rows(quad geom.Quad, bounds image.Rectangle) (rows []image.Rectangle) {
	const slack = 1e-6 // for rounding errors in a side that lies between two pixels
	box := quad.Bounds().Intersect(geom.Rect{X1: float64(bounds.Max.X), Y1: float64(bounds.Max.Y)})
	if box.Empty() {
		return nil
	}
	for y := math.Floor(box.Y0 + slack); y < box.Y1-slack; y++ {
		left, right := math.Inf(1), math.Inf(-1)
		for i, from := range quad {
			to := quad[(i+1)%len(quad)]
			top, bottom := max(min(from.Y, to.Y), y), min(max(from.Y, to.Y), y+1)
			if top > bottom || from.Y == to.Y {
				continue
			}
			for _, level := range []float64{top, bottom} {
				x := from.X + (to.X-from.X)*(level-from.Y)/(to.Y-from.Y)
				left, right = min(left, x), max(right, x)
			}
		}
		left, right = math.Floor(max(left, box.X0)+slack), math.Ceil(min(right, box.X1)-slack)
		if left < right {
			rows = append(rows, image.Rect(int(left), int(y), int(right), int(y)+1))
		}
	}
	return rows
}
