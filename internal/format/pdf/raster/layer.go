package raster

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
)

// A layer turns a plane's samples into pixels as they are asked for, so that a
// question about one word does not pay for the whole page.
type layer struct {
	*Plane
	data   []byte
	stride int
	// palette holds every pixel that a plane of one component of up to 8 bits can have.
	palette             *[256]pixel
	plainGray, plainRGB bool      // the bytes are the shades or colours themselves
	key                 []float64 // for each component, the range of samples that is clear
	isMask, blackPaints bool
}

func newLayer(p *Plane) *layer {
	l := &layer{Plane: p, data: p.Data, stride: p.Stride()}
	if p.Frame != nil {
		l.data, p.Frame = p.Frame.Samples(), nil
	}
	plain := p.Bits == 8 && slices.Equal(p.Decode, defaultDecode(p.Space, 8))
	l.plainGray, l.plainRGB = plain && p.Space == colour.Gray, plain && p.Space == colour.DeviceRGB
	l.fillPalette()
	return l
}

// makeMask makes the layer's shades stand for opacity.
func (l *layer) makeMask(blackPaints bool) {
	l.isMask, l.blackPaints, l.plainGray, l.plainRGB = true, blackPaints, false, false
	l.fillPalette()
}

// setKey applies a colour key mask (ISO 32000-1, 8.9.6.4), if ranges is one.
func (l *layer) setKey(ranges []float64) {
	if len(ranges) >= len(l.Decode) {
		l.key, l.plainGray, l.plainRGB = ranges, false, false
		l.fillPalette()
	}
}

// InKey reports whether a colour key mask makes the pixel with these samples clear.
func InKey(key []float64, samples []int) bool {
	if len(key) < 2*len(samples) {
		return false
	}
	for i, sample := range samples {
		if float64(sample) < key[2*i] || float64(sample) > key[2*i+1] {
			return false
		}
	}
	return true
}

func (l *layer) fillPalette() {
	if l.Space.Components() != 1 || l.Bits > 8 {
		return
	}
	l.palette = new([256]pixel)
	samples, scratch := []int{0}, []float64{0}
	for i := range 1 << l.Bits {
		samples[0] = i
		l.palette[i] = l.pixel(samples, scratch)
	}
}

func (l *layer) pixel(samples []int, scratch []float64) pixel {
	if InKey(l.key, samples) {
		return pixel{}
	}
	switch p := opaque(l.convert(samples, scratch)); {
	case !l.isMask:
		return p
	case l.blackPaints:
		return pixel{a: 255 - p.shade()}
	default:
		return pixel{a: p.shade()}
	}
}

// read fills out from row y, taking every step-th column from x of a row that is
// stretched to the given width.
func (l *layer) read(out []pixel, x, step, width, y int) {
	row := l.data[y*l.stride:][:l.stride]
	// Columns are in fixed point, and exact when nothing is stretched.
	const point = 32
	scale := uint64(l.Width) << point / uint64(width)
	at, stride := uint64(x)*scale+scale/2, uint64(step)*scale
	switch {
	case l.palette != nil && l.Bits == 8:
		for i := range out {
			out[i] = l.palette[row[at>>point]]
			at += stride
		}
	case l.palette != nil:
		bits := uint64(l.Bits) & 7
		for i := range out {
			bit := at >> point * bits
			out[i] = l.palette[row[bit>>3]<<(bit&7)>>(8-bits)]
			at += stride
		}
	case l.plainRGB:
		for i := range out {
			rgb := row[at>>point*3:][:3]
			out[i] = pixel{rgb[0], rgb[1], rgb[2], 255}
			at += stride
		}
	default:
		samples, scratch := make([]int, len(l.Decode)/2), make([]float64, len(l.Decode)/2)
		for i := range out {
			if l.loadSamples(samples, row, int(at>>point)) || i == 0 {
				out[i] = l.pixel(samples, scratch)
			} else {
				out[i] = out[i-1]
			}
			at += stride
		}
	}
}

// loadSamples reads the pixel at column x, and reports whether that changed samples.
func (l *layer) loadSamples(samples []int, row []byte, x int) (changed bool) {
	for i, old := range samples {
		samples[i] = colour.Sample(row, x*len(samples)+i, l.Bits)
		changed = changed || samples[i] != old
	}
	return changed
}
