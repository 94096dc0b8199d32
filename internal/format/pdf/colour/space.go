// Package colour converts PDF colours (ISO 32000-1, 8.6) to approximate sRGB: close
// enough to tell whether two look alike, with no colour management.
package colour

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// RGB is red, green and blue, each from 0 to 1.
type RGB [3]float32

// Luminance returns how light c looks, from 0 to 1.
func (c RGB) Luminance() float32 { return 0.299*c[0] + 0.587*c[1] + 0.114*c[2] }

// Distance returns the largest difference in any channel.
func (c RGB) Distance(d RGB) float32 {
	return max(c[0]-d[0], d[0]-c[0], c[1]-d[1], d[1]-c[1], c[2]-d[2], d[2]-c[2])
}

// A Space is a colour space. It is safe for concurrent use.
type Space interface {
	// Components returns how many numbers make a colour.
	Components() int
	// Initial returns the colour that selecting the space sets. Do not modify it.
	Initial() []float64
	// RGB converts a colour. It reports false for too few components, and for
	// patterns, None and spaces that could not be read.
	RGB(components []float64) (RGB, bool)
}

// Device is a device colour space; its value is its number of components.
type Device int

// The device spaces, which also stand in for the calibrated and ICC-based ones.
const (
	Gray      Device = 1
	DeviceRGB Device = 3
	CMYK      Device = 4
)

var deviceBlack = [4]float64{3: 1}

// Components implements Space.
func (d Device) Components() int { return int(d) }

// Initial implements Space.
func (d Device) Initial() []float64 { return deviceBlack[:d:d] }

// RGB implements Space.
func (d Device) RGB(c []float64) (RGB, bool) {
	switch {
	case len(c) < int(d):
		return RGB{}, false
	case d == Gray:
		return RGB{unit(c[0]), unit(c[0]), unit(c[0])}, true
	case d == DeviceRGB:
		return RGB{unit(c[0]), unit(c[1]), unit(c[2])}, true
	}
	paper := 1 - unit(c[3])
	return RGB{paper * (1 - unit(c[0])), paper * (1 - unit(c[1])), paper * (1 - unit(c[2]))}, true
}

func unit(x float64) float32 { return float32(clamp(x, 0, 1)) }

// clamp also turns NaN into low.
func clamp(x, low, high float64) float64 {
	switch {
	case x > high:
		return high
	case x > low:
		return x
	}
	return low
}

// colourless is a space of so many components whose colours we cannot give.
type colourless int

func (n colourless) Components() int           { return int(n) }
func (n colourless) Initial() []float64        { return make([]float64, n) }
func (colourless) RGB(_ []float64) (RGB, bool) { return RGB{}, false }

// None is a Separation or DeviceN space that paints nothing.
type None struct{ colourless }

// Pattern is the pattern space.
type Pattern struct {
	colourless
	// Base is the space in which uncoloured patterns take their colour, or nil.
	Base Space
}

// Indexed is a space whose one component picks from a palette.
type Indexed struct{ palette []RGB }

// Components implements Space.
func (*Indexed) Components() int { return 1 }

// Initial implements Space.
func (*Indexed) Initial() []float64 { return Gray.Initial() }

// RGB implements Space.
func (s *Indexed) RGB(c []float64) (RGB, bool) {
	if len(c) == 0 {
		return RGB{}, false
	}
	return s.palette[int(clamp(math.Round(c[0]), 0, float64(len(s.palette)-1)))], true
}

// Range returns the values that component i takes in any space but Indexed.
func Range(s Space, i int) (low, high float64) {
	if l, ok := s.(lab); ok {
		return l[2*i], l[2*i+1]
	}
	return 0, 1
}

const (
	maxNesting   = 8
	maxColorants = 32 // ISO 32000-1, annex C
)

// Load reads a colour space: an array, or the name of a space that has no
// parameters. It never returns nil; a space that cannot be read has no colours.
func Load(v cos.Value) Space { return load(v, 0) }

func load(v cos.Value, depth int) Space {
	if depth > maxNesting {
		return colourless(0)
	}
	family := v.Name()
	if v.Kind() == cos.KindArray {
		family = v.Index(0).Name()
	}
	switch family {
	case "DeviceGray", "G", "CalGray":
		return Gray
	case "DeviceRGB", "RGB", "CalRGB":
		return DeviceRGB
	case "DeviceCMYK", "CMYK", "CalCMYK":
		return CMYK
	case "Lab":
		return loadLab(v.Index(1).Key("Range").Floats())
	case "ICCBased":
		return loadICC(v.Index(1), depth)
	case "Indexed", "I":
		return loadIndexed(v, load(v.Index(1), depth+1))
	case "Separation", "DeviceN":
		return loadInks(v, load(v.Index(2), depth+1))
	case "Pattern":
		if v.Len() < 2 {
			return Pattern{}
		}
		base := load(v.Index(1), depth+1)
		return Pattern{colourless(base.Components()), base}
	}
	return colourless(0)
}

func loadICC(profile cos.Value, depth int) Space {
	n, alternate := profile.Key("N").Int(), load(profile.Key("Alternate"), depth+1)
	if _, isLab := alternate.(lab); isLab && n == 3 {
		return alternate
	}
	if ranges := profile.Key("Range").Floats(); n == 3 && len(ranges) == 6 && ranges[1] == 100 {
		return loadLab(ranges[2:])
	}
	if d := Device(n); d == Gray || d == DeviceRGB || d == CMYK {
		return d
	}
	return alternate
}

func loadIndexed(v cos.Value, base Space) Space {
	table := v.Index(3).Bytes()
	if v.Index(3).Kind() == cos.KindStream {
		table, _ = v.Index(3).Data() // viewers take missing entries as zeros
	}
	palette := make([]RGB, min(max(v.Index(2).Int(), 0), 255)+1)
	components := make([]float64, base.Components())
	for i := range palette {
		for j := range components {
			low, high := Range(base, j)
			components[j] = low
			if at := i*len(components) + j; at < len(table) {
				components[j] += float64(table[at]) / 255 * (high - low)
			}
		}
		var ok bool
		if palette[i], ok = base.RGB(components); !ok {
			return colourless(1)
		}
	}
	return &Indexed{palette}
}

// inks is a Separation or DeviceN space, shown through its alternate.
type inks struct {
	full      []float64
	tint      function
	alternate Space
}

func loadInks(v cos.Value, alternate Space) Space {
	names := v.Index(1).List()
	if len(names) == 0 || len(names) > maxColorants {
		return colourless(0)
	}
	if !slices.ContainsFunc(names, func(name cos.Value) bool { return name.Name() != "None" }) {
		return None{colourless(len(names))}
	}
	s := &inks{slices.Repeat([]float64{1}, len(names)), loadFunction(v.Index(3)), alternate}
	if v.Index(1).Name() == "All" { // every ink at once, whatever the alternate says
		s.tint, s.alternate = func(in []float64) []float64 { return []float64{1 - in[0]} }, Gray
	}
	if s.tint == nil {
		return colourless(len(names))
	}
	return s
}

func (s *inks) Components() int    { return len(s.full) }
func (s *inks) Initial() []float64 { return s.full }

func (s *inks) RGB(c []float64) (RGB, bool) {
	if len(c) < len(s.full) {
		return RGB{}, false
	}
	return s.alternate.RGB(s.tint(c[:len(s.full)]))
}

// lab is the CIE L*a*b* space; it holds the range of each component.
type lab [6]float64

func loadLab(ranges []float64) lab {
	l := lab{0, 100, -100, 100, -100, 100}
	if len(ranges) == 4 {
		copy(l[2:], ranges)
	}
	return l
}

func (lab) Components() int    { return 3 }
func (lab) Initial() []float64 { return DeviceRGB.Initial() }

// RGB shows the space's white point as white, as a reader's eye would.
func (l lab) RGB(c []float64) (RGB, bool) {
	if len(c) < 3 {
		return RGB{}, false
	}
	m := (clamp(c[0], 0, 100) + 16) / 116
	x := 0.9642 * labCurve(m+clamp(c[1], l[2], l[3])/500)
	y := labCurve(m)
	z := 0.8249 * labCurve(m-clamp(c[2], l[4], l[5])/200)
	return RGB{ // from XYZ under D50
		gamma(3.1339*x - 1.6169*y - 0.4906*z),
		gamma(-0.9788*x + 1.9161*y + 0.0335*z),
		gamma(0.0719*x - 0.2290*y + 1.4052*z),
	}, true
}

// labCurve is g of ISO 32000-1, 8.6.5.4.
func labCurve(x float64) float64 {
	if x >= 6.0/29 {
		return x * x * x
	}
	return 108.0 / 841 * (x - 4.0/29)
}

func gamma(linear float64) float32 {
	if linear <= 0.0031308 {
		return unit(12.92 * linear)
	}
	return unit(1.055*math.Pow(linear, 1/2.4) - 0.055)
}
