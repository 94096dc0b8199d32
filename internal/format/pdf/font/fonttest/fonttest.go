// Package fonttest builds small font programs for tests. Each has the same glyphs, in this order:
//
//	A       a bar drawn by a subroutine of its own, after a hint
//	B       a wider bar, likewise
//	acute   a small bar
//	Aacute  built from A and acute
//	uni0416 a tall bar drawn by a shared or global subroutine
//
// Their built-in encodings give them the codes 1 to 5.
package fonttest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// Names lists the glyphs after .notdef.
func Names() []string { return []string{"A", "B", "acute", "Aacute", "uni0416"} }

// op is a charstring or DICT operator.
type op string

// code assembles numbers, operators and finished code. Its numbers suit both kinds of charstring.
func code(parts ...any) (out []byte) {
	for _, part := range parts {
		switch part := part.(type) {
		case op:
			out = append(out, part...)
		case []byte:
			out = append(out, part...)
		case int:
			switch {
			case part > 107:
				out = append(out, byte(247+(part-108)/256), byte(part-108))
			case part < -107:
				out = append(out, byte(251+(-part-108)/256), byte(-part-108))
			default:
				out = append(out, byte(part+139))
			}
		}
	}
	return out
}

const (
	hstem, hlineto, vlineto, closepath op = "\x01", "\x06", "\x07", "\x09"
	callsubr, ret, hsbw, endchar       op = "\x0a", "\x0b", "\x0d", "\x0e"
	hstemhm, hintmask, rmoveto         op = "\x12", "\x13", "\x15"
	callgsubr, seac                    op = "\x1d", "\x0c\x06"
)

// Outline returns the bytes that draw the bar of a glyph, as they stand in an unencrypted program.
func Outline(name string) []byte {
	size := map[string][2]int{"A": {111, 500}, "B": {333, 500}, "acute": {77, 99}, "uni0416": {222, 777}}[name]
	return code(50, 0, rmoveto, size[0], hlineto, size[1], vlineto, -size[0], hlineto)
}

// Type1 returns a Type 1 program and the lengths of its three parts, as dictionary entries.
func Type1() (program []byte, lengths string) {
	public := "%!PS-AdobeFont-1.0: Bars 1.0\n11 dict begin\n/FontName /Bars def\n/FontType 1 def\n/PaintType 0 def\n" +
		"/FontMatrix [0.001 0 0 0.001 0 0] def\n/FontBBox {0 0 1000 1000} def\n" +
		"/Encoding 256 array\n0 1 255 {1 index exch /.notdef put} for\n"
	for i, name := range Names() {
		public += fmt.Sprintf("dup %d /%s put\n", i+1, name)
	}
	public += "readonly def\ncurrentdict end\ncurrentfile eexec\n"

	bar := func(name string) []byte { return code(Outline(name), closepath, ret) }
	subrs := [][]byte{code(ret), code(ret), code(ret), code(ret), bar("A"), bar("B"), bar("uni0416")}
	glyphs := [][]byte{
		code(endchar),
		code(0, 20, hstem, 4, callsubr, endchar),
		code(0, 20, hstem, 5, callsubr, endchar),
		code(Outline("acute"), closepath, endchar),
		code(0, 200, 600, 65, 194, seac),
		code(6, callsubr, endchar),
	}
	private := []byte("dup /Private 8 dict dup begin\n/RD {string currentfile exch readstring pop} executeonly def\n" +
		"/ND {noaccess def} executeonly def\n/NP {noaccess put} executeonly def\n/BlueValues [] def\n/password 5839 def\n/Subrs 7 array\n")
	for i, subr := range subrs {
		private = fmt.Appendf(private, "dup %d %d RD %s NP\n", i, len(subr)+4, encrypt(subr, 4330))
	}
	private = append(private, "ND\n2 index /CharStrings 6 dict dup begin\n"...)
	for i, name := range append([]string{".notdef"}, Names()...) {
		glyph := code(0, 600, hsbw, glyphs[i])
		private = fmt.Appendf(private, "/%s %d RD %s ND\n", name, len(glyph)+4, encrypt(glyph, 4330))
	}
	private = append(private, "end\nend\nreadonly put\nnoaccess put\ndup /FontName get exch definefont pop\nmark currentfile closefile\n"...)
	private = encrypt(private, 55665)
	trailer := append(bytes.Repeat(append(bytes.Repeat([]byte("0"), 64), '\n'), 8), "cleartomark\n"...)
	return slices.Concat([]byte(public), private, trailer),
		fmt.Sprintf("/Length1 %d/Length2 %d/Length3 %d", len(public), len(private), len(trailer))
}

func encrypt(plain []byte, key uint16) []byte {
	out := append(make([]byte, 4), plain...)
	for i := range out {
		out[i] ^= byte(key >> 8)
		key = (uint16(out[i])+key)*52845 + 22719
	}
	return out
}

// CFF returns a CFF program. If it is CID-keyed, the glyphs have the CIDs 101 to 105, and the fourth
// draws its parts by subroutine.
func CFF(cidKeyed bool) []byte {
	// The mask's one byte would read as a call to a subroutine if it were taken for an operator.
	hinted := code(0, 20, hstemhm, hintmask, callsubr)
	glyphs := [][]byte{
		code(endchar),
		code(hinted, -107, callsubr, endchar),
		code(hinted, -106, callsubr, endchar),
		code(Outline("acute"), endchar),
		code(200, 600, 65, 194, endchar),
		code(-107, callgsubr, endchar),
	}
	charset, strings := []byte("\x00\x00\x22\x00\x23\x00\x7d\x00\xab\x01\x87"), index([]byte("uni0416"))
	if cidKeyed {
		glyphs[4] = code(-107, callsubr, Outline("acute"), endchar)
		charset, strings = []byte{1, 0, 101, 4}, index([]byte("Adobe"), []byte("Identity"))
	}
	offset := func(n int) []byte { return binary.BigEndian.AppendUint32([]byte{29}, uint32(n)) }
	private := code(600, op("\x14"), offset(9), op("\x13"))
	tables := [][]byte{
		charset, {1, 1, 1, 4}, index(glyphs...), {3, 0, 1, 0, 0, 0, 0, 6},
		append(private, index(code(Outline("A"), ret), code(Outline("B"), ret))...),
	}
	build := func(start int) []byte {
		at := func(table int) []byte { return offset(start + len(slices.Concat(tables[:table]...))) }
		privateEntry := code(len(private), at(4), op("\x12"))
		top := code(at(0), op("\x0f"), at(1), op("\x10"), at(2), op("\x11"), privateEntry)
		if cidKeyed {
			top = code(391, 392, 0, op("\x0c\x1e"), at(0), op("\x0f"), at(2), op("\x11"), at(3), op("\x0c\x25"), at(5), op("\x0c\x24"))
		}
		return slices.Concat([]byte{1, 0, 4, 1}, index([]byte("Bars")), index(top), strings,
			index(code(Outline("uni0416"), ret)), slices.Concat(tables...), index(privateEntry))
	}
	return build(bytes.Index(build(0), charset))
}

func index(items ...[]byte) []byte {
	out := []byte{0, byte(len(items)), 1, 1}
	for _, item := range items {
		out = append(out, out[len(out)-1]+byte(len(item)))
	}
	return append(out, slices.Concat(items...)...)
}

// OpenType wraps a name-keyed CFF program in the tables that viewers need.
func OpenType() []byte {
	head, hhea := make([]byte, 56), make([]byte, 36)
	copy(head, "\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x5f\x0f\x3c\xf5\x00\x00\x03\xe8")
	hhea[1], hhea[35] = 1, 6
	cff := CFF(false)
	tables := [][]byte{
		append(cff, make([]byte, -len(cff)&3)...), head, hhea,
		bytes.Repeat([]byte{2, 88, 0, 0}, 6), {0, 0, 0x50, 0, 0, 6, 0, 0},
	}
	out := []byte("OTTO\x00\x05\x00\x40\x00\x02\x00\x10")
	for i, tag := range []string{"CFF ", "head", "hhea", "hmtx", "maxp"} {
		out = append(out, tag+"\x00\x00\x00\x00"...)
		out = binary.BigEndian.AppendUint32(out, uint32(12+16*len(tables)+len(slices.Concat(tables[:i]...))))
		out = binary.BigEndian.AppendUint32(out, uint32(len(tables[i])))
	}
	return append(out, slices.Concat(tables...)...)
}
