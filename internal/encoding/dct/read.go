// Package dct reads JPEG data (ITU-T T.81) as far as its quantised coefficients,
// and writes them back. That lets a redaction change the blocks under an area and
// leave all others exactly as they were, which image/jpeg cannot do. It also
// follows PDF's rules for colour, and reads on past damage as viewers do.
package dct

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Errors from Read.
var (
	ErrDamaged     = errors.New("the JPEG image data is damaged")
	ErrUnsupported = errors.New("the image uses a rare kind of JPEG (arithmetic, lossless or 12-bit)")
	ErrTooLarge    = errors.New("the JPEG image is too large")
)

const (
	markerBaseline    = 0xC0
	markerExtended    = 0xC1
	markerProgressive = 0xC2
	markerHuffman     = 0xC4
	markerLastFrame   = 0xCF
	markerRestart0    = 0xD0
	markerRestart7    = 0xD7
	markerStart       = 0xD8
	markerEnd         = 0xD9
	markerScan        = 0xDA
	markerQuant       = 0xDB
	markerInterval    = 0xDD
	markerAdobe       = 0xEE

	maxScans = 100 // encoders use about ten
)

// zigzag gives the place in a block of each coefficient in coding order.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48,
	41, 34, 27, 20, 13, 6, 7, 14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22,
	15, 23, 30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

type block [64]int16

type component struct {
	id, table byte
	h, v      int // blocks across and down in one MCU
	quant     [64]uint16
	stride    int // blocks in a row
	blocks    []block
}

// A Frame is a JPEG image without any of its metadata.
type Frame struct {
	Width, Height int
	components    []component
	maxH, maxV    int
	ycc           bool // the first three components are luma and chroma
}

// Options carry what the PDF says of the image.
type Options struct {
	// Width and Height crop a larger frame, and Height stands in for a missing one.
	Width, Height int
	// ColorTransform is the filter parameter, or -1 if there is none.
	ColorTransform int
	// MaxSamples bounds width times height times components.
	MaxSamples int
}

type reader struct {
	Options
	frame       Frame
	data        []byte // what is left to read
	quant       [4][64]uint16
	huffman     [2][4]*decodeTable // DC, AC
	interval    int
	progressive bool
	scans       int
}

// Read parses a baseline or progressive JPEG. Blocks that the data lacks are grey.
func Read(data []byte, options Options) (*Frame, error) {
	_, data, _ = bytes.Cut(data, []byte{0xFF, markerStart})
	r := reader{Options: options, data: data}
	for {
		marker, body, ok := r.nextSegment()
		if !ok {
			break
		}
		if err := r.segment(marker, body); err != nil {
			return nil, err
		}
	}
	if r.scans == 0 {
		return nil, ErrDamaged
	}
	f := r.frame
	if f.Width >= r.Width && f.Height >= r.Height {
		f.Width, f.Height = r.Width, r.Height
	}
	switch c := f.components; len(c) {
	case 3:
		namedRGB := c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B'
		f.ycc = r.ColorTransform > 0 || r.ColorTransform < 0 && !namedRGB
	case 4:
		f.ycc = r.ColorTransform > 0
	}
	return &f, nil
}

// Components returns the number of samples in a pixel.
func (f *Frame) Components() int { return len(f.components) }

func (f *Frame) mcus() (across, down int) {
	return ceilDiv(f.Width, 8*f.maxH), ceilDiv(f.Height, 8*f.maxV)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// nextMarker returns data from its first marker on, or nothing.
func nextMarker(data []byte) []byte {
	for i := 0; i+1 < len(data); i++ {
		if data[i] == 0xFF && data[i+1] >= markerBaseline && data[i+1] != 0xFF {
			return data[i:]
		}
	}
	return nil
}

func (r *reader) nextSegment() (marker byte, body []byte, ok bool) {
	for {
		r.data = nextMarker(r.data)
		if len(r.data) < 4 || r.data[1] == markerEnd && r.scans > 0 {
			return 0, nil, false
		}
		marker, r.data = r.data[1], r.data[2:]
		length := int(binary.BigEndian.Uint16(r.data))
		bare := marker >= markerRestart0 && marker <= markerEnd
		if !bare && length >= 2 && length <= len(r.data) {
			body, r.data = r.data[2:length], r.data[length:]
			return marker, body, true
		}
	}
}

func (r *reader) segment(marker byte, body []byte) error {
	switch {
	case marker <= markerProgressive:
		r.progressive = marker == markerProgressive
		return r.frameHeader(body)
	case marker == markerHuffman:
		return r.huffmanTables(body)
	case marker <= markerLastFrame:
		return ErrUnsupported
	case marker == markerQuant:
		return r.quantTables(body)
	case marker == markerScan:
		return r.scan(body)
	case marker == markerInterval && len(body) >= 2:
		r.interval = int(binary.BigEndian.Uint16(body))
	case marker == markerAdobe && len(body) >= 12 && bytes.HasPrefix(body, []byte("Adobe")):
		r.ColorTransform = int(body[11]) // outranks the filter parameter (ISO 32000-1 table 13)
	}
	return nil
}

func (r *reader) frameHeader(body []byte) error {
	f := &r.frame
	if len(body) < 6 || body[5] == 0 || body[5] > 4 || len(body) < 6+3*int(body[5]) || f.components != nil {
		return ErrDamaged
	}
	if body[0] != 8 {
		return ErrUnsupported
	}
	f.Height, f.Width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	if f.Height == 0 || f.Height > 65500 { // scanners that did not know the height yet
		f.Height = min(r.Height, 0xFFFF)
	}
	f.components = make([]component, body[5])
	blocksInMCU := 0
	for i := range f.components {
		spec := body[6+3*i:]
		c := component{id: spec[0], h: int(spec[1] >> 4), v: int(spec[1] & 15), table: spec[2] & 3}
		if len(f.components) == 1 {
			c.h, c.v = 1, 1
		}
		if blocksInMCU += c.h * c.v; c.h*c.v == 0 || blocksInMCU > 10 || f.Width == 0 {
			return ErrDamaged
		}
		f.components[i], f.maxH, f.maxV = c, max(f.maxH, c.h), max(f.maxV, c.v)
	}
	if f.Width*f.Height*len(f.components) > r.MaxSamples {
		return ErrTooLarge
	}
	across, down := f.mcus()
	for i := range f.components {
		c := &f.components[i]
		c.stride = across * c.h
		c.blocks = make([]block, c.stride*down*c.v)
	}
	return nil
}

func (r *reader) quantTables(body []byte) error {
	for len(body) > 0 {
		table, size := &r.quant[body[0]&3], 1+int(body[0]>>4&1)
		if len(body) <= 64*size {
			return ErrDamaged
		}
		for k, place := range zigzag {
			table[place] = uint16(body[1+k])
			if size == 2 {
				table[place] = binary.BigEndian.Uint16(body[1+2*k:])
			}
		}
		body = body[1+64*size:]
	}
	return nil
}

func (r *reader) huffmanTables(body []byte) error {
	for len(body) > 16 {
		counts, total := [16]byte(body[1:]), 0
		for _, n := range counts {
			total += int(n)
		}
		if len(body) < 17+total {
			return ErrDamaged
		}
		r.huffman[body[0]>>4&1][body[0]&3] = newDecodeTable(counts, body[17:17+total])
		body = body[17+total:]
	}
	return nil
}
