package office

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// A part is a file in a pack, with what reading it showed.
type part struct {
	*ooxml.Part
	pack        *pack
	contentType string
	kind        string // of the relationship that leads here, or "" if none does
	from        *part  // the source of that relationship
	rels        []ooxml.Relationship
	byID        map[string]*part // the targets of rels, once needed
	owner       *part            // of a relationships part
	place       string
	hide        hiding

	src       string // the XML
	released  bool   // src was let go
	tree      *xmlscan.Node
	palette   palette
	damage    error
	gaps      []gap
	flagged   hiding // the part as a whole is a finding
	fill      colour // of a picture, once needed
	annotated bool   // a picture with metadata that can be taken off
	blanked   bool   // by an earlier redaction
	leaks     bool   // an embedded PDF failed its own check
	embedded  *pack
	previews  []*part // pictures of an embedded file
	uses      []pictureUse
	formulas  []sharedFormula
	readings  []phonetic
	fields    []string // of a pivot cache

	removal  Removal // why Redact never keeps the part, or ""
	cleanups []cleanup
}

// A cleanup is an edit that every redaction makes.
type cleanup struct {
	from, to int
	with     string
	removal  Removal
}

// isShadowed reports whether a later entry of the archive has the same name.
func (p *part) isShadowed() bool { return p.File != nil && p.pack.archive.Part(p.Name) != p.Part }

func (p *part) isXML() bool {
	switch strings.ToLower(path.Ext(p.Name)) {
	case ".xml", ".rels", ".vml":
		return true
	}
	return strings.HasSuffix(p.contentType, "+xml") && !strings.Contains(p.contentType, "html") || strings.HasSuffix(p.contentType, "/xml")
}

// related returns the first part that p links to by a relationship of that kind.
func (p *part) related(kind string) *part {
	if p == nil {
		return nil
	}
	for _, r := range p.rels {
		if r.Part != nil && r.Kind == kind {
			return p.pack.byFile[r.Part]
		}
	}
	return nil
}

// target returns the part that a relationship of p leads to, or nil.
func (p *part) target(id string) *part {
	if p.byID == nil {
		p.byID = make(map[string]*part, len(p.rels))
		for _, r := range p.rels {
			p.byID[r.ID] = p.pack.byFile[r.Part]
		}
	}
	return p.byID[id]
}

// relationshipID returns an element's r:id, which may stand beside a plain id.
func relationshipID(n *xmlscan.Node) string {
	for _, a := range n.Attrs {
		if a.Local == "id" && a.Prefix != "" {
			return a.Value()
		}
	}
	return ""
}

// load reads the part's XML, once.
func (p *part) load() error {
	if p.src == "" && p.damage == nil {
		p.src, p.damage = p.XML()
		if !utf8.ValidString(p.src) {
			p.damage = fmt.Errorf("%w: a part is neither UTF-8 nor UTF-16", guard.ErrDamaged)
		}
		if p.kind == "vmlDrawing" && !strings.Contains(p.src, "</br>") {
			p.src = strings.ReplaceAll(p.src, "<br>", "<br/>") // Excel writes HTML line breaks here
		}
	}
	return p.damage
}

// root returns the root element of a part that others depend on, or nil if it is absent or damaged.
func (p *part) root() *xmlscan.Node {
	if p == nil {
		return nil
	}
	if p.tree == nil && p.load() == nil {
		p.tree, p.damage = xmlscan.Parse(p.src, nil)
	}
	return p.tree.FirstElement()
}

func (p *part) gap(outcome finding.Outcome, reason string) {
	if g := (gap{reason: reason, outcome: outcome}); len(p.gaps) == 0 || p.gaps[len(p.gaps)-1] != g {
		p.gaps = append(p.gaps, g)
	}
}

func isTrue(value string) bool  { return value == "1" || value == "true" || value == "on" }
func isFalse(value string) bool { return value == "0" || value == "false" || value == "off" }
