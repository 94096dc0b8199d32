package dct

import "image/color"

// Samples decodes the frame to one byte a component, as the DCTDecode filter yields it.
func (f *Frame) Samples() []byte {
	n := len(f.components)
	out := make([]byte, f.Width*f.Height*n)
	strips := make([]strip, n)
	for i := range strips {
		strips[i] = f.newStrip(&f.components[i])
	}
	for y := range f.Height {
		row := out[y*f.Width*n:][:f.Width*n]
		if n == 3 && f.ycc && strips[0].h == f.maxH && strips[1].h == strips[2].h {
			rowOf := func(s *strip) []byte { return s.row(y * s.v / f.maxV) }
			writeRGB(row, rowOf(&strips[0]), rowOf(&strips[1]), rowOf(&strips[2]), strips[1].columns)
			continue
		}
		for i := range strips {
			s := &strips[i]
			samples := s.row(y * s.v / f.maxV)
			if n == 1 {
				copy(row, samples)
				break
			}
			for x, column := range s.columns {
				row[x*n+i] = samples[column]
			}
		}
		if f.ycc {
			fromYCC(row, n)
		}
	}
	return out
}

// A strip holds the samples of one row of a component's blocks.
type strip struct {
	*component
	scale    *multipliers
	blockRow int
	samples  []byte
	columns  []int32 // the sample that each pixel of a row takes
}

func (f *Frame) newStrip(c *component) strip {
	s := strip{c, c.multipliers(), -1, make([]byte, 64*c.stride), make([]int32, f.Width)}
	for x := range s.columns {
		s.columns[x] = int32(x * c.h / f.maxH)
	}
	return s
}

func (s *strip) row(y int) []byte {
	if y/8 != s.blockRow {
		s.blockRow = y / 8
		for x := range s.stride {
			s.scale.inverse(&s.blocks[s.blockRow*s.stride+x], s.samples[8*x:], 8*s.stride)
		}
	}
	return s.samples[y%8*8*s.stride:]
}

// writeRGB converts a row of the usual kind of colour image. It is quick where
// neighbours are alike, as on scanned paper.
func writeRGB(out, luma, blue, red []byte, columns []int32) {
	last, rgb := -1, [3]byte{}
	for x, column := range columns {
		y, cb, cr := luma[x], blue[column], red[column]
		if cb == 128 && cr == 128 {
			*(*[3]byte)(out[3*x:]) = [3]byte{y, y, y}
			continue
		}
		if key := int(y)<<16 | int(cb)<<8 | int(cr); key != last {
			last = key
			rgb[0], rgb[1], rgb[2] = color.YCbCrToRGB(y, cb, cr)
		}
		*(*[3]byte)(out[3*x:]) = rgb
	}
}

// inkMask inverts the first three samples of YCCK, which codes CMY as if it were RGB.
func inkMask(components int) byte {
	if components == 4 {
		return 0xFF
	}
	return 0
}

func fromYCC(row []byte, components int) {
	mask := inkMask(components)
	for ; len(row) >= 3; row = row[components:] {
		r, g, b := color.YCbCrToRGB(row[0], row[1], row[2])
		row[0], row[1], row[2] = r^mask, g^mask, b^mask
	}
}
