// Package pixmaptest makes picture files for tests.
package pixmaptest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"

	"github.com/hhrutter/tiff"
	"golang.org/x/image/bmp"

	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
	"github.com/lacuna-mcp/lacuna/internal/vision/visiontest"
)

// Ink is the shade of the patch that stands for a word.
const Ink = 128

// Page returns a white picture, 96 by 64, with a patch of Ink.
func Page(patch image.Rectangle) *image.NRGBA {
	page := image.NewNRGBA(image.Rect(0, 0, 96, 64))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(page, patch, image.NewUniform(color.Gray{Ink}), image.Point{}, draw.Src)
	return page
}

// Reading returns a reader that sees a word wherever a picture has Ink, and so no longer does once that is gone.
func Reading(word string) *vision.Reader {
	const tolerance = 20
	return visiontest.Using(func(picture *image.Gray) ([]ocr.Word, error) {
		var box image.Rectangle
		for i, shade := range picture.Pix {
			if x, y := i%picture.Stride, i/picture.Stride; shade > Ink-tolerance && shade < Ink+tolerance {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		return []ocr.Word{{Text: word, Box: box}}, nil // one with an empty box is dropped
	})
}

// Encode returns a file of grey pages. Only a GIF or TIFF takes more than one. WebP is not made.
func Encode(format pixmap.Format, pages ...image.Image) []byte {
	var file bytes.Buffer
	var err error
	switch format {
	case pixmap.JPEG:
		err = jpeg.Encode(&file, pages[0], &jpeg.Options{Quality: 95})
	case pixmap.BMP:
		err = bmp.Encode(&file, pages[0])
	case pixmap.TIFF:
		err = tiff.EncodeAll(&file, pages, &tiff.Options{Compression: tiff.LZW})
	case pixmap.GIF:
		animation := gif.GIF{Delay: make([]int, len(pages))}
		for _, page := range pages {
			frame := image.NewPaletted(page.Bounds(), color.Palette{color.White, color.Gray{Ink}})
			draw.Draw(frame, frame.Rect, page, frame.Rect.Min, draw.Src)
			animation.Image = append(animation.Image, frame)
		}
		err = gif.EncodeAll(&file, &animation)
	default:
		err = png.Encode(&file, pages[0])
	}
	if err != nil {
		panic(err)
	}
	return file.Bytes()
}

// WithExif returns a JPEG with an orientation and a thumbnail.
func WithExif(file []byte, orientation uint32, thumbnail []byte) []byte {
	const long, second, pixels = 4, 26, 56 // a kind, and two offsets
	order := binary.LittleEndian
	entry := func(tag uint16, value uint32) []byte {
		return order.AppendUint32(order.AppendUint32(order.AppendUint16(order.AppendUint16(nil, tag), long), 1), value)
	}
	block := slices.Concat(
		[]byte("Exif\x00\x00II*\x00\x08\x00\x00\x00\x01\x00"), entry(pixmap.TagOrientation, orientation),
		[]byte{second, 0, 0, 0, 2, 0}, entry(513, pixels), entry(514, uint32(len(thumbnail))), make([]byte, 4),
		thumbnail)
	head := binary.BigEndian.AppendUint16([]byte{0xFF, 0xE1}, uint16(len(block)+2))
	return slices.Concat(file[:2], head, block, file[2:])
}

// Decode returns the frames of a file as they are stored.
func Decode(data []byte) (frames []*image.NRGBA, err error) {
	file, err := pixmap.Open(data)
	if err != nil {
		return nil, err
	}
	for frame, err := range file.Images() {
		if err != nil {
			return nil, err
		}
		frames = append(frames, pixmap.ToNRGBA(frame))
	}
	return frames, nil
}
