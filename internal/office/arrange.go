package office

import (
	"cmp"
	"fmt"

	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// arrange puts the parts in reading order and says where each is.
func (k *pack) arrange() {
	k.name(k.main, "officeDocument", k.root)
	pages := k.pages()
	k.parts = append(k.parts, k.main)
	for _, page := range pages {
		k.visit(page)
	}
	k.follow(k.main)
	k.followUnusedLayouts()
	k.follow(k.root)
	for i, file := range k.archive.Parts {
		p := k.byFile[file]
		switch {
		case p.kind != "":
			continue
		case p.owner != nil:
			p.place, p.hide = p.owner.place, markup
			if p.owner == k.root || p.place == "" {
				p.place = k.root.place + "package"
			}
		case file == k.archive.Part(ooxml.ContentTypesPart):
			p.place, p.hide = k.root.place+"package", markup
		default:
			p.place, p.hide = fmt.Sprintf("%sarchive entry %d", k.root.place, i+1), leftover
		}
		k.parts = append(k.parts, p)
	}
}

// pages names the sheets or slides, in the order that the editor shows them.
func (k *pack) pages() []*part {
	if k.kind == model.Word {
		return nil
	}
	list, noun := k.main.root().Child("sheets"), "sheet"
	if k.kind == model.PowerPoint {
		list, noun = k.main.root().Child("sldIdLst"), "slide"
	}
	targets := map[string]ooxml.Relationship{}
	for _, r := range k.main.rels {
		targets[r.ID] = r
	}
	var pages []*part
	for entry := range list.Elements() {
		rel := targets[relationshipID(entry)]
		p := k.byFile[rel.Part]
		if p == nil || p.kind != "" {
			k.main.gap(finding.Incomplete, "a "+noun+" is missing from the file")
			continue
		}
		pages = append(pages, p)
		p.kind, p.place = rel.Kind, fmt.Sprintf("%s%s %d", k.root.place, noun, len(pages))
		if isHiddenSheet(entry) {
			p.hide = hiddenSheet
		} else if noun == "slide" && isFalse(p.root().Attr("show")) {
			p.hide = hiddenSlide
		}
		p.hide = p.hide.within(k.root.hide)
	}
	return pages
}

func isHiddenSheet(entry *xmlscan.Node) bool {
	return cmp.Or(entry.Attr("state"), "visible") != "visible"
}

func (k *pack) visit(p *part) {
	k.parts = append(k.parts, p)
	k.follow(p)
}

func (k *pack) follow(from *part) {
	for _, rel := range from.rels {
		p := k.byFile[rel.Part]
		// A master leads to all its layouts. Those that slides use are reached from the slides.
		if p != nil && p.kind == "" && (rel.Kind != "slideLayout" || from.kind != "slideMaster") {
			k.name(p, rel.Kind, from)
			k.visit(p)
		}
	}
}

func (k *pack) followUnusedLayouts() {
	for _, master := range k.parts {
		for _, rel := range master.rels {
			if p := k.byFile[rel.Part]; p != nil && p.kind == "" && rel.Kind == "slideLayout" {
				k.name(p, rel.Kind, master)
				p.hide = markup
				k.visit(p)
			}
		}
	}
}

// name says what a part is, from the kind of relationship that first leads to it.
func (k *pack) name(p *part, kind string, from *part) {
	role := roleOf(kind)
	p.kind, p.from, p.removal = cmp.Or(kind, "unknown"), from, role.removal
	if p == k.main {
		role.noun = map[model.Kind]string{model.Word: "document", model.Excel: "workbook", model.PowerPoint: "presentation"}[k.kind]
	}
	if from == k.main || from == k.root || role.shared {
		from = k.root
	}
	p.hide = role.hide.within(from.hide)
	switch {
	case from == k.root:
		p.place = k.root.place + cmp.Or(role.noun, "settings")
	case role.noun == "" || len(from.place) > maxPlace:
		p.place = from.place
	default:
		p.place = from.place + ", " + role.noun
	}
}

// maxPlace stops a long chain of relationships from making ever longer places.
const maxPlace = 200

// A role is what a kind of relationship says about its target.
type role struct {
	noun    string
	hide    hiding
	shared  bool // belongs to the document, not to the first part that uses it
	removal Removal
}

func roleOf(kind string) role {
	switch kind {
	case "officeDocument", "drawing", "vmlDrawing", "chartUserShapes":
		return role{}
	case "header", "footer", "footnotes", "endnotes", "chart":
		return role{noun: kind}
	case "chartEx":
		return role{noun: "chart"}
	case "diagramData":
		return role{noun: "SmartArt"}
	case "image", "hdphoto":
		return role{noun: "picture"}
	case "slideLayout", "slideMaster":
		return role{noun: "slide master or layout", shared: true}
	case "slide", "worksheet":
		return role{noun: "unlisted " + kind, hide: leftover, shared: true}
	case "comments", "threadedComment":
		return role{noun: "comments", hide: comment}
	case "notesSlide":
		return role{noun: "notes", hide: speakerNotes}
	case "pivotCacheDefinition", "pivotCacheRecords", "slicerCache":
		return role{noun: "pivot cache", hide: pivotCache, shared: true}
	case "externalLink":
		return role{noun: "linked workbook", hide: linkCache}
	case "customXml", "tags":
		return role{noun: "custom data", hide: customData}
	case "core-properties", "extended-properties", "custom-properties":
		return role{noun: "properties", hide: property}
	case "package", "oleObject", "aFChunk", "control":
		return role{noun: "embedded file", hide: embedded}
	case "thumbnail":
		return role{noun: "thumbnail", hide: thumbnail, removal: RemovedThumbnail}
	case "vbaProject":
		return role{noun: "macros", hide: markup, removal: RemovedMacros}
	case "origin", "signature", "certificate":
		return role{noun: "signature", hide: authorship, removal: RemovedSignature, shared: true}
	case "revisionHeaders", "usernames":
		return role{noun: "change history", hide: deleted, removal: RemovedHistory}
	case "revisionLog":
		return role{hide: deleted}
	case "people", "person", "commentAuthors", "authors":
		return role{noun: "list of authors", hide: markup, shared: true}
	case "glossaryDocument":
		return role{noun: "building blocks", hide: markup}
	case "theme", "notesMaster", "handoutMaster":
		return role{hide: markup, shared: true}
	}
	return role{hide: markup}
}
