package pixmap

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"slices"
)

// PNGSignature begins every PNG file.
const PNGSignature = "\x89PNG\r\n\x1a\n"

// A Chunk is a piece of a PNG or WebP file.
type Chunk struct {
	Kind string
	Body []byte
}

// PNGChunks returns the whole chunks of a PNG file, and where the last ends.
func PNGChunks(data []byte) (chunks []Chunk, end int) {
	const head, framing = 8, 12 // a length and a kind come first, and a checksum last
	for end = len(PNGSignature); end+framing <= len(data); {
		size := int64(binary.BigEndian.Uint32(data[end:]))
		if size > int64(len(data)-end-framing) {
			break
		}
		chunk := Chunk{string(data[end+4 : end+head]), data[end+head:][:size]}
		chunks, end = append(chunks, chunk), end+framing+int(size)
		if chunk.Kind == "IEND" {
			break
		}
	}
	return chunks, end
}

// JoinPNG returns the file that has the chunks, and an end.
func JoinPNG(chunks []Chunk) []byte {
	file := []byte(PNGSignature)
	for _, c := range slices.Concat(chunks, []Chunk{{Kind: "IEND"}}) {
		file = binary.BigEndian.AppendUint32(file, uint32(len(c.Body)))
		start := len(file)
		file = append(append(file, c.Kind...), c.Body...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
	}
	return file
}

func (f *File) readPNG() (end int, err error) {
	config, err := png.DecodeConfig(bytes.NewReader(f.Data))
	chunks, end := PNGChunks(f.Data)
	if err != nil || len(chunks) == 0 || chunks[0].Kind != "IHDR" || chunks[len(chunks)-1].Kind != "IEND" {
		return 0, ErrFormat
	}
	decode := func() (image.Image, error) { return png.Decode(bytes.NewReader(f.Data)) }
	f.Frames = []Frame{{Size: image.Pt(config.Width, config.Height), decode: decode}}
	if slices.ContainsFunc(chunks, func(c Chunk) bool { return c.Kind == "fdAT" }) {
		err = f.readAPNG(chunks)
	}
	for _, c := range chunks {
		if c.Kind == "eXIf" {
			f.addExif(c.Body)
		}
	}
	return end, err
}

// readAPNG makes each frame of an animation a PNG of its own (PNG, third edition, section 11.3.6).
func (f *File) readAPNG(chunks []Chunk) error {
	const animationSize, controlSize, sequenceSize = 8, 26, 4
	poster := f.Frames[0]
	poster.Poster = true
	f.Frames, f.Animated = nil, true
	var palette []Chunk
	var current *[]Chunk // the data of the last frame
	for _, c := range chunks {
		switch {
		case c.Kind == "PLTE", c.Kind == "tRNS":
			palette = append(palette, c)
		case c.Kind == "acTL" && len(c.Body) == animationSize:
			f.Plays = int(binary.BigEndian.Uint32(c.Body[4:]))
		case c.Kind == "fcTL" && len(c.Body) == controlSize:
			frame, pixels := apngFrame(poster.Size, c.Body), new([]Chunk)
			if frame.area.Empty() {
				return ErrFormat
			}
			header := Chunk{"IHDR", slices.Concat(c.Body[4:12], chunks[0].Body[8:])} // with the frame's size
			frame.decode = func() (image.Image, error) {
				return png.Decode(bytes.NewReader(JoinPNG(slices.Concat([]Chunk{header}, palette, *pixels))))
			}
			f.Frames, current = append(f.Frames, frame), pixels
		case c.Kind == "IDAT" && current != nil:
			*current = append(*current, c)
		case c.Kind == "IDAT":
			f.Frames = []Frame{poster}
		case c.Kind == "fdAT" && current != nil && len(c.Body) >= sequenceSize:
			*current = append(*current, Chunk{"IDAT", c.Body[sequenceSize:]})
		case c.Kind == "fdAT":
			return ErrFormat
		}
		if len(f.Frames) > MaxFrames {
			return ErrTooLong
		}
	}
	return nil
}

// apngFrame reads a frame control chunk.
func apngFrame(size image.Point, control []byte) Frame {
	point := func(at int) image.Point {
		return image.Pt(int(binary.BigEndian.Uint32(control[at:])), int(binary.BigEndian.Uint32(control[at+4:])))
	}
	ticks, perSecond := int(binary.BigEndian.Uint16(control[20:])), int(binary.BigEndian.Uint16(control[22:]))
	return Frame{Size: size, Milliseconds: 1000 * ticks / cmp.Or(perSecond, 100), patch: patch{
		area:     image.Rectangle{Max: point(4)}.Add(point(12)),
		disposal: min(disposal(control[24]), restore),
		replaces: control[25] == 0,
	}}
}
