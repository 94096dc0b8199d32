package pdfprobe

import (
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lacuna-mcp/lacuna/internal/encoding/markup"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// properties pairs the keys of Info with their XMP twins (ISO 32000-2, 14.3.3). Earlier rows win.
var properties = []struct {
	target    *target.Target
	info, xmp string
}{
	{target.Title, "Title", "dc:title"},
	{target.Author, "Author", "dc:creator"},
	{target.Subject, "Subject", "dc:description"},
	{target.Description, "", "dc:description"},
	{target.Keywords, "Keywords", "pdf:Keywords"},
	{target.Keywords, "", "dc:subject"},
	{target.CreatedAt, "CreationDate", "xmp:CreateDate"},
	{target.ModifiedAt, "ModDate", "xmp:ModifyDate"},
	{target.Application, "Producer", "pdf:Producer"},
	{target.ApplicationVersion, "Creator", "xmp:CreatorTool"},
	{target.Language, "", "dc:language"},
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
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(packet))
	values := markup.Properties(text)
	for _, p := range properties {
		facts.Text(p.target, values[p.xmp], "XMP metadata")
	}
	return nil
}
