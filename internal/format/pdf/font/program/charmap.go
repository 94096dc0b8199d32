package program

import "unicode"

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
