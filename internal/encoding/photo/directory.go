package photo

import (
	"bytes"
	"slices"
)

// A Directory is the tags of one page of a TIFF file, or of one picture in an Exif block.
type Directory struct {
	// Offset is where it starts in the file.
	Offset uint32
	tiff
	list []byte
}

// Directories returns the chain of a TIFF structure, up to a limit. It is whole if it ends as it should.
func Directories(data []byte, limit int) (chain []Directory, isWhole bool) {
	t, next := openTIFF(data)
	seen := map[uint32]bool{}
	for len(next) == 4 && len(chain) < limit {
		offset := t.Uint32(next)
		if offset == 0 || seen[offset] {
			return chain, true
		}
		seen[offset] = true
		d := Directory{Offset: offset, tiff: t}
		d.list, next = t.directory(next)
		if len(d.list) > 0 {
			chain = append(chain, d)
		}
	}
	return chain, len(next) == 4 && t.Uint32(next) == 0
}

// The kinds of numbers (TIFF 6.0, section 2).
const kindShort, kindLong, kindRational, kindDirectory = 3, 4, 5, 13

// extent returns where an entry's value lies in the file. It is empty for one that fits in the entry.
func (d Directory) extent(raw []byte) (start, end int64) {
	sizes := [...]int64{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4} // by kind
	kind := int(d.Uint16(raw[2:]))
	if kind >= len(sizes) {
		return 0, 0
	}
	start, size := int64(d.Uint32(raw[8:])), sizes[kind]*int64(d.Uint32(raw[4:]))
	if size <= 4 || start+size > int64(len(d.data)) {
		return 0, 0
	}
	return start, start + size
}

func (d Directory) find(tag uint16) []byte {
	for raw := range slices.Chunk(d.list, entrySize) {
		if len(raw) == entrySize && d.Uint16(raw) == tag {
			return raw
		}
	}
	return nil
}

// Has reports whether the directory has a tag.
func (d Directory) Has(tag uint16) bool { return d.find(tag) != nil }

// Numbers returns a tag's whole numbers. A fraction gives two.
func (d Directory) Numbers(tag uint16) (numbers []uint32) {
	raw := d.find(tag)
	if raw == nil {
		return nil
	}
	kind, count, value := d.Uint16(raw[2:]), int64(d.Uint32(raw[4:])), raw[8:]
	if start, end := d.extent(raw); end > 0 {
		value = d.data[start:end]
	}
	switch kind {
	case kindShort:
		for i := range min(count, int64(len(value)/2)) {
			numbers = append(numbers, uint32(d.Uint16(value[2*i:])))
		}
	case kindLong, kindRational, kindDirectory:
		for i := range len(value) / 4 {
			numbers = append(numbers, d.Uint32(value[4*i:]))
		}
	}
	return numbers
}

// Number returns the first of a tag's numbers, or 0.
func (d Directory) Number(tag uint16) int {
	if numbers := d.Numbers(tag); len(numbers) > 0 {
		return int(numbers[0])
	}
	return 0
}

// Pieces returns the bytes that one tag's offsets and another's lengths point to, as far as the file has them.
func (d Directory) Pieces(offsetsTag, lengthsTag uint16) (pieces [][]byte, end int64) {
	offsets, lengths := d.Numbers(offsetsTag), d.Numbers(lengthsTag)
	for i := range min(len(offsets), len(lengths)) {
		start := int64(offsets[i])
		stop := start + int64(lengths[i])
		if stop > int64(len(d.data)) {
			break
		}
		pieces, end = append(pieces, d.data[start:stop]), max(end, stop)
	}
	return pieces, end
}

// The tags that point to a picture's data.
const (
	TagStrips                = 273
	TagStripLengths          = 279
	tagTiles, tagTileLengths = 324, 325
	tagJPEG, tagJPEGLength   = 513, 514
	tagInteroperability      = 0xA005
)

// End returns the offset past all that the directory uses: itself, its values, its pixels and its Exif.
func (d Directory) End() int64 {
	_, strips := d.Pieces(TagStrips, TagStripLengths)
	_, tiles := d.Pieces(tagTiles, tagTileLengths)
	_, stream := d.Pieces(tagJPEG, tagJPEGLength)
	end, exif := max(strips, tiles, stream), d.inner(tagExif)
	for _, own := range []Directory{d, exif, d.inner(tagGPS), exif.inner(tagInteroperability)} {
		end = max(end, int64(own.Offset)+int64(2+len(own.list)+4))
		for list := own.list; len(list) >= entrySize; list = list[entrySize:] {
			_, valueEnd := own.extent(list)
			end = max(end, valueEnd)
		}
	}
	return min(end, int64(len(d.data)))
}

// inner returns the directory that a tag points to. It is empty if there is none.
func (d Directory) inner(tag uint16) Directory {
	raw := d.find(tag)
	if raw == nil {
		return Directory{}
	}
	list, _ := d.directory(raw[8:])
	if list == nil {
		return Directory{}
	}
	return Directory{Offset: d.Uint32(raw[8:]), tiff: d.tiff, list: list}
}

// Exif returns the orientation in an Exif block, which is 0 if it has none, and its JPEG thumbnail.
func Exif(block []byte) (orientation int, thumbnail []byte) {
	const pictures = 2 // the main one, and the thumbnail
	chain, _ := Directories(bytes.TrimPrefix(block, []byte(exifHeader)), pictures)
	if len(chain) == 0 {
		return 0, nil
	}
	if pieces, _ := chain[len(chain)-1].Pieces(tagJPEG, tagJPEGLength); len(pieces) > 0 {
		thumbnail = pieces[0]
	}
	return chain[0].Number(tagOrientation), thumbnail
}
