package dct

import (
	"cmp"
	"encoding/binary"
	"slices"
)

const lookupBits = 10

type decodeTable struct {
	lookup  [1 << lookupBits]struct{ symbol, length uint8 }
	limit   [17]int // one past the last code of each length
	offset  [17]int // from a code to its place in symbols
	symbols []byte
}

// newDecodeTable takes the number of codes of each length, and their symbols (T.81 annex C).
func newDecodeTable(counts [16]byte, symbols []byte) *decodeTable {
	t := &decodeTable{symbols: symbols}
	code, next := 0, 0
	for length := 1; length <= 16; length++ {
		t.offset[length] = next - code
		for range counts[length-1] {
			if spare := lookupBits - length; spare >= 0 && code < 1<<length {
				for i := code << spare; i < (code+1)<<spare; i++ {
					t.lookup[i].symbol, t.lookup[i].length = symbols[next], uint8(length)
				}
			}
			code, next = code+1, next+1
		}
		t.limit[length] = code
		code <<= 1
	}
	return t
}

// A bitReader reads entropy-coded data up to the next marker, and zeros after that.
type bitReader struct {
	data  []byte
	bits  uint64 // left-aligned
	count int    // below zero once the data has run out
}

func (b *bitReader) fill() {
	if len(b.data) >= 4 {
		if next := binary.BigEndian.Uint32(b.data); (^next-0x01010101)&next&0x80808080 == 0 { // no 0xFF byte
			b.bits |= uint64(next) << (32 - b.count)
			b.count, b.data = b.count+32, b.data[4:]
			return
		}
	}
	for b.count <= 56 && len(b.data) > 0 {
		next, size := b.data[0], 1
		if next == 0xFF {
			if size = 2; len(b.data) < 2 || b.data[1] != 0 {
				return
			}
		}
		b.bits |= uint64(next) << (56 - b.count)
		b.count, b.data = b.count+8, b.data[size:]
	}
}

// take returns n bits of the 32 that the last call of symbol or bit made ready.
func (b *bitReader) take(n int) int {
	value := b.bits >> 1 >> (uint(63-n) & 63)
	b.bits <<= uint(n) & 63
	b.count -= n
	return int(value)
}

func (b *bitReader) bit() bool {
	if b.count < 1 {
		b.fill()
	}
	return b.take(1) == 1
}

// signed reads a coefficient of the given size in bits (T.81 F.2.2.1).
func (b *bitReader) signed(size int) int {
	value := b.take(size)
	return value + (2*value-1<<(size&15))>>63&(1-1<<(size&15))
}

// symbol returns 0, which ends a block, for bits that are no code.
func (b *bitReader) symbol(t *decodeTable) int {
	if b.count < 32 {
		b.fill()
	}
	if entry := t.lookup[b.bits>>(64-lookupBits)]; entry.length > 0 {
		b.take(int(entry.length))
		return int(entry.symbol)
	}
	for length := lookupBits + 1; length <= 16; length++ {
		if code := int(b.bits >> (64 - length)); code < t.limit[length] {
			b.take(length)
			return int(t.symbols[code+t.offset[length]])
		}
	}
	b.take(16)
	return 0
}

// An encodeTable counts symbols in a first pass, and codes them in a second.
type encodeTable struct {
	uses    [256]int
	codes   [256]uint16
	lengths [257]uint8
}

// build chooses the codes and returns the table as a DHT segment holds it.
func (t *encodeTable) build() []byte {
	for floor := 1; !t.chooseLengths(floor); {
		floor *= 2
	}
	spec, code := make([]byte, 16), uint16(0)
	for length := uint8(1); length <= 16; length++ {
		for symbol := range t.codes {
			if t.lengths[symbol] == length {
				spec[length-1]++
				spec = append(spec, byte(symbol))
				t.codes[symbol] = code
				code++
			}
		}
		code <<= 1
	}
	return spec
}

// chooseLengths runs Huffman's algorithm, counting each symbol in use at least
// floor times, and reports whether all codes fit in 16 bits.
func (t *encodeTable) chooseLengths(floor int) bool {
	type tree struct {
		weight  int
		symbols []int
	}
	trees := []tree{{0, []int{256}}} // takes the all-ones code, which is forbidden
	for symbol, n := range t.uses {
		if n > 0 {
			trees = append(trees, tree{max(n, floor), []int{symbol}})
		}
	}
	clear(t.lengths[:])
	for ; len(trees) > 1; trees = trees[1:] {
		slices.SortStableFunc(trees, func(a, b tree) int { return cmp.Compare(a.weight, b.weight) })
		trees[1] = tree{trees[0].weight + trees[1].weight, append(trees[0].symbols, trees[1].symbols...)}
		for _, symbol := range trees[1].symbols {
			t.lengths[symbol]++
		}
	}
	return slices.Max(t.lengths[:]) <= 16
}
