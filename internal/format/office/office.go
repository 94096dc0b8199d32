// Package office reads Word, Excel and PowerPoint files into the document model.
//
// It walks every node of every part. What the vocabularies of the three programs
// show becomes running text, and the rest becomes markup, so that no value is missed.
// Each character remembers its source, which lets package officeedit cut it out.
package office

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
)

// Format returns the reader of docx, xlsx and pptx files, in all their forms.
// The Native of its documents is a *Package, and that of their embedded files a *Part,
// or nil for one that is appended to a picture.
func Format() doc.Format {
	extensions := map[string]doc.Kind{}
	for kind, list := range map[doc.Kind][]string{
		doc.Word:       {".docx", ".docm", ".dotx", ".dotm"},
		doc.Excel:      {".xlsx", ".xlsm", ".xltx", ".xltm"},
		doc.PowerPoint: {".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"},
	} {
		for _, extension := range list {
			extensions[extension] = kind
		}
	}
	return doc.Format{Extensions: extensions, Sniff: container.Sniff, Open: open}
}

func open(ctx context.Context, source *doc.Source, options doc.Options) (*doc.Document, error) {
	// The archive is identified from a few byte ranges, and moves to memory only if it is to be read.
	storage := &struct{ io.ReaderAt }{source}
	limits := unzip.Limits{Entries: unzip.MaxEntries, Budget: options.Budget}
	file, err := container.Identify(storage, source.Size, limits)
	if err != nil {
		return nil, err
	}
	const advice = "save it as docx, xlsx or pptx"
	switch {
	case file.Kind == doc.Other:
		return nil, doc.ErrOtherFormat
	case file.Kind == doc.Encrypted:
		return doc.Unreadable(file.Kind, "the file is encrypted; "+advice+" without a password"), nil
	case file.Kind == doc.IWork:
		return doc.Unreadable(file.Kind, "the content of iWork files is not read; "+advice), nil
	case file.Kind == doc.Legacy, file.Profile == "xlsb":
		return doc.Unreadable(file.Kind, "the content of binary Office files is not read; "+advice), nil
	}
	data, err := source.Bytes()
	if err != nil {
		return nil, err
	}
	storage.ReaderAt = bytes.NewReader(data)

	pkg := &Package{Archive: file.Package, kind: file.Kind, budget: options.Budget}
	if err := pkg.read(ctx, file.Main.Part); err != nil {
		return nil, err
	}
	if err := pkg.Main.Damage; err != nil {
		return nil, fmt.Errorf("cannot read the %s: %w", pkg.Main.Place, err)
	}
	pkg.readPictures(ctx, options.Vision)
	return pkg.document(), ctx.Err() // what was cancelled looks like a gap
}

// document gathers what reading the parts found.
func (pkg *Package) document() *doc.Document {
	d := &doc.Document{Kind: pkg.kind, Title: pkg.title(), Embedded: pkg.embedded, Patched: pkg.patched, Native: pkg}
	listed := map[doc.Gap]bool{}
	for _, p := range pkg.Parts {
		p.finish()
		for _, gap := range p.gaps {
			if !listed[gap] {
				listed[gap] = true
				d.Gaps = append(d.Gaps, gap)
			}
		}
		for _, unread := range p.unread {
			d.AddUnread(p.Place, doc.NoPage, unread)
		}
		for _, frame := range p.frames {
			d.AddFigures(p.Place, doc.NoPage, frame, frame.figures)
		}
		isCounted := func(c Cleanup) bool { return c.Removal != "" }
		hasMetadata := p.HasMetadata || p.NeedsRewriting
		d.HasExtras = d.HasExtras || p.Removal != "" || hasMetadata || slices.ContainsFunc(p.Cleanups, isCounted)
		d.Memory += len(p.src)
	}
	const bytesPerEntry = 24 // of a block or piece
	for _, f := range pkg.Flows {
		d.Parts = append(d.Parts, f.Part)
		d.Memory += bytesPerEntry * (len(f.Blocks) + len(f.Pieces))
	}
	return d
}

func (pkg *Package) title() string {
	properties := pkg.Root.Related("core-properties")
	if properties == nil {
		return ""
	}
	for s := xmlscan.NewScanner(properties.src); s.Next(); {
		if s.Opens("title") {
			return s.Content()
		}
	}
	return ""
}
