package pixmap

import (
	"image"
	"image/draw"
	"slices"
)

// A patch says how a frame of an animation is laid over those before it.
type patch struct {
	area     image.Rectangle
	replaces bool // its transparent pixels too
	disposal disposal
}

// A disposal is what becomes of a frame's area before the next is drawn. The numbers are those of APNG.
type disposal uint8

const (
	keep disposal = iota
	erase
	restore
)

// A canvas is the state of an animation between two frames.
type canvas struct{ *image.NRGBA }

// show returns a new image of what a viewer shows for a frame, and moves on.
func (c *canvas) show(frame Frame, pixels image.Image) image.Image {
	if c.NRGBA == nil {
		c.NRGBA = image.NewNRGBA(image.Rectangle{Max: frame.Size})
	}
	shown := &image.NRGBA{Pix: slices.Clone(c.Pix), Stride: c.Stride, Rect: c.Rect}
	operation := draw.Over
	if frame.replaces {
		operation = draw.Src
	}
	draw.Draw(shown, frame.area, pixels, pixels.Bounds().Min, operation)
	switch frame.disposal {
	case keep:
		copy(c.Pix, shown.Pix)
	case erase:
		draw.Draw(c.NRGBA, frame.area, image.Transparent, image.Point{}, draw.Src)
	case restore:
	}
	return shown
}
