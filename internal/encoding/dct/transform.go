package dct

import (
	"math"
	"sync"
)

// basis[u][x] is the weight of sample x in coefficient u (T.81 A.3.3).
var basis = sync.OnceValue(func() *[8][8]float64 {
	var b [8][8]float64
	for u := range 8 {
		for x := range 8 {
			b[u][x] = math.Cos(float64((2*x+1)*u)*math.Pi/16) / 2
			if u == 0 {
				b[u][x] /= math.Sqrt2
			}
		}
	}
	return &b
})

// quantise transforms samples, which may lie outside 0 to 255, into a block.
func (c *component) quantise(samples *[64]float64) (b block) {
	weights := basis()
	var rows [64]float64
	for i := range rows {
		for x, w := range weights[i&7] {
			rows[i] += w * (samples[i&^7+x] - 128)
		}
	}
	for i := range b {
		sum := 0.0
		for y, w := range weights[i>>3] {
			sum += w * rows[8*y+i&7]
		}
		b[i] = int16(math.Round(sum / float64(max(c.quant[i], 1))))
	}
	return b
}

// multipliers undo quantisation and hold the scaling that inverse8 leaves out.
type multipliers [64]float32

func (c *component) multipliers() *multipliers {
	scale := func(k int) float64 {
		if k == 0 {
			return 1
		}
		return math.Sqrt2 * math.Cos(float64(k)*math.Pi/16)
	}
	var m multipliers
	for i, q := range c.quant {
		m[i] = float32(float64(q) * scale(i>>3) * scale(i&7) / 8)
	}
	return &m
}

// inverse writes the block's samples to eight rows of out.
func (m *multipliers) inverse(b *block, out []byte, stride int) {
	const level = 128.5 // the level shift, and a half for rounding
	if [63]int16(b[1:]) == [63]int16{} {
		v := clampByte(float32(b[0])*m[0] + level)
		for y := range 8 {
			*(*[8]byte)(out[y*stride:]) = [8]byte{v, v, v, v, v, v, v, v}
		}
		return
	}
	var t [8][8]float32
	for y := range 8 {
		if c, q := (*[8]int16)(b[8*y:]), (*[8]float32)(m[8*y:]); *c != [8]int16{} {
			inverse8(&t[y], float32(c[0])*q[0], float32(c[1])*q[1], float32(c[2])*q[2], float32(c[3])*q[3],
				float32(c[4])*q[4], float32(c[5])*q[5], float32(c[6])*q[6], float32(c[7])*q[7])
		}
	}
	var column [8]float32
	for x := range 8 {
		inverse8(&column, t[0][x]+level, t[1][x], t[2][x], t[3][x], t[4][x], t[5][x], t[6][x], t[7][x])
		for y := range column {
			out[y*stride+x] = clampByte(column[y])
		}
	}
}

// inverse8 is the scaled one-dimensional transform of Arai, Agui and Nakajima.
func inverse8(out *[8]float32, c0, c1, c2, c3, c4, c5, c6, c7 float32) {
	sum04, diff04, sum26 := c0+c4, c0-c4, c2+c6
	turned26 := (c2-c6)*math.Sqrt2 - sum26
	even0, even1, even2, even3 := sum04+sum26, diff04+turned26, diff04-turned26, sum04-sum26

	sum17, diff17, sum53, diff53 := c1+c7, c1-c7, c5+c3, c5-c3
	shared := (diff53 + diff17) * 1.847759065
	odd0 := sum17 + sum53
	odd1 := shared - diff53*2.613125930 - odd0
	odd2 := (sum17-sum53)*math.Sqrt2 - odd1
	odd3 := shared - diff17*1.082392200 - odd2

	out[0], out[1], out[2], out[3] = even0+odd0, even1+odd1, even2+odd2, even3+odd3
	out[7], out[6], out[5], out[4] = even0-odd0, even1-odd1, even2-odd2, even3-odd3
}

func clampByte(v float32) byte { return byte(min(max(int32(v), 0), 255)) }
