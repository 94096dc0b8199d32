package raster

import "image"

// Colours returns the image as it would look on white paper.
func (m *Image) Colours() image.Image {
	if m.mask == nil && m.colours.plainGray {
		return m.Gray()
	}
	out := image.NewRGBA(image.Rect(0, 0, m.Width, m.Height))
	row := make([]pixel, m.Width)
	for y := range m.Height {
		m.read(row, 0, y, 1)
		for x, p := range row {
			copy(out.Pix[y*out.Stride+4*x:], []uint8{p.r + ^p.a, p.g + ^p.a, p.b + ^p.a, 0xFF})
		}
	}
	return out
}
