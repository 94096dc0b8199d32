package pixmapedit

import (
	"image"
	"math/bits"
	"slices"
)

// This is WebP's lossless coding (RFC 9649, section 3), with the few of its tools that matter most: green is
// subtracted, each pixel is predicted from its neighbours, and a run of like residues is one copy.

// The alphabets, in the order in which a stream gives their codes.
const (
	green = iota // and the lengths of copies
	red
	blue
	alpha
	distance
	alphabets
)

const literals, lengthSymbols = 256, 24

func encodeLossless(picture *image.NRGBA) []byte {
	const signature, subtractGreen, predictor, gradient, blockBits = 0x2F, 2, 0, 12, 9
	var w bitWriter
	size := picture.Rect.Size()
	w.put(signature, 8)
	w.put(size.X-1, 14)
	w.put(size.Y-1, 14)
	if picture.Opaque() {
		w.put(0, 1)
	} else {
		w.put(1, 1)
	}
	w.put(0, 3)                  // the version
	w.put(subtractGreen<<1|1, 3) // each transform follows a set bit
	w.put(predictor<<1|1, 3)
	w.put(blockBits-2, 3)
	w.put(0, 1) // the predictor's own picture has no colour cache, and is all one pixel
	for _, symbol := range [alphabets]int{green: gradient} {
		w.putOnlySymbol(symbol)
	}
	w.put(0, 3) // no more transforms, no colour cache, and one set of codes

	residues := residuesOf(picture)
	var counts [alphabets][literals + lengthSymbols]int
	walk(residues, func(alphabet, symbol int) { counts[alphabet][symbol]++ }, func(int, int) {})
	var codes [alphabets][]code
	for alphabet := range codes {
		codes[alphabet] = w.putCodes(counts[alphabet][:])
	}
	putSymbol := func(alphabet, symbol int) { w.put(codes[alphabet][symbol].bits, codes[alphabet][symbol].length) }
	walk(residues, putSymbol, w.put)
	w.put(0, 7)
	return w.data
}

// residuesOf returns what is left of each pixel after both transforms.
func residuesOf(picture *image.NRGBA) [][4]byte {
	width := picture.Rect.Dx()
	pixels := make([][4]byte, len(picture.Pix)/4)
	for i := range pixels {
		p := picture.Pix[4*i:]
		pixels[i] = [4]byte{green: p[1], red: p[0] - p[1], blue: p[2] - p[1], alpha: p[3]}
	}
	for i := len(pixels) - 1; i > 0; i-- { // backwards, so that the neighbours are still whole
		for c := range pixels[i] {
			switch {
			case i < width:
				pixels[i][c] -= pixels[i-1][c]
			case i%width == 0:
				pixels[i][c] -= pixels[i-width][c]
			default:
				guess := int(pixels[i-1][c]) + int(pixels[i-width][c]) - int(pixels[i-width-1][c])
				pixels[i][c] -= byte(min(max(guess, 0), 0xFF))
			}
		}
	}
	pixels[0][alpha] -= 0xFF
	return pixels
}

// walk gives the symbols for the residues, and the plain bits that follow some.
func walk(residues [][4]byte, symbol func(alphabet, symbol int), plain func(value, length int)) {
	const shortestCopy, longestCopy, fromTheLeft = 5, 4096, 1
	for i := 0; i < len(residues); {
		run := 0
		for i > 0 && run < longestCopy && i+run < len(residues) && residues[i+run] == residues[i-1] {
			run++
		}
		if run < shortestCopy {
			for alphabet, value := range residues[i] {
				symbol(alphabet, int(value))
			}
			i++
			continue
		}
		extra := bits.Len(uint(run-1)) - 2 // the symbol has the two highest bits
		symbol(green, literals+2*extra+(run-1)>>extra)
		plain((run-1)&(1<<extra-1), extra)
		symbol(distance, fromTheLeft)
		i += run
	}
}

// A code is a symbol's bits, in the order of writing.
type code struct{ bits, length int }

// A bitWriter fills each byte from its lowest bit.
type bitWriter struct {
	data          []byte
	pending, used int
}

func (w *bitWriter) put(value, length int) {
	w.pending |= value << w.used
	for w.used += length; w.used >= 8; w.used -= 8 {
		w.data, w.pending = append(w.data, byte(w.pending)), w.pending>>8
	}
}

// putOnlySymbol writes the code of an alphabet with one symbol, which then takes no bits.
func (w *bitWriter) putOnlySymbol(symbol int) {
	w.put(0b101, 3) // a simple code, of one symbol, in eight bits
	w.put(symbol, 8)
}

// putCodes writes the Huffman code for the counts of an alphabet's symbols, and returns it.
func (w *bitWriter) putCodes(counts []int) []code {
	codes := make([]code, len(counts))
	var used []int
	for symbol, count := range counts {
		if count > 0 {
			used = append(used, symbol)
		}
	}
	if len(used) <= 1 {
		w.putOnlySymbol(append(used, 0)[0])
		return codes
	}
	lengths := codeLengths(counts, used)[:used[len(used)-1]+1]
	w.putLengths(lengths)
	next := 0
	for length := 1; length <= longestCode; length++ {
		for symbol, own := range lengths {
			if own == length {
				codes[symbol] = code{int(bits.Reverse16(uint16(next)) >> (16 - length)), length}
				next++
			}
		}
		next *= 2
	}
	return codes
}

// putLengths gives each length in four bits, and uses none of the symbols for runs of them.
func (w *bitWriter) putLengths(lengths []int) {
	order := []int{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	w.put(0, 1) // a normal code
	w.put(len(order)-4, 4)
	for _, symbol := range order {
		if symbol <= longestCode {
			w.put(4, 3)
		} else {
			w.put(0, 3)
		}
	}
	w.put(4<<1|1, 4) // how many lengths there are follows, in ten bits
	w.put(len(lengths)-2, 10)
	for _, length := range lengths {
		w.put(int(bits.Reverse8(uint8(length))>>4), 4)
	}
}

const longestCode = 15

// codeLengths is Huffman's method. While a code comes out too long, rare symbols are counted as commoner.
func codeLengths(counts, used []int) []int {
	type tree struct {
		weight  int
		symbols []int
	}
	for floor := 1; ; floor *= 4 {
		lengths, trees := make([]int, len(counts)), make([]tree, len(used))
		for i, symbol := range used {
			trees[i] = tree{max(counts[symbol], floor), []int{symbol}}
		}
		for ; len(trees) > 1; trees = trees[1:] {
			slices.SortStableFunc(trees, func(a, b tree) int { return a.weight - b.weight })
			trees[1] = tree{trees[0].weight + trees[1].weight, slices.Concat(trees[0].symbols, trees[1].symbols)}
			for _, symbol := range trees[1].symbols {
				lengths[symbol]++
			}
		}
		if slices.Max(lengths) <= longestCode {
			return lengths
		}
	}
}
