package fontprune

import (
	"maps"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
)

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
