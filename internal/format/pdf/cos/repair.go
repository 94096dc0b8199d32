package cos

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// indexHolds reports whether each offset leads to its object. pdfcpu takes whatever is there.
func (d *Document) indexHolds() bool {
	for _, number := range d.topLevel {
		offset := d.at(number).offset
		if c, ok := nextHeader(readRange(d.source, offset, offset+40), 0); !ok || c.number != number {
			return false
		}
	}
	return true
}

// missesEncryption reports whether the trailer holds /Encrypt directly, which pdfcpu ignores.
func (d *Document) missesEncryption() bool {
	ends := append(readRange(d.source, 0, 4096), readRange(d.source, d.source.Size()-4096, d.source.Size())...)
	return d.cipher == nil && slices.ContainsFunc(bytes.Split(ends, []byte("/Encrypt"))[1:], func(after []byte) bool {
		return (&Lexer{Data: after}).Next().Kind == TokenDictOpen
	})
}

// correctLengths reads again each stream whose /Length is wrong. pdfcpu believes
// it, and viewers do not, so text could be shown that we never read.
func (d *Document) correctLengths() {
	slices.SortFunc(d.payload, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	slack := int64(len(" \r\n\r\nendstream"))
	if d.cipher != nil {
		slack += 2 * aes.BlockSize // pdfcpu gives the length after decryption
	}
	for i := range d.payload {
		p, limit := &d.payload[i], d.source.Size()
		if bytes.Contains(readRange(d.source, p.end, p.end+slack), []byte("endstream")) {
			continue
		}
		if i+1 < len(d.payload) {
			limit = d.payload[i+1].start
		}
		if rest := readRange(d.source, p.start, limit); bytes.Contains(rest, []byte("endstream")) {
			p.stream.raw = rest[:streamSize(nil, rest)]
			if p.end = p.start + int64(len(p.stream.raw)); d.cipher != nil {
				p.stream.raw = d.cipher.apply(d.cipher.streams, p.number, p.generation, p.stream.raw, decryptAES)
			}
		}
	}
}

func (d *Document) isNullAt(offset int64) bool {
	data := readRange(d.source, offset, offset+64)
	c, ok := nextHeader(data, 0)
	l := Lexer{Data: data, Pos: c.body}
	word := string(l.Source(l.Next()))
	return ok && (word == "null" || word == "endobj")
}

// lacksEnd reports whether the file stops before the trailer of its last objects.
func lacksEnd(source *io.SectionReader) bool {
	tail := readRange(source, source.Size()-1<<20, source.Size())
	end := max(bytes.LastIndex(tail, []byte("startxref")), bytes.LastIndex(tail, []byte("%%EOF")))
	_, objectsFollow := nextHeader(tail, end+1)
	return end < 0 || objectsFollow
}

// lacksObjects reports whether an object is unfinished or refers to a missing one.
func (d *Document) lacksObjects() bool {
	tail := readRange(d.source, d.source.Size()-1<<20, d.source.Size())
	end := bytes.LastIndex(tail, []byte("endobj"))
	if _, unfinished := nextHeader(tail, end+1); unfinished || end < 0 || len(d.Damaged) > 0 {
		return true
	}
	missing := false
	for _, slot := range d.table {
		mapLeaves(slot.obj, func(leaf types.Object) types.Object {
			if ref, ok := leaf.(types.IndirectRef); ok {
				missing = missing || d.at(int(ref.ObjectNumber)).offset == 0
			}
			return leaf
		})
	}
	return missing
}

// mapLeaves replaces, in place, everything in obj that is no dictionary or array.
func mapLeaves(obj types.Object, replace func(types.Object) types.Object) types.Object {
	switch o := obj.(type) {
	case *stream:
		mapLeaves(o.Dict, replace)
	case types.Dict:
		for key, entry := range o {
			o[key] = mapLeaves(entry, replace)
		}
	case types.Array:
		for i, item := range o {
			o[i] = mapLeaves(item, replace)
		}
	default:
		return replace(obj)
	}
	return obj
}

// readReindexed appends, in memory, an index of the last copy of each object.
// Its catalog is a stand-in, because the real one may be in an object stream.
func readReindexed(source *io.SectionReader, password string) (*Document, error) {
	data := readRange(source, 0, source.Size())
	header := bytes.Index(data, []byte("%PDF-"))
	copy(data[header:], "%PDF-1.7") // pdfcpu refuses versions that it does not know
	if header > 0 {
		copy(data, append([]byte("%PDF-1.7\n"), bytes.Repeat([]byte(" "), header)...)[:header+len("%PDF-1.7")])
	}
	objects, trailer := survey(data)
	if len(objects) == 0 {
		return nil, ErrDamaged
	}
	data, standIns := appendIndex(data, objects, trailer)
	d, _, err := load(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), password)
	if err != nil {
		return nil, err
	}
	d.source = source
	*d.slot(standIns) = slot{}
	if encrypt, ok := trailer["Encrypt"].(types.Dict); ok {
		*d.slot(standIns + 1) = slot{}
		d.trailer["Encrypt"] = encrypt
	}
	d.unpack(func(number, container int) bool { return d.at(number).offset <= d.at(container).offset })
	d.trailer["Root"], d.trailer["Info"] = trailer["Root"], trailer["Info"]
	if !d.Catalog().Has("Pages") {
		for v := range d.Objects() {
			if v.Key("Type").Name() == "Catalog" && v.Has("Pages") {
				d.trailer["Root"] = reference(v.number)
			}
		}
	}
	return d, d.requirePages()
}

// survey returns the last copy of each object, and all trailers merged.
func survey(data []byte) (map[int]carved, types.Dict) {
	objects, trailer, end := map[int]carved{}, types.Dict{}, 0
	merge := func(syntax []byte) {
		obj, _ := parseObject(syntax)
		if dict, ok := obj.(types.Dict); ok {
			maps.Copy(trailer, dict)
		}
	}
	mergeTrailers := func(between []byte) {
		for _, syntax := range bytes.Split(between, []byte("trailer"))[1:] {
			merge(syntax)
		}
	}
	for c, payload := range carve(data) {
		mergeTrailers(data[end:c.start])
		if head := data[c.body:min(c.end, c.body+1024)]; payload != nil && bytes.Contains(head, []byte("/XRef")) {
			merge(data[c.body:c.end])
		} else {
			objects[c.number] = c
		}
		end = c.end
	}
	mergeTrailers(data[end:])
	return objects, trailer
}

// appendIndex also returns the number of the stand-in catalog. The next number
// is that of a direct /Encrypt dictionary, made indirect.
func appendIndex(data []byte, objects map[int]carved, trailer types.Dict) ([]byte, int) {
	standIns := slices.Max(slices.Collect(maps.Keys(objects))) + 1
	add := func(number int, obj types.Object) types.Object {
		data = append(data, '\n')
		objects[number] = carved{start: len(data)}
		data = fmt.Appendf(data, "%d 0 obj\n%s\nendobj\n", number, obj.PDFString())
		return reference(number)
	}
	index := types.Dict{"Size": types.Integer(standIns + 2), "Root": add(standIns, types.Dict{"Type": types.Name("Catalog")})}
	for _, key := range []string{"Encrypt", "ID"} {
		if trailer[key] != nil {
			index[key] = mapLeaves(trailer[key].Clone(), toHex)
		}
	}
	if encrypt, ok := index["Encrypt"].(types.Dict); ok {
		index["Encrypt"] = add(standIns+1, encrypt)
	}
	start := len(data)
	data = append(data, "xref\n0 1\n0000000000 65535 f \n"...)
	for _, number := range slices.Sorted(maps.Keys(objects)) {
		data = fmt.Appendf(data, "%d 1\n%010d %05d n \n", number, objects[number].start, objects[number].generation%65536)
	}
	return fmt.Appendf(data, "trailer\n%s\nstartxref\n%d\n%%%%EOF\n", index.PDFString(), start), standIns
}

func toHex(leaf types.Object) types.Object {
	if s, ok := leaf.(byteString); ok {
		return types.NewHexLiteral([]byte(s))
	}
	return leaf
}
