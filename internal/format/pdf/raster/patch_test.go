package raster

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

func greyStream(img *image.Gray, data []byte) cos.Value {
	return cos.New().NewStream(cos.Dict{"Width": img.Rect.Dx(), "Height": img.Rect.Dy(), "ColorSpace": cos.Name("DeviceGray")}, data)
}

func mustDecode(t testing.TB, v cos.Value) *Image {
	t.Helper()
	m, err := Decode(v, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// scanned adds noise and JPEG's losses.
func scanned(t testing.TB, img *image.Gray) cos.Value {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 1))
	noisy := shaded(img.Rect.Dx(), img.Rect.Dy(), func(x, y int) float64 { return float64(img.GrayAt(x, y).Y) + 5*rng.NormFloat64() })
	var data bytes.Buffer
	if err := jpeg.Encode(&data, noisy, &jpeg.Options{Quality: 60}); err != nil {
		t.Fatal(err)
	}
	v := greyStream(img, data.Bytes())
	v.Set("Filter", cos.Name("DCTDecode"))
	return v
}

func shaded(width, height int, shade func(x, y int) float64) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.Pix[i] = byte(min(max(shade(i%width, i/width), 0), 255))
	}
	return img
}

func (m *Image) patchAt(box image.Rectangle) Patch {
	toUnit, _ := ToPixels(m.Width, m.Height).Invert()
	return m.Patch(geom.Rect{X0: float64(box.Min.X), Y0: float64(box.Min.Y), X1: float64(box.Max.X), Y1: float64(box.Max.Y)}.Quad().Transform(toUnit))
}

func TestWordsAreDetail(t *testing.T) {
	for _, size := range []int{11, 16, 30, 50, 100} {
		img, boxes := pdftest.Scan(t, 22*size, 4*size, size, "Maria 078-05-1120 HILL 1111 Ng 42 illicit")
		for _, v := range []cos.Value{greyStream(img, img.Pix), scanned(t, img)} {
			m := mustDecode(t, v)
			for word, box := range boxes {
				if p := m.patchAt(box.Inset(-size / 6)); !p.Detail || p.Solid || !p.Opaque {
					t.Errorf("%q at %d pixels: %+v", word, size, p)
				}
			}
			if !m.LooksLikeText() {
				t.Errorf("a line at %d pixels does not look like text", size)
			}
		}
	}
}

func TestOneWordOnAPage(t *testing.T) {
	img, _ := pdftest.Scan(t, 1700, 2200, 22, "", "", "Keller")
	if m := mustDecode(t, greyStream(img, img.Pix)); !m.Patch(geom.UnitSquare().Quad()).Detail || !m.LooksLikeText() {
		t.Error("the word was missed")
	}
}

func TestPlainThingsAreNotDetail(t *testing.T) {
	ink := func(dark func(x, y int) bool) func(x, y int) float64 {
		return func(x, y int) float64 {
			if dark(x, y) {
				return 10
			}
			return 240
		}
	}
	area, rng := image.Rect(21, 19, 219, 70), rand.New(rand.NewPCG(2, 2))
	for name, c := range map[string]struct {
		shade func(x, y int) float64
		solid bool
	}{
		"paper":         {ink(func(_, _ int) bool { return false }), true},
		"speckle":       {ink(func(_, _ int) bool { return rng.IntN(150) == 0 }), true},
		"box":           {ink(func(x, y int) bool { return image.Pt(x, y).In(area.Inset(1)) }), true},
		"smaller box":   {ink(func(x, y int) bool { return image.Pt(x, y).In(area.Inset(7)) }), false},
		"gradient":      {func(x, y int) float64 { return float64(x + y/2) }, false},
		"rule":          {ink(func(_, y int) bool { return y/3 == 15 }), false},
		"ragged rule":   {ink(func(x, y int) bool { return abs(y-40-x/40) <= 1+rng.IntN(2) }), false},
		"diagonal rule": {ink(func(x, y int) bool { return abs(x-2*y-30) < 8 }), false},
		"edge":          {ink(func(x, y int) bool { return x+y > 150 }), false},
		"table cell":    {ink(func(x, y int) bool { return y/2 == 12 || y/2 == 31 || x/2 == 20 || x/2 == 100 }), false},
	} {
		img := shaded(240, 90, c.shade)
		for _, v := range []cos.Value{greyStream(img, img.Pix), scanned(t, img)} {
			if p := mustDecode(t, v).patchAt(area); p.Detail || p.Solid != c.solid {
				t.Errorf("%s %s: %+v", name, v.Key("Filter").Name(), p)
			}
		}
	}
}

func TestPatchOfSlantedAreaAndOfCoarseImage(t *testing.T) {
	band := shaded(200, 200, func(x, y int) float64 { return float64(255 * min(abs(x-y)/30, 1)) })
	along := geom.Quad{{X: 0.1, Y: 0.8}, {X: 0.8, Y: 0.1}, {X: 0.9, Y: 0.2}, {X: 0.2, Y: 0.9}}
	dot := shaded(1, 1, func(_, _ int) float64 { return 0 })
	for _, img := range []*image.Gray{band, dot} {
		m := mustDecode(t, greyStream(img, img.Pix))
		if got := m.Patch(along); got != (Patch{Opaque: true, Solid: true}) {
			t.Errorf("%v: got %+v, want solid black", img.Rect, got)
		}
		if got := m.Patch(along.Transform(geom.Translate(2, 0))); !got.Clear {
			t.Errorf("%v: got %+v beside the image", img.Rect, got)
		}
	}
}

func TestWritingInASoftMask(t *testing.T) {
	mask, boxes := pdftest.Scan(t, 200, 100, 24, "Keller")
	mask = shaded(200, 100, func(x, y int) float64 { return 2 * (240 - float64(mask.GrayAt(x, y).Y)) })
	v := greyStream(image.NewGray(image.Rect(0, 0, 1, 1)), []byte{255})
	v.Set("SMask", v.Doc().NewStream(cos.Dict{"Width": 200, "Height": 100, "ColorSpace": cos.Name("DeviceGray")}, mask.Pix))
	m := mustDecode(t, v)
	if p := m.patchAt(boxes["Keller"]); !p.Detail || p.Opaque || p.Clear || p.Mean.Luminance() < 0.99 {
		t.Errorf("the word: %+v", p)
	}
	if p := m.patchAt(image.Rect(0, 60, 200, 100)); !p.Clear {
		t.Errorf("below the word: %+v", p)
	}
}

func TestPicturesAreDetailButNotText(t *testing.T) {
	hills := shaded(400, 300, func(x, y int) float64 {
		return 128 + 60*math.Sin(float64(x)/7+3*math.Sin(float64(y)/11)) + 50*math.Cos(float64(x+2*y)/9)
	})
	if m := mustDecode(t, scanned(t, hills)); m.LooksLikeText() || !m.patchAt(image.Rect(100, 100, 300, 200)).Detail {
		t.Error("a picture was misjudged")
	}
	if mustDecode(t, scanned(t, shaded(400, 60, func(x, _ int) float64 { return float64(x / 2) }))).LooksLikeText() {
		t.Error("a gradient looks like text")
	}
}

func benchmarkPage(b *testing.B) (cos.Value, map[string]image.Rectangle) {
	lines := make([]string, 50)
	for i := range lines {
		lines[i] = "The tenant Maria Keller agrees to pay the rent on the first day of each month, without deduction or delay"
	}
	img, boxes := pdftest.Scan(b, 2550, 3300, 42, lines...)
	return scanned(b, img), boxes
}

func BenchmarkDecodeJPEGPage(b *testing.B) {
	v, _ := benchmarkPage(b)
	for b.Loop() {
		mustDecode(b, v)
	}
}

func BenchmarkPatchWord(b *testing.B) {
	v, boxes := benchmarkPage(b)
	m := mustDecode(b, v)
	for b.Loop() {
		m.patchAt(boxes["Keller"].Inset(-6))
	}
}
