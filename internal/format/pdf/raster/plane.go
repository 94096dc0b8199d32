package raster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/encoding/ccitt"
	"github.com/lacuna-mcp/lacuna/internal/encoding/dct"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// Limits on one image. An A4 page scanned at 1200 dpi has 139 million pixels, and
// in colour at 600 dpi 104 million bytes.
const (
	MaxPixels = 200_000_000
	MaxBytes  = 200_000_000 // of decoded samples
)

// Errors from decoding.
var (
	ErrNeedsCodec = errors.New("a JBIG2 or JPEG 2000 image cannot be read without a codec")
	ErrTooLarge   = fmt.Errorf("an image is past the limit of %d million pixels or %d MB", MaxPixels/1_000_000, MaxBytes/1_000_000)

	errSize   = errors.New("an image has no valid size or bit depth")
	errJPX    = errors.New("the JPEG 2000 image data is damaged")
	errColour = errors.New("an image has a colour space that cannot be read")
)

// A Codec decodes the formats that this package cannot. It is safe for concurrent use.
type Codec interface {
	// JBIG2 returns what the JBIG2Decode filter yields: a bit a pixel, 0 for black.
	JBIG2(data, globals []byte, width, height int) ([]byte, error)
	// JPX returns a JPEG 2000 image at a byte a sample, in grey or RGB. The number of
	// components is that of the PDF's colour space, or 0. With alpha, it also
	// returns the image's opacity, a byte a pixel.
	JPX(data []byte, width, height, components int, alpha bool) (samples, opacity []byte, err error)
}

// A Plane is the samples of one image stream, without regard to its masks. A
// stencil is a grey plane that is black where it paints.
type Plane struct {
	Width, Height int
	Bits          int // of one sample
	Space         colour.Space
	Decode        []float64 // the values of the lowest and highest sample of each component
	// Data holds the rows from the top, each padded to whole bytes. It may be the
	// document's own memory. It is nil for a JPEG, whose samples Frame holds.
	Data  []byte
	Frame *dct.Frame
	// Filter is the image codec that the stream used, if any.
	Filter string
	// Converted says that Space and Decode are no longer those of the dictionary.
	Converted bool
	// Opacity is the soft mask that a JPEG 2000 image held.
	Opacity *Plane
}

func grayPlane(width, height int, shades []byte) *Plane {
	return &Plane{Width: width, Height: height, Bits: 8, Space: colour.Gray, Decode: []float64{0, 1}, Data: shades}
}

// Stride returns the number of bytes in a row.
func (p *Plane) Stride() int { return (p.Width*p.Space.Components()*p.Bits + 7) / 8 }

// RGB returns the colour of a pixel, given as samples.
func (p *Plane) RGB(samples []int) colour.RGB {
	return p.convert(samples, make([]float64, len(samples)))
}

func (p *Plane) convert(samples []int, scratch []float64) colour.RGB {
	top := float64(int(1)<<p.Bits - 1)
	for i, s := range samples {
		scratch[i] = p.Decode[2*i] + float64(s)/top*(p.Decode[2*i+1]-p.Decode[2*i])
	}
	c, ok := p.Space.RGB(scratch)
	if !ok { // show the amount of ink, so that no detail is lost
		shade := float32(min(max(1-slices.Max(scratch), 0), 1))
		return colour.RGB{shade, shade, shade}
	}
	return c
}

// ReadPlane decodes one image stream. The codec may be nil.
func ReadPlane(v cos.Value, codec Codec) (*Plane, error) {
	p := &Plane{Width: v.Key("Width").Int(), Height: v.Key("Height").Int(), Bits: 8, Space: colour.Load(v.Key("ColorSpace"))}
	if v.Has("BitsPerComponent") {
		p.Bits = v.Key("BitsPerComponent").Int()
	}
	if v.Key("ImageMask").Bool() {
		p.Bits, p.Space = 1, colour.Gray
	}
	if err := checkSize(p.Width, p.Height, 1); err != nil {
		return nil, err
	}
	if err := p.readSamples(v, codec); err != nil {
		return nil, err
	}
	n := p.Space.Components()
	if p.Decode = v.Key("Decode").Floats(); len(p.Decode) < 2*n || p.Converted {
		p.Decode = defaultDecode(p.Space, p.Bits)
	}
	p.Decode = p.Decode[:2*n]
	return p, nil
}

func checkSize(width, height, bitsPerPixel int) error {
	switch {
	case width < 1 || height < 1:
		return errSize
	case width > MaxPixels/height || (width*bitsPerPixel+7)/8 > MaxBytes/height:
		return ErrTooLarge
	}
	return nil
}

func defaultDecode(space colour.Space, bits int) (decode []float64) {
	if _, ok := space.(*colour.Indexed); ok {
		return []float64{0, float64(int(1)<<bits - 1)}
	}
	for i := range space.Components() {
		low, high := colour.Range(space, i)
		decode = append(decode, low, high)
	}
	return decode
}

// expect makes the space fit the number of components that a codec gave.
func (p *Plane) expect(components int) error {
	if p.Space.Components() == components {
		return nil
	}
	if components == 2 {
		return errColour
	}
	p.Space, p.Converted = colour.Device(components), p.Converted || p.Space.Components() > 0
	return nil
}

func (p *Plane) readSamples(v cos.Value, codec Codec) error {
	if filters := v.Key("Filter").List(); len(filters) == 1 && cos.FullFilterName(filters[0].Name()) == "FlateDecode" {
		return p.readFlate(v)
	}
	data, filter, params, err := v.Encoded()
	if p.Filter = filter; filter == "" {
		return p.take(data, err)
	}
	switch {
	case filter == "DCTDecode":
		return p.readJPEG(data, params)
	case filter == "CCITTFaxDecode":
		return p.readFax(data, params)
	case codec == nil:
		return ErrNeedsCodec
	case filter == "JPXDecode":
		return p.readJPX(data, v.Key("SMaskInData").Int() != 0, codec)
	}
	var globals []byte
	if params.Has("JBIG2Globals") {
		if globals, err = params.Key("JBIG2Globals").Data(); err != nil {
			return err
		}
	}
	p.Bits, _ = 1, p.expect(1)
	return p.take(codec.JBIG2(data, globals, p.Width, p.Height))
}

// size returns the number of bytes that the plane's samples take.
func (p *Plane) size() (int, error) {
	if p.Space.Components() == 0 {
		return 0, errColour
	}
	if !slices.Contains([]int{1, 2, 4, 8, 16}, p.Bits) {
		return 0, errSize
	}
	return p.Stride() * p.Height, checkSize(p.Width, p.Height, p.Bits*p.Space.Components())
}

// take keeps the result of a filter. Damage past the last sample does not matter,
// and samples that an undamaged stream lacks are blank.
func (p *Plane) take(data []byte, damage error) error {
	size, err := p.size()
	switch {
	case err != nil:
		return err
	case len(data) >= size:
		p.Data = data[:size]
		return nil
	case damage != nil:
		return damage
	}
	blank := byte(0xFF)
	if p.Space == colour.CMYK {
		blank = 0
	}
	p.Data = bytes.Repeat([]byte{blank}, size)
	copy(p.Data, data)
	return nil
}

func (p *Plane) readJPEG(data []byte, params cos.Value) (err error) {
	p.Frame, err = dct.Read(data, dct.Options{
		Width: p.Width, Height: p.Height, MaxSamples: MaxBytes,
		ColorTransform: int(params.Key("ColorTransform").FloatOr(-1)),
	})
	if errors.Is(err, dct.ErrTooLarge) {
		return ErrTooLarge
	} else if err != nil {
		return err
	}
	p.Width, p.Height, p.Bits = p.Frame.Width, p.Frame.Height, 8
	return p.expect(p.Frame.Components())
}

func (p *Plane) readFax(data []byte, params cos.Value) error {
	fax := ccitt.Params{
		K: params.Key("K").Int(), Columns: int(params.Key("Columns").FloatOr(1728)), Rows: p.Height,
		EndOfLine: params.Key("EndOfLine").Bool(), ByteAlign: params.Key("EncodedByteAlign").Bool(),
		BlackIs1: params.Key("BlackIs1").Bool(),
	}
	if err := checkSize(fax.Columns, fax.Rows, 1); err != nil {
		return err
	}
	bitmap, err := ccitt.Decode(data, fax)
	if err != nil {
		return err
	}
	p.Bits, _ = 1, p.expect(1)
	// Viewers fit each coded row to the image's width.
	if from, to := (fax.Columns+7)/8, p.Stride(); from != to {
		fitted := bytes.Repeat([]byte{0xFF}, to*p.Height)
		for y := range p.Height {
			copy(fitted[y*to:][:to], bitmap[y*from:][:from])
		}
		bitmap = fitted
	}
	p.Data = bitmap
	return nil
}

func (p *Plane) readJPX(data []byte, alpha bool, codec Codec) error {
	// The SIZ segment follows the start of the codestream (T.800 A.5.1).
	_, siz, _ := bytes.Cut(data, []byte{0xFF, 0x4F, 0xFF, 0x51})
	if len(siz) < 39 {
		return errJPX
	}
	field := func(at int) int { return int(binary.BigEndian.Uint32(siz[at:])) }
	p.Width, p.Height, p.Bits = field(4)-field(12), field(8)-field(16), 8
	channels, depth := int(binary.BigEndian.Uint16(siz[36:])), int(siz[38]&0x7F)+1
	if err := checkSize(p.Width, p.Height, 8*channels); err != nil {
		return err
	}
	samples, opacity, err := codec.JPX(data, p.Width, p.Height, p.Space.Components(), alpha)
	if err != nil {
		return err
	}
	if _, indexed := p.Space.(*colour.Indexed); indexed && depth < 8 {
		for i := range samples {
			samples[i] >>= 8 - depth // the codec scaled the indexes as if they were shades
		}
	}
	if opacity != nil {
		p.Opacity = grayPlane(p.Width, p.Height, opacity)
	}
	p.Data = samples
	return p.expect(len(samples) / (p.Width * p.Height))
}
