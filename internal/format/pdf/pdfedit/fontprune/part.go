package fontprune

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/cmap"
)

// partKind is an entry of a font that lists glyphs.
type partKind struct {
	holder func(*font.Font) cos.Value // the dictionary that has the entry
	keys   []string                   // the first of these that is present
	prune  func(*part)
}

// partKinds has outlines first: they are found through the tables that follow.
func partKinds() []partKind {
	dict := func(f *font.Font) cos.Value { return f.Dict }
	encoding := func(f *font.Font) cos.Value { return f.Dict.Key("Encoding") }
	descendant := func(f *font.Font) cos.Value { return f.Descendant }
	descriptor := func(f *font.Font) cos.Value { return f.Descriptor }
	return []partKind{
		{descriptor, []string{"FontFile", "FontFile2", "FontFile3"}, pruneProgram},
		{dict, []string{"CharProcs"}, pruneProcedures},
		{descriptor, []string{"CharSet"}, pruneCharSet},
		{descriptor, []string{"CIDSet"}, pruneCIDSet},
		{descendant, []string{"CIDToGIDMap"}, pruneCIDToGID},
		{descendant, []string{"W"}, func(p *part) { pruneCIDMetrics(p, 1) }},
		{descendant, []string{"W2"}, func(p *part) { pruneCIDMetrics(p, 3) }},
		{dict, []string{"Widths"}, pruneWidths},
		{encoding, []string{"Differences"}, pruneDifferences},
		{dict, []string{"ToUnicode"}, pruneCMap},
		{dict, []string{"Encoding"}, pruneCMap},
	}
}

// part is one such entry, with every font that shares it.
type part struct {
	*pruner
	kind  partKind
	key   string
	value cos.Value
	users []*usage
}

func (p *pruner) parts(kind partKind) []*part {
	var parts []*part
	byOwner := map[string]*part{}
	for _, u := range p.fonts {
		holder := kind.holder(u.font)
		i := slices.IndexFunc(kind.keys, holder.Has)
		if i < 0 || holder.Key(kind.keys[i]).Kind() == cos.KindName {
			continue
		}
		value, owner := holder.Key(kind.keys[i]), u.identity
		// A direct entry is shared through the nearest indirect object around it.
		number := cmp.Or(value.Number(), holder.Number())
		if number == 0 && !u.font.Descendant.IsNull() {
			number = cmp.Or(u.font.Descendant.Number(), u.font.Dict.Key("DescendantFonts").Number())
		}
		if number != 0 {
			owner = strconv.Itoa(number)
		}
		if byOwner[owner] == nil {
			byOwner[owner] = &part{pruner: p, kind: kind, key: kind.keys[i], value: value}
			parts = append(parts, byOwner[owner])
		}
		byOwner[owner].users = append(byOwner[owner].users, u)
	}
	return parts
}

func (p *part) any(test func(*usage) bool) bool { return slices.ContainsFunc(p.users, test) }

func (p *part) worthPruning() bool {
	subset := p.any((*usage).isSubset)
	switch {
	case p.any(func(u *usage) bool { return u.pinned }):
		if subset {
			p.report(FontShared)
		}
		return false
	case p.any(func(u *usage) bool { return u.font.Problem != "" }):
		p.report(FontUnreadable)
		return false
	}
	return subset && p.complete || p.any((*usage).lostGlyphs)
}

// report records a problem, unless no glyph of this part was deleted.
func (p *part) report(problem Problem) {
	if p.any((*usage).lostGlyphs) {
		p.problems[problem] = true
	}
}

// replace gives the part a new value in every font.
func (p *part) replace(x any) {
	if p.value.Number() != 0 {
		x = p.doc.Add(x)
	}
	for _, u := range p.users {
		for _, f := range u.copies {
			p.kind.holder(f).Set(p.key, x)
		}
	}
}

// selection decides which of a part's entries stay.
type selection[K comparable] struct {
	kept, removed map[K]bool
	complete      bool
}

// selectBy translates the glyphs of a part's fonts into the keys of its entries.
func selectBy[K comparable](p *part, keys func(*font.Font, *font.Glyph) []K) selection[K] {
	s := selection[K]{map[K]bool{}, map[K]bool{}, p.complete}
	add := func(set map[K]bool, f *font.Font, glyphs map[*font.Glyph]bool) {
		for g := range glyphs {
			for _, key := range keys(f, g) {
				set[key] = true
			}
		}
	}
	for _, u := range p.users {
		add(s.kept, u.font, u.kept)
		add(s.removed, u.font, u.removed)
	}
	return s
}

func (s selection[K]) keeps(key K) bool { return s.kept[key] || !s.complete && !s.removed[key] }

// row is one entry of a table.
type row[T any] struct {
	code   cmap.Code
	value  T
	offset int // within the range that value starts
}

// trim returns the rows of a table that stay, in order, and whether any went.
func trim[T any](p *part, s selection[cmap.Code], table cmap.Ranges[T]) (rows []row[T], changed bool) {
	total := 0
	for _, r := range table {
		total += int(r.Last-r.First) + 1
	}
	lookUp := func(codes map[cmap.Code]bool) (found []row[T]) {
		for code := range codes {
			if value, offset, ok := table.Lookup(code); ok {
				found = append(found, row[T]{code, value, offset})
			}
		}
		return found
	}
	rows = lookUp(s.kept)
	if !s.complete {
		// Writers add a few rows of their own, such as .notdef and the space.
		const spare = 4
		gone := slices.DeleteFunc(lookUp(s.removed), func(r row[T]) bool { return s.kept[r.code] })
		if total > len(rows)+len(gone)+spare {
			if len(gone) > 0 && p.any((*usage).isSubset) {
				p.report(UsageIncomplete)
			}
			return nil, false
		}
		staying := map[cmap.Code]bool{}
		for _, r := range table {
			for code := r.First; code <= r.Last; code++ {
				if s.keeps(code) {
					staying[code] = true
				}
			}
		}
		rows = lookUp(staying)
	}
	slices.SortFunc(rows, func(a, b row[T]) int { return cmp.Compare(a.code, b.code) })
	return rows, len(rows) < total
}

// tableOf makes a table of the entries, from 0 to count, that are not zero.
func tableOf[T comparable](count int, at func(int) T) (table cmap.Ranges[T]) {
	var zero T
	for i := range count {
		if value := at(i); value != zero {
			table = append(table, cmap.Range[T]{First: cmap.Code(i), Last: cmap.Code(i), Value: value})
		}
	}
	return table
}
