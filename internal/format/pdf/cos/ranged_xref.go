package cos

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// The types of cross-reference entry (ISO 32000-2, table 18).
const (
	entryFree = iota
	entryInFile
	entryCompressed
)

const tableRowSize = 20

type entry struct {
	number, kind int
	offset       int64 // in the file, or the number of the object stream
}

// section is one cross-reference table or stream. Its rows are read on demand.
type section struct {
	runs   []run    // sorted by first
	hidden *section // the /XRefStm of a hybrid file's table

	stream Value // null for a table
	data   int64 // where the stream's data begins
	widths [3]int
	rows   []byte // of the stream, once decoded
}

// run is a subsection: rows for consecutive objects.
type run struct {
	first, count int
	at           int64 // a table's file offset, or an offset in a stream's rows
}

// XRefType is "table", "stream", or "hybrid" if the file has both.
func (r *Ranged) XRefType() string {
	tables := slices.ContainsFunc(r.sections, func(s *section) bool { return s.stream.IsNull() })
	streams := slices.ContainsFunc(r.sections, func(s *section) bool { return !s.stream.IsNull() || s.hidden != nil })
	switch {
	case tables && streams:
		return "hybrid"
	case tables:
		return "table"
	}
	return "stream"
}

// readSections follows startxref and each /Prev, newest first.
func (r *Ranged) readSections() error {
	tail := readRange(io.NewSectionReader(r.file, 0, r.file.Size()), r.file.Size()-2048, r.file.Size())
	keyword := bytes.LastIndex(tail, []byte("startxref"))
	if keyword < 0 {
		return ErrNeedsRepair
	}
	seen := map[int]bool{}
	for offset := int((&Lexer{Data: tail, Pos: keyword + len("startxref")}).Next().Number); offset != 0; {
		if seen[offset] {
			return ErrNeedsRepair
		}
		seen[offset] = true
		s, trailer, err := r.readSection(offset)
		if hidden := trailer.Key("XRefStm").Int(); err == nil && hidden != 0 {
			s.hidden, _, err = r.readSection(hidden)
		}
		if err != nil {
			return err
		}
		r.sections = append(r.sections, s)
		for _, key := range []string{"Root", "Info", "Encrypt", "ID"} {
			if obj := trailer.dict()[key]; obj != nil && r.trailer[key] == nil {
				r.trailer[key] = obj
			}
		}
		if _, indirect := trailer.dict()["Prev"].(types.IndirectRef); indirect {
			return ErrNeedsRepair
		}
		offset = trailer.Key("Prev").Int()
	}
	if r.trailer["Root"] == nil {
		return ErrNeedsRepair
	}
	return nil
}

func (r *Ranged) readSection(offset int) (s *section, trailer Value, err error) {
	at, rows := r.base+int64(offset), int64(0)
	err = r.parseWindow(at, func(l *Lexer) error {
		if string(l.Source(l.Next())) == "xref" {
			rows = at + int64(l.Pos)
		}
		return nil
	})
	switch {
	case err != nil:
	case rows != 0:
		s, trailer, err = r.readTable(rows)
	default:
		s, trailer, err = r.readXRefStream(at)
	}
	if err == nil {
		slices.SortStableFunc(s.runs, func(a, b run) int { return cmp.Compare(a.first, b.first) })
	}
	return s, trailer, err
}

func validRun(first, count int) bool {
	return first >= 0 && count >= 0 && first <= MaxObjects && count <= MaxObjects+1-first
}

// readTable reads the subsection headers and skips the rows, which have a
// fixed size (ISO 32000-2, 7.5.4).
func (r *Ranged) readTable(at int64) (*section, Value, error) {
	s := &section{}
	for {
		var trailer Value
		var next run
		err := r.parseWindow(at, func(l *Lexer) (err error) {
			first, count := l.Next(), l.Next()
			if string(l.Source(first)) == "trailer" && count.Kind == TokenDictOpen {
				trailer, err = r.Parse(l, count)
				return err
			}
			next = run{int(first.Number), int(count.Number), at + int64(l.Next().Start)}
			if first.Kind != TokenNumber || count.Kind != TokenNumber || !validRun(next.first, next.count) {
				return ErrNeedsRepair
			}
			return nil
		})
		if err != nil || !trailer.IsNull() {
			return s, trailer, err
		}
		if next.count > 0 {
			s.runs = append(s.runs, next)
		}
		at = next.at + int64(next.count)*tableRowSize
	}
}

// readXRefStream reads the dictionary of a cross-reference stream (ISO 32000-2, 7.5.8).
func (r *Ranged) readXRefStream(at int64) (*section, Value, error) {
	found, err := r.parseAt(at)
	if err != nil {
		return nil, Value{}, err
	}
	s := &section{stream: r.value(found.obj), data: found.data}
	for i := range s.widths {
		if s.widths[i] = s.stream.Key("W").Index(i).Int(); s.widths[i] < 0 || s.widths[i] > 8 {
			return nil, Value{}, ErrNeedsRepair
		}
	}
	if found.data == 0 || s.widths[1] == 0 {
		return nil, Value{}, ErrNeedsRepair
	}
	index := s.stream.Key("Index").Floats()
	if index == nil {
		index = []float64{0, s.stream.Key("Size").Float()}
	}
	for row := int64(0); len(index) >= 2; index = index[2:] {
		first, count := int(index[0]), int(index[1])
		if !validRun(first, count) {
			return nil, Value{}, ErrNeedsRepair
		}
		if count > 0 {
			s.runs = append(s.runs, run{first, count, row})
		}
		row += int64(count) * s.rowSize()
	}
	return s, s.stream, nil
}

func (s *section) rowSize() int64 { return int64(s.widths[0] + s.widths[1] + s.widths[2]) }

// lookup returns the newest entry for an object; one that is not listed is free.
func (r *Ranged) lookup(number int) (entry, error) {
	for _, s := range r.sections {
		if e, listed, err := r.lookupIn(s, number); listed || err != nil {
			return e, err
		}
	}
	return entry{number: number}, nil
}

func (r *Ranged) lookupIn(s *section, number int) (e entry, listed bool, err error) {
	i, listed := slices.BinarySearchFunc(s.runs, number, func(x run, number int) int {
		if x.first+x.count <= number {
			return -1
		}
		return max(x.first-number, 0)
	})
	switch {
	case !listed:
	case s.stream.IsNull():
		e, err = r.tableRow(s.runs[i].at + int64(number-s.runs[i].first)*tableRowSize)
	default:
		e, err = r.streamRow(s, s.runs[i].at+int64(number-s.runs[i].first)*s.rowSize())
	}
	if e.kind == entryInFile && e.offset == 0 {
		e.kind = entryFree // how some producers mark an unused number
	}
	if err == nil && e.kind == entryFree && s.hidden != nil {
		if hidden, found, err := r.lookupIn(s.hidden, number); found {
			return hidden, true, err
		}
	}
	e.number = number
	return e, listed, err
}

func (r *Ranged) tableRow(at int64) (entry, error) {
	row := make([]byte, tableRowSize)
	if n, err := r.file.ReadAt(row, at); n < len(row) {
		return entry{}, err
	}
	offset, end := scanNumber(row, 0)
	switch {
	case end == 10 && row[17] == 'n':
		return entry{kind: entryInFile, offset: int64(offset)}, nil
	case end == 10 && row[17] == 'f':
		return entry{}, nil
	}
	return entry{}, ErrNeedsRepair
}

func (r *Ranged) streamRow(s *section, at int64) (e entry, err error) {
	if s.rows == nil {
		if s.rows, err = r.readStream(s.stream, s.data, nil); err != nil {
			return entry{}, err
		}
	}
	if at+s.rowSize() > int64(len(s.rows)) {
		return entry{}, ErrNeedsRepair
	}
	row := s.rows[at:]
	e = entry{kind: entryInFile, offset: bigEndian(row[s.widths[0]:][:s.widths[1]])}
	if s.widths[0] > 0 {
		e.kind = int(bigEndian(row[:s.widths[0]]))
	}
	if e.kind != entryInFile && e.kind != entryCompressed {
		e.kind = entryFree // a type from the future stands for null
	}
	return e, nil
}

func bigEndian(field []byte) (n int64) {
	for _, b := range field {
		n = n<<8 | int64(b)
	}
	return n
}

// ObjectCount is the number of objects in use, object and cross-reference streams included.
func (r *Ranged) ObjectCount() (int, error) {
	entries, err := r.entriesInUse()
	return len(entries), err
}

func (r *Ranged) entriesInUse() ([]entry, error) {
	var runs []run
	for _, s := range r.sections {
		if runs = append(runs, s.runs...); s.hidden != nil {
			runs = append(runs, s.hidden.runs...)
		}
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.first, b.first) })
	var entries []entry
	number := 1
	for _, x := range runs {
		for number = max(number, x.first); number < x.first+x.count; number++ {
			e, err := r.lookup(number)
			if err == nil && number%1024 == 0 {
				err = r.file.Expand(0) // rows in memory read nothing, so the owner needs this chance to stop us
			}
			if err != nil {
				return nil, err
			}
			if e.kind != entryFree {
				entries = append(entries, e)
			}
		}
	}
	return entries, nil
}
