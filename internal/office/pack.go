package office

import (
	"errors"

	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// A pack is one package: the file itself, or an Office file embedded in it.
type pack struct {
	doc      *Document
	archive  *ooxml.Package
	kind     model.Kind
	host     *part // that embeds it
	depth    int
	root     *part // stands for the package as a source of relationships
	main     *part
	parts    []*part // in reading order
	pictures []*part // whose words are still to be read
	byFile   map[*ooxml.Part]*part

	styles *wordStyles
	book   *workbook
}

func (d *Document) readPack(file container.File, host *part) (*pack, error) {
	k := &pack{doc: d, archive: file.Package, kind: file.Kind, host: host, byFile: map[*ooxml.Part]*part{}}
	k.root = &part{Part: &ooxml.Part{Entry: &unzip.Entry{}}, pack: k, kind: "package"}
	if host != nil {
		k.depth, k.root.hide, k.root.place = host.pack.depth+1, embedded, host.place+", "
	}
	if err := k.index(); err != nil {
		return nil, err
	}
	k.main = k.byFile[file.Main.Part]
	k.arrange()
	switch k.kind {
	case model.Word:
		k.styles = readWordStyles(k.main)
	case model.Excel:
		k.book = readWorkbook(k.main)
	}
	for _, p := range k.parts {
		d.parts = append(d.parts, p)
		if err := p.read(); err != nil {
			p.damage = err
		}
		if limit, ok := errors.AsType[*guard.LimitError](p.damage); ok {
			return nil, limit
		}
		if p.damage != nil {
			p.gap(finding.Incomplete, "it is damaged; open the file in its editor and save it again")
		}
	}
	k.book.addUnusedStrings()
	k.readPictures()
	for _, p := range k.parts {
		p.releaseSheet()
		if p.tree = nil; p.blanked { // covered or cropped, it hides nothing
			p.gaps, p.flagged, p.removal = nil, plainSight, ""
		}
	}
	return k, nil
}

// index makes a part of every file and reads the relationships.
func (k *pack) index() error {
	types, err := k.archive.ContentTypes()
	if err != nil {
		return err
	}
	owners := []*part{k.root}
	for _, file := range k.archive.Parts {
		p := &part{Part: file, pack: k, contentType: types.Of(file.Name)}
		k.byFile[file], owners = p, append(owners, p)
		if p.isXML() {
			if err := k.doc.charge(p.Size()); err != nil {
				return err
			}
		}
	}
	for _, p := range owners {
		rels := k.byFile[k.archive.Part(ooxml.RelationshipsPart(p.Name))]
		if rels != nil && !p.isShadowed() {
			rels.owner = p
			p.rels, rels.damage = k.archive.Relationships(p.Name)
		}
	}
	return nil
}
