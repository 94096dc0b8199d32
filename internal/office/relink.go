package office

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// relink edits a relationships part, and its owner, for targets that were dropped or renamed.
func (p *plan) relink(rels *part, dropped map[*part]bool, substitutes map[*part]substitute) {
	owner := rels.owner
	if owner == nil {
		return
	}
	changed := map[string]*part{}
	for _, rel := range owner.rels {
		if target := owner.pack.byFile[rel.Part]; target != nil && (dropped[target] || p.renamed[target] != "" || p.renamed[owner] != "") {
			changed[rel.ID] = target
		}
	}
	if len(changed) == 0 {
		return
	}
	var gone []string
	for n := range p.parsed(rels).All("Relationship") {
		switch target := changed[n.Attr("Id")]; {
		case target == nil:
		case dropped[target]:
			p.edits[rels], gone = append(p.edits[rels], markupEdit(n.Start, n.End, "")), append(gone, n.Attr("Id"))
		default:
			p.setAttr(rels, n, "Target", "/"+p.nameOf(target))
			if target.kind == "package" && substitutes[target].contentType != "" {
				p.setAttr(rels, n, "Type", strings.TrimSuffix(n.Attr("Type"), "package")+"oleObject")
			}
		}
	}
	if slices.ContainsFunc(gone, func(id string) bool {
		return strings.Contains(p.sources[owner], id+`"`) || strings.Contains(p.sources[owner], id+`'`)
	}) {
		p.dropReferences(owner, gone)
	}
}

// parsed returns the tree of a part that is known to be well formed.
func (p *plan) parsed(part *part) *xmlscan.Node {
	tree, _ := xmlscan.Parse(p.sources[part], func(n *xmlscan.Node) bool { return n.Parent.Is("sheetData") })
	return tree
}

func (p *plan) setAttr(part *part, n *xmlscan.Node, local, value string) {
	for _, a := range n.Attrs {
		if a.Local == local {
			p.edits[part] = append(p.edits[part], markupEdit(a.Start, a.Start+len(a.Raw), escaped(value)))
		}
	}
}

func escaped(text string) string {
	var b bytes.Buffer
	writeEscaped(&b, text)
	return b.String()
}

// dropReferences removes the elements that name any of the relationships, and the lists that this empties.
func (p *plan) dropReferences(owner *part, ids []string) {
	removed := map[*xmlscan.Node]int{} // children, by parent
	for n := range p.parsed(owner).All("") {
		refers := func(a xmlscan.Attr) bool { return a.Prefix != "" && a.Local != "val" && slices.Contains(ids, a.Raw) }
		if !slices.ContainsFunc(n.Attrs, refers) {
			continue
		}
		for ; n.Parent.Parent != nil; n = n.Parent {
			p.edits[owner] = append(p.edits[owner], markupEdit(n.Start, n.End, ""))
			removed[n.Parent]++
			lists := []string{"Choice", "Fallback", "AlternateContent", "controls", "customProperties", "custDataLst", "ext"}
			if !slices.Contains(lists, n.Parent.Local) || removed[n.Parent] < len(slices.Collect(n.Parent.Elements())) {
				break
			}
		}
	}
}

// retype brings the content types into line with the parts that are written.
func (p *plan) retype(k *pack, dropped map[*part]bool, substitutes map[*part]substitute) {
	types := k.byFile[k.archive.Part(ooxml.ContentTypesPart)]
	root := p.parsed(types).FirstElement()
	for n := range root.All("Override") {
		if part := k.byFile[k.archive.Part(n.Attr("PartName"))]; part == nil || dropped[part] || p.nameOf(part) != part.Name {
			p.edits[types] = append(p.edits[types], markupEdit(n.Start, n.End, ""))
		}
	}
	declared, _ := k.archive.ContentTypes() // read without error when the pack was opened
	var added strings.Builder
	for _, part := range k.parts {
		if name := p.nameOf(part); name != part.Name && !dropped[part] {
			contentType := cmp.Or(substitutes[part].contentType, declared.AsWritten(part.Name), "application/octet-stream")
			fmt.Fprintf(&added, `<Override xmlns="%s" PartName="/%s" ContentType="%s"/>`, escaped(root.Space), escaped(name), escaped(contentType))
		}
	}
	if added.Len() > 0 {
		end := strings.LastIndex(types.src[:root.End], "<")
		p.edits[types] = append(p.edits[types], markupEdit(end, end, added.String()))
	}
}
