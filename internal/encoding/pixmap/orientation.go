package pixmap

import (
	"image"
	"image/draw"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// An Orientation is Exif's number for how stored pixels are turned or mirrored to be shown. Only 2 to 8 do anything.
type Orientation int

// IsTurned reports whether the picture is shown otherwise than it is stored.
func (o Orientation) IsTurned() bool { return o >= 2 && o <= 8 }

// UprightSize returns the frame's size as it is shown.
func (f Frame) UprightSize() image.Point {
	if liesOnItsSide := f.Orientation >= 5 && f.Orientation <= 8; liesOnItsSide {
		return image.Pt(f.Size.Y, f.Size.X)
	}
	return f.Size
}

// ToStored returns the matrix from the frame as it is shown to its stored pixels. In both, y runs down.
func (f Frame) ToStored() geom.Matrix {
	if !f.Orientation.IsTurned() {
		return geom.Identity()
	}
	w, h := float64(f.Size.X), float64(f.Size.Y)
	return [...]geom.Matrix{
		2: {-1, 0, 0, 1, w, 0}, 3: {-1, 0, 0, -1, w, h}, 4: {1, 0, 0, -1, 0, h},
		5: {0, 1, 1, 0, 0, 0}, 6: {0, -1, 1, 0, 0, h}, 7: {0, -1, -1, 0, w, h}, 8: {0, 1, -1, 0, w, 0},
	}[f.Orientation]
}

// Upright returns a frame's stored pixels as they are shown.
func (f Frame) Upright(stored image.Image) image.Image {
	if !f.Orientation.IsTurned() {
		return stored
	}
	bounds := image.Rectangle{Max: f.UprightSize()}
	if gray, ok := stored.(*image.Gray); ok {
		upright := image.NewGray(bounds)
		f.turn(upright.Pix, gray.Pix, gray.Stride, 1)
		return upright
	}
	if solid, ok := stored.(interface{ Opaque() bool }); ok && solid.Opaque() { // which converts faster
		colours, upright := image.NewRGBA(stored.Bounds()), image.NewRGBA(bounds)
		draw.Draw(colours, colours.Rect, stored, image.Point{}, draw.Src)
		f.turn(upright.Pix, colours.Pix, colours.Stride, 4)
		return upright
	}
	colours, upright := ToNRGBA(stored), image.NewNRGBA(bounds)
	f.turn(upright.Pix, colours.Pix, colours.Stride, 4)
	return upright
}

func (f Frame) turn(upright, stored []byte, stride, pixelSize int) {
	m, size := f.ToStored(), f.UprightSize()
	step := int(m[0])*pixelSize + int(m[1])*stride
	for y := range size.Y {
		first := m.Apply(geom.Point{X: 0.5, Y: float64(y) + 0.5})
		from := int(first.Y)*stride + int(first.X)*pixelSize
		for x := range size.X {
			copy(upright[(y*size.X+x)*pixelSize:][:pixelSize], stored[from+x*step:])
		}
	}
}
