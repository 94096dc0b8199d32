package officeedit

import (
	"bytes"
	"context"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/lacuna-mcp/lacuna/internal/format/office"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
)

// write returns the package as a new archive, with its parts in their old order.
func (e *editor) write(ctx context.Context) ([]byte, error) {
	var kept []*office.Part
	for _, file := range e.Archive.Parts {
		part := e.PartOf(file)
		if e.drafts[part].dropped {
			continue
		}
		kept = append(kept, part)
		if part.Owner != nil {
			e.relink(part)
		}
	}
	e.retype()
	entries := make([]entry, len(kept))
	err := parallel.Try(len(kept), func(i int) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return e.fill(&entries[i], kept[i])
	})
	if err != nil {
		return nil, err
	}
	return archiveOf(entries)
}

// An entry is a compressed file, ready to be stored.
type entry struct {
	zip.FileHeader
	data io.Reader
}

// fill compresses a part that changed, and copies one that did not. The
// header is new either way: comments, extra fields and times are left behind.
func (e *editor) fill(to *entry, part *office.Part) (err error) {
	const (
		zipVersion         = 20 // 2.0, the first with deflate
		utf8NameFlag       = 1 << 11
		firstOfJanuary1980 = 1<<5 | 1
	)
	d, old := e.drafts[part], part.File
	to.Name, to.Flags = e.nameOf(part), old.Flags&utf8NameFlag
	to.ReaderVersion, to.CreatorVersion = zipVersion, zipVersion
	to.ModifiedDate = firstOfJanuary1980 //nolint:staticcheck // raw entries take no other date
	switch {
	case d.content != nil:
		to.deflate(func(emit func([]byte)) { emit(d.content) })
	case len(d.splices) > 0:
		to.deflate(d.rewrite)
	default:
		to.Method, to.CRC32 = old.Method, old.CRC32
		to.CompressedSize64, to.UncompressedSize64 = old.CompressedSize64, old.UncompressedSize64
		to.data, err = old.OpenRaw()
	}
	return err
}

var deflaters = sync.Pool{New: func() any {
	const level = 3
	w, _ := flate.NewWriter(nil, level) // the level is valid
	return w
}}

// deflate makes the entry of what produce emits.
func (to *entry) deflate(produce func(emit func([]byte))) {
	var packed bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&packed)
	produce(func(data []byte) {
		_, _ = w.Write(data) // writing to memory cannot fail
		to.CRC32 = crc32.Update(to.CRC32, crc32.IEEETable, data)
		to.UncompressedSize64 += uint64(len(data))
	})
	_ = w.Close()
	to.Method, to.CompressedSize64, to.data = zip.Deflate, uint64(packed.Len()), &packed
}

func archiveOf(entries []entry) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	buffer := make([]byte, 8<<10)
	for i := range entries {
		w, err := archive.CreateRaw(&entries[i].FileHeader)
		if err != nil {
			return nil, err
		}
		if _, err := io.CopyBuffer(w, entries[i].data, buffer); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
