// Package ccitt reads the fax codings of ITU-T T.4 and T.6 as PDF uses them, and
// writes T.6. Unlike x/image/ccitt it takes mixed two-dimensional coding, rows
// without end-of-line codes, and data that stops early.
//
// Bitmaps hold one bit a pixel, high bit first, in rows padded to whole bytes.
package ccitt

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// Params are the CCITTFaxDecode parameters (ISO 32000-1 table 11) that decoding
// depends on.
type Params struct {
	K             int // below 0: T.6; 0: one-dimensional; above 0: mixed
	Columns, Rows int
	EndOfLine     bool
	ByteAlign     bool
	BlackIs1      bool
}

// ErrDamaged means that rows remain in the data but cannot be reached.
var ErrDamaged = errors.New("the fax-coded image data is damaged")

const (
	endOfLineZeros = 11
	// maxTrailer is how many unreadable bytes may end the data without there
	// being anything to see in them.
	maxTrailer = 8
)

type decoder struct {
	codebooks
	data  []byte
	pos   int // in bits
	width int
}

// Decode returns a bitmap of p.Columns by p.Rows. Rows that the data lacks are white.
func Decode(data []byte, p Params) ([]byte, error) {
	d := decoder{codebooks: loadCodebooks(), data: data, width: p.Columns}
	stride := (p.Columns + 7) / 8
	bitmap := make([]byte, stride*p.Rows)
	hasEndOfLine := p.EndOfLine || d.atEndOfLine()
	var above, row line
	for y := range p.Rows {
		// With end-of-line codes, the padding is part of the code's run of zeros.
		if p.ByteAlign && !hasEndOfLine {
			d.pos = (d.pos + 7) &^ 7
		}
		twoDimensional := d.startRow(p.K)
		if d.remaining() <= 0 {
			break
		}
		var ok bool
		if twoDimensional {
			row, ok = d.row2D(row[:0], above)
		} else {
			row, ok = d.row1D(row[:0])
		}
		row.draw(bitmap[y*stride:][:stride], p.Columns)
		above, row = row, above
		if !ok && d.remaining() > 8*maxTrailer && (!hasEndOfLine || !d.seekEndOfLine()) {
			return nil, ErrDamaged
		}
	}
	if !p.BlackIs1 {
		for i := range bitmap {
			bitmap[i] ^= 0xFF
		}
	}
	return bitmap, nil
}

func (d *decoder) remaining() int { return 8*len(d.data) - d.pos }

// peek returns at least 25 bits, left-aligned, and zeros past the end.
func (d *decoder) peek() uint32 {
	i := d.pos >> 3
	if i+4 <= len(d.data) {
		return binary.BigEndian.Uint32(d.data[i:]) << (d.pos & 7)
	}
	var tail [4]byte
	copy(tail[:], d.data[min(i, len(d.data)):])
	return binary.BigEndian.Uint32(tail[:]) << (d.pos & 7)
}

func (d *decoder) atEndOfLine() bool { return bits.LeadingZeros32(d.peek()) >= endOfLineZeros }

func (d *decoder) seekEndOfLine() bool {
	for !d.atEndOfLine() {
		d.pos++
	}
	return d.remaining() > 0
}

// startRow skips end-of-line codes and reports how the row is coded.
func (d *decoder) startRow(k int) (twoDimensional bool) {
	for {
		for d.remaining() > 0 && d.atEndOfLine() {
			for d.remaining() > 0 && d.peek()>>31 == 0 {
				d.pos++
			}
			d.pos++
		}
		if k <= 0 {
			return k < 0
		}
		twoDimensional = d.peek()>>31 == 0
		d.pos++
		if d.remaining() <= 0 || !d.atEndOfLine() {
			return twoDimensional
		}
	}
}

func (d *decoder) symbol(book *codebook) (int, bool) {
	entry := book.lookup[d.peek()>>(32-longestWord)]
	d.pos += int(entry.length)
	return int(entry.symbol), entry.length > 0
}

// run reads one run that starts at column x and returns where it ends.
func (d *decoder) run(x, colour int) (int, bool) {
	for {
		symbol, ok := d.symbol(d.runs[colour])
		if symbol < 64 {
			return min(x+symbol, d.width), ok
		}
		x += (symbol - 63) * 64
	}
}

// change records a change of colour. Two at one column cancel out.
func (l line) change(x int) line {
	if n := len(l); n > 0 && l[n-1] == x {
		return l[:n-1]
	}
	return append(l, x)
}

// cutShort makes the rest of a broken row white.
func (l line) cutShort() line { return l[:len(l)&^1] }

func (d *decoder) row1D(row line) (line, bool) {
	for x := 0; x < d.width; {
		var ok bool
		if x, ok = d.run(x, len(row)&1); !ok {
			return row.cutShort(), false
		}
		row = row.change(x)
	}
	return row, true
}

func (d *decoder) row2D(row, above line) (line, bool) {
	for a0, from := -1, 0; a0 < d.width; {
		colour := len(row) & 1
		b1, b2 := above.opposite(&from, a0, colour, d.width)
		mode, ok := d.symbol(d.modes)
		a0 = max(a0, 0)
		switch mode {
		case modePass:
			a0 = b2
		case modeHorizontal:
			a1, first := d.run(a0, colour)
			a2, second := d.run(a1, colour^1)
			a0, ok, row = a2, first && second, row.change(a1).change(a2)
		default:
			a1 := min(b1+mode-modeVertical0, d.width)
			if ok = ok && a1 >= a0; ok {
				a0, row = a1, row.change(a1)
			}
		}
		if !ok {
			return row.cutShort(), false
		}
	}
	return row, true
}

// draw sets the bits of the black runs.
func (l line) draw(row []byte, width int) {
	for i := 0; i < len(l); i += 2 {
		for x, end := l[i], l.at(i+1, width); x < end; {
			n := min(8-x&7, end-x)
			row[x>>3] |= byte(0xFF) << (8 - n) >> (x & 7)
			x += n
		}
	}
}
