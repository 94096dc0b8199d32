package dct

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// Paint sets every pixel in the areas to the given samples. Only blocks that meet
// an area change.
func (f *Frame) Paint(areas []image.Rectangle, pixel []byte) {
	pixel = slices.Clone(pixel)
	if mask := inkMask(len(pixel)); f.ycc {
		pixel[0], pixel[1], pixel[2] = color.RGBToYCbCr(pixel[0]^mask, pixel[1]^mask, pixel[2]^mask)
	}
	for i := range f.components {
		c := &f.components[i]
		p := painter{c, c.multipliers(), f.coverage(c, areas), c.ringing()}
		for at, covered := range p.covered {
			if covered != 0 {
				c.blocks[at] = c.quantise(p.repaint(at, pixel[i]))
			}
		}
	}
}

// coverage returns, for each block of c, a bit for each sample that an area meets.
func (f *Frame) coverage(c *component, areas []image.Rectangle) []uint64 {
	covered := make([]uint64, len(c.blocks))
	for _, area := range areas {
		area = area.Intersect(image.Rect(0, 0, f.Width, f.Height))
		left, right := area.Min.X*c.h/f.maxH, ceilDiv(area.Max.X*c.h, f.maxH)
		top, bottom := area.Min.Y*c.v/f.maxV, ceilDiv(area.Max.Y*c.v, f.maxV)
		// Encoders fill the last blocks with copies of the pixels at the edge.
		if area.Max.X == f.Width {
			right = 8 * c.stride
		}
		if area.Max.Y == f.Height {
			bottom = 8 * len(c.blocks) / c.stride
		}
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				covered[y/8*c.stride+x/8] |= 1 << (y%8*8 + x%8)
			}
		}
	}
	return covered
}

// ringing estimates how far quantisation moves a sample: three standard deviations.
func (c *component) ringing() float64 {
	variance := 0.0
	for _, q := range c.quant {
		variance += float64(q) * float64(q) / 12 / 64
	}
	return min(3*math.Sqrt(variance)+2, 48)
}

type painter struct {
	*component
	scale   *multipliers
	covered []uint64
	ringing float64
}

// repaint returns a block's samples with the covered ones set to value.
//
// The other samples carry the ringing of what was covered, so those within ringing
// of their background are levelled. Black and white are overshot, so that the
// decoder's clamping takes out the new edge's own ringing.
func (p *painter) repaint(at int, value byte) *[64]float64 {
	fill := float64(value)
	switch value {
	case 0:
		fill -= 2 * p.ringing
	case 255:
		fill += 2 * p.ringing
	}
	samples, background := p.samples(at)
	// Faint content rings faintly.
	tolerance := min(p.ringing, float64(slices.Max(samples[:])-slices.Min(samples[:]))/4)
	background = p.cleanBackground(at, background, tolerance)
	var out [64]float64
	for i, s := range samples {
		switch {
		case p.covered[at]>>i&1 != 0:
			out[i] = fill
		case math.Abs(float64(s)-background) <= tolerance:
			out[i] = background
		default:
			out[i] = float64(s)
		}
	}
	return &out
}

// samples decodes a block, and also returns the median of what is not covered.
func (p *painter) samples(at int) (samples [64]byte, median float64) {
	p.scale.inverse(&p.blocks[at], samples[:], 8)
	kept := make([]byte, 0, 64)
	for i, s := range samples {
		if p.covered[at]>>i&1 == 0 {
			kept = append(kept, s)
		}
	}
	if slices.Sort(kept); len(kept) > 0 {
		median = float64(kept[len(kept)/2])
	}
	return samples, median
}

// cleanBackground prefers the background of an untouched neighbour that has much the
// same, since even a block's median holds a little of what was covered.
func (p *painter) cleanBackground(at int, own, tolerance float64) float64 {
	for _, step := range []int{-1, 1, -p.stride, p.stride} {
		if next := at + step; next >= 0 && next < len(p.blocks) && p.covered[next] == 0 {
			if _, theirs := p.samples(next); math.Abs(theirs-own) <= tolerance {
				return theirs
			}
		}
	}
	return own
}
