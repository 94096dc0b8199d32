// Package ooxml reads Office Open XML packages: their parts, content types and relationships.
package ooxml

import (
	"io"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// Package is an open zip archive whose entries are found by name. It is safe for concurrent use.
type Package struct {
	*unzip.Archive
	// Parts holds the archive's files in their stored order.
	Parts []*Part

	byName map[string]*Part
	types  func() (*ContentTypes, error)
}

// Part is one file of a package.
type Part struct{ *unzip.Entry }

// Open reads the directory of any zip archive, and nothing else.
func Open(r io.ReaderAt, size int64, limits unzip.Limits) (*Package, error) {
	archive, err := unzip.Open(r, size, limits)
	if err != nil {
		return nil, err
	}
	p := &Package{Archive: archive, byName: make(map[string]*Part, len(archive.Files))}
	for _, entry := range archive.Files {
		part := &Part{entry}
		p.Parts = append(p.Parts, part)
		p.byName[nameKey(entry.Name)] = part
	}
	p.types = sync.OnceValues(p.readContentTypes)
	return p, nil
}

// nameKey makes equivalent part names equal: they ignore case, and writers
// disagree about percent-encoding them.
func nameKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(strings.TrimPrefix(name, "/"))
}

// Part returns the part of that name, in any letter case, or nil. Of two
// entries with one name it returns the later.
func (p *Package) Part(name string) *Part { return p.byName[nameKey(name)] }

// XML returns the part's content as UTF-8, whether it is stored as that or as UTF-16.
func (p *Part) XML() (string, error) {
	content, err := p.Content()
	if err != nil {
		return "", err
	}
	if content == "" || content[0] == '<' { // no byte order mark, and so nothing to copy
		return content, nil
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), content)
	return text, err
}

// Scan returns a scanner over the part. An error in reading the part is the scanner's Err.
func (p *Part) Scan() *xmlscan.Scanner {
	text, err := p.XML()
	if err != nil {
		return xmlscan.Failed(err)
	}
	return xmlscan.NewScanner(text)
}
