// Package iwork probes Keynote, Numbers and Pages files.
//
// Apple publishes no specification. Type and field numbers are those recovered
// by the iWorkFileFormat, keynote-parser and numbers-parser projects.
package iwork

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// The profiles.
const keynote, numbers, pages = "key", "numbers", "pages"

// Formats declares what the three drivers answer, for current files and for those of iWork '09.
func Formats() []driver.Format {
	return []driver.Format{
		keynoteFormat(), numbersFormat(), pagesFormat(),
		oldFormat("Keynote", keynote, target.KeynoteSlideCount, target.KeynoteMasterSlideCount),
		oldFormat("Numbers", numbers, target.NumbersSheetCount, target.NumbersSheetNames),
		oldFormat("Pages", pages),
	}
}

// packageFormat declares what a package of any generation answers.
func packageFormat(program, profile, extension string) driver.Format {
	name := strings.ToLower(program)
	identity := func(f *file, facts *driver.Facts) error {
		facts.Exact(target.IWorkDocumentKind, name, f.evidence)
		facts.Saved(target.Application, program, f.evidence)
		facts.Exact(target.Encrypted, f.locked, directorySource)
		facts.Exact(target.PasswordProtected, f.locked, directorySource)
		facts.Exact(target.IWorkPackageEntryCount, len(f.Package.Parts), directorySource)
		return nil
	}
	return driver.Format{
		Driver: name, Family: "apple-iwork",
		Profiles: []driver.Profile{{Name: profile, MIME: "application/vnd.apple." + name, Extensions: []string{extension}}},
		Summary:  []*target.Target{target.IWorkHasPreview},
		Paths: []driver.Path{
			driver.NewPath("iwork.package", identity, target.IWorkDocumentKind, target.Application,
				target.Encrypted, target.PasswordProtected, target.IWorkPackageEntryCount),
			driver.NewPath("iwork.previews", (*file).previews, target.IWorkHasPreview, target.IWorkPreviewCount, target.IWorkPreviewDimensions),
		},
	}
}

// withCommon adds a program's own paths and summary to what every IWA package answers.
func withCommon(own driver.Format, program, profile string, tableComponents *target.Target) driver.Format {
	format := packageFormat(program, profile, profile)
	format.Support = "package, assets, structure and integrity; locked files give identity only"
	format.Summary = append(format.Summary, own.Summary...)
	inventory := func(f *file, facts *driver.Facts) error { return f.inventory(tableComponents, facts) }
	format.Paths = slices.Concat(format.Paths, []driver.Path{
		driver.NewPath("iwork.inventory", inventory, target.IWorkIWAEntryCount, tableComponents,
			target.IWorkDataAssetCount, target.IWorkDataAssetBytes, target.IWorkAssetTypeCounts),
		driver.NewPath("iwork.property_lists", (*file).propertyLists, target.IWorkFileFormatVersion, target.IWorkIsMultiPage,
			target.IWorkProducerBuild, target.ApplicationVersion),
		iwaPath("iwork.document", (*file).properties, target.Language, target.Locale),
		iwaPath("iwork.data_registry", (*file).dataRegistry, target.IWorkHasExternalOrMissingData, target.MissingAssets),
		iwaPath("iwork.all_archives", (*file).integrity, target.Corrupted, target.IWorkAllIWAValid,
			target.IWorkArchiveObjectCount, target.IWorkMessageTypeCounts, target.IWorkObjectTypeCounts),
	}, own.Paths)
	return format
}

const (
	errLocked = driver.Unavailable("the content is encrypted")
	errBroken = driver.Unavailable("an IWA archive that may hold this is damaged")
)

var errDamaged = errors.New("the iWork file is damaged")

// iwaPath declares a path that reads the object archives.
func iwaPath(name string, read func(*file, *driver.Facts) error, targets ...*target.Target) driver.Path {
	return driver.NewPath(name, func(f *file, facts *driver.Facts) error {
		if f.locked {
			return errLocked
		}
		err := read(f, facts)
		if err != nil {
			clear(facts.Found)
		}
		return err
	}, targets...)
}

type file struct {
	driver.Input
	folder   string         // the bundle's name and a slash, if the archive is a zipped bundle
	index    *ooxml.Package // holds Index/: the package itself, or its Index.zip
	oldIndex *ooxml.Part    // the XML of an iWork '09 file
	locked   bool
	evidence string // how the profile was told
	store
}

// Open tells which program a package belongs to.
func Open(in driver.Input) (document any, profile string, err error) {
	f := &file{Input: in, index: in.Package}
	f.store = store{objects: map[uint64]object{}, messages: map[int]int{}, loaded: map[*ooxml.Part]bool{}}
	for _, part := range in.Package.Parts {
		switch dir, name := path.Split(part.Name); {
		case strings.HasPrefix(dir, "__MACOSX/"):
		case name == ".iwph" || name == ".iwpv2":
			f.folder, f.locked = dir, true
		case name == "Index.zip":
			f.folder = dir
		}
	}
	if nested := f.part("Index.zip"); nested != nil && !f.locked {
		if f.index, err = f.openNested(nested); err != nil {
			return nil, "", err
		}
	}
	switch {
	case f.locked:
		f.Profile, err = f.lockedProfile()
	case f.index.Part("Index/Document.iwa") != nil:
		f.Profile, err = f.rootProfile()
	default:
		f.Profile, err = f.oldProfile()
	}
	return f, f.Profile, err
}

func (f *file) part(name string) *ooxml.Part { return f.Package.Part(f.folder + name) }

// openNested opens Index.zip in place if it is stored, as iWork does it, and else in memory.
func (f *file) openNested(part *ooxml.Part) (*ooxml.Package, error) {
	var content io.ReaderAt
	if offset, err := part.File.DataOffset(); err == nil && part.File.Method == zip.Store {
		content = io.NewSectionReader(f.Source, offset, part.Size())
	} else {
		data, err := part.Bytes()
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(data)
	}
	return ooxml.Open(content, part.Size(), f.Limits())
}

// rootProfile goes by the root object. Keynote and Numbers give it the same
// type, but keep its base class in different fields.
func (f *file) rootProfile() (string, error) {
	f.evidence = "root object"
	if err := f.load(f.index.Part("Index/Document.iwa")); err != nil {
		return "", err
	}
	switch root := f.objects[rootID]; {
	case root.kind == typePagesDocument:
		return pages, nil
	case root.kind == typeDocument && root.has(numbersBase):
		return numbers, nil
	case root.kind == typeDocument && root.has(keynoteShow):
		return keynote, nil
	}
	return "", fmt.Errorf("%w: it has no root object", errDamaged)
}

func (f *file) lockedProfile() (string, error) {
	if slices.ContainsFunc(f.Package.Parts, func(p *ooxml.Part) bool { return strings.HasPrefix(p.Name, f.folder+"Index/Slide") }) {
		f.evidence = "names of the archives"
		return keynote, nil
	}
	if f.Extension == keynote || f.Extension == numbers || f.Extension == pages {
		f.evidence = "file extension, since the content is encrypted"
		return f.Extension, nil
	}
	return "", fmt.Errorf("%w: a locked iWork file needs its extension to be identified", driver.ErrUnsupported)
}

func (f *file) properties(facts *driver.Facts) error {
	const documentLanguage, kitBase, locale = 3, 1, 4
	base := f.objects[rootID].child(map[string]field{keynote: keynoteBase, numbers: numbersBase, pages: pagesBase}[f.Profile])
	facts.Text(target.Language, base.text(documentLanguage), "root object")
	facts.Text(target.Locale, base.child(kitBase).text(locale), "root object")
	return nil
}
