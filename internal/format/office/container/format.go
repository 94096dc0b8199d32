// Package container tells what kind of office file some bytes are, by content alone.
package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/richardlehane/mscfb"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// File is an identified file, with its container left open for the caller.
type File struct {
	Kind doc.Kind
	// Profile is the usual extension of the exact form, such as "docm", "xlsb"
	// or "ppt". It is empty for Encrypted, IWork and Other.
	Profile  string
	Package  *ooxml.Package // of any zip archive
	Main     ooxml.Main     // of Word, Excel and PowerPoint
	Compound *mscfb.Reader  // of any compound file
}

// CompoundSignature is how an OLE compound file begins.
const CompoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// Sniff reports whether a file begins as a zip archive or a compound file does.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(head, []byte(unzip.Signature)) || bytes.HasPrefix(head, []byte(CompoundSignature))
}

// Identify reads as little as tells the kind. It fails if a container is
// damaged (guard.ErrDamaged) or past the limits (*guard.LimitError).
func Identify(r io.ReaderAt, size int64, limits unzip.Limits) (File, error) {
	head := make([]byte, min(size, int64(len(CompoundSignature))))
	if n, err := r.ReadAt(head, 0); n < len(head) {
		return File{}, fmt.Errorf("cannot read the file: %w", err)
	}
	switch {
	case bytes.HasPrefix(head, []byte(unzip.Signature)):
		return identifyArchive(r, size, limits)
	case bytes.HasPrefix(head, []byte(CompoundSignature)):
		return identifyCompound(r)
	}
	return File{Kind: doc.Other}, nil
}

func identifyArchive(r io.ReaderAt, size int64, limits unzip.Limits) (File, error) {
	pkg, err := ooxml.Open(r, size, limits)
	if err != nil {
		return File{}, err
	}
	f := File{Kind: doc.Other, Package: pkg}
	f.Main, err = pkg.Main()
	switch {
	case err == nil:
		f.Kind, f.Profile = officeProfile(f.Main.ContentType)
	case !errors.Is(err, ooxml.ErrNoMainPart):
		return File{}, err
	case isIWork(pkg):
		f.Kind = doc.IWork
	case pkg.Part(ooxml.ContentTypesPart) != nil && pkg.Part(ooxml.RelationshipsPart("")) == nil:
		return File{}, fmt.Errorf("%w: %w", guard.ErrDamaged, err)
	}
	return f, nil
}

func officeProfile(mainType string) (doc.Kind, string) {
	name := strings.TrimPrefix(mainType, "application/vnd.")
	name = strings.TrimPrefix(name, "openxmlformats-officedocument.")
	switch strings.TrimSuffix(strings.TrimSuffix(name, "+xml"), ".main") {
	case "wordprocessingml.document":
		return doc.Word, "docx"
	case "wordprocessingml.template":
		return doc.Word, "dotx"
	case "ms-word.document.macroenabled":
		return doc.Word, "docm"
	case "ms-word.template.macroenabledtemplate":
		return doc.Word, "dotm"
	case "spreadsheetml.sheet":
		return doc.Excel, "xlsx"
	case "spreadsheetml.template":
		return doc.Excel, "xltx"
	case "ms-excel.sheet.macroenabled":
		return doc.Excel, "xlsm"
	case "ms-excel.template.macroenabled":
		return doc.Excel, "xltm"
	case "ms-excel.sheet.binary.macroenabled":
		return doc.Excel, "xlsb"
	case "presentationml.presentation":
		return doc.PowerPoint, "pptx"
	case "presentationml.slideshow":
		return doc.PowerPoint, "ppsx"
	case "presentationml.template":
		return doc.PowerPoint, "potx"
	case "ms-powerpoint.presentation.macroenabled":
		return doc.PowerPoint, "pptm"
	case "ms-powerpoint.slideshow.macroenabled":
		return doc.PowerPoint, "ppsm"
	case "ms-powerpoint.template.macroenabled":
		return doc.PowerPoint, "potm"
	}
	return doc.Other, ""
}

// isIWork knows the current layout, a zipped bundle folder, and the XML form of iWork '09.
func isIWork(pkg *ooxml.Package) bool {
	if pkg.Part("Index/Document.iwa") != nil || pkg.Part("index.apxl") != nil {
		return true
	}
	if pkg.Part("index.xml") != nil && pkg.Part("buildVersionHistory.plist") != nil {
		return true
	}
	for _, part := range pkg.Parts {
		dir, name := path.Split(part.Name)
		isBundle := name == "Index.zip" && pkg.Part(dir+"Metadata/Properties.plist") != nil
		if isBundle || name == ".iwph" {
			return true
		}
	}
	return false
}

func identifyCompound(r io.ReaderAt) (File, error) {
	compound, err := mscfb.New(r)
	if err != nil {
		return File{}, fmt.Errorf("%w: %w", guard.ErrDamaged, err)
	}
	kind, profile := KindOfCompound(compound)
	return File{Kind: kind, Profile: profile, Compound: compound}, nil
}

// KindOfCompound tells a compound file's Kind and Profile by the names of its streams.
func KindOfCompound(compound *mscfb.Reader) (kind doc.Kind, profile string) {
	kind = doc.Other
	for _, entry := range compound.File {
		if len(entry.Path) > 0 {
			continue // belongs to an embedded object
		}
		switch strings.ToLower(entry.Name) {
		case "encryptedpackage":
			return doc.Encrypted, ""
		case "worddocument":
			kind, profile = doc.Legacy, "doc"
		case "workbook", "book":
			kind, profile = doc.Legacy, "xls"
		case "powerpoint document":
			kind, profile = doc.Legacy, "ppt"
		}
	}
	return kind, profile
}
