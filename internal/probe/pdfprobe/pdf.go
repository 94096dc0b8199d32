// Package pdfprobe probes PDF files: by byte range where the cross-references
// are sound, and otherwise by a full, repairing read.
package pdfprobe

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// Format declares what the driver answers.
func Format() driver.Format {
	return driver.Format{
		Driver: "pdf", Family: "pdf", Support: "properties, structure and active content; damaged files are repaired in memory",
		Profiles: []driver.Profile{{Name: "pdf", MIME: "application/pdf"}},
		Default: []*target.Target{target.Title, target.Author, target.Application,
			target.PDFPageCount, target.PDFObjectCount, target.PDFXRefType, target.PDFRepaired},
		Paths: []driver.Path{
			path("pdf.trailer", (*file).trailer, target.PDFVersion, target.PDFLinearized, target.Encrypted, target.PasswordProtected),
			path("pdf.page_tree", (*file).pageCount, target.PDFPageCount),
			path("pdf.properties", (*file).properties, append(propertyTargets(), target.PDFHasXMP)...),
			path("pdf.cross_references", (*file).objectCount, target.PDFObjectCount).Walking(),
			path("pdf.form", (*file).formFields, target.PDFFormFieldCount).Walking(),
			path("pdf.annotations", (*file).annotations, target.PDFAnnotationCount).Walking(),
			path("pdf.objects", (*file).activeContent, target.HasJavaScript, target.ActiveContentRisk, target.HasExternalRelationships,
				target.HasEmbeddedFiles, target.PDFAttachmentCount, target.HasDigitalSignature, target.SignatureCount).Walking(),
			// Last, since any path before it may find that the file needs repair.
			driver.NewPath("pdf.soundness", (*file).soundness, target.PDFXRefType, target.PDFRepaired),
		},
	}
}

type file struct {
	driver.Input
	version       string
	linearization cos.Value
	xrefType      string

	doc           *cos.Document // nil if the file is both damaged and locked
	ranged        *cos.Ranged   // nil after a full read
	locked        error
	needsPassword bool
	damaged       bool
}

// Open reads a PDF's header and trailers.
func Open(in driver.Input) (any, error) {
	f := &file{Input: in, xrefType: "unknown"}
	f.version, f.linearization = cos.ReadHeader(in.Source)
	ranged, err := cos.OpenRanged(in.Source, in.Password)
	if err != nil {
		return f, f.repair()
	}
	f.doc, f.ranged, f.xrefType = ranged.Document, ranged, ranged.XRefType()
	f.locked, f.needsPassword = ranged.Locked, ranged.NeedsPassword
	return f, nil
}

// repair gives up on byte ranges, and reads the whole file.
func (f *file) repair() error {
	f.damaged = true
	data, err := f.ReadAll()
	if err != nil {
		return fmt.Errorf("the PDF is damaged, and must be read whole: %w", err)
	}
	f.ranged, f.locked = nil, nil
	f.doc, err = cos.OpenBytes(data, "")
	if f.needsPassword = errors.Is(err, cos.ErrPasswordNeeded); f.needsPassword && f.Password != "" {
		f.doc, err = cos.OpenBytes(data, f.Password)
	}
	if f.needsPassword || errors.Is(err, cos.ErrEncryption) {
		f.locked, err = err, nil
	}
	return err
}

// path declares a reader that is run again after a full read, if it meets damage.
func path(name string, read func(*file, *driver.Facts) error, targets ...*target.Target) driver.Path {
	return driver.NewPath(name, func(f *file, facts *driver.Facts) error {
		err := f.try(read, facts)
		if f.ranged != nil && errors.Is(err, cos.ErrNeedsRepair) {
			if err = f.repair(); err == nil {
				err = f.try(read, facts)
			}
		}
		if err != nil && errors.Is(err, f.locked) {
			return driver.Unavailable(f.locked.Error())
		}
		return err
	}, targets...)
}

// try runs a reader, and discards its findings if an object that it used was unreadable.
func (f *file) try(read func(*file, *driver.Facts) error, facts *driver.Facts) error {
	err := read(f, facts)
	if f.doc != nil {
		err = cmp.Or(f.doc.Failure(), err)
	}
	if err != nil {
		clear(facts.Found)
	}
	return err
}

// catalog returns the root dictionary, or why it is out of reach.
func (f *file) catalog() (cos.Value, error) {
	if f.doc == nil {
		return cos.Value{}, f.locked
	}
	if f.doc.Catalog().Kind() != cos.KindDict {
		return cos.Value{}, cos.ErrNeedsRepair
	}
	return f.doc.Catalog(), nil
}

// streamData is nil, without an error, for a stream that even a full read cannot decode.
func (f *file) streamData(stream cos.Value) ([]byte, error) {
	if stream.Kind() != cos.KindStream {
		return nil, nil
	}
	data, err := stream.DataWithin(f.Source)
	if f.ranged == nil && errors.Is(err, cos.ErrNeedsRepair) {
		return nil, nil
	}
	return data, err
}

func (f *file) trailer(facts *driver.Facts) error {
	facts.Exact(target.Encrypted, f.locked != nil || f.doc.Cipher() != nil, "trailer")
	facts.Exact(target.PDFLinearized, !f.linearization.IsNull(), "first object")
	if !errors.Is(f.locked, cos.ErrEncryption) {
		facts.Exact(target.PasswordProtected, f.needsPassword, "trial of the empty password")
	}
	if f.locked == nil && facts.Wants(target.PDFVersion) {
		// The catalog's version overrides the header's if it is later (ISO 32000-2, 7.5.2).
		later := f.doc.Catalog().Key("Version").Name()
		if len(later) == 3 && later[0]-'1' <= 1 && later[1] == '.' && later[2]-'0' <= 9 && later > f.version {
			facts.Exact(target.PDFVersion, later, "catalog")
		}
	}
	if f.version != "" {
		facts.Exact(target.PDFVersion, f.version, "header")
	}
	return nil
}

func (f *file) soundness(facts *driver.Facts) error {
	facts.Exact(target.PDFXRefType, f.xrefType, "cross-reference sections")
	switch {
	case f.ranged == nil:
		facts.Exact(target.PDFRepaired, true, "the cross-references do not lead to the objects")
	case f.damaged:
		facts.Unknown("the file needs repair, which is past the budget", target.PDFRepaired)
	default:
		facts.Saved(target.PDFRepaired, false, "every object read was where the cross-references say")
	}
	return nil
}
