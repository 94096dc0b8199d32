// Package photo reads and removes what a picture file says about itself:
// Exif, XMP, IPTC, comments and PNG text.
package photo

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/lacuna-mcp/lacuna/internal/diagnose"
)

// Notes are the parts of a picture's metadata that a person may have written.
// The strings are not always UTF-8.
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

// segmentHead is a JPEG segment's marker and length.
const segmentHead = 4

func splitJPEG(data []byte) (picture []byte, metadata [][]byte) {
	picture = make([]byte, 0, len(data))
	at := 0
	for start, end := range diagnose.JPEGNotes(data) {
		segment := data[start:end]
		kept := orientationOnly(segment)
		picture, at = append(append(picture, data[at:start]...), kept...), end
		if !bytes.Equal(kept, segment) {
			metadata = append(metadata, segment)
		}
	}
	return append(picture, data[at:]...), metadata
}

// Read returns the notes in a JPEG, PNG or TIFF file.
func Read(data []byte) (n Notes) {
	picture, metadata := Split(data)
	budget := int64(maxInflated)
	for _, piece := range metadata {
		switch {
		case picture == nil:
			n.readExif(piece)
		case bytes.HasPrefix(data, []byte(jpegSignature)):
			n.readSegment(piece[min(segmentHead, len(piece)):])
		case len(piece) >= chunkFraming:
			n.readChunk(string(piece[4:chunkHead]), piece[chunkHead:len(piece)-4], &budget)
		}
	}
	return n
}

func (n *Notes) readSegment(body []byte) {
	label, rest, _ := bytes.Cut(body, []byte{0})
	switch string(label) {
	case "Exif":
		n.readExif(bytes.TrimPrefix(body, []byte(exifHeader)))
	case "http://ns.adobe.com/xap/1.0/":
		n.readXMP(string(rest))
	case "Photoshop 3.0":
		n.readIPTC(rest)
	default:
		n.add(string(label), false)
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
		if text = fields[len(fields)-1]; compressed {
			text = inflate(text, budget)
		}
	}
	switch key := string(keyword); key {
	case "XML:com.adobe.xmp":
		n.readXMP(string(text))
	case "Software", "Creation Time":
	default:
		if !bytes.HasPrefix(keyword, []byte("Raw profile type")) && !bytes.HasPrefix(keyword, []byte("date:")) {
			n.add(string(text), key == "Author" || key == "Copyright")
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

func (n *Notes) add(text string, isAuthor bool) {
	if isAuthor {
		n.Authors = append(n.Authors, text)
	} else {
		n.Texts = append(n.Texts, text)
	}
}
