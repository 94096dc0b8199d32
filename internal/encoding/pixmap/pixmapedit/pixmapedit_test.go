package pixmapedit

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	pt "github.com/lacuna-mcp/lacuna/internal/encoding/pixmap/pixmaptest"
)

var patch = image.Rect(16, 16, 48, 32)

// written returns what a format's writer makes of some frames.
func written(format pixmap.Format, frames ...image.Image) []byte {
	source := &pixmap.File{Format: format, Data: pt.Encode(pixmap.PNG, frames[0]), Animated: len(frames) > 1}
	w := writerFor(source)
	for _, frame := range frames {
		_ = w.add(pixmap.Frame{Size: frame.Bounds().Size(), Milliseconds: 50}, frame) // decoding the file shows a failure
	}
	file, _ := w.finish()
	return file
}

func noise(size image.Point, colours int, opaque bool) *image.NRGBA {
	random := rand.New(rand.NewPCG(1, uint64(colours)))
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	for pixel := range slices.Chunk(picture.Pix, 4) {
		n := random.IntN(1 + random.IntN(colours))
		copy(pixel, []byte{byte(n * 255), byte(n * 255 >> (n / 2 % 8)), byte(n * 255), 0xFF})
		if !opaque {
			pixel[3] = byte(n)
		}
	}
	return picture
}

func TestWritersLoseNothing(t *testing.T) {
	size := image.Pt(96, 64)
	for name, frames := range map[string][]*image.NRGBA{
		"one pixel":       {noise(image.Pt(1, 1), 200, true)},
		"black and white": {noise(size, 2, true)},
		"long runs":       {noise(image.Pt(700, 30), 1, true)},
		"translucent":     {noise(image.Pt(300, 200), 256, false)},
		"several":         {pt.Page(patch), noise(size, 200, true), pt.Page(patch), pt.Page(patch.Add(image.Pt(3, 3)))},
	} {
		for _, format := range []pixmap.Format{pixmap.PNG, pixmap.GIF, pixmap.TIFF, pixmap.WebP} {
			if format == pixmap.GIF && name == "translucent" {
				continue
			}
			var copies []image.Image
			for _, frame := range frames {
				copies = append(copies, &image.NRGBA{Pix: slices.Clone(frame.Pix), Stride: frame.Stride, Rect: frame.Rect})
			}
			got, err := pt.Decode(written(format, copies...))
			if err != nil || !slices.EqualFunc(got, frames, func(a, b *image.NRGBA) bool { return bytes.Equal(a.Pix, b.Pix) }) {
				t.Errorf("%s in format %d: %d frames, %v", name, format, len(got), err)
			}
		}
	}
}

func erased(t *testing.T, data []byte, order Order) []*image.NRGBA {
	t.Helper()
	file, err := pixmap.Open(data)
	if err == nil {
		data, err = Erase(t.Context(), file, order)
	}
	frames, undecoded := pt.Decode(data)
	if err != nil || undecoded != nil {
		t.Fatal(err, undecoded)
	}
	return frames
}

func TestEveryOrientation(t *testing.T) {
	// Where the stored picture's top left corner is shown.
	corners := []image.Point{1: {0, 0}, {95, 0}, {95, 63}, {0, 63}, {0, 0}, {63, 0}, {63, 95}, {0, 95}}
	for orientation := 1; orientation < len(corners); orientation++ {
		data := pt.WithExif(pt.Encode(pixmap.JPEG, pt.Page(image.Rect(0, 0, 16, 16))), uint32(orientation), nil)
		at := corners[orientation]
		if got := erased(t, data, Order{})[0].NRGBAAt(at.X, at.Y); got.G > pt.Ink+5 || got.A == 0 {
			t.Errorf("orientation %d: the corner is %v", orientation, got)
		}
		area := geom.Bounds(geom.Point{X: float64(at.X), Y: float64(at.Y)}).Grow(20).Quad()
		kept := erased(t, data, Order{Areas: [][]geom.Quad{{area}}, KeepOrientation: true})[0]
		if kept.Rect.Dx() != 96 || kept.NRGBAAt(8, 8).G > 5 || kept.NRGBAAt(50, 30).G < 250 {
			t.Errorf("orientation %d: the wrong pixels went", orientation)
		}
	}
}

func TestASlantedAreaLeavesItsCorners(t *testing.T) {
	slanted := geom.Quad{{X: 10, Y: 20}, {X: 80, Y: 50}, {X: 84, Y: 40}, {X: 14, Y: 10}}
	got := erased(t, written(pixmap.WebP, pt.Page(patch)), Order{Areas: [][]geom.Quad{{slanted}}})[0]
	for y := range 64 {
		for x := range 96 {
			pixel := geom.Rect{X0: float64(x), Y0: float64(y), X1: float64(x + 1), Y1: float64(y + 1)}
			isBlack := got.NRGBAAt(x, y).G == 0
			if isBlack && !slanted.Overlaps(pixel.Grow(0.01).Quad()) || !isBlack && slanted.Overlaps(pixel.Grow(-0.01).Quad()) {
				t.Fatalf("at %d, %d: black is %t", x, y, isBlack)
			}
		}
	}
}

func TestLookAlikeColoursBecomeOne(t *testing.T) {
	picture := image.NewPaletted(image.Rect(0, 0, 4, 1), color.Palette{color.White, color.White, color.NRGBA{R: 9}, color.NRGBA{}})
	copy(picture.Pix, []byte{0, 1, 2, 3})
	if got := withoutUnseenColours(picture); !bytes.Equal(got.Pix, []byte{0, 0, 1, 1}) {
		t.Errorf("got %v", got.Pix)
	}
}

func examples() [][]byte {
	page := pt.Page(patch)
	return [][]byte{
		pt.WithExif(pt.Encode(pixmap.JPEG, page), 6, pt.Encode(pixmap.JPEG, page)), pt.Encode(pixmap.BMP, page),
		pt.Encode(pixmap.PNG, page), pt.Encode(pixmap.GIF, page, page), pt.Encode(pixmap.TIFF, page, page),
		written(pixmap.PNG, page, page), written(pixmap.WebP, page), written(pixmap.WebP, page, page),
		written(pixmap.TIFF, noise(image.Pt(20, 9), 2, true)),
	}
}

func TestTheEndIsFound(t *testing.T) {
	for i, data := range examples() {
		if _, err := pt.Decode(data[:len(data)*3/4]); !errors.Is(err, pixmap.ErrFormat) {
			t.Errorf("example %d, cut short: got %v", i, err)
		}
		for appended, want := range map[string]string{"": "", "\x00\x00": "", "a note": "a note"} {
			file, err := pixmap.Open(slices.Concat(data, []byte(appended)))
			if err != nil || string(file.Trailer) != want {
				t.Errorf("example %d with %q: got %v, or the wrong trailer", i, appended, err)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	dots := func(count int, screen string) []byte {
		file := pt.Encode(pixmap.GIF, slices.Repeat([]image.Image{image.NewGray(image.Rect(0, 0, 1, 1))}, count)...)
		copy(file[6:], screen)
		return file
	}
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"empty":             {nil, pixmap.ErrFormat},
		"many frames":       {dots(pixmap.MaxFrames+1, ""), pixmap.ErrTooLong},
		"a huge frame":      {dots(1, "\xff\xff\xff\xff"), pixmap.ErrTooLarge},
		"many large frames": {dots(500, "\x00\x10\x00\x10"), pixmap.ErrTooLarge},
	} {
		if _, err := pixmap.Open(c.data); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzWhatIsWrittenIsRead(f *testing.F) {
	for _, data := range examples() {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := pixmap.Open(data)
		if err != nil || slices.ContainsFunc(file.Frames, func(f pixmap.Frame) bool { return f.Size.X*f.Size.Y > 1<<16 }) {
			return
		}
		if _, err := pt.Decode(data); err != nil {
			return
		}
		output, err := Erase(t.Context(), file, Order{Areas: [][]geom.Quad{{geom.Rect{X1: 9, Y1: 9}.Quad()}}})
		if err != nil {
			return
		}
		if frames, err := pt.Decode(output); err != nil || len(frames) != len(file.Frames) {
			t.Errorf("%d frames became %d: %v", len(file.Frames), len(frames), err)
		}
	})
}

func TestAValueGoesWhileItIsTyped(t *testing.T) {
	typed := func(width int) image.Image { return pt.Page(image.Rect(16, 16, 16+width, 32)) }
	data := pt.Encode(pixmap.GIF, typed(60), typed(8), typed(20), typed(32), typed(28), typed(0))
	area := geom.Rect{X0: 14, Y0: 14, X1: 50, Y1: 34}.Quad()
	var areBlack []bool
	for _, frame := range erased(t, data, Order{Areas: [][]geom.Quad{3: {area}}}) {
		areBlack = append(areBlack, frame.NRGBAAt(20, 20).G == 0)
	}
	if !slices.Equal(areBlack, []bool{false, true, true, true, true, false}) {
		t.Errorf("got %v", areBlack)
	}
}
