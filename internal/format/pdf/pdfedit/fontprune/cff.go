package fontprune

import (
	"slices"
	"strconv"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// cffFont is a CFF font taken apart for writing.
type cffFont struct {
	name                          []byte
	top                           program.Dict
	strings, globals, charStrings [][]byte
	charset                       []int
	encoding                      []byte // nil keeps a predefined one
	subfonts                      []subfont
	selects                       []byte // each glyph's subfont; nil unless CID-keyed
}

// subfont is a Font DICT of a CID-keyed font, or the private part of any other.
type subfont struct {
	dict, private program.Dict
	subrs         *subroutines
}

// rewriteCFF returns a program without the unwanted glyphs, their names and their subroutines.
// Where something refers to glyphs by number, it leaves an empty, nameless one in each place.
func rewriteCFF(p *program.Program, choice glyphChoice) ([]byte, map[int]bool, error) {
	const opCharstringType = 1206
	c := p.CFF
	if len(c.Names) != 1 || c.Charset == nil || c.Top.Int(opCharstringType, 0) == 1 {
		return nil, nil, errUnsupported
	}
	subfonts, selects, err := readSubfonts(c)
	if err != nil {
		return nil, nil, err
	}
	t := &tracer{global: type2Subroutines(c.GlobalSubrs)}
	for _, name := range choice.standIns(p.GlyphNames()) {
		choice.ids.kept[p.GlyphNamed(name)] = true
	}
	keep, err := withComponents(choice.ids, upTo(len(c.CharStrings)), func(gid int) (parts []int, err error) {
		t.local = subfonts[selects[gid]].subrs
		names, err := t.trace(c.CharStrings[gid])
		for _, name := range names {
			parts = append(parts, p.GlyphNamed(name))
		}
		return parts, err
	})
	if err != nil || len(keep) == len(c.CharStrings) {
		return nil, nil, err
	}
	out := &cffFont{name: c.Names[0], top: c.Top, globals: t.global.pruned(), subfonts: subfonts}
	numbered := p.SFNT != nil || choice.mapsCIDs || c.CIDKeyed && choice.simple || !c.CIDKeyed && choice.composite
	newGID := map[int]int{}
	for gid, code := range c.CharStrings {
		id, selected := c.Charset[gid], selects[gid]
		if keep[gid] {
			newGID[gid] = len(out.charStrings)
		} else if code, id, selected = []byte{opEndChar}, unnamed, 0; !numbered {
			continue
		}
		out.charStrings, out.charset = append(out.charStrings, code), append(out.charset, id)
		if c.CIDKeyed {
			out.selects = append(out.selects, selected)
		}
	}
	out.keepStrings(c.Strings)
	out.nameBlanks()
	if c.Codes != nil {
		out.writeEncoding(c.Codes, newGID, choice.codes)
	}
	return out.bytes(), keep, nil
}

func readSubfonts(c *program.CFF) (subfonts []subfont, selects []byte, err error) {
	selects, dicts := make([]byte, len(c.CharStrings)), []program.Dict{c.Top}
	if c.CIDKeyed {
		items, _, err := program.ReadIndex(c.Data, c.Top.Int(program.OpFDArray, 0))
		if err != nil || len(items) > 256 || !readSelects(c.Data, c.Top.Int(program.OpFDSelect, 0), selects) ||
			int(slices.Max(selects)) >= len(items) {
			return nil, nil, program.ErrDamaged
		}
		dicts = nil
		for _, item := range items {
			dicts = append(dicts, program.ReadDict(item))
		}
	}
	for _, dict := range dicts {
		size, at := dict.Int(program.OpPrivate, 0), dict.Int(program.OpPrivate, 1)
		if size < 0 || at < 0 || at+size > len(c.Data) {
			return nil, nil, program.ErrDamaged
		}
		private := program.ReadDict(c.Data[at : at+size])
		var subrs [][]byte
		if offset := private.Int(program.OpSubrs, 0); offset != 0 {
			if subrs, _, err = program.ReadIndex(c.Data, at+offset); err != nil {
				return nil, nil, err
			}
		}
		subfonts = append(subfonts, subfont{dict, private, type2Subroutines(subrs)})
	}
	return subfonts, selects, nil
}

// readSelects expands an FDSelect table of format 0 or 3.
func readSelects(data []byte, at int, selects []byte) bool {
	if at <= 0 || at >= len(data) {
		return at == 0
	}
	table := data[at+1:]
	if data[at] == 0 {
		return copy(selects, table) == len(selects)
	}
	ranges := program.U16(table, 0)
	if data[at] != 3 || 4+3*ranges > len(table) {
		return false
	}
	for i, gid := 0, 0; i < ranges; i++ {
		for ; gid < min(program.U16(table, 5+3*i), len(selects)); gid++ {
			selects[gid] = table[4+3*i]
		}
	}
	return true
}

const (
	unnamed = -1    // stands in the charset for a blanked glyph until nameBlanks has run
	maxSID  = 64999 // the highest string number that CFF allows
)

// keepStrings overwrites the strings that neither a glyph nor a dictionary names.
func (f *cffFont) keepStrings(strings [][]byte) {
	used := map[int]bool{}
	dicts := []program.Dict{f.top}
	for _, sub := range f.subfonts {
		dicts = append(dicts, sub.dict)
	}
	for _, entry := range slices.Concat(dicts...) {
		switch entry.Op {
		case 0, 1, 2, 3, 4, 1200, 1221, 1222, program.OpROS, 1238: // version to FontName: table 9 of the note
			for _, sid := range entry.Operands {
				used[sid] = true
			}
		}
	}
	if f.selects == nil {
		for _, sid := range f.charset {
			used[sid] = true
		}
	}
	f.strings = slices.Clone(strings)
	for i := range f.strings {
		if !used[len(standard.List(standard.CFFStrings))+i] {
			f.strings[i] = []byte("unused")
		}
	}
}

// nameBlanks gives each blanked glyph a CID or a name that says nothing.
func (f *cffFont) nameBlanks() {
	taken := map[int]bool{}
	for _, id := range f.charset {
		taken[id] = true
	}
	free := 0
	for gid, id := range f.charset {
		switch {
		case id != unnamed:
		case f.selects == nil:
			if sid := len(standard.List(standard.CFFStrings)) + len(f.strings); sid <= maxSID {
				f.charset[gid], f.strings = sid, append(f.strings, []byte("unused"+strconv.Itoa(gid)))
			} else {
				f.charset[gid] = 0
			}
		case !taken[gid]:
			f.charset[gid], taken[gid] = gid, true // so that an identity charset stays one
		default:
			for taken[free] {
				free++
			}
			f.charset[gid], taken[free] = free, true
		}
	}
}

// writeEncoding makes a format 0 encoding, which has a code for each glyph in turn; those that need
// none share one that is not shown. A glyph's further codes become supplements.
func (f *cffFont) writeEncoding(codes, newGID map[int]int, shown map[int]bool) {
	byGlyph := map[int]byte{}
	var supplements []byte
	spare, last := 0, 0
	for code := 255; code >= 0; code-- {
		gid, kept := newGID[codes[code]]
		_, taken := byGlyph[gid]
		switch {
		case !kept || gid == 0:
			if !shown[code] {
				spare = code
			}
		case taken || gid > 255:
			supplements = appendU16(append(supplements, byte(code)), f.charset[gid])
		default:
			byGlyph[gid], last = byte(code), max(last, gid)
		}
	}
	f.encoding = []byte{0, byte(last)}
	for gid := 1; gid <= last; gid++ {
		code, ok := byGlyph[gid]
		if !ok {
			code = byte(spare)
		}
		f.encoding = append(f.encoding, code)
	}
	if len(supplements) > 0 {
		f.encoding[0] = 0x80
		f.encoding = append(append(f.encoding, byte(len(supplements)/3)), supplements...)
	}
}
