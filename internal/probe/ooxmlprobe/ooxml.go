// Package ooxmlprobe probes Word, Excel and PowerPoint files in Office Open XML.
package ooxmlprobe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// Formats declares what the three drivers answer.
func Formats() []driver.Format { return []driver.Format{word(), excel(), powerPoint()} }

const (
	standardType  = "application/vnd.openxmlformats-officedocument."
	microsoftType = "application/vnd.ms-"
)

// withCommon completes a format with what every package answers.
func withCommon(format driver.Format, statistics ...*target.Target) driver.Format {
	format.Family, format.Support = "office-open-xml", "properties, structure, assets and active content"
	identity := func(f *file, facts *driver.Facts) error {
		facts.Exact(target.OfficeDocumentKind, format.Driver, "content type of the main part")
		return f.identity(facts)
	}
	format.Paths = append([]driver.Path{
		driver.NewPath("ooxml.package", identity, target.OfficeDocumentKind, target.OfficePackageEntryCount,
			target.OfficeConformance, target.Encrypted, target.PasswordProtected),
		propertiesPath("ooxml.core_properties", coreProperties),
		propertiesPath("ooxml.app_properties", appProperties, statistics...),
		driver.NewPath("ooxml.active_content", (*file).activeContent, target.HasMacros, target.HasJavaScript, target.HasEmbeddedFiles,
			target.HasExternalRelationships, target.HasDigitalSignature, target.SignatureCount, target.ActiveContentRisk),
	}, format.Paths...)
	return format
}

type file struct {
	driver.Input
	types     *ooxml.ContentTypes
	rootLinks func() ([]ooxml.Relationship, error)
	mainLinks func() ([]ooxml.Relationship, error)
}

// Open prepares an identified package.
func Open(in driver.Input) (any, error) {
	types, err := in.Package.ContentTypes()
	return &file{
		Input: in, types: types,
		rootLinks: sync.OnceValues(func() ([]ooxml.Relationship, error) { return in.Package.Relationships("") }),
		mainLinks: sync.OnceValues(func() ([]ooxml.Relationship, error) { return in.Package.Relationships(in.Main.Part.Name) }),
	}, err
}

func (f *file) identity(facts *driver.Facts) error {
	const plain = "a zip package; Office encrypts into a compound file"
	facts.Exact(target.Encrypted, false, plain)
	facts.Exact(target.PasswordProtected, false, plain)
	facts.Exact(target.OfficePackageEntryCount, f.Package.Entries, "zip directory")
	conformance := "transitional"
	if f.Main.Strict {
		conformance = "strict"
	}
	facts.Exact(target.OfficeConformance, conformance, "relationship to the main part")
	return nil
}

// countTypes counts the parts whose content type has one of the endings.
func (f *file) countTypes(endings ...string) (n int) {
	for _, part := range f.Package.Parts {
		contentType := f.types.Of(part.Name)
		for _, ending := range endings {
			if strings.HasSuffix(contentType, ending) {
				n++
			}
		}
	}
	return n
}

// countAssets counts media parts of the given top-level types. Parts with the
// same size and checksum are one asset, and the package's thumbnail is none.
func (f *file) countAssets(types ...string) int {
	distinct := map[[2]uint64]bool{}
	for _, part := range f.Package.Parts {
		contentType := f.types.Of(part.Name)
		for _, kind := range types {
			if strings.HasPrefix(contentType, kind+"/") && !strings.HasPrefix(strings.ToLower(part.Name), "docprops/") {
				distinct[[2]uint64{part.File.UncompressedSize64, uint64(part.File.CRC32)}] = true
			}
		}
	}
	return len(distinct)
}

func (f *file) countCharts() int { return f.countTypes("drawingml.chart+xml", "chartex+xml") }

// linked returns the first part that one of the relationships of that kind leads to, or nil.
func linked(links []ooxml.Relationship, kind string) *ooxml.Part {
	for _, link := range links {
		if link.Kind == kind && link.Part != nil {
			return link.Part
		}
	}
	return nil
}

// propertyPart is a part whose root's children each hold one property.
type propertyPart struct {
	relationship, usualName string
	properties              []property
}

type property struct {
	element string
	target  *target.Target
}

var coreProperties = propertyPart{"core-properties", "docProps/core.xml", []property{
	{"title", target.Title},
	{"subject", target.Subject},
	{"creator", target.Author},
	{"keywords", target.Keywords},
	{"description", target.Description},
	{"created", target.CreatedAt},
	{"modified", target.ModifiedAt},
	{"language", target.Language},
}}

var appProperties = propertyPart{"extended-properties", "docProps/app.xml", []property{
	{"Application", target.Application},
	{"AppVersion", target.ApplicationVersion},
	{"Pages", target.WordPageCount},
	{"Words", target.WordWordCount},
	{"Characters", target.WordCharacterCount},
	{"Paragraphs", target.WordParagraphCount},
}}

// propertiesPath answers a part's common targets, and the format's own.
func propertiesPath(name string, part propertyPart, own ...*target.Target) driver.Path {
	var targets []*target.Target
	for _, p := range part.properties {
		if p.target.Common() || slices.Contains(own, p.target) {
			targets = append(targets, p.target)
		}
	}
	return driver.NewPath(name, part.read, targets...)
}

func (p propertyPart) read(f *file, facts *driver.Facts) error {
	links, err := f.rootLinks()
	part := cmp.Or(linked(links, p.relationship), f.Package.Part(p.usualName))
	if err != nil || part == nil {
		return err
	}
	source := strings.ReplaceAll(p.relationship, "-", " ")
	return f.EachElement(part, func(s *xmlscan.Scanner) {
		i := slices.IndexFunc(p.properties, func(p property) bool { return p.element == s.Local })
		if i < 0 || s.Depth() != 2 {
			return
		}
		t, text := p.properties[i].target, s.Content()
		if t.Text != target.NoText {
			facts.Text(t, text, source)
		} else if n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31); err == nil {
			facts.Saved(t, int(n), source)
		}
	})
}
