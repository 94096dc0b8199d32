package photo

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// Tags of TIFF 6.0 and Exif 2.3, and those that Windows adds.
const (
	tagDocument, tagDescription, tagOrientation = 0x010D, 0x010E, 0x0112
	tagArtist, tagCopyright, tagOwner           = 0x013B, 0x8298, 0xA430
	tagExif, tagGPS, tagLatitude, tagComment    = 0x8769, 0x8825, 0x0002, 0x9286
	tagXMP                                      = 0x02BC
	tagXPTitle, tagXPAuthor, tagXPSubject       = 0x9C9B, 0x9C9D, 0x9C9F
)

// A tiff is the structure that holds Exif.
type tiff struct {
	binary.ByteOrder
	data []byte
}

// openTIFF also returns the offset of the first directory. Other data has no entries.
func openTIFF(data []byte) (t tiff, first []byte) {
	switch {
	case len(data) < 8:
	case string(data[:4]) == "II*\x00":
		return tiff{binary.LittleEndian, data}, data[4:8]
	case string(data[:4]) == "MM\x00*":
		return tiff{binary.BigEndian, data}, data[4:8]
	}
	return tiff{}, nil
}

// entries yields each tag of a directory once, with four bytes that are its value,
// or with all of a longer value that is made of single bytes.
func (t tiff) entries(offset []byte) iter.Seq2[uint16, []byte] {
	const entrySize, typeASCII, typeUndefined = 12, 2, 7
	return func(yield func(uint16, []byte) bool) {
		if len(offset) != 4 || int64(t.Uint32(offset))+2 > int64(len(t.data)) {
			return
		}
		list, seen := t.data[t.Uint32(offset):], map[uint16]bool{}
		for left, e := t.Uint16(list), list[2:]; left > 0 && len(e) >= entrySize; left, e = left-1, e[entrySize:] {
			tag, kind, size, value := t.Uint16(e), t.Uint16(e[2:]), int64(t.Uint32(e[4:])), e[8:entrySize]
			if at := int64(t.Uint32(value)); (kind <= typeASCII || kind == typeUndefined) && size > 4 && at+size <= int64(len(t.data)) {
				value = t.data[at : at+size]
			}
			if !seen[tag] && !yield(tag, value) {
				return
			}
			seen[tag] = true
		}
	}
}

func (n *Notes) readExif(data []byte) {
	t, first := openTIFF(data)
	for tag, value := range t.entries(first) {
		switch tag {
		case tagExif:
			for tag, value := range t.entries(value) {
				n.readTag(t, tag, value)
			}
		case tagGPS:
			for tag := range t.entries(value) {
				n.Located = n.Located || tag == tagLatitude
			}
		default:
			n.readTag(t, tag, value)
		}
	}
}

func (n *Notes) readTag(t tiff, tag uint16, value []byte) {
	const charsetSize = 8
	switch {
	case tag == tagXMP:
		n.readXMP(string(value))
		return
	case tag >= tagXPTitle && tag <= tagXPSubject:
		value = fromUTF16(value, binary.LittleEndian)
	case tag == tagComment && bytes.HasPrefix(value, []byte("UNICODE\x00")):
		value = fromUTF16(value[charsetSize:], t.ByteOrder)
	case tag == tagComment:
		value = value[min(charsetSize, len(value)):]
	case tag != tagDocument && tag != tagDescription && tag != tagArtist && tag != tagCopyright && tag != tagOwner:
		return
	}
	n.add(strings.ReplaceAll(string(value), "\x00", " "), tag == tagArtist || tag == tagCopyright || tag == tagOwner || tag == tagXPAuthor)
}

func fromUTF16(text []byte, order binary.ByteOrder) []byte {
	text, _ = unicode.UTF16(unicode.Endianness(order != binary.BigEndian), unicode.UseBOM).NewDecoder().Bytes(text) // bad units are replaced, never refused
	return text
}

// orientationOnly returns an Exif segment that turns a JPEG as the given segment does, or nil if that does not.
func orientationOnly(segment []byte) []byte {
	t, first := openTIFF(bytes.TrimPrefix(segment[min(segmentHead, len(segment)):], []byte(exifHeader)))
	for tag, value := range t.entries(first) {
		if turn := t.Uint16(value); tag == tagOrientation && turn > 1 {
			const head = "\xff\xe1\x00\x22" + exifHeader + "MM\x00*\x00\x00\x00\x08" + "\x00\x01" + "\x01\x12\x00\x03\x00\x00\x00\x01"
			return append(binary.BigEndian.AppendUint16([]byte(head), turn), 0, 0, 0, 0, 0, 0)
		}
	}
	return nil
}

// readXMP reads the properties of a packet, which are elements or attributes alike.
func (n *Notes) readXMP(packet string) {
	type property struct{ prefix, local string }
	open := []property{{}}
	for s := xmlscan.NewScanner(packet); s.Next(); {
		top := open[len(open)-1]
		switch s.Kind {
		case xmlscan.StartTag:
			if s.Prefix != "rdf" { // which only lists a property's values
				top = property{s.Prefix, s.Local}
			}
			open = append(open, top)
			for _, a := range s.Attrs {
				n.addProperty(a.Prefix, a.Local, a.Value())
			}
		case xmlscan.EndTag:
			open = open[:len(open)-1]
		case xmlscan.CharData:
			n.addProperty(top.prefix, top.local, s.Text())
		}
	}
}

func (n *Notes) addProperty(prefix, local, value string) {
	switch prefix {
	case "", "x", "xml", "xmlns", "rdf", "xmp", "xap", "xmpMM", "xapMM", "stEvt", "stRef", "xmpG", "xmpGImg", "xmpTPg", "crs", "aux", "exifEX":
		// A program's own settings and ids.
	case "exif", "tiff":
		if n.Located = n.Located || local == "GPSLatitude"; local == "UserComment" || local == "ImageDescription" {
			n.add(value, false)
		}
	default:
		if local != "DocumentAncestors" && local != "LegacyIPTCDigest" && strings.TrimSpace(value) != "" {
			n.add(value, local == "creator" || local == "rights" || local == "Credit" || strings.HasPrefix(local, "Ci") && local != "City")
		}
	}
}

// readIPTC reads the application record among Photoshop's resources.
func (n *Notes) readIPTC(resources []byte) {
	const keywords, byLine, credit, copyright, contact = 25, 80, 110, 116, 118
	_, rest, _ := bytes.Cut(resources, []byte("8BIM\x04\x04"))
	for rest = rest[max(bytes.IndexByte(rest[:min(len(rest), 8)], 0x1C), 0):]; len(rest) >= 5 && rest[0] == 0x1C; {
		record, set, end := rest[1], rest[2], min(5+int(binary.BigEndian.Uint16(rest[3:])), len(rest))
		if record == 2 && set > 0 && (set <= keywords || set >= byLine) {
			n.add(string(rest[5:end]), set == byLine || set == credit || set == copyright || set == contact)
		}
		rest = rest[end:]
	}
}
