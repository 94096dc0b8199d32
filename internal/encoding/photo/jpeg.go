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
	markerAPP0, markerAPP14, markerAPP15   = 0xE0, 0xEE, 0xEF
	markerFirstRestart, markerEnd          = 0xD0, 0xD9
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

// A Segment is one marker of a JPEG file with its data, at [Start:End]. That of a scan ends with the scan's header.
type Segment struct {
	Marker     byte
	Start, End int
	Body       []byte
}

// JPEGSegments returns the segments of a JPEG file, also those between its scans, and where the picture ends.
func JPEGSegments(data []byte) (segments []Segment, end int) {
	for at := len(jpegSignature); ; {
		skipped := bytes.IndexByte(data[min(at, len(data)):], markerFill)
		at += skipped
		if skipped < 0 || at+2 > len(data) {
			return segments, len(data)
		}
		marker := data[at+1]
		isRestart := marker >= markerFirstRestart && marker < markerEnd
		switch {
		case marker == markerEnd:
			return segments, at + 2
		case marker == 0, marker == markerFill, isRestart, at+segmentHead > len(data):
			at++
		default:
			stop := min(at+2+int(binary.BigEndian.Uint16(data[at+2:])), len(data))
			segments = append(segments, Segment{marker, at, stop, data[min(at+segmentHead, stop):stop]})
			at = stop
		}
	}
}

// IsLabelled reports whether the segment is an application's, and begins with its label.
func (s Segment) IsLabelled(label string) bool {
	return s.Marker >= markerAPP0 && s.Marker <= markerAPP15 && bytes.HasPrefix(s.Body, []byte(label))
}

// IsDensity reports whether the segment is a JFIF header without a thumbnail.
func (s Segment) IsDensity() bool {
	const size = 14
	return s.IsLabelled("JFIF\x00") && len(s.Body) == size
}

// IsProfile reports whether the segment holds some of a colour profile.
func (s Segment) IsProfile() bool { return s.IsLabelled("ICC_PROFILE\x00") }

// isNote reports whether a viewer can draw the picture without the segment.
func (s Segment) isNote() bool {
	isNeeded := s.IsDensity() || s.IsProfile() || s.Marker == markerAPP14 // which says how colours are coded
	return s.Marker == markerComment || s.IsLabelled("") && !isNeeded
}

func splitJPEG(data []byte) (picture []byte, metadata [][]byte) {
	picture = make([]byte, 0, len(data))
	segments, end := JPEGSegments(data)
	at := 0
	for _, s := range segments {
		if !s.isNote() {
			continue
		}
		segment := data[s.Start:s.End]
		kept := orientationOnly(segment)
		picture, at = append(append(picture, data[at:s.Start]...), kept...), s.End
		if !bytes.Equal(kept, segment) {
			metadata = append(metadata, segment)
		}
	}
	if end < len(data) {
		metadata = append(metadata, data[end:])
	}
	return append(picture, data[at:end]...), metadata
}

// orientationOnly returns an Exif segment that turns a JPEG as the given segment does, or nil if that does not.
func orientationOnly(segment []byte) []byte {
	orientation, _ := Exif(segment[min(segmentHead, len(segment)):])
	return OrientationSegment(orientation)
}

// OrientationSegment returns an Exif segment with nothing but an orientation, or nil for an upright picture.
func OrientationSegment(orientation int) []byte {
	const head = "\xff\xe1\x00\x22" + exifHeader + "MM\x00*\x00\x00\x00\x08" + // a segment and a TIFF header
		"\x00\x01" + "\x01\x12\x00\x03\x00\x00\x00\x01" // one entry, up to its value
	if orientation <= 1 {
		return nil
	}
	return append(binary.BigEndian.AppendUint16([]byte(head), uint16(orientation)), 0, 0, 0, 0, 0, 0)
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
