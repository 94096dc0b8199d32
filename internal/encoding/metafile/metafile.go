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
	"golang.org/x/text/encoding/unicode"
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
		r.readEMF(file)
	case file.u32(0) == 0x9AC6CDD7: // a placeable header comes first
		r.readWMF(file.from(22))
	case (file.u16(0) == 1 || file.u16(0) == 2) && file.u16(2) == 9:
		r.readWMF(file)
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

// The records of [MS-EMF] 2.1.1 that can show words, and the one that ends a file.
const (
	emrPolyBezier        = 2
	emrPolyBezierTo      = 5
	emrPolyPolygon       = 8
	emrEOF               = 14
	emrComment           = 70
	emrBitBlt            = 76
	emrStretchBlt        = 77
	emrMaskBlt           = 78
	emrPlgBlt            = 79
	emrSetDIBitsToDevice = 80
	emrStretchDIBits     = 81
	emrExtTextOutA       = 83
	emrExtTextOutW       = 84
	emrPolyBezier16      = 85
	emrPolyBezierTo16    = 88
	emrPolyPolygon16     = 91
	emrPolyTextOutA      = 96
	emrPolyTextOutW      = 97
	emrSmallTextOut      = 108
	emrAlphaBlend        = 114
	emrTransparentBlt    = 116
)

// The same, of [MS-WMF] 2.1.1.1.
const (
	metaTextOut       = 0x0521
	metaPolyPolygon   = 0x0538
	metaBitBlt        = 0x0922
	metaDIBBitBlt     = 0x0940
	metaExtTextOut    = 0x0A32
	metaStretchBlt    = 0x0B23
	metaDIBStretchBlt = 0x0B41
	metaSetDIBToDev   = 0x0D33
	metaStretchDIB    = 0x0F43
)

// The options of a text record.
const (
	hasRectangle = 0x02 | 0x04
	glyphIndexes = 0x10
)

func (r *reader) readEMF(file record) {
	for len(file) >= 8 {
		rec := record(file.at(0, file.u32(4)))
		if len(rec) < 8 {
			r.err = errDamaged
			return
		}
		r.readEMFRecord(rec)
		if file = file.from(len(rec)); rec.u32(0) == emrEOF {
			return
		}
	}
}

func (r *reader) readEMFRecord(rec record) {
	bitmapAt := func(fields int) {
		if info := rec.at(rec.u32(fields), rec.u32(fields+4)); len(info) > 0 {
			r.addBitmap(info, rec.at(rec.u32(fields+8), rec.u32(fields+12)))
		}
	}
	switch kind := rec.u32(0); kind {
	case emrExtTextOutA, emrExtTextOutW:
		baseline, count, offset := rec.u32(40), rec.u32(44), rec.u32(48)
		switch {
		case count == 0:
		case rec.u32(52)&glyphIndexes != 0:
			r.err = errUnread
		case kind == emrExtTextOutA:
			r.addText(ansi(rec.at(offset, count)), baseline)
		default:
			text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(rec.at(offset, 2*count)) // bad units are replaced
			r.addText(string(text), baseline)
		}
	case emrBitBlt, emrStretchBlt, emrMaskBlt, emrAlphaBlend, emrTransparentBlt:
		bitmapAt(84)
	case emrSetDIBitsToDevice, emrStretchDIBits:
		bitmapAt(48)
	case emrPolyBezier, emrPolyBezierTo, emrPolyBezier16, emrPolyBezierTo16:
		r.points += rec.u32(24)
	case emrPolyPolygon, emrPolyPolygon16:
		r.points += rec.u32(28)
	case emrPolyTextOutA, emrPolyTextOutW, emrSmallTextOut, emrPlgBlt:
		r.err = errUnread
	case emrComment:
		// Unless an EMF+ header says "dual", the picture is in records that are not read.
		const plusHeader, dual = 0x4001, 1
		if string(rec.at(12, 4)) == "EMF+" && rec.u16(16) == plusHeader && rec.u16(18)&dual == 0 {
			r.err = errUnread
		}
	}
}

func (r *reader) readWMF(file record) {
	const header = 18
	for file = file.from(header); len(file) >= 6 && file.u16(4) != 0; {
		rec := record(file.at(0, 2*file.u32(0)))
		if len(rec) < 6 {
			r.err = errDamaged
			return
		}
		r.readWMFRecord(rec)
		file = file.from(len(rec))
	}
}

func (r *reader) readWMFRecord(rec record) {
	function := rec.u16(4)
	hasBitmap := len(rec)/2 > function>>8+3 // [MS-WMF] 2.3.1
	switch function {
	case metaTextOut:
		count := rec.u16(6)
		r.addText(ansi(rec.at(8, count)), rec.u16(8+count+count%2))
	case metaExtTextOut:
		offset := 14
		if rec.u16(12)&hasRectangle != 0 {
			offset += 8
		}
		if r.addText(ansi(rec.at(offset, rec.u16(10))), rec.u16(6)); rec.u16(12)&glyphIndexes != 0 {
			r.err = errUnread
		}
	case metaDIBBitBlt, metaDIBStretchBlt:
		if hasBitmap {
			r.addPackedBitmap(rec.from(2*(function>>8) + 4))
		}
	case metaSetDIBToDev:
		r.addPackedBitmap(rec.from(24))
	case metaStretchDIB:
		r.addPackedBitmap(rec.from(28))
	case metaBitBlt, metaStretchBlt:
		if hasBitmap {
			r.err = errUnread
		}
	case metaPolyPolygon:
		r.points += len(rec) / 4
	}
}

// addPackedBitmap takes a bitmap whose pixels follow its palette.
func (r *reader) addPackedBitmap(dib record) {
	colours := dib.u32(32)
	if bits := dib.u16(14); colours == 0 && bits <= 8 {
		colours = 1 << bits
	}
	size := min(dib.u32(0)+4*colours, len(dib))
	r.addBitmap(dib[:size], dib[size:])
}
