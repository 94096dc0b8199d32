package dct

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

// progressive is a 21 by 19 pattern in 4:2:0, with spectral and refining scans.
const progressive = `
/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAA0JCgsKCA0LCgsODg0PEyAVExISEyccHhcgLikxMC4pLSwzOko+MzZGNywtQFdBRkxO
UlNSMj5aYVpQYEpRUk//2wBDAQ4ODhMREyYVFSZPNS01T09PT09PT09PT09PT09PT09PT09PT09PT09PT09PT09PT09PT09PT09P
T09PT09PT0//wgARCAATABUDASIAAhEBAxEB/8QAFwABAQEBAAAAAAAAAAAAAAAAAAQDBf/EABgBAAIDAAAAAAAAAAAAAAAAAAMF
AgQG/9oADAMBAAIQAxAAAAHkU1UkjI6YLTOorZvYLW//xAAaEAACAwEBAAAAAAAAAAAAAAAAAQIDETEy/9oACAEBAAEFAlWKAq9F
WKAq9I+EPv8A/8QAGhEAAQUBAAAAAAAAAAAAAAAAAAECAwQxIf/aAAgBAwEBPwGvOJY5pANw/8QAJBEAAQAHCQAAAAAAAAAAAAAA
AAECAxEycYESITEzQWGhsfD/2gAIAQIBAT8BWaaelTHgivsP3eJhojsb5i0z/8QAGRAAAgMBAAAAAAAAAAAAAAAAABAREnEC/9oA
CAEBAAY/AqmElTCVyv/EABgQAAMBAQAAAAAAAAAAAAAAAAABEUFx/9oACAEBAAE/IZdaXMeKS60uY8UVUIgio//aAAwDAQACAAMA
AAAQCBDC/8QAGhEAAwADAQAAAAAAAAAAAAAAAAERITFR8P/aAAgBAwEBPxDRkkgd33B3J//EAB4RAAEEAgMBAAAAAAAAAAAAABEA
ASFBMWFxkaGx/9oACAECAQE/EB4aHEy9LR3K/OE7FHIpPim7ufV//8QAHhAAAQMFAQEAAAAAAAAAAAAAEQAhMQFBobHwwdH/2gAI
AQEAAT8QbSkyOCaMNuCwwBTaUmRwTRhtwWGAKhNJ+K20t4oVS2l//9k=`

func encode(t testing.TB, img image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := jpeg.Encode(&out, img, nil); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func examples(t testing.TB) map[string][]byte {
	gray, _ := pdftest.Scan(t, 101, 37, 16, "Maria Keller")
	tinted := image.NewRGBA(gray.Rect)
	for i, shade := range gray.Pix {
		tinted.SetRGBA(i%101, i/101, color.RGBA{shade, byte(i % 101 * 2), shade / 2, 255})
	}
	data, _ := base64.StdEncoding.DecodeString(progressive)
	return map[string][]byte{"grey": encode(t, gray), "colour": encode(t, tinted), "progressive": data}
}

var wholeFrame = Options{Width: 1 << 16, Height: 37, ColorTransform: -1, MaxSamples: 1 << 16}

func read(t testing.TB, data []byte) *Frame {
	t.Helper()
	f, err := Read(data, wholeFrame)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAgreesWithStandardLibraryBeforeAndAfterWriting(t *testing.T) {
	for name, original := range examples(t) {
		f := read(t, original)
		samples, n := f.Samples(), f.Components()
		for _, data := range [][]byte{original, f.Bytes()} {
			want, err := jpeg.Decode(bytes.NewReader(data))
			if err != nil {
				t.Fatal(name, err)
			}
			for i, got := range samples {
				r, g, b, _ := want.At(i/n%f.Width, i/n/f.Width).RGBA()
				if off := int(got) - int([]uint32{r, g, b}[i%n]>>8); off < -3 || off > 3 {
					t.Fatalf("%s: sample %d is off by %d", name, i, off)
				}
			}
		}
		if !bytes.Equal(read(t, f.Bytes()).Samples(), samples) {
			t.Errorf("%s: writing changed the samples", name)
		}
	}
}

func TestSlightDamageChangesNothing(t *testing.T) {
	clean := examples(t)["colour"]
	noHeight := bytes.Clone(clean)
	copy(noHeight[bytes.Index(clean, []byte{0xFF, markerBaseline})+5:], []byte{0, 0})
	for name, data := range map[string][]byte{
		"no end marker":   clean[:len(clean)-2],
		"leading bytes":   append([]byte("\r\n"), clean...),
		"between headers": bytes.Replace(clean, []byte{0xFF, markerHuffman}, []byte{0, 7, 0xFF, 0xFF, markerHuffman}, 1),
		"no height":       noHeight,
	} {
		if !bytes.Equal(read(t, data).Samples(), read(t, clean).Samples()) {
			t.Errorf("%s: the samples differ", name)
		}
	}
}

func TestRestartMarkers(t *testing.T) {
	f := read(t, examples(t)["colour"])
	// Code each row of MCUs as a scan of its own would be coded.
	across, down := f.mcus()
	w := &writer{out: []byte{0xFF, markerStart}}
	for _, w.counting = range []bool{true, false} {
		if !w.counting {
			w.out = w.out[:2]
			w.segment(markerInterval, []byte{0, byte(across)})
			w.headers(f)
		}
		for y := range down {
			row := Frame{Width: f.Width, Height: 1, maxH: f.maxH, maxV: f.maxV}
			for _, c := range f.components {
				c.blocks = c.blocks[y*c.v*c.stride:]
				row.components = append(row.components, c)
			}
			w.scan(&row)
			w.put(0x7F, 7)
			w.out, w.count = append(w.out, 0xFF, markerRestart0+byte(y)), 0
		}
	}
	if !bytes.Equal(read(t, w.out).Samples(), f.Samples()) {
		t.Error("the samples differ")
	}
}

func TestFourComponents(t *testing.T) {
	for _, ycc := range []bool{false, true} {
		f := read(t, examples(t)["grey"])
		for range 3 {
			f.components = append(f.components, read(t, examples(t)["grey"]).components[0])
		}
		f.ycc = ycc
		f.Paint([]image.Rectangle{image.Rect(0, 0, 8, 8)}, []byte{200, 100, 50, 10})
		got := read(t, f.Bytes()).Samples()[:4]
		// The standard library takes Adobe's samples as inverted.
		theirs, err := jpeg.Decode(bytes.NewReader(f.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []int{200, 100, 50, 10} {
			if a, b := int(got[i])-want, 255-int(theirs.(*image.CMYK).Pix[i])-want; max(a, -a, b, -b) > 3 {
				t.Errorf("ycc %v: component %d is off by %d for us and %d for image/jpeg", ycc, i, a, b)
			}
		}
	}
}

// Two scans that differ only under the area must become the same file.
func TestPaintLeavesNoTrace(t *testing.T) {
	for _, width := range []int{131, 70} { // the second cuts the name at the image's edge
		var results [][]byte
		area := image.Rect(13, 9, min(125, width), 30)
		for _, name := range []string{"Maria Keller", "Tom Okafor"} {
			img, _ := pdftest.Scan(t, width, 37, 16, name)
			f := read(t, encode(t, img))
			f.Paint([]image.Rectangle{area}, []byte{0})
			results = append(results, f.Bytes())

			want := image.NewGray(img.Rect)
			draw.Draw(want, want.Rect, image.NewUniform(img.At(0, 0)), image.Point{}, draw.Src)
			draw.Draw(want, area, image.Black, image.Point{}, draw.Src)
			for i, got := range read(t, f.Bytes()).Samples() {
				if off := int(got) - int(want.Pix[i]); float64(max(off, -off)) > f.components[0].ringing() || want.Pix[i] == 0 && got != 0 {
					t.Fatalf("pixel %d, %d is %d", i%width, i/width, got)
				}
			}
		}
		if !bytes.Equal(results[0], results[1]) {
			t.Errorf("width %d: the result depends on what was covered", width)
		}
	}
}

func TestRefusals(t *testing.T) {
	clean := examples(t)["grey"]
	frame := []byte{0xFF, markerBaseline, 0, 11, 8, 0, 37}
	for want, data := range map[error][]byte{
		ErrDamaged:     clean[:100],
		ErrUnsupported: bytes.Replace(clean, frame[:2], []byte{0xFF, 0xC9}, 1),
		ErrTooLarge:    bytes.Replace(clean, frame, append(frame[:5:5], 0x70, 0), 1),
	} {
		if _, err := Read(data, wholeFrame); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range examples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, err := Read(data, wholeFrame)
		if err != nil {
			return
		}
		frame.Paint([]image.Rectangle{image.Rect(3, 3, 30, 30)}, make([]byte, frame.Components()))
		if got, want := len(read(t, frame.Bytes()).Samples()), len(frame.Samples()); got != want {
			t.Fatalf("%d samples became %d", want, got)
		}
	})
}
