package office

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// write returns a pack as a new archive.
func (p *plan) write(k *pack) ([]byte, error) {
	substitutes, dropped, err := p.decideRemovals(k)
	if err != nil {
		return nil, err
	}
	var kept []*part
	for _, file := range k.archive.Parts {
		part := k.byFile[file]
		if dropped[part] {
			continue
		}
		kept = append(kept, part)
		p.relink(part, dropped, substitutes)
		if part.embedded != nil && p.removals[part] == "" {
			data, err := p.write(part.embedded)
			if err != nil {
				return nil, err
			}
			substitutes[part] = substitute{data: data}
		}
	}
	p.retype(k, dropped, substitutes)
	entries := make([]entry, len(kept))
	err = inParallel(len(kept), func(i int) (err error) {
		entries[i], err = p.entryFor(kept[i], substitutes[kept[i]].data)
		return err
	})
	if err != nil {
		return nil, err
	}
	return archiveOf(entries)
}

// An entry is a compressed file, ready to be stored.
type entry struct {
	header zip.FileHeader
	data   io.Reader
}

func (p *plan) nameOf(part *part) string {
	if part.owner != nil && p.renamed[part.owner] != "" {
		return ooxml.RelationshipsPart(p.renamed[part.owner])
	}
	return cmp.Or(p.renamed[part], part.Name)
}

// entryFor compresses a part that changed, and copies one that did not. The
// header is new either way: comments, extra fields and times are left behind.
func (p *plan) entryFor(part *part, content []byte) (e entry, err error) {
	const firstOfJanuary1980 = 1<<5 | 1
	e.header = zip.FileHeader{Name: p.nameOf(part), ReaderVersion: 20, CreatorVersion: 20, ModifiedDate: firstOfJanuary1980} //nolint:staticcheck // raw entries take no other date
	h, old := &e.header, part.File
	h.Flags = old.Flags & utf8NameFlag
	switch edits := p.edits[part]; {
	case content != nil:
		e.data = deflate(h, func(emit func([]byte)) { emit(content) })
	case len(edits) > 0:
		e.data = deflate(h, func(emit func([]byte)) { rewrite(p.sources[part], edits, emit) })
	default:
		h.Method, h.CRC32, h.CompressedSize64, h.UncompressedSize64 = old.Method, old.CRC32, old.CompressedSize64, old.UncompressedSize64
		e.data, err = old.OpenRaw()
	}
	return e, err
}

const utf8NameFlag = 1 << 11

var deflaters sync.Pool

// deflate compresses what produce emits, and describes it in h.
func deflate(h *zip.FileHeader, produce func(emit func([]byte))) *bytes.Buffer {
	const level = 3
	var packed bytes.Buffer
	w, _ := deflaters.Get().(*flate.Writer)
	if w == nil {
		w, _ = flate.NewWriter(nil, level) // the level is valid
	}
	defer deflaters.Put(w)
	w.Reset(&packed)
	produce(func(data []byte) {
		_, _ = w.Write(data) // writing to memory cannot fail
		h.CRC32 = crc32.Update(h.CRC32, crc32.IEEETable, data)
		h.UncompressedSize64 += uint64(len(data))
	})
	_ = w.Close()
	h.Method, h.CompressedSize64 = zip.Deflate, uint64(packed.Len())
	return &packed
}

func archiveOf(entries []entry) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := range entries {
		w, err := archive.CreateRaw(&entries[i].header)
		if err == nil {
			_, err = io.Copy(w, entries[i].data)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot copy a part: %w", err)
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
