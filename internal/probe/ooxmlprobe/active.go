package ooxmlprobe

import (
	"path"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// survey is the active content of a package. A part counts by its content
// type or by a relationship to it, whatever its name.
type survey struct {
	macros, javaScript, embedded, external bool
	signatures                             int
}

func (f *file) activeContent(facts *driver.Facts) error {
	var s survey
	for _, part := range f.Package.Parts {
		s.notePart(strings.ToLower(part.Name), f.types.Of(part.Name))
	}
	// Only the main part can own a VBA project or a macro sheet.
	links, err := f.mainLinks()
	if err != nil {
		return err
	}
	s.noteLinks(links)
	const source = "content types and relationships"
	if facts.Wants(target.HasEmbeddedFiles, target.HasExternalRelationships, target.ActiveContentRisk) {
		if err := f.surveyLinks(&s); err != nil {
			return err
		}
		facts.Exact(target.HasEmbeddedFiles, s.embedded, source)
		facts.Exact(target.HasExternalRelationships, s.external, source)
		facts.Exact(target.ActiveContentRisk, target.Risk(s.macros || s.javaScript, s.embedded, s.external), source)
	}
	facts.Exact(target.HasMacros, s.macros, source)
	facts.Saved(target.HasJavaScript, s.javaScript, "types and names of the parts")
	facts.Exact(target.HasDigitalSignature, s.signatures > 0, source)
	facts.Exact(target.SignatureCount, s.signatures, source)
	return nil
}

func (f *file) surveyLinks(s *survey) error {
	for _, part := range f.Package.Parts {
		dir, name := path.Split(strings.ToLower(part.Name))
		if path.Base(dir) != "_rels" || path.Ext(name) != ".rels" {
			continue
		}
		links, err := f.Package.Relationships(strings.TrimSuffix(dir, "_rels/") + strings.TrimSuffix(name, ".rels"))
		if err != nil {
			return err
		}
		s.noteLinks(links)
	}
	return nil
}

func (s *survey) notePart(name, contentType string) {
	switch strings.TrimPrefix(contentType, microsoftType) {
	case "office.vbaproject", "excel.macrosheet+xml", "excel.intlmacrosheet+xml", "excel.macrosheet", "excel.intlmacrosheet":
		s.macros = true
	case standardType + "oleobject", "office.activex+xml", "office.activex":
		s.embedded = true
	case "application/vnd.openxmlformats-package.digital-signature-xmlsignature+xml":
		s.signatures++
	}
	s.macros = s.macros || path.Base(name) == "vbaproject.bin"
	s.embedded = s.embedded || path.Base(path.Dir(name)) == "embeddings" && path.Ext(name) != ".rels"
	s.javaScript = s.javaScript || strings.HasSuffix(contentType, "javascript") || path.Ext(name) == ".js"
}

func (s *survey) noteLinks(links []ooxml.Relationship) {
	for _, link := range links {
		s.external = s.external || link.External
		if link.Part == nil {
			continue
		}
		switch strings.ToLower(link.Kind) {
		case "vbaproject", "xlmacrosheet", "xlintlmacrosheet":
			s.macros = true
		case "oleobject", "package", "control", "afchunk":
			s.embedded = true
		}
	}
}
