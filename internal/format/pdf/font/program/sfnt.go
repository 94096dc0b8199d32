package program

import (
	"sync"
	"unicode"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// SFNT is a TrueType or OpenType font. Of a collection it is the first font.
type SFNT struct {
	Version   uint32
	Tables    map[string][]byte
	NumGlyphs int

	charMaps func() []CharMap
	runes    func() map[int]rune
}

func isSFNT(data []byte) bool {
	switch string(data[:min(4, len(data))]) {
	case "\x00\x01\x00\x00", "true", "OTTO", "ttcf":
		return true
	}
	return false
}

func parseSFNT(data []byte) (*SFNT, error) {
	start := 0
	if string(data[:4]) == "ttcf" {
		start = U32(data, 12)
	}
	directory := from(data, start)
	count := U16(directory, 4)
	if count == 0 || 12+16*count > len(directory) {
		return nil, ErrDamaged
	}
	s := &SFNT{Version: uint32(U32(directory, 0)), Tables: map[string][]byte{}}
	for i := range count {
		record := directory[12+16*i:]
		table := from(data, U32(record, 8))
		s.Tables[string(record[:4])] = table[:min(len(table), U32(record, 12))]
	}
	s.NumGlyphs = U16(s.Tables["maxp"], 4)
	s.charMaps = sync.OnceValue(s.readCharMaps)
	s.runes = sync.OnceValue(s.reverseUnicode)
	return s, nil
}

// Outline returns a glyph's entry in the glyf table; ok is false if loca does not locate one.
func (s *SFNT) Outline(gid int) (outline []byte, ok bool) {
	loca, glyf := s.Tables["loca"], s.Tables["glyf"]
	size, scale := 2, 2
	if U16(s.Tables["head"], 50) != 0 {
		size, scale = 4, 1
	}
	if gid < 0 || (gid+2)*size > len(loca) {
		return nil, false
	}
	start, end := scale*uintAt(loca, gid*size, size), scale*uintAt(loca, (gid+1)*size, size)
	if start > end || start > len(glyf) {
		return nil, false
	}
	return glyf[start:min(end, len(glyf))], true
}

func (s *SFNT) postNames() standard.Names {
	post, macNames := s.Tables["post"], standard.List(standard.MacGlyphOrder)
	switch U32(post, 0) {
	case 0x10000:
		// Subsetters leave this version in fonts that they have renumbered.
		if s.NumGlyphs == len(macNames) {
			return macNames
		}
	case 0x20000:
		names := make(standard.Names, U16(post, 32))
		var own standard.Names
		for rest := from(post, 34+2*len(names)); len(rest) > 0 && int(rest[0]) < len(rest); {
			end := 1 + int(rest[0])
			own, rest = append(own, string(rest[1:end])), rest[end:]
		}
		for gid := range names {
			if i := U16(post, 34+2*gid); i < len(macNames) {
				names[gid] = macNames[i]
			} else {
				names[gid] = own.At(i - len(macNames))
			}
		}
		return names
	}
	return nil
}

const (
	maxCharMaps     = 16
	maxCharMapSteps = 1 << 18 // per subtable; a font has at most 65,535 glyphs
)

// CharMap is one subtable of an sfnt's cmap table.
type CharMap struct {
	Platform, Encoding int
	Glyphs             map[rune]int // nil for formats other than 0, 4, 6 and 12
	Raw                []byte       // from the subtable's start to the table's end
}

// IsUnicode reports whether the subtable's codes are code points.
func (m CharMap) IsUnicode() bool {
	return m.Platform == 0 || m.Platform == 3 && (m.Encoding == 1 || m.Encoding == 10)
}

// CharMaps returns the subtables of the cmap table.
func (s *SFNT) CharMaps() []CharMap { return s.charMaps() }

// Rune returns the character that the font's Unicode subtables give for a glyph, or 0.
func (s *SFNT) Rune(gid int) rune { return s.runes()[gid] }

func (s *SFNT) readCharMaps() []CharMap {
	table := s.Tables["cmap"]
	var maps []CharMap
	read := map[int]map[rune]int{}
	for i := range min(U16(table, 2), maxCharMaps) {
		offset := U32(table, 8+8*i)
		raw := from(table, offset)
		if _, ok := read[offset]; !ok {
			read[offset] = readSubtable(raw)
		}
		maps = append(maps, CharMap{U16(table, 4+8*i), U16(table, 6+8*i), read[offset], raw})
	}
	return maps
}

func readSubtable(b []byte) map[rune]int {
	glyphs, steps := map[rune]int{}, 0
	add := func(first, last int, glyph func(i int) int) {
		for code := first; code <= last && steps < maxCharMapSteps; code++ {
			steps++
			if gid := glyph(code-first) & 0xFFFF; gid != 0 {
				glyphs[rune(code)] = gid
			}
		}
	}
	switch U16(b, 0) {
	case 0:
		add(0, 255, func(i int) int { return uintAt(b, 6+i, 1) })
	case 4:
		size := U16(b, 6) &^ 1
		for at := 16; at < 16+size; at += 2 {
			first, delta, offset := U16(b, at+size), U16(b, at+2*size), U16(b, at+3*size)
			add(first, min(U16(b, at-2), 0xFFFE), func(i int) int {
				if offset == 0 {
					return first + i + delta
				}
				if gid := U16(b, at+3*size+offset+2*i); gid != 0 {
					return gid + delta
				}
				return 0
			})
		}
	case 6:
		add(U16(b, 6), U16(b, 6)+U16(b, 8)-1, func(i int) int { return U16(b, 10+2*i) })
	case 12:
		for group := range min(U32(b, 12), len(b)/12) {
			at := 16 + 12*group
			add(U32(b, at), min(U32(b, at+4), unicode.MaxRune), func(i int) int { return U32(b, at+8) + i })
		}
	default:
		return nil
	}
	return glyphs
}

func (s *SFNT) reverseUnicode() map[int]rune {
	runes := map[int]rune{}
	for _, m := range s.CharMaps() {
		if !m.IsUnicode() {
			continue
		}
		for r, gid := range m.Glyphs {
			if old, ok := runes[gid]; !ok || preference(r) < preference(old) {
				runes[gid] = r
			}
		}
	}
	return runes
}

// preference orders characters that share a glyph: the lowest wins, but controls, private use and
// the radicals that duplicate ideographs come last.
func preference(r rune) rune {
	if unicode.IsControl(r) || unicode.In(r, unicode.Co, unicode.Radical) {
		return r + unicode.MaxRune
	}
	return r
}
