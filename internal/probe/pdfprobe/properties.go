package pdfprobe

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

const (
	dublinCore = "http://purl.org/dc/elements/1.1/"
	xmpBasic   = "http://ns.adobe.com/xap/1.0/"
	xmpPDF     = "http://ns.adobe.com/pdf/1.3/"
)

// properties pairs the keys of Info with their XMP twins (ISO 32000-2, 14.3.3). Earlier rows win.
var properties = []struct {
	target    *target.Target
	info, xmp string
}{
	{target.Title, "Title", dublinCore + "title"},
	{target.Author, "Author", dublinCore + "creator"},
	{target.Subject, "Subject", dublinCore + "description"},
	{target.Description, "", dublinCore + "description"},
	{target.Keywords, "Keywords", xmpPDF + "Keywords"},
	{target.Keywords, "", dublinCore + "subject"},
	{target.CreatedAt, "CreationDate", xmpBasic + "CreateDate"},
	{target.ModifiedAt, "ModDate", xmpBasic + "ModifyDate"},
	{target.Application, "Producer", xmpPDF + "Producer"},
	{target.ApplicationVersion, "Creator", xmpBasic + "CreatorTool"},
	{target.Language, "", dublinCore + "language"},
}

func propertyTargets() (targets []*target.Target) {
	for _, p := range properties {
		targets = append(targets, p.target)
	}
	return slices.Compact(targets)
}

func (f *file) properties(facts *driver.Facts) error {
	catalog, err := f.catalog()
	if err != nil {
		return err
	}
	metadata := catalog.Key("Metadata")
	facts.Exact(target.PDFHasXMP, metadata.Kind() == cos.KindStream, "catalog")
	if f.locked != nil {
		facts.Unknown(f.locked.Error(), propertyTargets()...)
		return nil
	}
	facts.Text(target.Language, catalog.Key("Lang").Text(), "catalog")
	lacking := false
	for _, p := range properties {
		if p.info != "" {
			facts.Text(p.target, f.doc.Trailer().Key("Info").Key(p.info).Text(), "Info dictionary")
		}
		lacking = lacking || facts.Wants(p.target) && facts.Found[p.target].Value == nil
	}
	if !lacking {
		return nil
	}
	packet, err := f.streamData(metadata)
	if err != nil {
		return err
	}
	values, err := readXMP(packet)
	for _, p := range properties {
		facts.Text(p.target, values[p.xmp], "XMP metadata")
	}
	if errors.Is(err, guard.ErrDamaged) {
		return nil // viewers ignore bad XMP; what came before the fault stands
	}
	return err
}

// readXMP returns a packet's top-level properties by namespace and name. They
// may be attributes or elements of any rdf:Description (ISO 16684-1, 7.9.2.2).
func readXMP(packet []byte) (map[string]string, error) {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(packet))
	values := map[string]string{}
	s := xmlscan.NewScanner(text)
	for s.Next() {
		switch {
		case s.Opens("Description") && s.Ancestor(1) == "RDF":
			for _, attr := range s.Attrs {
				values[s.SpaceOf(attr)+attr.Local] = attr.Value()
			}
		case s.Kind == xmlscan.StartTag && s.Ancestor(1) == "Description" && s.Ancestor(2) == "RDF":
			name := s.Space + s.Local
			values[name] = xmpValue(s)
		}
	}
	return values, s.Err()
}

// xmpValue reads a property: plain text, the default of its translations, or its items joined.
func xmpValue(s *xmlscan.Scanner) string {
	var plain strings.Builder
	var items []string
	alternatives := false
	for depth := s.Depth(); s.Next() && s.Depth() >= depth; {
		switch {
		case s.Kind == xmlscan.CharData:
			plain.WriteString(s.Text())
		case s.Opens("Alt"):
			alternatives = true
		case s.Opens("li"):
			isDefault := s.Attr("lang") == "x-default"
			if item := strings.TrimSpace(s.Content()); item != "" && isDefault && alternatives {
				items = []string{item}
			} else if item != "" && (!alternatives || items == nil) {
				items = append(items, item)
			}
		}
	}
	if items == nil {
		return plain.String()
	}
	return strings.Join(items, "; ")
}
