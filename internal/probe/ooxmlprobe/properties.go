package ooxmlprobe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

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
