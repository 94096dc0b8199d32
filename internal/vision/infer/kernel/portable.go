package kernel

// portable returns the plain Go kernels, which define what the assembly must compute. Their vector is one float.
func portable() *Set {
	const widest = 32
	s := &Set{Name: "Go", lanes: 1, relu: relu, gelu: gelu}
	for width := 1; width <= widest; width++ {
		s.dense = append(s.dense, func(in, weights, bias, out []float32, t tiling) {
			dense(in, weights, bias[:width], out, t)
		})
		s.depthwise = append(s.depthwise, func(in, weights, bias, out []float32, t tiling) {
			depthwise(in, weights, bias[:width], out, t)
		})
	}
	for op := range s.pairwise {
		s.pairwise[op] = func(dst, a, b []float32, g Grid) { combine(Operation(op), dst, a, b, g) }
	}
	return s
}

// tilePixels is how many output pixels make a tile. The generator has the same constant.
const tilePixels = 6

// A tiling tells a convolution kernel where its operands lie. Distances count floats.
// The generator lists these fields in the same order, which go vet checks.
type tiling struct {
	tiles      int
	rows, taps int // of the filter; in a dense one, each input channel of each column is a tap
	inPixel    int // from the input of one output pixel to that of the next
	inTap      int // from one tap's input to the next: always 1 in a dense filter
	inRow      int
	weightSkip int // from the end of one row's weights to the start of the next's
	outPixel   int
}

func dense(in, weights, bias, out []float32, t tiling) {
	for pixel := range t.tiles * tilePixels {
		sums, at := out[pixel*t.outPixel:][:len(bias)], 0
		copy(sums, bias)
		for row := range t.rows {
			for _, value := range in[pixel*t.inPixel+row*t.inRow:][:t.taps] {
				for c, weight := range weights[at:][:len(sums)] {
					sums[c] += value * weight
				}
				at += len(sums)
			}
			at += t.weightSkip
		}
	}
}

func depthwise(in, weights, bias, out []float32, t tiling) {
	for pixel := range t.tiles * tilePixels {
		sums, at := out[pixel*t.outPixel:][:len(bias)], 0
		copy(sums, bias)
		for row := range t.rows {
			for tap := range t.taps {
				values := in[pixel*t.inPixel+row*t.inRow+tap*t.inTap:][:len(sums)]
				for c, weight := range weights[at:][:len(sums)] {
					sums[c] += values[c] * weight
				}
				at += len(sums)
			}
			at += t.weightSkip
		}
	}
}

func combine(op Operation, dst, a, b []float32, g Grid) {
	for row := range g.Rows {
		dst, a, b := dst[row*g.Dst:][:g.Width], a[row*g.A:][:g.Width], b[row*g.B:][:g.Width]
		for i := range dst {
			switch op {
			case Add:
				dst[i] = a[i] + b[i]
			case Multiply:
				dst[i] = a[i] * b[i]
			case Maximum:
				dst[i] = max(a[i], b[i])
			}
		}
	}
}

func relu(values, constants []float32, count int) {
	for i, x := range values[:count] {
		values[i] = max(x, constants[0])
	}
}

func gelu(values, constants []float32, count int) {
	low, high, half, terms := constants[0], constants[1], constants[2], constants[3:]
	for i, x := range values[:count] {
		clamped := min(max(x, low), high)
		var p float32
		for _, term := range terms {
			p = p*(clamped*clamped) + term
		}
		values[i] = x * (p*clamped + half)
	}
}
