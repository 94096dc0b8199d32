package colour

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// A function is a PDF function (ISO 32000-1, 7.10). It returns nil if it fails.
type function func(in []float64) []float64

// maxFunctions bounds the parts of one function, which may refer to each other.
const maxFunctions = 4096

// loadFunction reads a function, or an array of them whose results are joined. It
// returns nil if it cannot.
func loadFunction(v cos.Value) function {
	parts := (&functionLoader{maxFunctions}).loadAll(v.List(), 0)
	if parts == nil {
		return nil
	}
	return func(in []float64) (out []float64) {
		for _, part := range parts {
			out = append(out, part(in)...)
		}
		return out
	}
}

type functionLoader struct{ budget int }

func (l *functionLoader) loadAll(values []cos.Value, depth int) (parts []function) {
	for _, v := range values {
		part := l.load(v, depth)
		if part == nil {
			return nil
		}
		parts = append(parts, part)
	}
	return parts
}

func (l *functionLoader) load(v cos.Value, depth int) function {
	domain, ranges := floatsOr(v.Key("Domain"), 0, 1), v.Key("Range").Floats()
	if l.budget--; l.budget < 0 || depth > maxNesting || !v.Has("FunctionType") {
		return nil
	}
	var f function
	switch v.Key("FunctionType").Int() {
	case 0:
		f = loadSampled(v, domain, ranges)
	case 2:
		f = loadExponential(v)
	case 3:
		f = stitch(v, domain, l.loadAll(v.Key("Functions").List(), depth+1))
	case 4:
		f = loadCalculator(v, len(ranges)/2)
	}
	if f == nil {
		return nil
	}
	return func(in []float64) []float64 {
		if len(in) < len(domain)/2 {
			return nil
		}
		return clampAll(f(clampAll(slices.Clone(in[:len(domain)/2]), domain)), ranges)
	}
}

// floatsOr returns an array that is at least as long as its default.
func floatsOr(v cos.Value, fallback ...float64) []float64 {
	if numbers := v.Floats(); len(numbers) >= len(fallback) {
		return numbers
	}
	return fallback
}

func clampAll(values, ranges []float64) []float64 {
	for i := range min(len(values), len(ranges)/2) {
		values[i] = clamp(values[i], ranges[2*i], ranges[2*i+1])
	}
	return values
}

// interpolate maps x from the first interval onto the second.
func interpolate(x, x0, x1, y0, y1 float64) float64 {
	if x0 == x1 {
		return y0
	}
	return y0 + (x-x0)*(y1-y0)/(x1-x0)
}

func loadExponential(v cos.Value) function {
	start, end, exponent := floatsOr(v.Key("C0"), 0), floatsOr(v.Key("C1"), 1), v.Key("N").FloatOr(1)
	return func(in []float64) []float64 {
		out := make([]float64, max(len(start), len(end)))
		for i := range out {
			out[i] = interpolate(math.Pow(in[0], exponent), 0, 1, start[min(i, len(start)-1)], end[min(i, len(end)-1)])
		}
		return out
	}
}

func stitch(v cos.Value, domain []float64, parts []function) function {
	bounds, encode := v.Key("Bounds").Floats(), v.Key("Encode").Floats()
	if parts == nil || len(bounds) < len(parts)-1 || len(encode) < 2*len(parts) {
		return nil
	}
	bounds = slices.Concat(domain[:1], bounds[:len(parts)-1], domain[1:2])
	return func(in []float64) []float64 {
		i := 0
		for i < len(parts)-1 && in[0] >= bounds[i+1] {
			i++
		}
		return parts[i]([]float64{interpolate(in[0], bounds[i], bounds[i+1], encode[2*i], encode[2*i+1])})
	}
}

// sampled is a type 0 function: a table with one axis for each input.
type sampled struct {
	data          []byte
	bits, outputs int
	sizes         []int
}

func loadSampled(v cos.Value, domain, ranges []float64) function {
	data, _ := v.Data() // what counts is whether the table is all there
	s := &sampled{data: data, bits: v.Key("BitsPerSample").Int(), outputs: len(ranges) / 2}
	if s.bits < 1 || s.bits > 32 || s.outputs == 0 {
		return nil
	}
	var encode []float64
	room := 8 * len(data) / s.bits / s.outputs
	for _, size := range v.Key("Size").List() {
		n := max(size.Int(), 1)
		s.sizes, encode, room = append(s.sizes, n), append(encode, 0, float64(n-1)), room/n
	}
	if room == 0 || len(s.sizes) != len(domain)/2 {
		return nil
	}
	encode, decode := floatsOr(v.Key("Encode"), encode...), floatsOr(v.Key("Decode"), ranges...)
	return func(in []float64) []float64 {
		for i, size := range s.sizes {
			in[i] = clamp(interpolate(in[i], domain[2*i], domain[2*i+1], encode[2*i], encode[2*i+1]), 0, float64(size-1))
		}
		out := make([]float64, s.outputs)
		s.gather(out, in, 0, 1)
		for i := range out {
			out[i] = interpolate(out[i], 0, float64(uint64(1)<<s.bits-1), decode[2*i], decode[2*i+1])
		}
		return out
	}
}

// gather adds the weighted table entries around a position to out, fixing one axis
// in each call. It takes the nearest entry on axes past the fourth, to bound the work.
func (s *sampled) gather(out, position []float64, entry int, weight float64) {
	axis := len(position) - 1
	if axis < 0 {
		for i := range out {
			out[i] += weight * float64(Sample(s.data, entry*s.outputs+i, s.bits))
		}
		return
	}
	whole, fraction := math.Modf(position[axis])
	if axis >= 4 {
		whole, fraction = math.Round(position[axis]), 0
	}
	entry = entry*s.sizes[axis] + int(whole)
	s.gather(out, position[:axis], entry, weight*(1-fraction))
	if fraction > 0 {
		s.gather(out, position[:axis], entry+1, weight*fraction)
	}
}

// Sample returns the ith number in data, which packs them at up to 32 bits each,
// high bit first.
func Sample(data []byte, i, bits int) int {
	start, end := i*bits, (i+1)*bits
	var window uint64
	for _, b := range data[start>>3 : (end+7)>>3] {
		window = window<<8 | uint64(b)
	}
	return int(window >> (-end & 7) & (1<<(bits&63) - 1))
}
