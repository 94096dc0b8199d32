package fontprune

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
)

// bytes lays the font out twice. Offsets have a fixed size, so the first pass finds where the tables
// that they point to begin.
func (f *cffFont) bytes() []byte {
	front := func(offsets map[int][]int) []byte {
		out := []byte{1, 0, 4, 4}
		for _, index := range [...][][]byte{{f.name}, {writeDict(f.top, offsets)}, f.strings, f.globals} {
			out = appendIndex(out, index)
		}
		return out
	}
	_, offsets := f.tables(0)
	tables, offsets := f.tables(len(front(offsets)))
	return append(front(offsets), tables...)
}

// tables returns all that follows the global subroutines, and the Top DICT's operands for it.
func (f *cffFont) tables(start int) (out []byte, offsets map[int][]int) {
	offsets = map[int][]int{program.OpCharset: {start}}
	out = appendU16([]byte{0}, f.charset[1:]...)
	if f.encoding != nil {
		offsets[program.OpEncoding] = []int{start + len(out)}
		out = append(out, f.encoding...)
	}
	offsets[program.OpCharStrings] = []int{start + len(out)}
	out = appendIndex(out, f.charStrings)

	var dicts [][]byte
	for _, sub := range f.subfonts {
		private := writeDict(sub.private, map[int][]int{program.OpSubrs: nil})
		if len(sub.subrs.code) > 0 {
			const entrySize = 6
			private = writeDict(sub.private, map[int][]int{program.OpSubrs: {len(private) + entrySize}})
		}
		offsets[program.OpPrivate] = []int{len(private), start + len(out)}
		dicts = append(dicts, writeDict(sub.dict, map[int][]int{program.OpPrivate: offsets[program.OpPrivate]}))
		out = appendIndex(append(out, private...), sub.subrs.pruned())
	}
	if f.selects != nil {
		offsets[program.OpPrivate], offsets[program.OpEncoding] = nil, nil
		offsets[program.OpFDSelect] = []int{start + len(out)}
		out = append(append(out, 0), f.selects...)
		offsets[program.OpFDArray] = []int{start + len(out)}
		out = appendIndex(out, dicts)
	}
	return out, offsets
}

// writeDict copies a DICT with some operators' operands replaced. Nil operands delete an operator.
func writeDict(dict program.Dict, replaced map[int][]int) (out []byte) {
	const longInteger = 29
	for _, entry := range dict {
		if _, ok := replaced[entry.Op]; !ok {
			out = append(out, entry.Raw...)
		}
	}
	for _, op := range slices.Sorted(maps.Keys(replaced)) {
		for _, operand := range replaced[op] {
			out = appendU32(append(out, longInteger), operand)
		}
		switch {
		case replaced[op] == nil:
		case op >= 1200:
			out = append(out, opEscape, byte(op-1200))
		default:
			out = append(out, byte(op))
		}
	}
	return out
}

func appendIndex(out []byte, items [][]byte) []byte {
	if out = appendU16(out, len(items)); len(items) == 0 {
		return out
	}
	data := slices.Concat(items...)
	size := (bits.Len(uint(len(data)+1)) + 7) / 8
	out = append(out, byte(size))
	offset := 1
	for _, item := range append(slices.Clip(items), nil) {
		out = append(out, appendU32(nil, offset)[4-size:]...)
		offset += len(item)
	}
	return append(out, data...)
}
