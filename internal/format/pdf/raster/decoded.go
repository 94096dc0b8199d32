package raster

import (
	"image"
	"image/draw"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
)

// FromImage returns the shades and opacity of a picture that came from a file of its own.
func FromImage(picture image.Image) *Image {
	bounds := picture.Bounds()
	width, height := bounds.Dx(), bounds.Dy()
	shades, opacity := make([]byte, width*height), make([]byte, width*height)
	row, opaque := image.NewRGBA(image.Rect(0, 0, width, 1)), true
	for y := range height {
		draw.Draw(row, row.Rect, picture, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		for x := range width {
			p := pixel{row.Pix[4*x], row.Pix[4*x+1], row.Pix[4*x+2], row.Pix[4*x+3]}
			shades[y*width+x], opacity[y*width+x] = uint8(255*uint(p.shade())/max(uint(p.a), 1)), p.a
			opaque = opaque && p.a == 255
		}
	}
	grey := func(data []byte) *layer {
		return newLayer(&Plane{Width: width, Height: height, Bits: 8, Space: colour.Gray, Decode: defaultDecode(colour.Gray, 8), Data: data})
	}
	m := &Image{Width: width, Height: height, colours: grey(shades)}
	if !opaque {
		m.mask = grey(opacity)
		m.mask.makeMask(false)
	}
	return m
}
