package pixels

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/ccitt"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

var slanted = geom.Quad{{X: 0.2, Y: 0.3}, {X: 0.7, Y: 0.45}, {X: 0.65, Y: 0.7}, {X: 0.15, Y: 0.55}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func noise(rng *rand.Rand, n int) string {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return string(data)
}

// meets samples the square of a pixel, grown by a margin, for a point in the quad.
func meets(quad geom.Quad, x, y int, margin float64) bool {
	square := geom.Rect{X0: float64(x), Y0: float64(y), X1: float64(x + 1), Y1: float64(y + 1)}.Grow(margin).Quad()
	for i := range 81 {
		if quad.Contains(square.At(float64(i%9)/8, float64(i/9)/8)) {
			return true
		}
	}
	return slices.ContainsFunc(quad[:], square.Contains)
}

func TestLosslessImagesChangeOnlyUnderTheArea(t *testing.T) {
	const width, height = 37, 23
	rng := rand.New(rand.NewPCG(1, 1))
	for _, entries := range []string{
		"/ColorSpace/DeviceGray/BitsPerComponent 1/Decode[1 0]", "/ColorSpace/DeviceGray/BitsPerComponent 16",
		"/ColorSpace/DeviceRGB/BitsPerComponent 2", "/ColorSpace/DeviceRGB/BitsPerComponent 8",
		"/ColorSpace/DeviceCMYK/BitsPerComponent 8", "/ColorSpace[/Lab<<>>]/BitsPerComponent 8",
		"/ColorSpace[/Indexed/DeviceGray 3<FF800040>]/BitsPerComponent 4", "/ImageMask true",
	} {
		img := new(pdftest.File).Value(t, pdftest.Stream(fmt.Sprintf("/Width %d/Height %d%s", width, height, entries), noise(rng, 4*width*height)))
		quad := slanted.Transform(geom.Translate(rng.Float64()-0.5, rng.Float64()-0.5))
		before := must(raster.ReadPlane(img, nil))
		after := must(raster.ReadPlane(must(Overwrite(img, []geom.Quad{quad}, nil)), nil))
		quad = quad.Transform(raster.ToPixels(width, height))
		at := func(p *raster.Plane, x, y int) (samples []int) {
			for i := range p.Space.Components() {
				samples = append(samples, colour.Sample(p.Data[y*p.Stride():], x*p.Space.Components()+i, p.Bits))
			}
			return samples
		}
		for i := range width * height {
			x, y := i%width, i/width
			if meets(quad, x, y, -0.001) && after.RGB(at(after, x, y)).Luminance() > 0.02 {
				t.Fatalf("%s: pixel %d, %d is not black", entries, x, y)
			}
			if !meets(quad, x, y, 0.3) && fmt.Sprint(at(before, x, y)) != fmt.Sprint(at(after, x, y)) {
				t.Fatalf("%s: pixel %d, %d changed", entries, x, y)
			}
		}
		if !bytes.Equal(must(raster.ReadPlane(img, nil)).Data, img.Raw()[:len(before.Data)]) || bytes.Equal(before.Data, after.Data) {
			t.Errorf("%s: the original changed, or the copy did not", entries)
		}
	}
}

func TestMasksBecomeOpaqueAndExtrasGo(t *testing.T) {
	var f pdftest.File
	rng := rand.New(rand.NewPCG(2, 2))
	extras := "/Metadata " + f.Stream("", "x") + "/Alternates[1]/OPI<</A 1>>/PieceInfo<</A 1>>"
	for _, mask := range []string{
		"/SMask " + f.Stream("/Width 90/Height 70/ColorSpace/DeviceGray/Decode[1 0]"+extras, noise(rng, 6300)),
		"/Mask " + f.Stream("/Width 80/Height 80/ImageMask true", noise(rng, 800)),
		"/Mask[0 9 0 9 0 9]",
	} {
		img := f.Value(t, pdftest.Stream("/Width 20/Height 20/ColorSpace/DeviceRGB/StructParent 4"+extras+mask, noise(rng, 1200)))
		out := must(Overwrite(img, []geom.Quad{slanted}, nil))
		if p := must(raster.Decode(out, nil)).Patch(slanted); !p.Opaque || !p.Solid || p.Mean.Luminance() > 0.05 {
			t.Errorf("%s: %+v", mask, p)
		}
		for _, key := range []string{"Metadata", "Alternates", "OPI", "PieceInfo"} {
			if out.Has(key) || out.Key("SMask").Has(key) {
				t.Errorf("%s: %s was kept", mask, key)
			}
		}
		if !raster.HasMask(out) || out.Key("StructParent").Int() != 4 {
			t.Errorf("%s: the mask or the tag was lost", mask)
		}
	}
}

func TestAnAreaWithoutAPlaceIsAnError(t *testing.T) {
	img := new(pdftest.File).Value(t, pdftest.Stream("/Width 1/Height 1/ImageMask true", "x"))
	if _, err := Overwrite(img, []geom.Quad{{{X: math.NaN()}, {X: 1}, {X: 1, Y: 1}, {Y: 1}}}, nil); err == nil {
		t.Error("the image passed for redacted")
	}
}

func page(t *testing.T) *image.Gray {
	img, _ := pdftest.Scan(t, 800, 400, 28, strings.Split(strings.Repeat("The tenant Maria Keller agrees to pay,without deduction or delay 12345,", 4), ",")...)
	return img
}

func stream(filter cos.Name, data []byte) cos.Value {
	return cos.New().NewStream(cos.Dict{"Width": 800, "Height": 400, "ColorSpace": cos.Name("DeviceGray"), "Filter": filter}, data)
}

func TestJPEGKeepsItsOtherBlocksAndLosesItsComments(t *testing.T) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, page(t), nil); err != nil {
		t.Fatal(err)
	}
	data := append([]byte("\xFF\xD8\xFF\xFE\x00\x08Keller\xFF\xE1\x00\x0EExif\x00\x00Keller"), file.Bytes()[2:]...)
	out := must(Overwrite(stream("DCTDecode", append(data, "Keller"...)), []geom.Quad{slanted}, nil))
	if bytes.Contains(out.Raw(), []byte("Keller")) || len(out.Raw()) > len(data) {
		t.Errorf("metadata survived, or %d bytes grew to %d", len(data), len(out.Raw()))
	}
	before, after := must(jpeg.Decode(&file)).(*image.Gray), must(jpeg.Decode(bytes.NewReader(out.Raw()))).(*image.Gray)
	quad := slanted.Transform(raster.ToPixels(800, 400))
	for i := 0; i < 800*400; i += 7 {
		x, y := i%800, i/800
		if got := after.GrayAt(x, y); meets(quad, x, y, -0.001) && got.Y > 8 || got != before.GrayAt(x, y) && !meets(quad, x, y, 9) {
			t.Fatalf("pixel %d, %d is %d", x, y, got.Y)
		}
	}
}

// fixedCodec stands for any JBIG2 or JPEG 2000 data that decodes to these samples.
type fixedCodec []byte

func (c fixedCodec) JBIG2(_, _ []byte, _, _ int) ([]byte, error) { return c, nil }

func (c fixedCodec) JPX(_ []byte, _, _, _ int, _ bool) ([]byte, []byte, error) { return c, nil, nil }

func TestBilevelImagesStayCompact(t *testing.T) {
	bitmap := make([]byte, 100*400)
	for i, shade := range page(t).Pix {
		raster.SetSample(bitmap, i, 1, int(shade>>7))
	}
	img := stream("JBIG2Decode", []byte("x"))
	if _, err := Overwrite(img, []geom.Quad{slanted}, nil); !errors.Is(err, raster.ErrNeedsCodec) {
		t.Errorf("without a codec: %v", err)
	}
	out := must(Overwrite(img, []geom.Quad{slanted}, fixedCodec(bitmap)))
	if got := must(raster.ReadPlane(out, nil)).Data; !bytes.Equal(got[:100*100], bitmap[:100*100]) || got[200*100+40] != 0 {
		t.Error("the wrong pixels changed")
	}
	if fax := len(ccitt.Encode(bitmap, 800, 400)); len(out.Raw()) > fax {
		t.Errorf("%d bytes, more than the %d of fax coding", len(out.Raw()), fax)
	}
}

func TestJPXStaysExactUnlessItWasLossy(t *testing.T) {
	samples := fixedCodec(noise(rand.New(rand.NewPCG(3, 3)), 800*400))
	for size, want := range map[int]string{300_000: "FlateDecode", 20_000: "DCTDecode"} {
		data := make([]byte, size)
		copy(data, "\xFF\x4F\xFF\x51\x00\x29\x00\x00\x00\x00\x03\x20\x00\x00\x01\x90")
		data[41], data[42] = 1, 7
		out := must(Overwrite(stream("JPXDecode", data), []geom.Quad{slanted}, samples))
		if got := out.Key("Filter").Name(); got != want || !must(raster.Decode(out, nil)).Patch(slanted).Solid {
			t.Errorf("%d bytes became %s, want a solid area in %s", size, got, want)
		}
	}
}

func TestPredictedRowsAreReadByAnotherDecoder(t *testing.T) {
	data := make([]byte, 800*400)
	for i := range data {
		data[i] = byte(i%800*(i%800)/97 + i/800*(i/800)/13)
	}
	img := stream("", data)
	img.Delete("Filter")
	out := must(Overwrite(img, nil, nil))
	if !out.Has("DecodeParms") || !bytes.Equal(must(out.Data()), data) {
		t.Error("no predictor was used, or the samples changed")
	}
}
