// Package metafile reads the text and bitmaps of Windows metafiles ([MS-EMF],
// [MS-WMF]), which is how Office keeps pasted tables and previews of objects.
package metafile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/image/bmp"
	"golang.org/x/text/encoding/charmap"
)

// ErrNotMetafile is returned for data in any other format.
var ErrNotMetafile = errors.New("not a metafile")

var (
	errDamaged  = errors.New("a drawing is damaged")
	errUnread   = errors.New("a drawing has text or bitmaps in a form that is not read; replace it with a PNG")
	errOutlines = errors.New("a drawing has shapes that may be letters; replace it with a PNG")
)

const (
	maxBitmaps = 8 // more are the bands of one picture
	maxPixels  = 50_000_000
	iconSide   = 64
	// wordPoints is about how many points it takes to outline a short word.
	wordPoints = 60
)

// Content is what a metafile may show.
type Content struct {
	Text    string
	Bitmaps []image.Image
}

type reader struct {
	text         strings.Builder
	bitmaps      []image.Image
	baseline     int
	wasOneLetter bool
	points       int // of curves and of shapes with holes
	err          error
}

// Read returns the content of an EMF or WMF file. With any error but
// ErrNotMetafile, it returns the part that could be read.
func Read(data []byte) (Content, error) {
	var r reader
	switch file := record(data); {
	case file.u32(0) == 1 && string(file.at(40, 4)) == " EMF":
		r.enhanced(file)
	case file.u32(0) == 0x9AC6CDD7: // a placeable header comes first
		r.windows(file.from(22))
	case (file.u16(0) == 1 || file.u16(0) == 2) && file.u16(2) == 9:
		r.windows(file)
	default:
		return Content{}, ErrNotMetafile
	}
	if r.err == nil && r.points >= wordPoints {
		r.err = errOutlines
	}
	return Content{r.text.String(), r.bitmaps}, r.err
}

// A record is little-endian fields. One that lies past its end reads as nothing.
type record []byte

func (r record) at(offset, size int) []byte {
	if offset < 0 || size < 0 || offset > len(r) || size > len(r)-offset {
		return nil
	}
	return r[offset : offset+size]
}

func (r record) from(offset int) record { return r[min(offset, len(r)):] }

func (r record) u16(offset int) int {
	if b := r.at(offset, 2); b != nil {
		return int(binary.LittleEndian.Uint16(b))
	}
	return 0
}

func (r record) u32(offset int) int { return r.u16(offset) | r.u16(offset+2)<<16 }

// addText joins pieces by their baselines. Some programs draw a letter at a time.
func (r *reader) addText(text string, baseline int) {
	oneLetter := utf8.RuneCountInString(text) == 1
	if baseline != r.baseline {
		r.text.WriteByte('\n')
	} else if !oneLetter || !r.wasOneLetter {
		r.text.WriteByte(' ')
	}
	r.text.WriteString(text)
	r.baseline, r.wasOneLetter = baseline, oneLetter
}

func ansi(text []byte) string {
	decoded, _ := charmap.Windows1252.NewDecoder().Bytes(text) // every byte has a meaning
	return string(decoded)
}

// addBitmap decodes a device-independent bitmap, given as its header with any palette, and its pixels.
func (r *reader) addBitmap(info record, pixels []byte) {
	const fileHeader = 14
	width, height := int(int32(info.u32(4))), int(int32(info.u32(8)))
	if height = max(height, -height); info.u32(0) >= 40 && max(width, height) <= iconSide {
		return
	}
	if len(r.bitmaps) == maxBitmaps || width*height > min(maxPixels, 8*len(pixels)) {
		r.err = errUnread
		return
	}
	header := binary.LittleEndian.AppendUint32([]byte("BM\x00\x00\x00\x00\x00\x00\x00\x00"), uint32(fileHeader+len(info)))
	bitmap, err := bmp.Decode(bytes.NewReader(slices.Concat(header, info, pixels)))
	if err != nil {
		r.err = errUnread
		return
	}
	r.bitmaps = append(r.bitmaps, bitmap)
}
