package ccitt

import "math/bits"

type encoder struct {
	codebooks
	out     []byte
	pending uint64
	count   uint8 // bits in pending
	width   int
}

// Encode codes a bitmap as T.6, which Decode reads back with K = -1 and BlackIs1 false.
func Encode(bitmap []byte, columns, rows int) []byte {
	e := encoder{codebooks: loadCodebooks(), width: columns}
	stride := (columns + 7) / 8
	var above, row line
	for y := range rows {
		row = changes(row[:0], bitmap[y*stride:][:stride], columns)
		e.row(row, above)
		above, row = row, above
	}
	endOfLine := word{1, endOfLineZeros + 1}
	e.write(endOfLine)
	e.write(endOfLine)
	e.write(word{0, 7})
	return e.out
}

func changes(l line, row []byte, width int) line {
	last := byte(1)
	for i, b := range row {
		for flips := b ^ (b>>1 | last<<7); flips != 0; {
			bit := bits.LeadingZeros8(flips)
			flips &^= 0x80 >> bit
			if x := 8*i + bit; x < width {
				l = append(l, x)
			}
		}
		last = b & 1
	}
	return l
}

func (e *encoder) write(w word) {
	e.pending = e.pending<<w.length | uint64(w.bits)
	for e.count += w.length; e.count >= 8; e.count -= 8 {
		e.out = append(e.out, byte(e.pending>>(e.count-8)))
	}
}

func (e *encoder) run(length, colour int) {
	words := e.runs[colour].words
	for length >= 64 {
		part := min(length, longestRun) / 64
		e.write(words[63+part])
		length -= 64 * part
	}
	e.write(words[length])
}

// row follows the flow chart of T.6 figure 2.
func (e *encoder) row(row, above line) {
	for a0, next, from := -1, 0, 0; a0 < e.width; {
		colour := next & 1
		a1 := row.at(next, e.width)
		switch b1, b2 := above.opposite(&from, a0, colour, e.width); {
		case b2 < a1:
			e.write(e.modes.words[modePass])
			a0 = b2
		case a1-b1 >= -3 && a1-b1 <= 3:
			e.write(e.modes.words[modeVertical0+a1-b1])
			a0, next = a1, next+1
		default:
			a2 := row.at(next+1, e.width)
			e.write(e.modes.words[modeHorizontal])
			e.run(a1-max(a0, 0), colour)
			e.run(a2-a1, colour^1)
			a0, next = a2, next+2
		}
	}
}
