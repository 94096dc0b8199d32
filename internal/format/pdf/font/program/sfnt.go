package program

import (
	"sync"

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
