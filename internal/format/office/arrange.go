package office

import (
	"cmp"
	"fmt"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// arrange puts the parts in reading order and says where each is.
func (pkg *Package) arrange() {
	pkg.name(pkg.Main, "officeDocument", pkg.Root)
	pages := pkg.pages()
	pkg.Parts = append(pkg.Parts, pkg.Main)
	for _, page := range pages {
		pkg.visit(page)
	}
	pkg.follow(pkg.Main)
	pkg.followUnusedLayouts()
	pkg.follow(pkg.Root)
	for i, file := range pkg.Archive.Parts {
		p := pkg.byFile[file]
		switch {
		case p.Role != "":
			continue
		case p.Owner != nil:
			p.Place, p.hiding = p.Owner.Place, doc.Markup
			if p.Owner == pkg.Root || p.Place == "" {
				p.Place = "package"
			}
		case file == pkg.Archive.Part(ooxml.ContentTypesPart):
			p.Place, p.hiding = "package", doc.Markup
		default:
			p.Place, p.hiding = fmt.Sprintf("archive entry %d", i+1), doc.Orphan
		}
		pkg.Parts = append(pkg.Parts, p)
	}
}

// pages names the sheets or slides, in the order that the editor shows them.
func (pkg *Package) pages() []*Part {
	if pkg.kind == doc.Word {
		return nil
	}
	list, noun := pkg.Main.root().Child("sheets"), "sheet"
	if pkg.kind == doc.PowerPoint {
		list, noun = pkg.Main.root().Child("sldIdLst"), "slide"
	}
	targets := map[string]ooxml.Relationship{}
	for _, r := range pkg.Main.Rels {
		targets[r.ID] = r
	}
	var pages []*Part
	for entry := range list.Elements() {
		rel := targets[relationshipID(entry)]
		p := pkg.byFile[rel.Part]
		if p == nil || p.Role != "" {
			pkg.Main.gap("a " + noun + " is missing from the file")
			continue
		}
		pages = append(pages, p)
		p.Role, p.Place = rel.Kind, fmt.Sprintf("%s %d", noun, len(pages))
		if isHiddenSheet(entry) {
			p.hiding = doc.HiddenSheet
		} else if noun == "slide" && isFalse(p.root().Attr("show")) {
			p.hiding = doc.HiddenSlide
		}
	}
	return pages
}

func isHiddenSheet(entry *xmlscan.Node) bool {
	return cmp.Or(entry.Attr("state"), "visible") != "visible"
}

func (pkg *Package) visit(p *Part) {
	pkg.Parts = append(pkg.Parts, p)
	pkg.follow(p)
}

func (pkg *Package) follow(from *Part) {
	for _, rel := range from.Rels {
		p := pkg.byFile[rel.Part]
		// A master leads to all its layouts. Those that slides use are reached from the slides.
		masterToLayout := from.Role == "slideMaster" && rel.Kind == "slideLayout"
		if p != nil && p.Role == "" && !masterToLayout {
			pkg.name(p, rel.Kind, from)
			pkg.visit(p)
		}
	}
}

func (pkg *Package) followUnusedLayouts() {
	for _, master := range pkg.Parts {
		for _, rel := range master.Rels {
			if p := pkg.byFile[rel.Part]; p != nil && p.Role == "" && rel.Kind == "slideLayout" {
				pkg.name(p, rel.Kind, master)
				p.hiding = doc.Markup
				pkg.visit(p)
			}
		}
	}
}

// name says what a part is, from the kind of relationship that first leads to it.
func (pkg *Package) name(p *Part, kind string, from *Part) {
	role := roleOf(kind)
	p.Role, p.From, p.Removal = cmp.Or(kind, "unknown"), from, role.removal
	if p == pkg.Main {
		role.noun = mainNouns[pkg.kind]
	}
	if from == pkg.Main || from == pkg.Root || role.shared {
		from = pkg.Root
	}
	p.hiding = role.hiding.Within(from.hiding)
	switch {
	case from == pkg.Root:
		p.Place = cmp.Or(role.noun, "settings")
	case role.noun == "" || len(from.Place) > maxPlace:
		p.Place = from.Place
	default:
		p.Place = from.Place + ", " + role.noun
	}
}

var mainNouns = map[doc.Kind]string{doc.Word: "document", doc.Excel: "workbook", doc.PowerPoint: "presentation"}

// maxPlace stops a long chain of relationships from making ever longer places.
const maxPlace = 200

// A role is what a kind of relationship says about its target.
type role struct {
	noun    string
	hiding  doc.Hiding
	shared  bool // belongs to the document, not to the first part that uses it
	removal string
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
		return role{noun: "unlisted " + kind, hiding: doc.Orphan, shared: true}
	case "comments", "threadedComment":
		return role{noun: "comments", hiding: doc.Comment}
	case "notesSlide":
		return role{noun: "notes", hiding: doc.SpeakerNotes}
	case "pivotCacheDefinition", "pivotCacheRecords", "slicerCache":
		return role{noun: "pivot cache", hiding: doc.PivotCache, shared: true}
	case "externalLink":
		return role{noun: "linked workbook", hiding: doc.LinkCache}
	case "customXml", "tags":
		return role{noun: "custom data", hiding: doc.PrivateData}
	case "core-properties", "extended-properties", "custom-properties":
		return role{noun: "properties", hiding: doc.Property}
	case "package", "oleObject", "aFChunk", "control":
		return role{noun: "embedded file", hiding: doc.EmbeddedObject}
	case "thumbnail":
		return role{noun: "thumbnail", hiding: doc.Thumbnail, removal: RemovedThumbnail}
	case "vbaProject":
		return role{noun: "macros", hiding: doc.Markup, removal: RemovedMacros}
	case "origin", "signature", "certificate":
		return role{noun: "signature", hiding: doc.Author, removal: RemovedSignature, shared: true}
	case "revisionHeaders", "usernames":
		return role{noun: "change history", hiding: doc.TrackedDeletion, removal: RemovedHistory}
	case "revisionLog":
		return role{hiding: doc.TrackedDeletion}
	case "people", "person", "commentAuthors", "authors":
		return role{noun: "list of authors", hiding: doc.Markup, shared: true}
	case "glossaryDocument":
		return role{noun: "building blocks", hiding: doc.Markup}
	case "theme", "notesMaster", "handoutMaster":
		return role{hiding: doc.Markup, shared: true}
	}
	return role{hiding: doc.Markup}
}
