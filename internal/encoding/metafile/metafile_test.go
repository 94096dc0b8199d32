package metafile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/image/bmp"
)

func pack(fields ...any) []byte {
	var data []byte
	for _, field := range fields {
		data, _ = binary.Append(data, binary.LittleEndian, field)
	}
	return data
}

func emr(kind uint32, fields ...any) []byte {
	body := pack(fields...)
	return pack(kind, uint32(8+len(body)), body)
}

func emf(records ...[]byte) []byte {
	return slices.Concat(emr(1, make([]byte, 32), []byte(" EMF")), slices.Concat(records...))
}

func emfText(y, options uint32, text string) []byte {
	return emr(emrExtTextOutW, make([]byte, 32), y, uint32(len(text)), uint32(76), options, make([]byte, 20), utf16.Encode([]rune(text)))
}

func wmf(function uint16, fields ...any) []byte {
	body := pack(fields...)
	return pack([]uint16{1, 9}, make([]byte, 14), uint32(3+len(body)/2), function, body)
}

func samples() (text, bitmaps [][]byte) {
	var file bytes.Buffer
	_ = bmp.Encode(&file, image.NewGray(image.Rect(0, 0, 100, 20)))
	dib := file.Bytes()[14:]
	const info = 40 + 4*256
	return [][]byte{
			emf(emfText(5, 0, "Card"), emfText(5, 0, "4"), emfText(5, 0, "2")),
			wmf(metaTextOut, uint16(7), []byte("Card 42\x00"), []uint16{5, 5}),
			wmf(metaExtTextOut, []uint16{5, 5, 7, 2, 0, 0, 9, 9}, []byte("Card 42\x00")),
		}, [][]byte{
			emf(emr(emrStretchDIBits, make([]byte, 40), []uint32{80, info, 80 + info, uint32(len(dib) - info)}, make([]byte, 16), dib)),
			wmf(metaDIBStretchBlt, make([]byte, 20), dib),
			wmf(metaDIBBitBlt, make([]byte, 16), dib),
			wmf(metaStretchDIB, make([]byte, 22), dib),
		}
}

func TestReadsTextAndBitmaps(t *testing.T) {
	text, bitmaps := samples()
	for i, file := range text {
		if content, err := Read(file); err != nil || strings.TrimSpace(content.Text) != "Card 42" {
			t.Errorf("text %d: got %q, %v", i, content.Text, err)
		}
	}
	for i, file := range bitmaps {
		if content, err := Read(file); err != nil || len(content.Bitmaps) != 1 || content.Bitmaps[0].Bounds().Dx() != 100 {
			t.Errorf("bitmap %d: got %d, %v", i, len(content.Bitmaps), err)
		}
	}
}

func TestSaysWhatItCannotRead(t *testing.T) {
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"glyph indexes": {emf(emfText(5, glyphIndexes, "abc")), errUnread},
		"only EMF+":     {emf(emr(emrComment, uint32(16), []byte("EMF+"), []uint16{0x4001, 0})), errUnread},
		"dual EMF+":     {emf(emr(emrComment, uint32(16), []byte("EMF+"), []uint16{0x4001, 1})), nil},
		"outlines":      {emf(emr(emrPolyBezier16, make([]byte, 16), uint32(200))), errOutlines},
		"cut short":     {emf(emfText(5, 0, "abc"))[:70], errDamaged},
		"a GIF":         {[]byte("GIF89a"), ErrNotMetafile},
	} {
		if _, err := Read(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range slices.Concat(samples()) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if content, _ := Read(data); len(content.Text) > 4*len(data) {
			t.Errorf("%d bytes gave %d of text", len(data), len(content.Text))
		}
	})
}
