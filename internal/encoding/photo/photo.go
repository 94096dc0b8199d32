// Package photo reads and removes what a picture file says about itself:
// Exif, XMP, IPTC, comments and PNG text.
package photo

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// Notes are the parts of a picture's metadata that a person may have written.
// The strings are decoded, and never empty. Serial numbers, ids and other things that a program made up are left out.
type Notes struct {
	Texts   []string
	Authors []string
	Located bool // it says where the picture was taken
}

const (
	pngSignature  = "\x89PNG\r\n\x1a\n"
	jpegSignature = "\xff\xd8"
	exifHeader    = "Exif\x00\x00"
	// maxInflated bounds the compressed text of one picture.
	maxInflated = 16 << 20
)

// Split separates the metadata of a JPEG or PNG from the picture, which keeps its
// orientation. Of any other format, or a damaged PNG, all may be text and picture is nil.
func Split(data []byte) (picture []byte, metadata [][]byte) {
	switch {
	case bytes.HasPrefix(data, []byte(pngSignature)):
		return splitPNG(data)
	case bytes.HasPrefix(data, []byte(jpegSignature)):
		return splitJPEG(data)
	}
	return nil, [][]byte{data}
}

// A PNG chunk is a length, a type, the data and a checksum, all but the data of four bytes.
const chunkHead, chunkFraming = 8, 12

func splitPNG(data []byte) (picture []byte, metadata [][]byte) {
	picture = append(make([]byte, 0, len(data)), pngSignature...)
	for rest := data[len(pngSignature):]; len(rest) >= chunkFraming; {
		size := int64(binary.BigEndian.Uint32(rest)) + chunkFraming
		if size > int64(len(rest)) {
			break
		}
		switch string(rest[4:chunkHead]) {
		case "tEXt", "zTXt", "iTXt", "eXIf":
			metadata = append(metadata, rest[:size])
		case "IEND":
			if size < int64(len(rest)) {
				metadata = append(metadata, rest[size:])
			}
			return append(picture, rest[:size]...), metadata
		default:
			picture = append(picture, rest[:size]...)
		}
		rest = rest[size:]
	}
	return nil, [][]byte{data}
}

// Read returns the notes in a JPEG, PNG, GIF, TIFF or WebP file.
func Read(data []byte) (n Notes) {
	switch {
	case bytes.HasPrefix(data, []byte(jpegSignature)):
		n.readJPEG(data)
	case bytes.HasPrefix(data, []byte(pngSignature)):
		n.readPNG(data)
	case bytes.HasPrefix(data, []byte(gifSignature)):
		n.readGIF(data)
	case bytes.HasPrefix(data, []byte("RIFF")):
		n.readWebP(data)
	default:
		n.readTIFF(data)
	}
	return n
}

// readWebP walks the chunks of a RIFF file: each is a type, a length, and data padded to an even length.
func (n *Notes) readWebP(data []byte) {
	const fileHead = 12
	for rest := data[min(fileHead, len(data)):]; len(rest) >= chunkHead; {
		end := int(min(chunkHead+int64(binary.LittleEndian.Uint32(rest[4:])), int64(len(rest))))
		switch string(rest[:4]) {
		case "EXIF":
			n.readExif(bytes.TrimPrefix(rest[chunkHead:end], []byte(exifHeader)))
		case "XMP ":
			n.readXMP(rest[chunkHead:end])
		}
		rest = rest[min(end+end%2, len(rest)):]
	}
}

func (n *Notes) readPNG(data []byte) {
	_, chunks := splitPNG(data)
	budget := int64(maxInflated)
	for _, chunk := range chunks {
		if len(chunk) >= chunkFraming {
			n.readChunk(string(chunk[4:chunkHead]), chunk[chunkHead:len(chunk)-4], &budget)
		}
	}
}

func (n *Notes) readChunk(kind string, body []byte, budget *int64) {
	keyword, text, _ := bytes.Cut(body, []byte{0})
	switch {
	case kind == "eXIf":
		n.readExif(body)
		return
	case len(text) < 2, !slices.Contains([]string{"tEXt", "zTXt", "iTXt"}, kind):
		return
	case kind == "zTXt":
		text = inflate(text[1:], budget)
	case kind == "iTXt": // a compression flag and method, a language and a translated keyword come first
		fields, compressed := bytes.SplitN(text[2:], []byte{0}, 3), text[0] != 0
		text = fields[len(fields)-1]
		if compressed {
			text = inflate(text, budget)
		}
	}
	switch key := string(keyword); key {
	case "XML:com.adobe.xmp":
		n.readXMP(text)
	case "Software", "Creation Time":
	default:
		if !bytes.HasPrefix(keyword, []byte("Raw profile type")) && !bytes.HasPrefix(keyword, []byte("date:")) {
			n.add(text, key == "Author" || key == "Copyright")
		}
	}
}

func inflate(data []byte, budget *int64) []byte {
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(r, *budget)) // what comes before any damage is still read
	*budget -= int64(len(text))
	return text
}
