package photo

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// The markers of JPEG segments (ITU-T T.81, table B.1).
const (
	markerAPP1, markerAPP13, markerComment = 0xE1, 0xED, 0xFE
	markerStartOfScan, markerFill          = 0xDA, 0xFF
)

// segmentHead is a JPEG segment's marker and length.
const segmentHead = 4

// JPEGNotes yields the range of each segment of a JPEG file that describes the
// picture but is not needed to draw it: APP1 (Exif, XMP), APP13 (IPTC) and comments.
func JPEGNotes(data []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if !bytes.HasPrefix(data, []byte(jpegSignature)) {
			return
		}
		for at := len(jpegSignature); at+segmentHead <= len(data); {
			marker := data[at+1]
			if data[at] != markerFill || marker == markerFill || marker == 0 {
				at++ // decoders step over whatever stands between segments
				continue
			}
			end := min(at+2+int(binary.BigEndian.Uint16(data[at+2:])), len(data))
			isNote := marker == markerAPP1 || marker == markerAPP13 || marker == markerComment
			if marker == markerStartOfScan || isNote && !yield(at, end) {
				return
			}
			at = end
		}
	}
}

func splitJPEG(data []byte) (picture []byte, metadata [][]byte) {
	picture = make([]byte, 0, len(data))
	at := 0
	for start, end := range JPEGNotes(data) {
		segment := data[start:end]
		kept := orientationOnly(segment)
		picture, at = append(append(picture, data[at:start]...), kept...), end
		if !bytes.Equal(kept, segment) {
			metadata = append(metadata, segment)
		}
	}
	return append(picture, data[at:]...), metadata
}

// orientationOnly returns an Exif segment that turns a JPEG as the given segment does, or nil if that does not.
func orientationOnly(segment []byte) []byte {
	const head = "\xff\xe1\x00\x22" + exifHeader + "MM\x00*\x00\x00\x00\x08" + // a segment and a TIFF header
		"\x00\x01" + "\x01\x12\x00\x03\x00\x00\x00\x01" // one entry, up to its value
	t, first := openTIFF(bytes.TrimPrefix(segment[min(segmentHead, len(segment)):], []byte(exifHeader)))
	for e := range t.entries(first) {
		if turn := t.Uint16(e.value); e.tag == tagOrientation && turn > 1 {
			return append(binary.BigEndian.AppendUint16([]byte(head), turn), 0, 0, 0, 0, 0, 0)
		}
	}
	return nil
}

func (n *Notes) readJPEG(data []byte) {
	const extensionHead = 32 + 4 + 4 // a digest, the whole length, and this portion's offset
	var extendedXMP []byte
	for start, end := range JPEGNotes(data) {
		body := data[min(start+segmentHead, end):end]
		label, rest, _ := bytes.Cut(body, []byte{0})
		switch string(label) {
		case "Exif":
			n.readExif(bytes.TrimPrefix(body, []byte(exifHeader)))
		case "http://ns.adobe.com/xap/1.0/":
			n.readXMP(rest)
		case "http://ns.adobe.com/xmp/extension/":
			extendedXMP = append(extendedXMP, rest[min(extensionHead, len(rest)):]...)
		case "Photoshop 3.0":
			n.readPhotoshop(rest)
		default:
			n.readUnknown(body)
		}
	}
	n.readXMP(extendedXMP)
}
