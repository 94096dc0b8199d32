package fontprune

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// rewriteSFNT empties glyphs without renumbering the rest. Tables that a PDF viewer does not need are
// left out, since kerning, substitutions and bitmaps all list glyphs.
func rewriteSFNT(p *program.Program, choice glyphChoice) ([]byte, error) {
	font, tables := p.SFNT, map[string][]byte{}
	for _, tag := range [...]string{"head", "hhea", "maxp", "cvt ", "fpgm", "prep", "gasp", "name", "OS/2"} {
		if table, ok := font.Tables[tag]; ok {
			tables[tag] = slices.Clone(table)
		}
	}
	var keep map[int]bool
	var err error
	if p.CFF != nil {
		tables["CFF "], keep, err = rewriteCFF(p, choice)
	} else {
		keep, err = rewriteOutlines(font, choice, tables)
	}
	if err != nil {
		return nil, err
	}
	if keep == nil || p.CFF != nil && tables["CFF "] == nil {
		return nil, nil
	}
	if len(font.CharMaps()) > 0 {
		if tables["cmap"], err = rewriteCharMaps(font, keep, choice.simple); err != nil {
			return nil, err
		}
	}
	if hmtx, ok := font.Tables["hmtx"]; ok {
		tables["hmtx"] = clearMetrics(hmtx, program.U16(tables["hhea"], 34), keep)
	}
	if post := font.Tables["post"]; len(post) >= postHeaderSize {
		tables["post"] = rewritePost(p, keep)
	}
	if os2 := tables["OS/2"]; len(os2) >= 68 {
		copy(os2[64:], "\x00\x00\xff\xff") // the first and last character
	}
	return assembleSFNT(font.Version, tables), nil
}

// rewriteOutlines stores new glyf and loca tables. It returns nil if the font has no trace to remove.
func rewriteOutlines(font *program.SFNT, choice glyphChoice, tables map[string][]byte) (map[int]bool, error) {
	if len(tables["head"]) < 54 || font.Tables["glyf"] == nil || font.NumGlyphs == 0 {
		return nil, errUnsupported
	}
	keep, err := withComponents(choice.ids, upTo(font.NumGlyphs), func(gid int) ([]int, error) {
		outline, ok := font.Outline(gid)
		if !ok && choice.ids.kept[gid] {
			return nil, program.ErrDamaged
		}
		return components(outline), nil
	})
	if err != nil {
		return nil, err
	}
	var glyf, loca []byte
	changed := false
	for gid := range font.NumGlyphs {
		loca = binary.BigEndian.AppendUint32(loca, uint32(len(glyf)))
		outline, _ := font.Outline(gid)
		switch {
		case !keep[gid]:
			changed = changed || len(outline) > 0 || choice.ids.removed[gid]
		case len(outline) == 0 && !choice.ids.kept[gid] && !isSpace(font, gid):
			delete(keep, gid) // or the deleted glyphs would be the only empty ones without metrics
		default:
			glyf = append(append(glyf, outline...), make([]byte, len(outline)%2)...)
		}
		if len(glyf) > len(font.Tables["glyf"])+font.NumGlyphs {
			return nil, program.ErrDamaged // outlines overlap
		}
	}
	if !changed {
		return nil, nil
	}
	// FreeType takes a table of no bytes for a missing one.
	tables["glyf"], tables["loca"] = append(glyf, 0, 0), binary.BigEndian.AppendUint32(loca, uint32(len(glyf)))
	binary.BigEndian.PutUint16(tables["head"][50:], 1) // long offsets
	return keep, nil
}

func isSpace(font *program.SFNT, gid int) bool {
	return slices.ContainsFunc(font.CharMaps(), func(m program.CharMap) bool {
		return m.Glyphs[' '] == gid || m.Glyphs[0xA0] == gid || m.Glyphs[0xF020] == gid
	})
}

// components returns the glyphs that a composite outline places.
func components(outline []byte) (gids []int) {
	const wordArguments, scale, more, xyScale, twoByTwo = 0x01, 0x08, 0x20, 0x40, 0x80
	if program.U16(outline, 0) < 0x8000 {
		return nil
	}
	for at, flags := 10, more; flags&more != 0 && at+4 <= len(outline); {
		flags = program.U16(outline, at)
		gids = append(gids, program.U16(outline, at+2))
		at += 6 + 2*(flags&wordArguments)
		switch {
		case flags&scale != 0:
			at += 2
		case flags&xyScale != 0:
			at += 4
		case flags&twoByTwo != 0:
			at += 8
		}
	}
	return gids
}

// clearMetrics zeroes the hmtx entries of other glyphs. The first full glyphs have an advance and a
// bearing; the rest have a bearing and share the last advance.
func clearMetrics(hmtx []byte, full int, keep map[int]bool) []byte {
	cleared := make([]byte, len(hmtx))
	restore := func(at, size int) {
		if at >= 0 && at+size <= len(hmtx) {
			copy(cleared[at:], hmtx[at:at+size])
		}
	}
	for gid := range keep {
		if gid < full {
			restore(4*gid, 4)
		} else {
			restore(4*(full-1), 2)
			restore(4*full+2*(gid-full), 2)
		}
	}
	return cleared
}

const postHeaderSize = 32

func rewritePost(p *program.Program, keep map[int]bool) []byte {
	old := p.SFNT.Tables["post"]
	post := slices.Clone(old[:postHeaderSize])
	if program.U32(old, 0) != 0x20000 {
		return post // the other versions in use have no list of their own
	}
	post = appendU16(post, p.NumGlyphs())
	macNames, own := standard.List(standard.MacGlyphOrder), 0
	var names []byte
	for gid := range p.NumGlyphs() {
		name := p.GlyphNames().At(gid)
		if !keep[gid] || name == "" {
			post = appendU16(post, 0)
		} else if i := slices.Index(macNames, name); i >= 0 {
			post = appendU16(post, i)
		} else {
			post = appendU16(post, len(macNames)+own)
			names, own = append(append(names, byte(len(name))), name...), own+1
		}
	}
	return append(post, names...)
}

func assembleSFNT(version uint32, tables map[string][]byte) []byte {
	out := binary.BigEndian.AppendUint32(nil, version)
	out = appendSearchHints(appendU16(out, len(tables)), len(tables), 16)
	var body []byte
	start, head := 12+16*len(tables), -1
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		table := tables[tag]
		if tag == "head" && len(table) >= 12 {
			head = start + len(body)
			clear(table[8:12])
		}
		padded := append(slices.Clip(table), make([]byte, -len(table)&3)...)
		out = appendU32(append(out, tag...), int(checksum(padded)), start+len(body), len(table))
		body = append(body, padded...)
	}
	out = append(out, body...)
	if head >= 0 {
		binary.BigEndian.PutUint32(out[head+8:], 0xB1B0AFBA-checksum(out))
	}
	return out
}

// appendSearchHints writes searchRange, entrySelector and rangeShift for count entries of a size.
func appendSearchHints(out []byte, count, size int) []byte {
	log := bits.Len(uint(count)) - 1
	return appendU16(out, size<<log, log, size*count-size<<log)
}

func checksum(padded []byte) (sum uint32) {
	for word := range slices.Chunk(padded, 4) {
		sum += binary.BigEndian.Uint32(word)
	}
	return sum
}

func appendU16(out []byte, numbers ...int) []byte {
	for _, n := range numbers {
		out = binary.BigEndian.AppendUint16(out, uint16(n))
	}
	return out
}

func appendU32(out []byte, numbers ...int) []byte {
	for _, n := range numbers {
		out = binary.BigEndian.AppendUint32(out, uint32(n))
	}
	return out
}

// rewriteCharMaps returns a cmap table that leads only to kept glyphs. Every subtable stays, even if
// empty, since viewers choose among them by which are present.
func rewriteCharMaps(font *program.SFNT, keep map[int]bool, needed bool) ([]byte, error) {
	const variationSequences = 14
	var records [][3]int
	var body []byte
	for _, m := range font.CharMaps() {
		format := program.U16(m.Raw, 0)
		if m.Glyphs == nil {
			if needed && format != variationSequences {
				return nil, errUnsupported
			}
			continue
		}
		codes := slices.DeleteFunc(slices.Sorted(maps.Keys(m.Glyphs)), func(r rune) bool { return !keep[m.Glyphs[r]] })
		records = append(records, [3]int{m.Platform, m.Encoding, len(body)})
		body = appendSubtable(body, format, codes, m.Glyphs)
	}
	table := appendU16(nil, 0, len(records))
	for _, record := range records {
		table = appendU32(appendU16(table, record[0], record[1]), 4+8*len(records)+record[2])
	}
	return append(table, body...), nil
}

// appendSubtable keeps the format, unless a segment for each code would not fit in it.
func appendSubtable(out []byte, format int, codes []rune, glyphs map[rune]int) []byte {
	const maxSegments = (0xFFFF - 16) / 8
	switch {
	case format == 0:
		table := make([]byte, 256)
		for _, code := range codes {
			table[code] = byte(glyphs[code])
		}
		return append(appendU16(out, 0, 262, 0), table...)
	case format == 6:
		var first rune
		var table []int
		for i, code := range codes {
			if i == 0 {
				first = code
			}
			table = append(append(table, make([]int, int(code-first)-len(table))...), glyphs[code])
		}
		return appendU16(appendU16(out, 6, 10+2*len(table), 0, int(first), len(table)), table...)
	case format == 4 && len(codes) < maxSegments:
		var ends, deltas []int
		for _, code := range codes {
			ends, deltas = append(ends, int(code)), append(deltas, glyphs[code]-int(code))
		}
		ends, deltas = append(ends, 0xFFFF), append(deltas, 1)
		out = appendSearchHints(appendU16(out, 4, 16+8*len(ends), 0, 2*len(ends)), len(ends), 2)
		return appendU16(out, slices.Concat(ends, []int{0}, ends, deltas, make([]int, len(ends)))...)
	}
	out = appendU32(appendU16(out, 12, 0), 16+12*len(codes), 0, len(codes))
	for _, code := range codes {
		out = appendU32(out, int(code), int(code), glyphs[code])
	}
	return out
}
