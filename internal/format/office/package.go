package office

import (
	"context"
	"errors"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// A Package is an Office file that has been read.
type Package struct {
	Archive *ooxml.Package
	Root    *Part // stands for the package itself, as a source of relationships
	Main    *Part
	Parts   []*Part // in reading order
	Flows   []*Flow // one for each of the document's Parts

	kind     doc.Kind
	patched  bool // as in doc.Document
	budget   *guard.Budget
	byFile   map[*ooxml.Part]*Part
	pictures []*Part // whose words are still to be read
	embedded []*doc.Embedded
	styles   *wordStyles // nil unless it is a Word document
	book     *workbook   // nil unless it is a workbook
	tables   int32       // how many have been read
}

// PartOf returns the part for a file of the archive, or nil for nil.
func (pkg *Package) PartOf(file *ooxml.Part) *Part { return pkg.byFile[file] }

// read reads every part but the pictures. A damaged part is a gap; only a limit is an error.
func (pkg *Package) read(ctx context.Context, main *ooxml.Part) error {
	if err := pkg.index(); err != nil {
		return err
	}
	pkg.Main = pkg.byFile[main]
	pkg.arrange()
	switch pkg.kind {
	case doc.Word:
		pkg.styles = readWordStyles(pkg.Main)
	case doc.Excel:
		pkg.book = readWorkbook(pkg.Main)
	}
	for _, p := range pkg.Parts {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := p.read(); err != nil {
			p.Damage = err
		}
		if limit, ok := errors.AsType[*guard.LimitError](p.Damage); ok {
			return limit
		}
		if p.Damage != nil {
			p.gap("it is damaged; open the file in its editor and save it again")
		}
	}
	pkg.book.addUnusedStrings()
	return nil
}

// index makes a part of every file and reads the relationships. It pays for
// all the XML at once, so that too much is refused before any is inflated.
func (pkg *Package) index() error {
	types, err := pkg.Archive.ContentTypes()
	if err != nil {
		return err
	}
	pkg.Root = &Part{Part: &ooxml.Part{Entry: &unzip.Entry{}}, pkg: pkg, Role: "package"}
	pkg.byFile = make(map[*ooxml.Part]*Part, len(pkg.Archive.Parts))
	owners := []*Part{pkg.Root}
	for _, file := range pkg.Archive.Parts {
		p := &Part{Part: file, pkg: pkg, ContentType: types.Of(file.Name)}
		pkg.byFile[file] = p
		owners = append(owners, p)
		if !p.IsXML() {
			continue
		}
		if err := pkg.budget.Spend(p.Size()); err != nil {
			return err
		}
	}
	for _, p := range owners {
		rels := pkg.byFile[pkg.Archive.Part(ooxml.RelationshipsPart(p.Name))]
		if rels != nil && !p.isShadowed() {
			rels.Owner = p
			p.Rels, rels.Damage = pkg.Archive.Relationships(p.Name)
		}
	}
	return nil
}
