// Package legacy probes compound files: doc, xls and ppt, and encrypted
// Office Open XML.
package legacy

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// EncryptedProfile is the profile of Office Open XML inside an encrypted container.
const EncryptedProfile = "encrypted-ooxml"

// Formats declares what the driver answers. packageExtensions are those of
// Office Open XML, any of which an encrypted file may have.
func Formats(packageExtensions []string) []driver.Format {
	container := driver.NewPath("cfb.directory", (*file).container, target.OfficeDocumentKind, target.OfficeLegacyKind,
		target.OfficeCFBContainer, target.OfficeContentProbeSupported, target.OfficeCFBEntryCount, target.Encrypted, target.PasswordProtected)
	security := []*target.Target{target.HasMacros, target.HasEmbeddedFiles, target.ActiveContentRisk}
	format := func(profile driver.Profile, summary []*target.Target, paths ...driver.Path) driver.Format {
		return driver.Format{
			Driver: "office-legacy", Family: "office-legacy", Support: "properties, macros and main counts; encrypted files give identity only",
			Profiles: []driver.Profile{profile}, Paths: append([]driver.Path{container}, paths...), Summary: append(summary, target.OfficeCFBEntryCount),
		}
	}
	encrypted := format(driver.Profile{Name: EncryptedProfile, MIME: "application/x-ole-storage", Extensions: packageExtensions}, nil,
		driver.NewPath("cfb.encrypted_package", func(*file, *driver.Facts) error { return errEncrypted }, security...))
	encrypted.Family = "office-open-xml"
	return []driver.Format{
		format(driver.Profile{Name: "doc", MIME: "application/msword", Extensions: []string{"dot"}},
			[]*target.Target{target.WordPageCount, target.WordWordCount, target.WordIsTemplate},
			propertiesPath(target.WordPageCount, target.WordWordCount, target.WordCharacterCount, target.WordParagraphCount),
			driver.NewPath("doc.file_information", (*file).word, append(security, target.WordIsTemplate)...)),
		format(driver.Profile{Name: "xls", MIME: "application/vnd.ms-excel", Extensions: []string{"xlt", "xla"}},
			[]*target.Target{target.ExcelSheetCount, target.ExcelSheetNames, target.ExcelIsTemplate, target.ExcelBinaryWorkbook},
			propertiesPath(),
			driver.NewPath("xls.workbook_globals", (*file).excel, append(security, target.ExcelSheetCount, target.ExcelSheetNames,
				target.ExcelHiddenSheetCount, target.ExcelIsTemplate, target.ExcelBinaryWorkbook)...)),
		format(driver.Profile{Name: "ppt", MIME: "application/vnd.ms-powerpoint", Extensions: []string{"pps", "pot"}},
			[]*target.Target{target.PowerPointSlideCount, target.PowerPointPresentationKind},
			propertiesPath(),
			driver.NewPath("ppt.document_container", (*file).powerPoint, append(security, target.PowerPointSlideCount,
				target.PowerPointNotesSlideCount, target.PowerPointPresentationKind)...)),
		encrypted,
	}
}

const errEncrypted = driver.Unavailable("the content is encrypted")

var errDamaged = errors.New("the compound file is damaged")

// file is an open compound file.
type file struct {
	driver.Input
	entries   []*mscfb.File
	program   string
	main      *mscfb.File
	encrypted func() (bool, error)
}

// Open finds the main stream of an identified compound file.
func Open(in driver.Input) (any, error) {
	f := &file{Input: in, entries: in.Compound.File[1:]}
	switch in.Profile {
	case "doc":
		f.program, f.main, f.encrypted = "word", f.root("WordDocument"), f.wordEncrypted
	case "xls":
		f.program, f.main, f.encrypted = "excel", cmp.Or(f.root("Workbook"), f.root("Book")), f.excelEncrypted
	case "ppt":
		f.program, f.main, f.encrypted = "powerpoint", f.root("PowerPoint Document"), f.powerPointEncrypted
	default:
		f.program, f.encrypted = EncryptedProfile, func() (bool, error) { return true, nil }
	}
	return f, in.Entries(len(f.entries))
}

func (f *file) container(facts *driver.Facts) error {
	const source = "compound file directory"
	facts.Exact(target.OfficeDocumentKind, f.program, source)
	facts.Exact(target.OfficeLegacyKind, f.Profile, source)
	facts.Exact(target.OfficeCFBContainer, true, source)
	facts.Exact(target.OfficeCFBEntryCount, len(f.entries), source)
	if !facts.Wants(target.Encrypted, target.PasswordProtected, target.OfficeContentProbeSupported) {
		return nil
	}
	encrypted, err := f.encrypted()
	facts.Exact(target.Encrypted, encrypted, "main stream header")
	facts.Exact(target.OfficeContentProbeSupported, !encrypted, "main stream header")
	// Office tries a built-in password first, so a few encrypted files open without asking.
	facts.Saved(target.PasswordProtected, encrypted, "main stream header")
	return err
}

// root finds an entry at the top of the file. Names are case-insensitive ([MS-CFB] 2.6.4).
func (f *file) root(name string) *mscfb.File {
	for _, entry := range f.entries {
		if len(entry.Path) == 0 && strings.EqualFold(entry.Name, name) {
			return entry
		}
	}
	return nil
}

// holds reports whether a top-level storage whose name starts with prefix has anything in it.
func (f *file) holds(prefix string) bool {
	return slices.ContainsFunc(f.entries, func(entry *mscfb.File) bool {
		return len(entry.Path) > 0 && strings.HasPrefix(strings.ToLower(entry.Path[0]), strings.ToLower(prefix))
	})
}

// read returns exactly n bytes of a stream.
func (f *file) read(stream *mscfb.File, offset, n int64) ([]byte, error) {
	// A stream longer than its file can only be a chain of sectors that loops.
	if stream == nil || stream.Size > f.Size() || offset+n > stream.Size {
		return nil, fmt.Errorf("%w: a stream is missing or has the wrong length", errDamaged)
	}
	if n == 0 {
		return nil, nil
	}
	if err := f.CanExpand(n); err != nil {
		return nil, err
	}
	data := make([]byte, n)
	_, err := stream.Seek(offset, io.SeekStart)
	// mscfb takes quadratic time in the length of one read.
	for piece := range slices.Chunk(data, 64<<10) {
		if err == nil {
			_, err = io.ReadFull(stream, piece)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return data, nil
}

// activeContent records macros and embedded objects. Links are not read from
// these formats, so the risk is never rated "low" or "none".
func activeContent(facts *driver.Facts, macros, embedded bool, source string) {
	facts.Exact(target.HasMacros, macros, source)
	facts.Exact(target.HasEmbeddedFiles, embedded, source)
	if macros || embedded {
		facts.Exact(target.ActiveContentRisk, target.Risk(macros, embedded, false), source)
	}
	facts.Unknown("no macros or embedded objects, but links are not read in this format", target.ActiveContentRisk)
}

// Flags of the FibBase ([MS-DOC] 2.5.2), which is never encrypted.
const (
	fibFlagsOffset = 10
	fibTemplate    = 0x0001
	fibEncrypted   = 0x0100
)

func (f *file) wordFlag(flag uint16) (bool, error) {
	flags, err := f.read(f.main, fibFlagsOffset, 2)
	return err == nil && binary.LittleEndian.Uint16(flags)&flag != 0, err
}

func (f *file) wordEncrypted() (bool, error) { return f.wordFlag(fibEncrypted) }

func (f *file) word(facts *driver.Facts) error {
	activeContent(facts, f.holds("Macros"), f.holds("ObjectPool"), "Macros and ObjectPool storages")
	template, err := f.wordFlag(fibTemplate)
	facts.Exact(target.WordIsTemplate, template, "file information block")
	return err
}
