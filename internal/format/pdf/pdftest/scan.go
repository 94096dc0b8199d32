package pdftest

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// Scan draws lines of dark text, size pixels high, on light paper. It returns the box
// around the ink of each word's first occurrence.
func Scan(t testing.TB, width, height, size int, lines ...string) (*image.Gray, map[string]image.Rectangle) {
	t.Helper()
	outlines, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(outlines, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	img, boxes := image.NewGray(image.Rect(0, 0, width, height)), map[string]image.Rectangle{}
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray{Y: 240}), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: img, Src: image.NewUniform(color.Gray{Y: 30}), Face: face}
	for i, line := range lines {
		pen.Dot = fixed.P(size, (i+1)*size*3/2)
		for word := range strings.FieldsSeq(line) {
			if ink, _ := pen.BoundString(word); boxes[word].Empty() {
				boxes[word] = image.Rect(ink.Min.X.Floor(), ink.Min.Y.Floor(), ink.Max.X.Ceil(), ink.Max.Y.Ceil())
			}
			pen.DrawString(word + " ")
		}
	}
	return img, boxes
}

func commentedJPEG(f *File, comment string) string {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, image.NewGray(image.Rect(0, 0, 8, 8)), nil) // a Buffer does not fail
	segment := append([]byte{0xFF, 0xFE, 0, byte(len(comment) + 2)}, comment...)
	return f.Stream("/Subtype/Image/Width 8/Height 8/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/DCTDecode", string(slices.Insert(out.Bytes(), 2, segment...)))
}

// ScannedPage returns a page that is a 144 dpi picture of the lines, followed by
// whatever content over makes of the words' boxes on the page. It may also edit the picture.
func ScannedPage(t testing.TB, over func(picture *image.Gray, words map[string]geom.Rect) string, lines ...string) []byte {
	t.Helper()
	const width, height = 1224, 400
	picture, boxes := Scan(t, width, height, 26, lines...)
	words := map[string]geom.Rect{}
	for word, b := range boxes {
		words[word] = geom.Rect{X0: float64(b.Min.X) / 2, Y0: float64(height-b.Max.Y) / 2, X1: float64(b.Max.X) / 2, Y1: float64(height-b.Min.Y) / 2}
	}
	content := over(picture, words)
	var f File
	image := f.Stream(fmt.Sprintf("/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/DeviceGray", width, height), string(picture.Pix))
	f.Page("q 612 0 0 200 0 0 cm /I Do Q\n"+content, "/XObject<</I "+image+">>", "/MediaBox[0 0 612 200]")
	return f.Bytes()
}

// Outlines returns content that draws text in 14-point letters made of paths.
func Outlines(t testing.TB, x, y float64, text string) string {
	t.Helper()
	face, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, r := range text {
		index, _ := face.GlyphIndex(nil, r)
		segments, _ := face.LoadGlyph(nil, index, fixed.I(140), nil)
		for _, s := range segments {
			for _, p := range s.Args[:[]int{1, 1, 2, 3}[s.Op]] {
				fmt.Fprintf(&out, "%.2f %.2f ", x+float64(p.X)/640, y-float64(p.Y)/640)
			}
			out.WriteString([]string{"m ", "l ", "v ", "c "}[s.Op])
		}
		if len(segments) > 0 {
			out.WriteString("f\n")
		}
		advance, _ := face.GlyphAdvance(nil, index, fixed.I(140), font.HintingNone)
		x += float64(advance) / 640
	}
	return out.String()
}

// Needs skips a test if a program is not installed.
func Needs(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program + " is not installed")
	}
}
