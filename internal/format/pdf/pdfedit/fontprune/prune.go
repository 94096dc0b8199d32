// Package fontprune removes from a document's fonts what only deleted text used. A subset font lists
// the letters that were set in it, in its outlines and in half a dozen tables, and so can spell out
// a value that is gone from the page.
//
// Codes are not renumbered, since the content streams hold them. Where a writer gave them out in order
// of first use, the gaps still show how many distinct letters went, though not which.
package fontprune

import (
	"maps"
	"slices"
	"strconv"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
)

// Use says which of a font's glyphs are still shown and which were deleted. A glyph in both lists
// stays. Glyphs may be repeated, and a font may have several Uses.
type Use struct {
	Font          *font.Font
	Kept, Removed []*font.Glyph
}

// Problem is a fixed code for why traces of deleted glyphs remain.
type Problem string

// The problems that Prune reports.
const (
	// ProgramUnreadable is an embedded program that is damaged or of a kind that cannot be rewritten.
	ProgramUnreadable Problem = "font-program-unreadable"
	// FontUnreadable is a font whose codes cannot be traced to glyphs.
	FontUnreadable Problem = "font-unreadable"
	// FontShared is a subset that form fields, or text missing from the list of uses, may also need.
	FontShared Problem = "font-shared"
	// UsageIncomplete is a table left alone because, without a complete list of uses, holes in it
	// would mark the deleted glyphs.
	UsageIncomplete Problem = "font-usage-incomplete"
)

// Prune edits the document's fonts, and returns the distinct problems in order. What it cannot read
// it leaves as it is. The Fonts in uses are out of date afterwards.
//
// If complete is set, the caller vouches that uses lists every glyph that the document can show: on
// pages, in forms, patterns and soft masks, and in every appearance of every annotation. Then all
// other glyphs of subset fonts go, those left by an earlier redaction included. Otherwise only the
// removed ones go. Fonts that form fields or Type 3 procedures use need not be listed.
func Prune(doc *cos.Document, uses []Use, complete bool) []Problem {
	p := &pruner{doc: doc, complete: complete, byIdentity: map[string]*usage{}, problems: map[Problem]bool{}}
	for _, use := range uses {
		p.record(use)
	}
	p.findOtherFonts()
	for _, kind := range partKinds() {
		for _, shared := range p.parts(kind) {
			if shared.worthPruning() {
				kind.prune(shared)
			}
		}
	}
	return slices.Sorted(maps.Keys(p.problems))
}

type pruner struct {
	doc        *cos.Document
	complete   bool
	fonts      []*usage
	byIdentity map[string]*usage
	problems   map[Problem]bool
}

// usage is all that is known of one font dictionary.
type usage struct {
	identity      string
	font          *font.Font
	copies        []*font.Font // direct dictionaries that read alike cannot be told apart, so all get each edit
	kept, removed map[*font.Glyph]bool
	pinned        bool // any of its glyphs may be needed
}

func identity(dict cos.Value) string {
	if n := dict.Number(); n != 0 {
		return strconv.Itoa(n)
	}
	return string(cos.Formatter{}.Append(nil, dict))
}

func (p *pruner) record(use Use) *usage {
	id := identity(use.Font.Dict)
	u := p.byIdentity[id]
	if u == nil {
		u = &usage{identity: id, font: use.Font, kept: map[*font.Glyph]bool{}, removed: map[*font.Glyph]bool{}}
		p.byIdentity[id], p.fonts = u, append(p.fonts, u)
	}
	if len(u.copies) == 0 || use.Font.Dict.Number() == 0 && u.copies[len(u.copies)-1] != use.Font {
		u.copies = append(u.copies, use.Font)
	}
	for _, g := range use.Kept {
		u.kept[g] = true
	}
	for _, g := range use.Removed {
		u.removed[g] = true
	}
	return u
}

// findOtherFonts adds the fonts that the caller did not list, which may share parts with those it did.
func (p *pruner) findOtherFonts() {
	add := func(dict cos.Value) *usage {
		u := p.byIdentity[identity(dict)]
		if u == nil {
			u = p.record(Use{Font: font.Load(dict)})
			u.pinned = !p.complete
		}
		return u
	}
	for _, dict := range p.doc.Catalog().Key("AcroForm").Key("DR").Key("Font").Entries() {
		add(dict).pinned = true
	}
	for object := range p.doc.Objects() {
		switch object.Key("Subtype").Name() {
		case "Type0", "Type1", "MMType1", "TrueType", "Type3":
			add(object)
		}
		for _, fonts := range [...]cos.Value{object.Key("Font"), object.Key("Resources").Key("Font")} {
			for _, dict := range fonts.Entries() {
				if dict.Number() == 0 && dict.Kind() == cos.KindDict {
					add(dict)
				}
			}
		}
	}
	for i := 0; i < len(p.fonts); i++ {
		for _, dict := range fontsInProcedures(p.fonts[i].font) {
			add(dict).pinned = true
		}
	}
}

// lostGlyphs reports whether some code was deleted everywhere.
func (u *usage) lostGlyphs() bool {
	kept := make(map[uint32]bool, len(u.kept))
	for g := range u.kept {
		kept[g.Code] = true
	}
	for g := range u.removed {
		if !kept[g.Code] {
			return true
		}
	}
	return false
}

func (u *usage) isSubset() bool { return u.font.Subset || u.font.Type3 }
