package pixmap

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/gif"
	"slices"
)

// The bytes that begin a GIF's blocks, and the labels of its extensions (GIF89a, appendix A).
const (
	gifExtension, gifImage, gifEnd = 0x21, 0x2C, 0x3B
	gifControl, gifApplication     = 0xF9, 0xFF
)

// readGIF makes each frame a GIF of its own, so that only one is in memory at a time.
func (f *File) readGIF() (end int, err error) {
	const screenSize, descriptorSize = 13, 10
	data := f.Data
	if len(data) < screenSize {
		return 0, ErrFormat
	}
	size, start := gifPoint(data[6:]), screenSize+gifPaletteSize(data[10])
	var control []byte
	f.Plays = 1
	at := start
	for at < len(data) && data[at] != gifEnd {
		var next int
		switch {
		case len(f.Frames) > MaxFrames:
			return 0, ErrTooLong
		case data[at] == gifExtension:
			next = gifBlocksEnd(data, at+2)
		case data[at] == gifImage && at+descriptorSize < len(data):
			next = gifBlocksEnd(data, at+descriptorSize+gifPaletteSize(data[at+9])+1)
		}
		if next == 0 {
			return 0, ErrFormat
		}
		switch block := data[at:next]; {
		case block[0] == gifImage:
			f.Frames, control = append(f.Frames, gifFrame(size, data[:start], control, block)), nil
		case block[1] == gifControl:
			control = block
		default:
			f.addGIFExtension(block)
		}
		at = next
	}
	isWholeScreen := len(f.Frames) == 1 && f.Frames[0].area == image.Rectangle{Max: size}
	f.Animated = !isWholeScreen
	return min(at+1, len(data)), nil
}

func gifPoint(data []byte) image.Point {
	return image.Pt(int(binary.LittleEndian.Uint16(data)), int(binary.LittleEndian.Uint16(data[2:])))
}

func gifPaletteSize(flags byte) int {
	const hasPalette, sizeBits = 0x80, 0x07
	if flags&hasPalette == 0 {
		return 0
	}
	return 3 << (flags&sizeBits + 1)
}

// gifBlocksEnd returns the offset past a run of sub-blocks, or 0 if the data stops short.
func gifBlocksEnd(data []byte, at int) int {
	for ; at < len(data); at += 1 + int(data[at]) {
		if data[at] == 0 {
			return at + 1
		}
	}
	return 0
}

func gifFrame(size image.Point, header, control, block []byte) Frame {
	const controlSize = 8
	frame := Frame{Size: size}
	frame.area = image.Rectangle{Max: gifPoint(block[5:])}.Add(gifPoint(block[1:]))
	frame.decode = func() (image.Image, error) {
		return gif.Decode(bytes.NewReader(slices.Concat(header, control, block, []byte{gifEnd})))
	}
	if len(control) != controlSize {
		return frame
	}
	frame.Milliseconds = 10 * int(binary.LittleEndian.Uint16(control[4:]))
	switch control[3] >> 2 & 7 {
	case gif.DisposalBackground:
		frame.disposal = erase
	case gif.DisposalPrevious:
		frame.disposal = restore
	}
	return frame
}

func (f *File) addGIFExtension(block []byte) {
	const looping, xmp = "\x0bNETSCAPE2.0\x03\x01", "\x0bXMP DataXMP"
	isApplication, body := block[1] == gifApplication, block[2:]
	switch {
	case isApplication && bytes.HasPrefix(body, []byte(looping)):
		f.Plays = int(binary.LittleEndian.Uint16(body[len(looping):]))
		if f.Plays > 0 {
			f.Plays++ // the number is of repeats
		}
	case isApplication && bytes.HasPrefix(body, []byte(xmp)): // which is not split into sub-blocks
		packet, _, _ := bytes.Cut(body[len(xmp):], []byte("\x01\xff\xfe"))
		f.Comments = append(f.Comments, packet)
	default:
		var text []byte
		for ; body[0] != 0; body = body[1+int(body[0]):] {
			text = append(text, body[1:][:body[0]]...)
		}
		f.Comments = append(f.Comments, text)
	}
}
