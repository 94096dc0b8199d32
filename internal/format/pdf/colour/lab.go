package colour

import "math"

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
