package colour

import (
	"math"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

const (
	shadingSteps = 16
	// uniformWithin is how far the colours of a uniform shading stray from their mean.
	uniformWithin  = 0.05
	maxMeshColours = 1024
)

// Shading returns the typical colour of a shading dictionary (ISO 32000-1, 8.7.4.5),
// and whether the whole shading has about that colour.
func Shading(v cos.Value) (mean RGB, uniform, ok bool) {
	space, tint := Load(v.Key("ColorSpace")), loadFunction(v.Key("Function"))
	var colours []RGB
	for _, components := range shadingInputs(v, space) {
		if tint != nil {
			components = tint(components)
		} else if v.Has("Function") || v.Key("ShadingType").Int() <= 3 {
			return RGB{}, false, false
		}
		c, ok := space.RGB(components)
		if !ok {
			return RGB{}, false, false
		}
		colours = append(colours, c)
	}
	for _, c := range colours {
		for i := range mean {
			mean[i] += c[i] / float32(len(colours))
		}
	}
	uniform = len(colours) > 0
	for _, c := range colours {
		uniform = uniform && c.Distance(mean) <= uniformWithin
	}
	return mean, uniform, len(colours) > 0
}

// shadingInputs samples what a shading gives its function or, without one, its colour space.
func shadingInputs(v cos.Value, space Space) (inputs [][]float64) {
	switch kind := v.Key("ShadingType").Int(); kind {
	case 1:
		const side = shadingSteps / 2
		d := floatsOr(v.Key("Domain"), 0, 1, 0, 1)
		for i := range side * side {
			inputs = append(inputs, []float64{
				interpolate(float64(i%side), 0, side-1, d[0], d[1]),
				interpolate(float64(i/side), 0, side-1, d[2], d[3]),
			})
		}
	case 2, 3:
		d := floatsOr(v.Key("Domain"), 0, 1)
		for i := range shadingSteps + 1 {
			inputs = append(inputs, []float64{interpolate(float64(i), 0, shadingSteps, d[0], d[1])})
		}
	case 4, 5, 6, 7:
		if v.Has("Function") {
			return meshColours(v, kind, 1)
		}
		return meshColours(v, kind, space.Components())
	}
	return inputs
}

// meshColours returns the colours at the first corners of a mesh.
func meshColours(v cos.Value, kind, components int) (colours [][]float64) {
	data, _ := v.Data() // the corners that can be read will do
	decode := v.Key("Decode").Floats()
	flagBits, coordinateBits, componentBits := v.Key("BitsPerFlag").Int(), v.Key("BitsPerCoordinate").Int(), v.Key("BitsPerComponent").Int()
	if len(decode) < 4+2*components || min(coordinateBits, componentBits, flagBits+1) < 1 || max(coordinateBits, componentBits, flagBits) > 32 {
		return nil
	}
	at := 0
	take := func(bits int) (value int) {
		for end := at + bits; at < end; at++ {
			if value <<= 1; at < 8*len(data) {
				value |= Sample(data, at, 1)
			}
		}
		return value
	}
	for len(colours) < maxMeshColours {
		points, corners := 1, 1
		if kind != 5 {
			sharesEdge := take(flagBits)&3 != 0
			if kind >= 6 {
				points, corners = 12+4*(kind-6), 4
				if sharesEdge {
					points, corners = points-4, 2
				}
			}
		}
		at += 2 * points * coordinateBits
		for range corners {
			c := make([]float64, components)
			for i := range c {
				c[i] = interpolate(float64(take(componentBits)), 0, math.Exp2(float64(componentBits))-1, decode[4+2*i], decode[5+2*i])
			}
			if at > 8*len(data) {
				return colours
			}
			colours = append(colours, c)
		}
		at = (at + 7) &^ 7
	}
	return colours
}
