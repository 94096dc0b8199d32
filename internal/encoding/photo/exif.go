package photo

import (
	"bytes"
	"encoding/binary"
	"iter"

	"golang.org/x/text/encoding/unicode"
)

// Tags of TIFF 6.0 and Exif 2.3, and those that Windows adds.
const (
	tagArtist, tagCopyright, tagOwner     = 0x013B, 0x8298, 0xA430
	tagExif, tagGPS, tagLatitude          = 0x8769, 0x8825, 0x0002
	tagOrientation, tagComment            = 0x0112, 0x9286
	tagXMP, tagIPTC                       = 0x02BC, 0x83BB
	tagXPTitle, tagXPAuthor, tagXPSubject = 0x9C9B, 0x9C9D, 0x9C9F
)

// isCameraTag reports whether a tag's text is a device's or program's own: its make, serial number, id or clock.
func isCameraTag(tag uint16) bool {
	switch tag {
	case 0x010F, 0x0110, 0x0131, 0x0132, // Make, Model, Software, DateTime
		0x9003, 0x9004, 0x9010, 0x9011, 0x9012, 0x9290, 0x9291, 0x9292, // times, their zones and fractions
		0xA420, 0xA431, 0xA433, 0xA434, 0xA435, // ImageUniqueID, BodySerialNumber, and the lens
		0xC614, 0xC62F: // DNG's UniqueCameraModel and CameraSerialNumber
		return true
	}
	return false
}

// A tiff is the structure that holds Exif.
type tiff struct {
	binary.ByteOrder
	data []byte
}

// An entry is one tag of a directory.
type entry struct {
	tag, kind uint16
	// value is the four bytes in the entry, or all of a longer value that is made of single bytes.
	value []byte
}

const (
	entrySize                = 12
	kindASCII, kindUndefined = 2, 7
)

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

// directory returns the bytes of a directory's entries, and the offset of the next directory.
func (t tiff) directory(offset []byte) (entries, next []byte) {
	if len(offset) != 4 || t.Uint32(offset) == 0 || int64(t.Uint32(offset))+2 > int64(len(t.data)) {
		return nil, nil
	}
	list := t.data[t.Uint32(offset):]
	end := min(2+entrySize*int(t.Uint16(list)), len(list))
	return list[2:end], list[end:min(end+4, len(list))]
}

func (t tiff) entries(offset []byte) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for list, _ := t.directory(offset); len(list) >= entrySize; list = list[entrySize:] {
			e := entry{t.Uint16(list), t.Uint16(list[2:]), list[8:entrySize]}
			size, at := int64(t.Uint32(list[4:])), int64(t.Uint32(e.value))
			isBytes := e.kind <= kindASCII || e.kind == kindUndefined
			switch {
			case isBytes && size > 4 && at+size <= int64(len(t.data)):
				e.value = t.data[at : at+size]
			case size > 4:
				e.kind = kindUndefined // the four bytes are an offset, not text
			}
			if !yield(e) {
				return
			}
		}
	}
}

// readExif reads an Exif block. Editors leave old text in one, so it also searches the bytes that no tag claims.
func (n *Notes) readExif(data []byte) {
	data = bytes.Clone(data)
	for _, value := range n.readTIFF(data) {
		clear(value)
	}
	n.addStrings(data)
}

// readTIFF reads the tags of every page, and returns their values.
func (n *Notes) readTIFF(data []byte) (values [][]byte) {
	t, first := openTIFF(data)
	// Directories can form a loop, and values overlap. A sound file is read well within this.
	budget := 4 * len(data)
	for queue := [][]byte{first}; len(queue) > 0 && budget > 0; queue = queue[1:] {
		if _, next := t.directory(queue[0]); next != nil {
			queue = append(queue, next)
		}
		budget -= entrySize
		for e := range t.entries(queue[0]) {
			budget -= entrySize + len(e.value)
			if budget < 0 {
				break
			}
			values = append(values, e.value)
			switch e.tag {
			case tagExif:
				queue = append(queue, e.value)
			case tagGPS:
				for place := range t.entries(e.value) {
					n.Located = n.Located || place.tag == tagLatitude
					values, budget = append(values, place.value), budget-entrySize
				}
			default:
				n.readTag(t, e)
			}
		}
	}
	return values
}

func (n *Notes) readTag(t tiff, e entry) {
	const charsetSize = 8
	isAuthor := e.tag == tagArtist || e.tag == tagCopyright || e.tag == tagOwner || e.tag == tagXPAuthor
	switch {
	case e.tag == tagXMP:
		n.readXMP(e.value)
	case e.tag == tagIPTC:
		n.readIPTC(e.value)
	case e.tag >= tagXPTitle && e.tag <= tagXPSubject:
		n.add(fromUTF16(e.value, binary.LittleEndian), isAuthor)
	case e.tag == tagComment && bytes.HasPrefix(e.value, []byte("UNICODE\x00")):
		n.add(fromUTF16(e.value[charsetSize:], t.ByteOrder), false)
	case e.tag == tagComment:
		text := bytes.TrimPrefix(e.value, []byte("ASCII\x00")) // some programs leave the character set out
		n.add(text, false)
	case isAuthor, e.kind == kindASCII && !isCameraTag(e.tag):
		n.add(e.value, isAuthor)
	}
}

func fromUTF16(text []byte, order binary.ByteOrder) []byte {
	decoder := unicode.UTF16(unicode.Endianness(order != binary.BigEndian), unicode.UseBOM).NewDecoder()
	text, _ = decoder.Bytes(text) // bad units are replaced, never refused
	return text
}
