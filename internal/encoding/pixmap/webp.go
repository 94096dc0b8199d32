package pixmap

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"

	"golang.org/x/image/webp"
)

// The flags of a WebP file's extended header (RFC 9649, section 2.7).
const (
	WebPAnimation = 1 << 1
	WebPAlpha     = 1 << 4
	WebPProfile   = 1 << 5
)

const riffHead, webpHead = 8, 12

// WebPChunks returns the whole chunks of a WebP file, and where the file ends.
func WebPChunks(data []byte) (chunks []Chunk, end int) {
	end = int(min(riffHead+int64(binary.LittleEndian.Uint32(data[4:])), int64(len(data))))
	return riffChunks(data[min(webpHead, end):end]), end
}

func riffChunks(data []byte) (chunks []Chunk) {
	for len(data) >= riffHead {
		size := int64(binary.LittleEndian.Uint32(data[4:]))
		if size > int64(len(data)-riffHead) {
			break
		}
		chunks = append(chunks, Chunk{string(data[:4]), data[riffHead:][:size]})
		data = data[min(riffHead+size+size%2, int64(len(data))):]
	}
	return chunks
}

// AppendRIFF appends chunks as a WebP file has them.
func AppendRIFF(data []byte, chunks ...Chunk) []byte {
	for _, c := range chunks {
		data = binary.LittleEndian.AppendUint32(append(data, c.Kind...), uint32(len(c.Body)))
		data = append(append(data, c.Body...), make([]byte, len(c.Body)%2)...)
	}
	return data
}

// JoinWebP returns the file with an extended header and the chunks.
func JoinWebP(size image.Point, flags byte, chunks []Chunk) []byte {
	header := Chunk{"VP8X", AppendUint24([]byte{flags, 0, 0, 0}, size.X-1, size.Y-1)}
	return AppendRIFF(nil, Chunk{"RIFF", AppendRIFF(AppendRIFF([]byte("WEBP"), header), chunks...)})
}

// AppendUint24 appends numbers of three bytes, the lowest first.
func AppendUint24(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = append(data, byte(n), byte(n>>8), byte(n>>16))
	}
	return data
}

func uint24(data []byte) int { return int(data[0]) | int(data[1])<<8 | int(data[2])<<16 }

func (f *File) readWebP() (end int, err error) {
	const animationSize, frameHead = 6, 16
	config, err := webp.DecodeConfig(bytes.NewReader(f.Data))
	if err != nil {
		return 0, ErrFormat
	}
	size := image.Pt(config.Width, config.Height)
	chunks, end := WebPChunks(f.Data)
	if isCutShort := riffHead+int64(binary.LittleEndian.Uint32(f.Data[4:])) > int64(end)+1; isCutShort {
		return 0, ErrFormat
	}
	for _, c := range chunks {
		switch {
		case c.Kind == "ANIM" && len(c.Body) == animationSize:
			f.Plays = int(binary.LittleEndian.Uint16(c.Body[4:]))
		case c.Kind == "ANMF" && len(c.Body) >= frameHead:
			frame := Frame{Size: size, Milliseconds: uint24(c.Body[12:]), patch: webpPatch(c.Body)}
			frame.decode = webpDecoder(frame.area.Size(), riffChunks(c.Body[frameHead:]))
			f.Frames, f.Animated = append(f.Frames, frame), true
		}
	}
	if !f.Animated {
		f.Frames = []Frame{{Size: size, decode: webpDecoder(size, chunks)}}
	}
	for _, c := range chunks {
		if c.Kind == "EXIF" {
			f.addExif(c.Body)
		}
	}
	return end, nil
}

// webpPatch reads the head of an animation's frame.
func webpPatch(head []byte) patch {
	corner, size := image.Pt(uint24(head), uint24(head[3:])).Mul(2), image.Pt(uint24(head[6:])+1, uint24(head[9:])+1)
	flags := head[15]
	return patch{area: image.Rectangle{Max: size}.Add(corner), disposal: disposal(flags & 1), replaces: flags&2 != 0}
}

// webpDecoder gives the library a file with nothing but one picture's chunks.
func webpDecoder(size image.Point, chunks []Chunk) func() (image.Image, error) {
	return func() (image.Image, error) {
		pixels := slices.DeleteFunc(slices.Clone(chunks), func(c Chunk) bool {
			return c.Kind != "ALPH" && c.Kind != "VP8 " && c.Kind != "VP8L"
		})
		var flags byte
		if len(pixels) > 0 && pixels[0].Kind == "ALPH" {
			flags = WebPAlpha
		}
		picture, err := webp.Decode(bytes.NewReader(JoinWebP(size, flags, pixels)))
		switch lossy := picture.(type) {
		case *image.YCbCr:
			widenLevels(lossy)
		case *image.NYCbCrA:
			widenLevels(&lossy.YCbCr)
		}
		return picture, err
	}
}

// widenLevels takes samples from the ranges of video (ITU-R BT.601), which lossy WebP has, to those of JPEG,
// which package image assumes. White would otherwise be grey.
func widenLevels(picture *image.YCbCr) {
	const black, lumaRange, grey, chromaRange = 16, 219, 128, 224
	for i, y := range picture.Y {
		picture.Y[i] = uint8(min(max((int(y)-black)*0xFF/lumaRange, 0), 0xFF))
	}
	for _, plane := range [][]uint8{picture.Cb, picture.Cr} {
		for i, c := range plane {
			plane[i] = uint8(min(max(grey+(int(c)-grey)*0xFF/chromaRange, 0), 0xFF))
		}
	}
}
