package raster

import (
	"image"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// Masked returns the colours that the image's mask keeps from showing, or nil if
// they are all alike. The parts that do show, and a margin round them, are filled
// from the left, so that the mask's own shape leaves no trace.
func (m *Image) Masked() *Image {
	const margin = 3
	if m.mask == nil || min(m.colours.Width, m.colours.Height) < vision.MinLetterSize {
		return nil
	}
	width, row := m.Width, make([]pixel, m.Width)
	shows := make([]bool, width*m.Height)
	for y := range m.Height {
		m.mask.read(row, 0, 1, width, y*m.mask.Height/m.Height)
		for x, p := range row {
			shows[y*width+x] = p.a > 0
		}
	}
	out := image.NewGray(image.Rect(0, 0, width, m.Height))
	shade, darkest, lightest := uint8(255), uint8(255), uint8(0)
	for y := range m.Height {
		above, here, below := shows[max(y-margin, 0)*width:], shows[y*width:], shows[min(y+margin, m.Height-1)*width:]
		isRead := false
		for x := range width {
			if !here[x] && !above[x] && !below[x] && !here[max(x-margin, 0)] && !here[min(x+margin, width-1)] {
				if !isRead {
					m.colours.read(row, 0, 1, width, y*m.colours.Height/m.Height)
				}
				shade, isRead = row[x].shade(), true
				darkest, lightest = min(darkest, shade), max(lightest, shade)
			}
			out.Pix[y*width+x] = shade
		}
	}
	if int(lightest)-int(darkest) <= minContrast {
		return nil
	}
	plane := &Plane{Width: width, Height: m.Height, Bits: 8, Space: colour.Gray, Data: out.Pix}
	plane.Decode = defaultDecode(colour.Gray, 8)
	return &Image{Width: width, Height: m.Height, colours: newLayer(plane)}
}
