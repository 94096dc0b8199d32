package ooxml

import (
	"errors"
	"path"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// ContentTypesPart names the part that gives the type of every other.
const ContentTypesPart = "[Content_Types].xml"

// ErrNoMainPart is returned for an archive that is not an Office package.
var ErrNoMainPart = errors.New("the archive has no main document part")

// ContentTypes maps parts to their media types.
type ContentTypes struct {
	defaults, overrides map[string]string
}

// ContentTypes reads the package's content types, once. A package without
// that part has an empty set.
func (p *Package) ContentTypes() (*ContentTypes, error) { return p.types() }

func (p *Package) readContentTypes() (*ContentTypes, error) {
	t := &ContentTypes{defaults: map[string]string{}, overrides: map[string]string{}}
	part := p.Part(ContentTypesPart)
	if part == nil {
		return t, nil
	}
	s := part.Scan()
	for s.Next() {
		switch {
		case s.Opens("Default"):
			t.defaults["."+strings.ToLower(s.Attr("Extension"))] = s.Attr("ContentType")
		case s.Opens("Override"):
			t.overrides[nameKey(s.Attr("PartName"))] = s.Attr("ContentType")
		}
	}
	return t, s.Err()
}

// Of returns the media type of the named part in lower case, or "".
func (t *ContentTypes) Of(name string) string { return strings.ToLower(t.AsWritten(name)) }

// AsWritten is Of, in the package's own letter case.
func (t *ContentTypes) AsWritten(name string) string {
	key := nameKey(name)
	if override, ok := t.overrides[key]; ok {
		return override
	}
	return t.defaults[path.Ext(key)]
}

// Relationship links a part, or the package, to a part or to something outside.
type Relationship struct {
	ID       string
	Type     string // the full URI
	Kind     string // the last segment of Type in its transitional spelling, such as "image"
	Target   string // as written
	External bool
	Part     *Part // the target; nil if it is external or missing
}

// RelationshipsPart names the part that holds the relationships of source.
func RelationshipsPart(source string) string {
	dir, file := path.Split(source)
	return dir + "_rels/" + file + ".rels"
}

// Relationships reads the relationships of the named part, or with "" those of the package.
func (p *Package) Relationships(source string) ([]Relationship, error) {
	part := p.Part(RelationshipsPart(source))
	if part == nil {
		return nil, nil
	}
	var all []Relationship
	s := part.Scan()
	for s.Next() {
		if !s.Opens("Relationship") {
			continue
		}
		r := Relationship{
			ID: s.Attr("Id"), Type: s.Attr("Type"), Target: s.Attr("Target"),
			External: strings.EqualFold(s.Attr("TargetMode"), "External"),
		}
		r.Kind = xmlscan.TransitionalName(path.Base(r.Type))
		if !r.External {
			r.Part = p.Part(resolve(source, r.Target))
		}
		all = append(all, r)
	}
	return all, s.Err()
}

func resolve(source, target string) string {
	target, _, _ = strings.Cut(strings.ReplaceAll(target, `\`, "/"), "#")
	if strings.HasPrefix(target, "/") {
		return path.Clean(target)
	}
	return path.Join("/", path.Dir(source), target)
}

// Main describes the part that a package's document starts from.
type Main struct {
	Part        *Part
	ContentType string // in lower case
	Strict      bool   // ISO 29500 Strict rather than Transitional
}

// Main finds the main part without reading it.
func (p *Package) Main() (Main, error) {
	relationships, err := p.Relationships("")
	if err != nil {
		return Main{}, err
	}
	for _, r := range relationships {
		if r.Kind == "officeDocument" && r.Part != nil {
			types, err := p.ContentTypes()
			return Main{r.Part, types.Of(r.Part.Name), strings.HasPrefix(r.Type, xmlscan.StrictRoot)}, err
		}
	}
	return Main{}, ErrNoMainPart
}

// IsXML reports whether a part of that name and lower-case content type is XML.
func IsXML(name, contentType string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".xml", ".rels", ".vml":
		return true
	}
	if strings.HasSuffix(contentType, "+xml") {
		return !strings.Contains(contentType, "html")
	}
	return strings.HasSuffix(contentType, "/xml")
}
