// Package container tells what kind of file some bytes are, by content alone.
package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// Kind is a family of file formats.
type Kind string

// The kinds. Word, Excel and PowerPoint are Office Open XML, in any of its forms.
const (
	PDF        Kind = "pdf"
	Word       Kind = "docx"
	Excel      Kind = "xlsx"
	PowerPoint Kind = "pptx"
	Legacy     Kind = "legacy"    // doc, xls or ppt, with or without a password
	Encrypted  Kind = "encrypted" // Office Open XML inside an encrypted container
	IWork      Kind = "iwork"
	Other      Kind = "other"
)

// File is an identified file, with its container left open for the caller.
type File struct {
	Kind Kind
	// Profile is the usual extension of the exact form, such as "docm", "xlsb"
	// or "ppt". It is empty for Encrypted, IWork and Other.
	Profile  string
	Package  *ooxml.Package // of any zip archive
	Main     ooxml.Main     // of Word, Excel and PowerPoint
	Compound *mscfb.Reader  // of any compound file
}

const (
	zipSignature      = "PK\x03\x04"
	compoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	pdfHeaderWindow   = 1024 // readers accept this much before the header
)

// Identify reads as little as tells the kind. It fails if a container is
// damaged (guard.ErrDamaged) or past the limits (*guard.LimitError).
func Identify(r io.ReaderAt, size int64, limits unzip.Limits) (File, error) {
	head := make([]byte, min(size, pdfHeaderWindow))
	if n, err := r.ReadAt(head, 0); n < len(head) {
		return File{}, fmt.Errorf("cannot read the file: %w", err)
	}
	switch {
	case bytes.HasPrefix(head, []byte(zipSignature)):
		return identifyArchive(r, size, limits)
	case bytes.HasPrefix(head, []byte(compoundSignature)):
		return identifyCompound(r)
	case bytes.Contains(head, []byte("%PDF-")):
		return File{Kind: PDF, Profile: "pdf"}, nil
	}
	return File{Kind: Other}, nil
}

func identifyArchive(r io.ReaderAt, size int64, limits unzip.Limits) (File, error) {
	pkg, err := ooxml.Open(r, size, limits)
	if err != nil {
		return File{}, err
	}
	f := File{Kind: Other, Package: pkg}
	f.Main, err = pkg.Main()
	switch {
	case err == nil:
		f.Kind, f.Profile = officeProfile(f.Main.ContentType)
	case !errors.Is(err, ooxml.ErrNoMainPart):
		return File{}, err
	case isIWork(pkg):
		f.Kind = IWork
	case pkg.Part(ooxml.ContentTypesPart) != nil && pkg.Part(ooxml.RelationshipsPart("")) == nil:
		return File{}, fmt.Errorf("%w: %w", guard.ErrDamaged, err)
	}
	return f, nil
}

func officeProfile(mainType string) (Kind, string) {
	name := strings.TrimPrefix(mainType, "application/vnd.")
	name = strings.TrimPrefix(name, "openxmlformats-officedocument.")
	switch strings.TrimSuffix(strings.TrimSuffix(name, "+xml"), ".main") {
	case "wordprocessingml.document":
		return Word, "docx"
	case "wordprocessingml.template":
		return Word, "dotx"
	case "ms-word.document.macroenabled":
		return Word, "docm"
	case "ms-word.template.macroenabledtemplate":
		return Word, "dotm"
	case "spreadsheetml.sheet":
		return Excel, "xlsx"
	case "spreadsheetml.template":
		return Excel, "xltx"
	case "ms-excel.sheet.macroenabled":
		return Excel, "xlsm"
	case "ms-excel.template.macroenabled":
		return Excel, "xltm"
	case "ms-excel.sheet.binary.macroenabled":
		return Excel, "xlsb"
	case "presentationml.presentation":
		return PowerPoint, "pptx"
	case "presentationml.slideshow":
		return PowerPoint, "ppsx"
	case "presentationml.template":
		return PowerPoint, "potx"
	case "ms-powerpoint.presentation.macroenabled":
		return PowerPoint, "pptm"
	case "ms-powerpoint.slideshow.macroenabled":
		return PowerPoint, "ppsm"
	case "ms-powerpoint.template.macroenabled":
		return PowerPoint, "potm"
	}
	return Other, ""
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
		if name == "Index.zip" && pkg.Part(dir+"Metadata/Properties.plist") != nil || name == ".iwph" {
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
	f := File{Kind: Other, Compound: compound}
	for _, entry := range compound.File {
		if len(entry.Path) > 0 {
			continue // belongs to an embedded object
		}
		switch strings.ToLower(entry.Name) {
		case "encryptedpackage":
			return File{Kind: Encrypted, Compound: compound}, nil
		case "worddocument":
			f.Kind, f.Profile = Legacy, "doc"
		case "workbook", "book":
			f.Kind, f.Profile = Legacy, "xls"
		case "powerpoint document":
			f.Kind, f.Profile = Legacy, "ppt"
		}
	}
	return f, nil
}
