package raster

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
)

var errJPX = errors.New("the JPEG 2000 image data is damaged")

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
		p.Opacity = &Plane{Width: p.Width, Height: p.Height, Bits: 8, Space: colour.Gray, Decode: []float64{0, 1}, Data: opacity}
	}
	p.Data = samples
	return p.expect(len(samples) / (p.Width * p.Height))
}
