package cos

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// Metered is a file whose owner limits the work spent on it.
type Metered interface {
	io.ReaderAt
	Size() int64
	// Expandable is how many more bytes may be decompressed.
	Expandable() int64
	// Expand accounts for decompressed bytes, and fails if they are too many.
	Expand(n int64) error
}

// ErrNeedsRepair means that the cross-references do not lead to the objects.
// Open may still be able to read the file.
var ErrNeedsRepair = errors.New("the PDF is damaged and needs a full read")

// Ranged is a Document that reads each object from the file when it is first
// used. It repairs nothing, and is not safe for concurrent use.
//
// An object that cannot be read is null, and Failure says why. Streams have
// their dictionary only: StreamData reads the rest.
type Ranged struct {
	*Document
	// Locked is nil, or why an encrypted file could not be unlocked. Its
	// strings are then ciphertext, and its compressed objects out of reach.
	Locked error
	// NeedsPassword is true if the empty password does not open the file.
	NeedsPassword bool

	file       Metered
	base       int64 // of the header; offsets in the file count from it
	sections   []*section
	places     map[int]place // of streams
	containers map[int]map[int]types.Object
	loaded     map[int]types.Object
	loading    int // depth of objects needed to read other objects
	failure    error
}

// place is where a stream's data begins, and the generation that it is encrypted with.
type place struct {
	offset     int64
	generation int
}

// OpenRanged reads a file's trailers and the outline of its cross-references.
func OpenRanged(file Metered, password string) (*Ranged, error) {
	r := &Ranged{Document: New(), file: file, loaded: map[int]types.Object{}, places: map[int]place{}, containers: map[int]map[int]types.Object{}}
	r.base, r.Version, _ = ReadHeader(file)
	if err := r.readSections(); err != nil {
		return nil, err
	}
	r.load = r.loadObject
	if r.Trailer().Has("Encrypt") {
		r.unlock(password)
	}
	return r, r.Failure()
}

// ReadHeader returns the offset and version of a file's header, and its
// linearization dictionary (ISO 32000-2, F.3.3) unless an update has outdated it.
func ReadHeader(file Metered) (offset int64, version string, linearization Value) {
	head := readRange(io.NewSectionReader(file, 0, file.Size()), 0, 2048)
	before, after, _ := bytes.Cut(head, []byte("%PDF-"))
	if len(after) >= 3 && after[0]-'0' <= 9 && after[1] == '.' && after[2]-'0' <= 9 {
		version = string(after[:3])
	}
	offset = int64(len(before))
	lexer := &Lexer{Data: head, Pos: len(before)}
	if _, _, ok := objectHeader(lexer); ok {
		first, _ := New().Parse(lexer, lexer.Next())
		if length := int64(first.Key("L").Int()); first.Has("Linearized") && (length == file.Size() || length == file.Size()-offset) {
			linearization = first
		}
	}
	return offset, version, linearization
}

// Failure returns the first reason, since it was last called, why an object was
// wrongly null: ErrNeedsRepair, Locked, or an error from the file.
func (r *Ranged) Failure() error {
	err := r.failure
	r.failure = nil
	return err
}

// LoadAll reads every object in use, in file order, so that Objects yields them.
func (r *Ranged) LoadAll() error {
	entries, err := r.entriesInUse()
	if err != nil {
		return err
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.offset, b.offset), cmp.Compare(a.number, b.number))
	})
	for _, e := range entries {
		if r.object(e.number); r.failure != nil || e.number > MaxObjects {
			return cmp.Or(r.Failure(), ErrNeedsRepair)
		}
		r.slot(e.number).obj = r.loaded[e.number]
	}
	return nil
}

func (r *Ranged) loadObject(number int) types.Object {
	if obj, ok := r.loaded[number]; ok {
		return obj
	}
	obj, err := r.readObject(number)
	if err != nil {
		r.failure = cmp.Or(r.failure, err)
		return nil
	}
	r.loaded[number] = obj
	return obj
}

func (r *Ranged) readObject(number int) (types.Object, error) {
	const deepest = 4 // a member, its object stream, that stream's /Length; more is a loop
	if r.loading == deepest || r.failure != nil {
		return nil, ErrNeedsRepair
	}
	r.loading++
	defer func() { r.loading-- }()
	e, err := r.lookup(number)
	switch {
	case err != nil || e.kind == entryFree:
		return nil, err
	case e.kind == entryCompressed:
		return r.readMember(number, int(e.offset))
	}
	found, err := r.parseAt(r.base + e.offset)
	if err != nil || found.number != number {
		return nil, cmp.Or(err, ErrNeedsRepair)
	}
	if found.data != 0 {
		r.places[number] = place{found.data, found.generation}
	}
	return r.decryptStrings(found.obj, number, found.generation), nil
}

func (r *Ranged) readMember(number, container int) (types.Object, error) {
	if r.containers[container] == nil {
		packed := r.Object(container)
		data, err := r.StreamData(packed)
		if err != nil {
			return nil, err
		}
		members := map[int]types.Object{}
		for _, m := range membersOf(r.InlineStream(Dict{"First": packed.Key("First").Int()}, data)) {
			members[m.number] = m.obj
		}
		r.containers[container] = members
	}
	obj, ok := r.containers[container][number]
	if !ok {
		return nil, ErrNeedsRepair
	}
	return obj, nil
}

// parseWindow calls parse on ever more of the file from offset, until it stops
// clear of the window's end, where a token could be cut in two.
func (r *Ranged) parseWindow(offset int64, parse func(*Lexer) error) error {
	const margin = 32
	if offset < 0 || offset >= r.file.Size() {
		return ErrNeedsRepair
	}
	var window []byte
	for size := int64(512); ; size *= 4 {
		have := len(window)
		window = append(window, make([]byte, min(size, r.file.Size()-offset)-int64(have))...)
		if n, err := r.file.ReadAt(window[have:], offset+int64(have)); n < len(window)-have {
			return err
		}
		lexer := &Lexer{Data: window}
		if err := parse(lexer); lexer.Pos+margin < len(window) || offset+int64(len(window)) == r.file.Size() {
			return err
		}
	}
}

// parsed is an indirect object as it stands in the file.
type parsed struct {
	number, generation int
	obj                types.Object
	data               int64 // where a stream's data begins, else 0
}

func objectHeader(l *Lexer) (number, generation int, ok bool) {
	first, second, third := l.Next(), l.Next(), l.Next()
	return int(first.Number), int(second.Number), first.Kind == TokenNumber && second.Kind == TokenNumber && string(l.Source(third)) == "obj"
}

func (r *Ranged) parseAt(offset int64) (found parsed, err error) {
	err = r.parseWindow(offset, func(l *Lexer) (err error) {
		var ok bool
		if found.number, found.generation, ok = objectHeader(l); !ok {
			return ErrNeedsRepair
		}
		if found.obj, err = (&parser{Lexer: l}).object(l.Next(), 0); err != nil {
			return err
		}
		next := l.Next()
		if dict, isDict := found.obj.(types.Dict); isDict && string(l.Source(next)) == "stream" {
			rest := bytes.TrimPrefix(bytes.TrimPrefix(bytes.TrimLeft(l.Data[l.Pos:], " "), []byte("\r")), []byte("\n"))
			found.obj, found.data = &stream{Dict: dict}, offset+int64(len(l.Data)-len(rest))
		}
		return nil
	})
	return found, err
}
