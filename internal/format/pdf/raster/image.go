// Package raster decodes PDF images, and says what an area of one shows.
package raster

import (
	"image"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// An Image is a decoded image with its mask. It is safe for concurrent use.
type Image struct {
	// Width and Height are those of the image or of its mask, whichever is finer.
	Width, Height int
	// Stencil says that the image paints the fill colour, for which black stands in.
	Stencil bool

	colours *layer
	mask    *layer // its pixels are black, with the mask's opacity
}

// HasMask reports, without decoding it, whether an image may be less than opaque.
func HasMask(v cos.Value) bool {
	return v.Key("ImageMask").Bool() || v.Key("SMask").Kind() == cos.KindStream ||
		v.Key("Mask").Len() > 0 || v.Key("SMaskInData").Int() != 0
}

// Decode reads an image XObject, inline image or thumbnail. The codec may be nil.
func Decode(v cos.Value, codec Codec) (*Image, error) {
	plane, err := ReadPlane(v, codec)
	if err != nil {
		return nil, err
	}
	m := &Image{Width: plane.Width, Height: plane.Height, Stencil: v.Key("ImageMask").Bool(), colours: newLayer(plane)}
	switch soft, hard := v.Key("SMask"), v.Key("Mask"); {
	case m.Stencil:
		m.colours.makeMask(true)
	case soft.Kind() == cos.KindStream:
		err = m.readMask(soft, codec, false)
	case plane.Opacity != nil:
		m.mask = newLayer(plane.Opacity)
		m.mask.makeMask(false)
	case hard.Kind() == cos.KindStream:
		err = m.readMask(hard, codec, true)
	default:
		m.colours.setKey(hard.Floats())
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Image) readMask(v cos.Value, codec Codec, blackPaints bool) error {
	plane, err := ReadPlane(v, codec)
	if err != nil {
		return err
	}
	m.mask = newLayer(plane)
	m.mask.makeMask(blackPaints)
	m.Width, m.Height = max(m.Width, plane.Width), max(m.Height, plane.Height)
	return checkSize(m.Width, m.Height, 1)
}

// Bytes returns about how much memory the image holds.
func (m *Image) Bytes() int {
	if m.mask != nil {
		return len(m.colours.data) + len(m.mask.data)
	}
	return len(m.colours.data)
}

// read fills out with every step-th pixel of row y from column x.
func (m *Image) read(out []pixel, x, y, step int) {
	m.colours.read(out, x, step, m.Width, y*m.colours.Height/m.Height)
	if m.mask == nil {
		return
	}
	var buffer [256]pixel
	for ; len(out) > 0; x += step * len(buffer) {
		opacity := buffer[:min(len(out), len(buffer))]
		m.mask.read(opacity, x, step, m.Width, y*m.mask.Height/m.Height)
		for i, o := range opacity {
			out[i] = out[i].times(o.a)
		}
		out = out[len(opacity):]
	}
}

// Gray returns the image as it would look on white paper, or on black if it is
// light and mostly clear. Do not modify the result.
func (m *Image) Gray() *image.Gray {
	bounds := image.Rect(0, 0, m.Width, m.Height)
	if m.mask == nil && m.colours.plainGray {
		return &image.Gray{Pix: m.colours.data, Stride: m.Width, Rect: bounds}
	}
	return m.shades(1, m.paper())
}

// paper returns the shade against which the image's visible pixels stand out.
func (m *Image) paper() uint8 {
	const samples = 256
	step := max(m.Width/samples, 1)
	row := make([]pixel, m.Width/step)
	var light, opacity, all int
	for y := 0; y < m.Height; y += max(m.Height/samples, 1) {
		m.read(row, 0, y, step)
		for _, p := range row {
			light, opacity, all = light+int(p.shade()), opacity+int(p.a), all+255
		}
	}
	if 2*opacity < all && 4*light > 3*opacity {
		return 0
	}
	return 255
}

// shades returns every step-th pixel of every step-th row, over white or black paper.
func (m *Image) shades(step int, paper uint8) *image.Gray {
	out := image.NewGray(image.Rect(0, 0, m.Width/step, m.Height/step))
	row := make([]pixel, out.Stride)
	for y := range out.Rect.Dy() {
		m.read(row, 0, y*step, step)
		shades := out.Pix[y*out.Stride:][:len(row)]
		for x, p := range row {
			shades[x] = p.shade() + ^p.a&paper
		}
	}
	return out
}

// A pixel is a colour multiplied by its opacity.
type pixel struct{ r, g, b, a uint8 }

func opaque(c colour.RGB) pixel {
	return pixel{uint8(c[0]*255 + 0.5), uint8(c[1]*255 + 0.5), uint8(c[2]*255 + 0.5), 255}
}

func (p pixel) shade() uint8 { return uint8((77*uint(p.r) + 150*uint(p.g) + 29*uint(p.b)) >> 8) }

func (p pixel) times(opacity uint8) pixel {
	scale := func(v uint8) uint8 { return uint8(uint(v) * uint(opacity) / 255) }
	return pixel{scale(p.r), scale(p.g), scale(p.b), scale(p.a)}
}

// distance returns the largest difference in any channel.
func (p pixel) distance(q pixel) uint8 {
	return uint8(max(abs(int(p.r)-int(q.r)), abs(int(p.g)-int(q.g)), abs(int(p.b)-int(q.b)), abs(int(p.a)-int(q.a))))
}

// LooksLikeText reports whether the image could hold writing, as vision.LooksLikeText judges it.
func (m *Image) LooksLikeText() bool { return vision.LooksLikeText(m.Sampler()) }

// Sampler returns the image as package vision looks at it.
func (m *Image) Sampler() vision.Picture { return sampler{m, sync.OnceValue(m.paper)} }

// A sampler converts only the pixels that vision asks for.
type sampler struct {
	image *Image
	paper func() uint8
}

func (s sampler) Size() image.Point           { return image.Pt(s.image.Width, s.image.Height) }
func (s sampler) Shades(step int) *image.Gray { return s.image.shades(step, s.paper()) }
func (s sampler) HasDetail() bool             { return s.image.Patch(geom.UnitSquare().Quad()).Detail }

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
	shades := make([]byte, width*m.Height)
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
			shades[y*width+x] = shade
		}
	}
	if int(lightest)-int(darkest) <= minContrast {
		return nil
	}
	return &Image{Width: width, Height: m.Height, colours: newLayer(grayPlane(width, m.Height, shades))}
}
