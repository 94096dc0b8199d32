package pixmapedit

import (
	"bytes"
	"encoding/binary"
	"image"
	"maps"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/lacuna-mcp/lacuna/internal/encoding/ccitt"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
)

// A tiffWriter gives each page one strip: a Group 4 fax if it is black and white, and otherwise deflated.
type tiffWriter struct {
	file []byte
	link int // where the offset of the next directory belongs
}

func newTIFFWriter() *tiffWriter {
	return &tiffWriter{file: []byte("II*\x00\x00\x00\x00\x00"), link: 4}
}

// tags are the numbers of a directory. A fraction is two.
type tags map[uint16][]uint32

// Values of TIFF 6.0's tags.
const (
	whiteIsZero, blackIsZero, inRGB = 0, 1, 2
	deflated, differenced           = 8, 2
	straightAlpha, pageOfMany       = 2, 2
)

func (w *tiffWriter) add(frame pixmap.Frame, picture image.Image) error {
	strip, page := stripOf(picture)
	page[pixmap.TagSubfileType] = []uint32{pageOfMany}
	page[pixmap.TagWidth] = []uint32{uint32(frame.Size.X)}
	page[pixmap.TagHeight] = []uint32{uint32(frame.Size.Y)}
	page[pixmap.TagRowsPerStrip] = page[pixmap.TagHeight]
	page[photo.TagStrips] = []uint32{uint32(len(w.file))}
	page[photo.TagStripLengths] = []uint32{uint32(len(strip))}
	if r := frame.Resolution; r != nil {
		page[pixmap.TagXResolution], page[pixmap.TagYResolution], page[pixmap.TagResolutionUnit] = r[:2], r[2:4], r[4:]
	}
	if frame.Orientation.IsTurned() {
		page[pixmap.TagOrientation] = []uint32{uint32(frame.Orientation)}
	}
	w.file = append(append(w.file, strip...), make([]byte, len(strip)%2)...)
	w.addDirectory(page)
	return nil
}

func (w *tiffWriter) addDirectory(page tags) {
	order := binary.LittleEndian
	directory := order.AppendUint16(nil, uint16(len(page)))
	for _, tag := range slices.Sorted(maps.Keys(page)) {
		kind, count, value := encodeTag(tag, page[tag])
		directory = order.AppendUint32(order.AppendUint16(order.AppendUint16(directory, tag), kind), uint32(count))
		if len(value) > 4 {
			directory = order.AppendUint32(directory, uint32(len(w.file)))
			w.file = append(w.file, value...)
		} else {
			directory = append(append(directory, value...), make([]byte, 4-len(value))...)
		}
	}
	order.PutUint32(w.file[w.link:], uint32(len(w.file)))
	w.link = len(w.file) + len(directory)
	w.file = order.AppendUint32(append(w.file, directory...), 0)
}

func encodeTag(tag uint16, numbers []uint32) (kind uint16, count int, value []byte) {
	const short, long, fraction = 3, 4, 5
	switch tag {
	case pixmap.TagXResolution, pixmap.TagYResolution:
		kind, count = fraction, 1
	case pixmap.TagSubfileType, pixmap.TagWidth, pixmap.TagHeight, pixmap.TagRowsPerStrip,
		photo.TagStrips, photo.TagStripLengths:
		kind, count = long, 1
	default:
		kind, count = short, len(numbers)
	}
	for _, n := range numbers {
		if kind == short {
			value = binary.LittleEndian.AppendUint16(value, uint16(n))
		} else {
			value = binary.LittleEndian.AppendUint32(value, n)
		}
	}
	return kind, count, value
}

func (w *tiffWriter) finish() ([]byte, error) { return w.file, nil }

// stripOf returns a picture's compressed pixels, and the tags that describe them.
func stripOf(picture image.Image) ([]byte, tags) {
	samples, depth := samplesOf(picture)
	size := picture.Bounds().Size()
	if depth == 1 && !slices.ContainsFunc(samples, func(shade byte) bool { return shade != 0 && shade != 0xFF }) {
		return faxOf(samples, size), tags{
			pixmap.TagBitsPerSample: {1}, pixmap.TagSamples: {1},
			pixmap.TagCompression: {pixmap.CompressionT6}, pixmap.TagPhotometric: {whiteIsZero},
		}
	}
	page := tags{
		pixmap.TagBitsPerSample: slices.Repeat([]uint32{8}, depth), pixmap.TagSamples: {uint32(depth)},
		pixmap.TagCompression: {deflated}, pixmap.TagPredictor: {differenced}, pixmap.TagPhotometric: {inRGB},
	}
	switch depth {
	case 1:
		page[pixmap.TagPhotometric] = []uint32{blackIsZero}
	case 4:
		page[pixmap.TagExtraSamples] = []uint32{straightAlpha}
	}
	var strip bytes.Buffer
	packer := zlib.NewWriter(&strip)
	for row := range slices.Chunk(samples, depth*size.X) {
		for i := len(row) - 1; i >= depth; i-- {
			row[i] -= row[i-depth]
		}
		_, _ = packer.Write(row) // writing to memory cannot fail
	}
	_ = packer.Close()
	return strip.Bytes(), page
}

// samplesOf returns a picture as grey, RGB or RGBA bytes, whichever is the least that holds it.
func samplesOf(picture image.Image) (samples []byte, depth int) {
	if gray, ok := picture.(*image.Gray); ok {
		return gray.Pix, 1
	}
	colours := pixmap.ToNRGBA(picture)
	if !colours.Opaque() {
		return colours.Pix, 4
	}
	depth = 1
	for pixel := range slices.Chunk(colours.Pix, 4) {
		if pixel[0] != pixel[1] || pixel[1] != pixel[2] {
			depth = 3
			break
		}
	}
	samples = make([]byte, 0, len(colours.Pix)/4*depth)
	for pixel := range slices.Chunk(colours.Pix, 4) {
		samples = append(samples, pixel[:depth]...)
	}
	return samples, depth
}

func faxOf(shades []byte, size image.Point) []byte {
	stride := (size.X + 7) / 8
	bitmap := make([]byte, stride*size.Y)
	for y := range size.Y {
		for x, shade := range shades[y*size.X:][:size.X] {
			bitmap[y*stride+x/8] |= shade & (0x80 >> (x % 8))
		}
	}
	return ccitt.Encode(bitmap, size.X, size.Y)
}
