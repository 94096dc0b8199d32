package main

// The parameters of the three kinds of kernel. portable.go in the package above says what each computes.
var (
	tileSignature = signature{
		"in, weights, bias, out []float32, t tiling",
		slice("in") + slice("weights") + slice("bias") + slice("out") +
			"t_tiles t_rows t_taps t_inPixel t_inTap t_inRow t_weightSkip t_outPixel",
	}
	pairSignature = signature{
		"dst, a, b []float32, g Grid",
		slice("dst") + slice("a") + slice("b") + "g_Rows g_Width g_Dst g_A g_B",
	}
	mapSignature = signature{
		"values, constants []float32, vectors int",
		slice("values") + slice("constants") + "vectors",
	}
)

// tilePixels is how many output pixels a convolution works on at once. With AVX2, six pixels of two vectors
// each leave four registers for the operands.
const tilePixels = 6

// The registers of a convolution. Registers 0 to 5 point at the input of each pixel.
const (
	tileStart register = tilePixels + iota
	weights
	output
	tilesLeft
	rowsLeft
	tapsLeft
	cursor
	spare
)

// A tile names the vectors of a convolution that is so many vectors wide.
type tile int

func (t tile) sum(pixel, v int) vector { return vector(pixel*int(t) + v) }
func (t tile) weight(v int) vector     { return t.sum(tilePixels, v) }
func (t tile) input(n int) vector      { return t.weight(int(t)) + vector(n%2) }

// convolve writes the loops over tiles and over the rows of the filter. taps writes the loop along one row.
func convolve(m machine, vectors int, taps func(machine, tile)) {
	t, lanes := tile(vectors), m.target().lanes
	m.argument(tileStart, "in_base")
	m.argument(output, "out_base")
	m.argument(tilesLeft, "t_tiles")

	m.target().label("tile")
	m.argument(spare, "t_inPixel")
	m.argument(weights, "bias_base")
	for pixel := range tilePixels {
		m.move(register(pixel), tileStart)
		advance(m, tileStart, spare)
		for v := range vectors {
			m.load(t.sum(pixel, v), weights, v*lanes)
		}
	}
	m.argument(weights, "weights_base")
	m.argument(rowsLeft, "t_rows")

	m.target().label("row")
	m.argument(tapsLeft, "t_taps")
	m.zero(cursor)
	taps(m, t)
	m.argument(spare, "t_weightSkip")
	advance(m, weights, spare)
	m.argument(spare, "t_inRow")
	for pixel := range tilePixels {
		advance(m, register(pixel), spare)
	}
	m.repeat(rowsLeft, "row")

	m.argument(spare, "t_outPixel")
	for pixel := range tilePixels {
		for v := range vectors {
			m.store(t.sum(pixel, v), output, v*lanes)
		}
		advance(m, output, spare)
	}
	m.repeat(tilesLeft, "tile")
}

func loadWeights(m machine, t tile) {
	for v := range int(t) {
		m.load(t.weight(v), weights, v*m.target().lanes)
	}
	m.increase(weights, int(t)*m.target().lanes)
}

// denseTaps multiplies each input value by the weights of every output channel.
func denseTaps(m machine, t tile) {
	m.target().label("tap")
	loadWeights(m, t)
	for pixel := range tilePixels {
		m.loadScalar(t.input(pixel), register(pixel), cursor)
		for v := range int(t) {
			m.accumulateScalar(t.sum(pixel, v), t.weight(v), t.input(pixel))
		}
	}
	m.count(cursor)
	m.repeat(tapsLeft, "tap")
}

// depthwiseTaps multiplies each input channel by its own weight.
func depthwiseTaps(m machine, t tile) {
	m.target().label("tap")
	loadWeights(m, t)
	for pixel := range tilePixels {
		m.locate(spare, register(pixel), cursor)
		for v := range int(t) {
			m.load(t.input(v), spare, v*m.target().lanes)
			m.accumulate(t.sum(pixel, v), t.weight(v), t.input(v))
		}
	}
	m.argument(spare, "t_inTap")
	m.addCount(cursor, spare)
	m.repeat(tapsLeft, "tap")
}

// combine applies an operation to the rows of two grids. Their width is given in vectors.
func combine(m machine, op operation) {
	const dst, a, b, dstRow, aRow, bRow, rows, columns, stride register = 0, 1, 2, 3, 4, 5, 6, 7, 8
	m.argument(dstRow, "dst_base")
	m.argument(aRow, "a_base")
	m.argument(bRow, "b_base")
	m.argument(rows, "g_Rows")

	m.target().label("row")
	for i, name := range []string{"g_Dst", "g_A", "g_B"} {
		m.move(dst+register(i), dstRow+register(i))
		m.argument(stride, name)
		advance(m, dstRow+register(i), stride)
	}
	m.argument(columns, "g_Width")

	m.target().label("column")
	m.load(0, a, 0)
	m.load(1, b, 0)
	m.apply(op, 0, 0, 1)
	m.store(0, dst, 0)
	for _, pointer := range []register{dst, a, b} {
		m.increase(pointer, m.target().lanes)
	}
	m.repeat(columns, "column")
	m.repeat(rows, "row")
}

// eachVector loads the constants into the first vectors, and then has body change every vector of values, as x.
func eachVector(m machine, constants int, body func(x vector)) {
	const values, table, left register = 0, 1, 2
	m.argument(values, "values_base")
	m.argument(table, "constants_base")
	m.argument(left, "vectors")
	for i := range constants {
		m.broadcast(vector(i), table, i)
	}
	m.target().label("next")
	x := vector(constants)
	m.load(x, values, 0)
	body(x)
	m.store(x, values, 0)
	m.increase(values, m.target().lanes)
	m.repeat(left, "next")
}

func relu(m machine) {
	const floor vector = 0
	eachVector(m, 1, func(x vector) { m.apply(maximum, x, x, floor) })
}

func gelu(m machine) {
	const low, high, half, firstTerm, lastTerm vector = 0, 1, 2, 3, 10
	eachVector(m, int(lastTerm)+1, func(x vector) {
		clamped, square, p := x+1, x+2, x+3
		m.apply(maximum, clamped, x, low)
		m.apply(minimum, clamped, clamped, high)
		m.apply(multiply, square, clamped, clamped)
		m.apply(multiply, p, square, firstTerm)
		m.apply(add, p, p, firstTerm+1)
		for term := firstTerm + 2; term <= lastTerm; term++ {
			m.horner(p, square, term)
		}
		m.horner(p, clamped, half)
		m.apply(multiply, x, x, p)
	})
}

func advance(m machine, pointer, distance register) { m.locate(pointer, pointer, distance) }
