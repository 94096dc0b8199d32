package cos

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// History is what a file holds besides its current objects.
type History struct {
	// Objects are superseded, freed or were never indexed. References in each
	// resolve as they did in the revision that it belongs to.
	Objects []Value
	// Residue is the lines that belong to no object and no index: comments, and
	// whatever precedes the header or follows the end.
	Residue [][]byte
	// Revisions counts the saves before the last.
	Revisions int
}

// version is an object with the place in the file where it was defined.
type version struct {
	member
	offset int64
}

// History reads the parts of the file that its index does not lead to. The
// reader given to Open must still be open, and the document not yet edited.
func (d *Document) History() History {
	s := historyScan{d: d, old: slices.Clone(d.superseded)}
	at := int64(0)
	for _, payload := range d.payload {
		s.scan(at, payload.start)
		at = max(at, payload.end)
	}
	s.scan(at, d.source.Size())
	slices.SortStableFunc(s.old, func(a, b version) int { return cmp.Compare(a.offset, b.offset) })
	history := History{Residue: s.residue, Revisions: max(len(s.ends)-1, 0)}
	if bytes.Contains(readRange(d.source, 0, 1024), []byte("/Linearized")) { // its first section ends like a revision
		history.Revisions = max(history.Revisions-1, 0)
	}
	versions, views := map[int][]version{}, map[int]*Document{}
	ends := append(slices.Clone(s.ends), d.source.Size())
	for _, v := range s.old {
		versions[v.number] = append(versions[v.number], v)
		revision, _ := slices.BinarySearch(s.ends, v.offset)
		if views[revision] == nil {
			views[revision] = d.asOf(ends[revision], versions)
		}
		history.Objects = append(history.Objects, Value{views[revision], v.obj, v.number})
	}
	return history
}

// asOf returns the document as it was when the file was end bytes long.
func (d *Document) asOf(end int64, versions map[int][]version) *Document {
	return &Document{Version: d.Version, trailer: d.trailer, origin: d, load: func(number int) types.Object {
		obj, since := d.at(number).obj, d.at(number).offset
		old := versions[number] // in file order
		n, _ := slices.BinarySearchFunc(old, end, func(v version, end int64) int { return cmp.Compare(v.offset, end) })
		if n > 0 && (since >= end || old[n-1].offset > since) {
			return old[n-1].obj
		}
		return obj
	}}
}

type historyScan struct {
	d       *Document
	old     []version
	residue [][]byte
	ends    []int64 // of the revisions
}

// scan reads a stretch of the file between the data of two current streams.
func (s *historyScan) scan(start, end int64) {
	data, done := readRange(s.d.source, start, end), 0
	for c, payload := range carve(data) {
		s.between(data[done:c.start], start+int64(done))
		done = c.end
		offset, body := start+int64(c.start), data[c.body:c.end]
		if live := s.d.at(c.number).offset; live == 0 || live > offset || live < offset-16 {
			s.keep(c, offset, body, payload)
		}
		if len(payload) == 0 && bytes.IndexByte(body, '%') >= 0 {
			l := Lexer{Data: body, OnComment: func(start, end int) { s.residue = append(s.residue, body[start:end]) }}
			for t := l.Next(); t.Kind != TokenEOF; {
				t = l.Next()
			}
		}
	}
	s.between(data[done:], start+int64(done))
}

func (s *historyScan) between(data []byte, offset int64) {
	if n := bytes.LastIndex(data, []byte("%%EOF")); n >= 0 {
		s.ends = append(s.ends, offset+int64(n))
	}
	inIndex := false
	for line := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch word := string(bytes.TrimSpace(line)); {
		case word == "xref" || word == "startxref":
			inIndex = true
		case inIndex && len(bytes.Trim(line, "0123456789 nf\t")) == 0:
		case isTrailerLine(line):
			inIndex = false
		case word != "" && word != "endstream" && word != "endobj" && word != "%%EOF":
			s.residue, inIndex = append(s.residue, line), false
		}
	}
}

// isTrailerLine reports whether a line holds only the standard entries of a trailer.
func isTrailerLine(line []byte) bool {
	hasComment, hasKey := false, false
	l := Lexer{Data: line, OnComment: func(int, int) { hasComment = true }}
	for t := l.Next(); t.Kind != TokenEOF; t = l.Next() {
		switch word := string(l.Source(t)); word {
		case "trailer", "/Size", "/Root", "/Info", "/Prev", "/ID", "/Encrypt", "/XRefStm":
			hasKey = true
		case "R", "<<", ">>", "[", "]":
		default:
			if !hasKey || t.Kind != TokenNumber && t.Kind != TokenHexString {
				return false
			}
		}
	}
	return !hasComment
}

func (s *historyScan) keep(c carved, offset int64, body, payload []byte) {
	obj, err := parseObject(body)
	if err != nil {
		s.residue = append(s.residue, body)
		return
	}
	if dict, ok := obj.(types.Dict); ok && payload != nil {
		obj = &stream{Dict: dict, raw: payload}
	}
	v := s.d.value(obj)
	if kind := v.Key("Type").Name(); kind == "XRef" || v.IsNull() {
		return
	}
	if cipher := s.d.cipher; cipher != nil {
		obj = cipher.decrypt(obj, c.number, c.generation)
	}
	members := []member{{c.number, obj}}
	if v.Key("Type").Name() == "ObjStm" {
		members = membersOf(v)
	}
	for _, m := range members {
		s.old = append(s.old, version{m, offset})
	}
}

func (c *Cipher) decrypt(obj types.Object, number, generation int) types.Object {
	if s, ok := obj.(*stream); ok {
		s.raw = c.apply(c.streams, number, generation, s.raw, decryptAES)
	}
	return mapLeaves(obj, func(leaf types.Object) types.Object {
		if s, ok := leaf.(byteString); ok {
			return byteString(c.apply(c.strings, number, generation, []byte(s), decryptAES))
		}
		return leaf
	})
}
