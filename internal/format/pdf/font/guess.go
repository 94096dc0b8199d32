package font

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/cmap"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// guess returns the text that the font's conventional reading gives a glyph, or "".
func (f *Font) guess(g *Glyph) string {
	if read := f.reading(); read != nil {
		return read(int(g.Code))
	}
	return ""
}

// isRenumbered reports whether the codes were given out as glyphs were first used, and are not ASCII.
func (s *simple) isRenumbered() bool {
	e := s.evidence()
	if e.first() == ' ' || s.hasASCIISpace() {
		return false
	}
	verdict := e.check(codeAsLatin)
	return e.sequential() && verdict != confirmed || e.first() == '!' && verdict == refuted
}

// hasASCIISpace recognises a whole font, whose widths start among the control codes as a subset's may.
func (s *simple) hasASCIISpace() bool {
	return len(s.evidence()) > '~' && s.font.programShape(s.glyphIDs(&Glyph{Code: ' '})) == blank
}

// hasArbitraryNames reports whether the encoding's names are mere labels, given out as glyphs were first used.
func (s *simple) hasArbitraryNames() bool {
	if s.font.Type3 {
		named, meaningful := 0, 0
		for _, name := range s.differences {
			if name != "" && name != ".notdef" {
				named++
			}
			if standard.Text(name) != "" {
				meaningful++
			}
		}
		return 4*meaningful < named
	}
	if s.differences != nil || s.base == nil || s.font.Descriptor.Key("FontFile2").IsNull() {
		return false
	}
	return s.evidence().first() == '!' && s.isRenumbered()
}

func (s *simple) gatherEvidence() evidence {
	var e evidence
	for code := range 256 {
		width := s.widths.Index(code - s.firstChar).Float()
		if width != 0 && (!s.font.Type3 || !s.procedure(code).IsNull()) {
			e = append(e, sample{code, width * s.scale})
		}
	}
	return e
}

// chooseReading looks for the convention behind a font whose glyph names say nothing.
func (s *simple) chooseReading() reading {
	e := s.evidence()
	byCode := codeAsLatin
	if s.font.Type3 {
		byCode = texReading(e)
	}
	numbered := func(base int, read reading) reading {
		return func(code int) string { return read(trailingNumber(s.name(code), base)) }
	}
	if read := e.best(byCode, numbered(10, codeAsLatin), numbered(16, codeAsLatin), numbered(10, macGlyphOrder)); read != nil {
		return read
	}
	// Widths cannot confirm a fixed-pitch or very small font. Its codes are taken as they stand if
	// they lie among ASCII's letters without having been renumbered, and no name says otherwise.
	agrees := func(at sample) bool {
		name := s.name(at.code)
		return name == "" || strings.HasPrefix(name, ".") || trailingNumber(name, 10) == at.code || trailingNumber(name, 16) == at.code
	}
	renumbered := e.sequential() && !s.hasASCIISpace()
	if e.check(byCode) == undecided && !renumbered && !slices.ContainsFunc(e, func(at sample) bool { return !agrees(at) }) {
		return byCode
	}
	return nil
}

// chooseReading tests whether codes are code points, or select glyphs that stand in a usual order.
func (c *composite) chooseReading() reading {
	if c.unknownCMap {
		return nil
	}
	cid := func(code int) int {
		cid, _ := c.font.codes.CID(cmap.NewCode(uint32(code), c.font.codes.Split([]byte{0, 0})))
		return cid
	}
	var e evidence
	for code := range 256 {
		if row, _, _ := c.widths().Lookup(cmap.Code(cid(code))); row[0] != 0 && cid(code) != 0 {
			e = append(e, sample{code, row[0]})
		}
	}
	byGlyph := func(read reading) reading { return func(code int) string { return read(c.gid(cid(code))) } }
	byCID := func(code int) string { return macGlyphOrder(cid(code)) }
	if read := e.best(codeAsUnicode, byGlyph(macGlyphOrder), byCID, byGlyph(asciiFrom(1)), byGlyph(asciiFrom(0))); read != nil {
		return read
	}
	toUnicode := c.font.Dict.Key("ToUnicode").Name()
	if m := c.font.toUnicode(); m != nil {
		toUnicode = cmp.Or(toUnicode, m.Use)
	}
	if strings.HasPrefix(toUnicode, "Identity") && e.check(codeAsUnicode) != refuted {
		return codeAsUnicode
	}
	return nil
}
