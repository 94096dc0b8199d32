// Package program reads what the embedded font programs of a PDF say about their glyphs: names,
// encodings and which have outlines. General font libraries refuse the subsets found in PDFs, which
// lack tables that an installed font must have, so every table here is optional.
package program

import (
	"bytes"
	"errors"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// ErrDamaged is returned for a program whose structure cannot be followed.
var ErrDamaged = errors.New("the font program is damaged")

// Program is a parsed font program. An OpenType font with PostScript outlines has both SFNT and CFF;
// any other has one of SFNT, CFF and Type1.
type Program struct {
	SFNT  *SFNT
	CFF   *CFF
	Type1 []byte

	// Encoding gives the built-in glyph name of each code. It is nil for TrueType and CID-keyed fonts.
	Encoding standard.Names

	names  func() standard.Names
	byName func() map[string]int
	hasInk func() bool
}

// Parse recognises a program by its first bytes, since PDFs often put one under the wrong key.
func Parse(data []byte) (*Program, error) {
	p := &Program{}
	var err error
	switch {
	case isSFNT(data):
		if p.SFNT, err = parseSFNT(data); err == nil && p.SFNT.Tables["CFF "] != nil {
			p.CFF, err = parseCFF(p.SFNT.Tables["CFF "])
		}
	case len(data) > 4 && data[0] == 1:
		p.CFF, err = parseCFF(data)
	case bytes.Contains(data, []byte("eexec")):
		p.Type1, p.Encoding = data, type1Encoding(data)
	default:
		err = ErrDamaged
	}
	if err != nil {
		return nil, err
	}
	if p.CFF != nil {
		p.Encoding = p.CFF.encodingNames()
	}
	p.names = sync.OnceValue(p.readNames)
	p.byName = sync.OnceValue(func() map[string]int { return invert(p.names()) })
	p.hasInk = sync.OnceValue(p.findInk)
	return p, nil
}

func (p *Program) readNames() standard.Names {
	switch {
	case p.CFF != nil:
		return p.CFF.glyphNames()
	case p.SFNT != nil:
		return p.SFNT.postNames()
	}
	return nil
}

// invert maps each value to its first index.
func invert[S ~[]T, T comparable](values S) map[T]int {
	indices := make(map[T]int, len(values))
	for i := len(values) - 1; i >= 0; i-- {
		indices[values[i]] = i
	}
	return indices
}

// NumGlyphs counts the glyphs. Those of a Type 1 program have no numbers and are not counted.
func (p *Program) NumGlyphs() int {
	switch {
	case p.CFF != nil:
		return len(p.CFF.CharStrings)
	case p.SFNT != nil:
		return p.SFNT.NumGlyphs
	}
	return 0
}

// GlyphNames returns the name of each glyph, as far as the program gives them.
func (p *Program) GlyphNames() standard.Names { return p.names() }

// GlyphNamed returns the number of the glyph with this name, or 0.
func (p *Program) GlyphNamed(name string) int {
	if name == "" {
		return 0
	}
	return p.byName()[name]
}

// Blank reports whether the glyph exists and draws nothing. In a font where nothing draws, as in
// those made for invisible text, that tells nothing about a glyph, and Blank is false.
func (p *Program) Blank(gid int) bool { return p.empty(gid) && p.hasInk() }

func (p *Program) empty(gid int) bool {
	if gid < 0 || gid >= p.NumGlyphs() {
		return false
	}
	if p.CFF != nil {
		return emptyCharString(p.CFF.CharStrings[gid])
	}
	outline, ok := p.SFNT.Outline(gid)
	return ok && U16(outline, 0) == 0
}

func (p *Program) findInk() bool {
	for gid := 1; gid < p.NumGlyphs(); gid++ {
		if !p.empty(gid) {
			return true
		}
	}
	return false
}

// U16 reads a big-endian number, or 0 past the end of b.
func U16(b []byte, at int) int { return uintAt(b, at, 2) }

// U32 reads a big-endian number, or 0 past the end of b.
func U32(b []byte, at int) int { return uintAt(b, at, 4) }

func uintAt(b []byte, at, size int) int {
	if at < 0 || at > len(b)-size {
		return 0
	}
	n := 0
	for _, c := range b[at : at+size] {
		n = n<<8 | int(c)
	}
	return n
}

// from returns b from at onwards, or nothing.
func from(b []byte, at int) []byte {
	if at < 0 || at > len(b) {
		return nil
	}
	return b[at:]
}
