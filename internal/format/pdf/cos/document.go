// Package cos opens PDF files and gives access to their objects. It is the only
// user of pdfcpu, which reads the cross-references, repairs and decrypts.
//
// A Document may be read from many goroutines at once. Edits need it alone.
package cos

import (
	"io"
	"iter"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// Limits, each set above real use. Input past one is refused.
const (
	MaxPages       = 100_000
	MaxObjects     = 8_388_607 // ISO 32000-1, annex C
	MaxDepth       = 100       // nesting of objects and of trees
	MaxStreamBytes = 256 << 20 // one stream, decoded
)

// Document is an open PDF file.
type Document struct {
	// Version is the version in the file's header, such as "1.7".
	Version string
	// Damaged lists the objects that the file declares but that could not be read.
	Damaged []int

	table   []slot                        // by object number
	load    func(number int) types.Object // supplies what table lacks, if not nil
	trailer types.Dict
	cipher  *Cipher

	source     *io.SectionReader
	topLevel   []int           // the current objects that are in no object stream
	payload    []extent        // where the data of the current streams lies in source, in file order
	containers map[int]*stream // the object streams, until they are unpacked
	superseded []version

	shared shared
	origin *Document // of a view of an earlier revision
}

// slot is a current object, with the place in the source where it, or its object stream, begins.
type slot struct {
	obj    types.Object
	offset int64
}

// at returns an object's slot, which is zero if there is none.
func (d *Document) at(number int) slot {
	if number < 0 || number >= len(d.table) {
		return slot{}
	}
	return d.table[number]
}

// slot returns an object's slot for changing.
func (d *Document) slot(number int) *slot {
	if missing := number + 1 - len(d.table); missing > 0 {
		d.table = append(d.table, make([]slot, missing)...)
	}
	return &d.table[number]
}

// extent is where the data of a current stream lies in the file.
type extent struct {
	start, end         int64
	stream             *stream
	number, generation int
}

// New returns an empty document to build objects in.
func New() *Document {
	return &Document{Version: "1.7", table: make([]slot, 1), trailer: types.Dict{}}
}

func (d *Document) object(number int) types.Object {
	if d == nil {
		return nil
	}
	obj := d.at(number).obj
	if obj == nil && d.load != nil {
		return d.load(number)
	}
	return obj
}

// Object returns an indirect object.
func (d *Document) Object(number int) Value { return d.value(reference(number)) }

// Objects yields every current indirect object, reachable or not, in number
// order. Object streams and cross-reference streams are left out.
func (d *Document) Objects() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for number := 1; number < len(d.table); number++ {
			if v := d.Object(number); v.number == number && !yield(v) {
				return
			}
		}
	}
}

// Trailer returns a dictionary with /Root and, where the file has them, /Info,
// /ID and /Encrypt.
func (d *Document) Trailer() Value { return d.value(d.trailer) }

// Catalog returns the root dictionary.
func (d *Document) Catalog() Value { return d.Trailer().Key("Root") }

// Cipher returns the file's encryption, or nil.
func (d *Document) Cipher() *Cipher { return d.cipher }

// Len returns one more than the highest object number.
func (d *Document) Len() int { return len(d.table) }
