package pixels

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/klauspost/compress/zlib"

	"github.com/lacuna-mcp/lacuna/internal/encoding/ccitt"
	"github.com/lacuna-mcp/lacuna/internal/encoding/dct"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

// Each function here that returns stream data also names its filter in dict.

func setFilter(dict cos.Dict, name cos.Name, params cos.Dict) {
	dict["Filter"] = name
	delete(dict, "DecodeParms")
	if params != nil {
		dict["DecodeParms"] = params
	}
}

func paintJPEG(dict cos.Dict, frame *dct.Frame, runs []image.Rectangle, pixel []int) []byte {
	samples := make([]byte, len(pixel))
	for i, sample := range pixel {
		samples[i] = byte(sample)
	}
	frame.Paint(runs, samples)
	setFilter(dict, "DCTDecode", nil)
	return frame.Bytes()
}

// deflateIfGrown compresses a JPEG again, as some scanners do for mostly blank pages.
func deflateIfGrown(dict cos.Dict, data []byte, formerSize int) []byte {
	if len(data) < formerSize*3/2 {
		return data
	}
	dict["Filter"] = []any{cos.Name("FlateDecode"), dict["Filter"]}
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data) // writing to memory cannot fail
	w.Close()
	return out.Bytes()
}

// encodeBilevel uses fax coding, unless Flate does better, as it does on dithering.
func encodeBilevel(dict cos.Dict, p *raster.Plane) []byte {
	fax, flate := ccitt.Encode(p.Data, p.Width, p.Height), encodeFlate(dict, p)
	if len(flate) < len(fax) {
		return flate
	}
	setFilter(dict, "CCITTFaxDecode", cos.Dict{"K": -1, "Columns": p.Width, "Rows": p.Height})
	return fax
}

// encodeFlate uses PNG's Paeth or Up predictor if a sample of the rows shrinks by it.
func encodeFlate(dict cos.Dict, p *raster.Plane) []byte {
	const sampleRows = 16
	best, least := byte(unfiltered), 0
	for _, filter := range []byte{unfiltered, filterUp, filterPaeth} {
		size := 0
		for _, y := range []int{p.Height / 5, p.Height / 2, p.Height * 3 / 4} {
			size += len(deflateRows(p, filter, y, min(y+sampleRows, p.Height)))
		}
		if filter == unfiltered || size < least {
			best, least = filter, size
		}
	}
	setFilter(dict, "FlateDecode", nil)
	if best != unfiltered {
		dict["DecodeParms"] = cos.Dict{"Predictor": 15, "Columns": p.Width, "Colors": p.Space.Components(), "BitsPerComponent": p.Bits}
	}
	return deflateRows(p, best, 0, p.Height)
}

// The row filters of RFC 2083 that we write.
const (
	unfiltered  = 0
	filterUp    = 2
	filterPaeth = 4
)

func deflateRows(p *raster.Plane, filter byte, from, to int) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	stride, pixel := p.Stride(), (p.Space.Components()*p.Bits+7)/8
	above, coded := make([]byte, stride), make([]byte, 1+stride)
	coded[0] = filter
	for y := from; y < to; y++ {
		row := p.Data[y*stride:][:stride]
		if filter == unfiltered {
			_, _ = w.Write(row) // writing to memory cannot fail
			continue
		}
		for i, sample := range row {
			guess := above[i]
			if filter == filterPaeth && i >= pixel {
				guess = raster.Paeth(row[i-pixel], above[i], above[i-pixel])
			}
			coded[1+i] = sample - guess
		}
		_, _ = w.Write(coded)
		above = row
	}
	w.Close()
	return out.Bytes()
}

// wasLossy reports whether a JPEG 2000 image was far smaller than lossless coding can
// make it. Keeping such an image exact would only make the file balloon.
func wasLossy(p *raster.Plane, formerSize, losslessSize int) bool {
	const growth, negligible = 3, 64 << 10
	_, indexed := p.Space.(*colour.Indexed)
	return p.Filter == "JPXDecode" && !indexed && losslessSize > max(growth*formerSize, negligible)
}

// toJPEG takes a plane of 8-bit grey or RGB.
func toJPEG(p *raster.Plane) (*dct.Frame, error) {
	bounds := image.Rect(0, 0, p.Width, p.Height)
	var img image.Image = &image.Gray{Pix: p.Data, Stride: p.Width, Rect: bounds}
	if p.Space.Components() == 3 {
		rgba := image.NewRGBA(bounds)
		for i := range p.Width * p.Height {
			*(*[4]byte)(rgba.Pix[4*i:]) = [4]byte{p.Data[3*i], p.Data[3*i+1], p.Data[3*i+2], 0xFF}
		}
		img = rgba
	}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, img, &jpeg.Options{Quality: 90}); err != nil {
		return nil, err
	}
	return dct.Read(out.Bytes(), dct.Options{Width: p.Width, Height: p.Height, ColorTransform: -1, MaxSamples: raster.MaxBytes})
}
