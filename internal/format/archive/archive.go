// Package archive reads zip archives. Each member is a file of its own.
package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
)

// Format returns the format of zip archives. List it after the formats that are stored as one.
func Format() doc.Format {
	return doc.Format{Sniff: sniff, Open: open}
}

func sniff(head []byte) bool {
	const emptyArchive = "PK\x05\x06"
	return bytes.HasPrefix(head, []byte(unzip.Signature)) || bytes.HasPrefix(head, []byte(emptyArchive))
}

func open(ctx context.Context, source *doc.Source, options doc.Options) (*doc.Document, error) {
	archive, err := unzip.Open(source, source.Size, unzip.Limits{Entries: unzip.MaxEntries, Budget: options.Budget})
	if errors.Is(err, guard.ErrDamaged) {
		return doc.Unreadable(doc.Archive, "a zip archive is damaged; make it again"), nil
	}
	if err != nil {
		return doc.Unreadable(doc.Archive, err.Error()), nil
	}
	d := &doc.Document{Kind: doc.Archive, Parts: []*doc.Part{names(archive)}}
	addGap := func(source, reason string) { d.Gaps = append(d.Gaps, doc.Gap{Source: source, Reason: reason}) }
	// An OpenDocument or EPUB file has rules of its own for what it shows.
	if slices.ContainsFunc(archive.Files, func(e *unzip.Entry) bool { return e.Name == "mimetype" }) {
		addGap(doc.WholeFile, "its format is not read; save it as pdf, docx, xlsx, pptx or text")
	}
	folderHoldsData := slices.ContainsFunc(archive.Folders, func(e *unzip.Entry) bool { return e.Size() > 0 })
	if folderHoldsData || source.Size > largestSize(archive) {
		addGap("data outside the archive's entries", "no entry lists it, so it was not read; make the archive again")
	}
	for i, entry := range archive.Files {
		place := fmt.Sprintf("archive entry %d", i+1)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		doc.Progress(ctx, i, len(archive.Files))
		data, err := unpack(entry, i)
		if _, pastLimit := errors.AsType[*guard.LimitError](err); pastLimit {
			addGap(place+" and those after it", err.Error())
			break
		}
		if err != nil {
			addGap(place, "it is damaged or encrypted; unpack it and check it on its own")
			continue
		}
		d.Embedded = append(d.Embedded, &doc.Embedded{Place: place, Data: data})
		d.Memory += len(data)
	}
	return d, nil
}

func unpack(entry *unzip.Entry, index int) ([]byte, error) {
	const encrypted = 1 // a general purpose flag (APPNOTE 4.4.4)
	switch {
	case index >= doc.MaxNestedFiles:
		return nil, &guard.LimitError{What: "embedded files", Limit: doc.MaxNestedFiles}
	case entry.File.Flags&encrypted != 0:
		return nil, errors.ErrUnsupported
	}
	return entry.Bytes()
}

// names returns the part with the names and comments of an archive and its entries.
func names(archive *unzip.Archive) *doc.Part {
	b := doc.NewBuilder(&doc.Part{Place: "archive directory", Hiding: doc.Markup})
	add := func(text string) {
		if !utf8.ValidString(text) {
			text, _ = charmap.CodePage437.NewDecoder().String(text) // zip's default; every byte has a meaning
		}
		if text != "" {
			b.Add(doc.Block{Hiding: doc.Markup}, doc.Labels{}, text)
		}
	}
	add(archive.Comment)
	for _, entry := range slices.Concat(archive.Files, archive.Folders) {
		add(entry.Name)
		add(entry.File.Comment)
	}
	return b.Part
}

// largestSize returns the most that an archive takes if it holds only what its directory lists.
// More is an entry that was deleted in place, or a file joined to the archive.
func largestSize(archive *unzip.Archive) int64 {
	const (
		entryRecords = 30 + 24 + 46 + 32 // two headers, a descriptor, and extra fields that only the first header has
		endRecords   = 22 + 56 + 20      // with those of Zip64
	)
	size := int64(endRecords + len(archive.Comment))
	for _, entry := range slices.Concat(archive.Files, archive.Folders) {
		size += int64(entryRecords + 2*len(entry.File.Name) + 2*len(entry.File.Extra) + len(entry.File.Comment))
	}
	for _, entry := range archive.Files {
		size += int64(entry.File.CompressedSize64)
	}
	return size
}
