package program

import (
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// DICT operators (Adobe Technical Note 5176). Two-byte operators are 1200 plus their second byte.
const (
	OpCharset     = 15
	OpEncoding    = 16
	OpCharStrings = 17
	OpPrivate     = 18
	OpSubrs       = 19
	OpROS         = 1230
	OpFDArray     = 1236
	OpFDSelect    = 1237
)

// CFF is the first font of a Compact Font Format program.
type CFF struct {
	Data                        []byte
	Names, Strings, GlobalSubrs [][]byte
	CharStrings                 [][]byte
	Top                         Dict
	CIDKeyed                    bool
	Charset                     []int       // each glyph's string number or CID; nil for the expert charsets
	Codes                       map[int]int // the glyph of each code, if the font has an encoding of its own

	byCID func() map[int]int
}

func parseCFF(data []byte) (*CFF, error) {
	c := &CFF{Data: data}
	var tops [][]byte
	var err error
	at := uintAt(data, 2, 1)
	for _, index := range []*[][]byte{&c.Names, &tops, &c.Strings, &c.GlobalSubrs} {
		if *index, at, err = ReadIndex(data, at); err != nil {
			return nil, err
		}
	}
	if len(tops) == 0 {
		return nil, ErrDamaged
	}
	c.Top = ReadDict(tops[0])
	at = c.Top.Int(OpCharStrings, 0)
	if c.CharStrings, _, err = ReadIndex(data, at); err != nil || at == 0 || len(c.CharStrings) == 0 {
		return nil, ErrDamaged
	}
	c.CIDKeyed = c.Top.Int(OpROS, 0) != 0
	c.Charset = c.readCharset()
	c.byCID = sync.OnceValue(func() map[int]int { return invert(c.Charset) })
	if at := c.Top.Int(OpEncoding, 0); at > 1 && !c.CIDKeyed {
		c.Codes = c.readEncoding(from(data, at))
	}
	return c, nil
}

// GlyphOfCID returns the glyph that a CID selects, or 0.
func (c *CFF) GlyphOfCID(cid int) int {
	if !c.CIDKeyed {
		return cid
	}
	return c.byCID()[cid]
}

func (c *CFF) readCharset() []int {
	at, count := c.Top.Int(OpCharset, 0), len(c.CharStrings)
	if (at == 1 || at == 2) && !c.CIDKeyed {
		return nil
	}
	ids := make([]int, 1, count)
	if at <= 2 {
		for len(ids) < count {
			ids = append(ids, len(ids))
		}
		return ids
	}
	// Formats 0, 1 and 2 follow each first number with that many bytes of run length.
	format := min(uintAt(c.Data, at, 1), 2)
	for at++; len(ids) < count; at += 2 + format {
		first, left := U16(c.Data, at), uintAt(c.Data, at+2, format)
		for id := first; id <= first+left && len(ids) < count; id++ {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *CFF) readEncoding(b []byte) map[int]int {
	codes := map[int]int{}
	format, at, gid := uintAt(b, 0, 1), 2, 1
	runBytes := format & 1
	for range uintAt(b, 1, 1) {
		first := uintAt(b, at, 1)
		for code := first; code <= first+uintAt(b, at+1, runBytes); code++ {
			if code < 256 && gid < len(c.CharStrings) {
				codes[code] = gid
			}
			gid++
		}
		at += 1 + runBytes
	}
	if format&0x80 != 0 {
		for i := range uintAt(b, at, 1) {
			codes[uintAt(b, at+1+3*i, 1)] = c.byCID()[U16(b, at+2+3*i)]
		}
	}
	return codes
}

func (c *CFF) glyphName(gid int) string {
	if c.Charset == nil {
		if c.Top.Int(OpCharset, 0) == 1 {
			return standard.List(standard.ExpertCharset).At(gid)
		}
		return standard.List(standard.ExpertSubsetCharset).At(gid)
	}
	sid, predefined := c.Charset[gid], standard.List(standard.CFFStrings)
	if own := sid - len(predefined); own >= 0 && own < len(c.Strings) {
		return string(c.Strings[own][:min(len(c.Strings[own]), maxNameLength)])
	}
	return predefined.At(sid)
}

const maxNameLength = 127

func (c *CFF) glyphNames() standard.Names {
	if c.CIDKeyed {
		return nil
	}
	names := make(standard.Names, len(c.CharStrings))
	for gid := range names {
		names[gid] = c.glyphName(gid)
	}
	return names
}

func (c *CFF) encodingNames() standard.Names {
	switch {
	case c.CIDKeyed:
		return nil
	case c.Top.Int(OpEncoding, 0) == 1:
		return standard.List(standard.Expert)
	case c.Codes == nil:
		return standard.List(standard.Encoding)
	}
	names := make(standard.Names, 256)
	for code, gid := range c.Codes {
		names[code] = c.glyphName(gid)
	}
	return names
}

// emptyCharString reports whether a Type 2 charstring is endchar, after at most a width.
func emptyCharString(code []byte) bool {
	const endchar = 14
	if _, size := CharStringNumber(code); size > 0 {
		code = code[size:]
	}
	return len(code) > 0 && code[0] == endchar
}

// ReadIndex returns the items of the CFF INDEX at an offset, and the offset that follows it.
func ReadIndex(data []byte, at int) (items [][]byte, end int, err error) {
	if at < 0 || at+2 > len(data) {
		return nil, 0, ErrDamaged
	}
	count, size := U16(data, at), uintAt(data, at+2, 1)
	if count == 0 {
		return nil, at + 2, nil
	}
	base := at + 2 + (count+1)*size
	if size < 1 || size > 4 || base >= len(data) {
		return nil, 0, ErrDamaged
	}
	items = make([][]byte, count)
	end = base + uintAt(data, at+3, size)
	for i := range items {
		start := end
		end = base + uintAt(data, at+3+(i+1)*size, size)
		if end < start || end > len(data) {
			return nil, 0, ErrDamaged
		}
		items[i] = data[start:end:end]
	}
	return items, end, nil
}

// Dict is a CFF DICT.
type Dict []DictEntry

// DictEntry is an operator with its operands.
type DictEntry struct {
	Op       int
	Operands []int  // real numbers read as 0
	Raw      []byte // the operands and the operator as written
}

// Int returns an operator's operand, or 0.
func (d Dict) Int(op, operand int) int {
	for _, entry := range d {
		if entry.Op == op && operand < len(entry.Operands) {
			return entry.Operands[operand]
		}
	}
	return 0
}

// ReadDict splits a CFF DICT into its entries.
func ReadDict(b []byte) Dict {
	var dict Dict
	var operands []int
	for start, at := 0, 0; at < len(b); {
		if n, size := dictNumber(b[at:]); size > 0 {
			operands, at = append(operands, n), at+size
			continue
		}
		op := int(b[at])
		if at++; op == 12 && at < len(b) {
			op, at = 1200+int(b[at]), at+1
		}
		dict = append(dict, DictEntry{op, operands, b[start:at]})
		operands, start = nil, at
	}
	return dict
}

func dictNumber(b []byte) (n, size int) {
	switch b[0] {
	case 29:
		return int(int32(U32(b, 1))), 5
	case 30:
		for size = 1; size < len(b) && b[size]&15 != 15; {
			size++
		}
		return 0, size + 1
	case 255:
		return 0, 0
	}
	return CharStringNumber(b)
}

// CharStringNumber reads the number that starts a Type 2 charstring, less any fraction. Its size is
// 0 if b starts with an operator or ends within the number.
func CharStringNumber(b []byte) (n, size int) {
	switch first := uintAt(b, 0, 1); {
	case first == 28:
		n, size = int(int16(U16(b, 1))), 3
	case first < 32:
	case first <= 246:
		n, size = first-139, 1
	case first <= 250:
		n, size = (first-247)*256+uintAt(b, 1, 1)+108, 2
	case first <= 254:
		n, size = -(first-251)*256-uintAt(b, 1, 1)-108, 2
	default:
		n, size = int(int16(U16(b, 1))), 5
	}
	if size > len(b) {
		return 0, 0
	}
	return n, size
}
