// Package pixmap decodes picture files: PNG, JPEG, GIF, BMP, TIFF and WebP, with every page or frame.
// Package pixmapedit writes them back.
package pixmap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"iter"
	"strings"

	"golang.org/x/image/bmp"
)

// The limits, which docs/limits.md lists.
const (
	// MaxPixels bounds one page or frame. A4 at 600 dpi has 35 million.
	MaxPixels = 50_000_000
	// MaxFrames bounds the pages or frames of a file.
	MaxFrames = 1000
	// All frames together may have freePixels, and pixelsPerByte for each byte of the file. A blank fax has half that.
	freePixels, pixelsPerByte = 200_000_000, 20_000
)

// The errors, worded as the reasons for gaps.
var (
	ErrFormat   = errors.New("a picture is damaged, or in a format that is not read; replace it with a PNG or JPEG")
	ErrTooLarge = errors.New("a picture is too large to be read; compress pictures")
	ErrTooLong  = fmt.Errorf("a picture has more pages or frames than the limit of %d; split it", MaxFrames)
	ErrLayers   = errors.New("a TIFF file holds layers or further pictures, which are not read; flatten it")
)

// A Format is a kind of picture file.
type Format uint8

// The formats.
const (
	Unknown Format = iota
	PNG
	JPEG
	GIF
	BMP
	TIFF
	WebP
)

// Sniff tells a format by the start of a file.
func Sniff(head []byte) Format {
	has := func(at int, signature string) bool {
		return strings.HasPrefix(string(head[min(at, len(head)):min(at+len(signature), len(head))]), signature)
	}
	switch {
	case has(0, PNGSignature):
		return PNG
	case has(0, "\xff\xd8\xff"):
		return JPEG
	case has(0, "GIF87a"), has(0, "GIF89a"):
		return GIF
	case has(0, "BM") && has(15, "\x00\x00\x00"): // the high bytes of its header's size
		return BMP
	case has(0, "II*\x00"), has(0, "MM\x00*"):
		return TIFF
	case has(0, "RIFF") && has(8, "WEBP"):
		return WebP
	}
	return Unknown
}

// A File is a picture file whose structure has been read. Its pixels are decoded on demand.
type File struct {
	Format Format
	Data   []byte
	Frames []Frame
	// Animated says that the frames are laid over each other in time. Plays is then how often, or 0 for ever.
	Animated bool
	Plays    int

	// Thumbnails are the small copies that a viewer may show in the picture's place.
	Thumbnails []Frame
	// Comments are a GIF's. Package photo reads those of other formats.
	Comments [][]byte
	// Trailer is what follows the picture's end, unless that is only padding.
	Trailer []byte
	// HasLayers says that it holds further pictures, which are not read.
	HasLayers bool
}

// A Frame is a page, a step of an animation, or the only picture of a file.
type Frame struct {
	Size        image.Point // as it is stored
	Orientation Orientation
	// Milliseconds is how long an animation shows it.
	Milliseconds int
	// Poster says that it is shown only by viewers that do not play the animation.
	Poster bool
	// Resolution is a TIFF page's: the fractions across and down, and then the unit. It may be nil.
	Resolution []uint32

	decode func() (image.Image, error)
	patch
}

// Open reads a file's structure, and holds it to the limits.
func Open(data []byte) (*File, error) {
	f := &File{Format: Sniff(data), Data: data}
	read := map[Format]func() (end int, err error){
		PNG: f.readPNG, JPEG: f.readJPEG, GIF: f.readGIF, BMP: f.readBMP, TIFF: f.readTIFF, WebP: f.readWebP,
	}[f.Format]
	if read == nil {
		return nil, ErrFormat
	}
	end, err := read()
	if err != nil {
		return nil, err
	}
	if len(bytes.Trim(data[end:], "\x00\xff\r\n ")) > 0 {
		f.Trailer = data[end:]
	}
	return f, f.checkLimits()
}

func (f *File) checkLimits() error {
	switch {
	case len(f.Frames) == 0:
		return ErrFormat
	case len(f.Frames)+len(f.Thumbnails) > MaxFrames:
		return ErrTooLong
	}
	left := freePixels + pixelsPerByte*int64(len(f.Data))
	for _, frames := range [][]Frame{f.Frames, f.Thumbnails} {
		for _, frame := range frames {
			size := frame.Size
			if size.X <= 0 || size.Y <= 0 || !frame.area.In(image.Rectangle{Max: size}) {
				return ErrFormat
			}
			left -= int64(size.X) * int64(size.Y)
			if size.X > MaxPixels/size.Y || left < 0 {
				return ErrTooLarge
			}
		}
	}
	return nil
}

// Images yields each frame whole and as it is stored, or else an error. The caller may change the image.
func (f *File) Images() iter.Seq2[image.Image, error] {
	return func(yield func(image.Image, error) bool) {
		var screen canvas
		for _, frame := range f.Frames {
			picture, err := frame.Decode()
			if err == nil && f.Animated && !frame.Poster {
				picture = screen.show(frame, picture)
			}
			if !yield(picture, err) {
				return
			}
		}
	}
}

// Decode returns the frame's own pixels. In an animation, those may be only what changes.
func (f Frame) Decode() (picture image.Image, err error) {
	defer func() {
		if recover() != nil { // in another project's decoder
			picture, err = nil, ErrFormat
		}
	}()
	picture, err = f.decode()
	if err != nil || f.area.Empty() && picture.Bounds() != (image.Rectangle{Max: f.Size}) {
		return nil, ErrFormat
	}
	return picture, nil
}

func (f *File) readBMP() (end int, err error) {
	config, err := bmp.DecodeConfig(bytes.NewReader(f.Data))
	if err != nil {
		return 0, ErrFormat
	}
	decode := func() (image.Image, error) { return bmp.Decode(bytes.NewReader(f.Data)) }
	f.Frames = []Frame{{Size: image.Pt(config.Width, config.Height), decode: decode}}

	// The header's own length of the file is often wrong, so the end is worked out.
	const pixelsAt, headerSizeAt, depthAt, profileAt, sizeWithProfile = 10, 14, 28, 126, 124
	number := func(at int) int64 { return int64(binary.LittleEndian.Uint32(f.Data[at:])) }
	stride := (int64(config.Width)*int64(f.Data[depthAt]) + 31) / 32 * 4
	size := number(pixelsAt) + stride*int64(config.Height)
	if number(headerSizeAt) == sizeWithProfile {
		size = max(size, headerSizeAt+number(profileAt)+number(profileAt+4))
	}
	return int(min(max(size, 0), int64(len(f.Data)))), nil
}
