package font

import (
	"cmp"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// Descriptor flags (ISO 32000-2, table 121).
const (
	flagFixedPitch = 1 << 0
	flagSerif      = 1 << 1
	flagSymbolic   = 1 << 2
)

// simple is a Type 1, TrueType or Type 3 font: one byte to a code.
type simple struct {
	font        *Font
	differences standard.Names
	base        standard.Names // the encoding that the dictionary names, if any
	face        string         // the standard face that stands in if no program is embedded
	embedded    bool
	widths      cos.Value
	firstChar   int
	scale       float64 // from glyph space to text space

	evidence       func() evidence
	arbitraryNames func() bool
}

func newSimple(f *Font) *simple {
	flags, encoding := f.Descriptor.Key("Flags").Int(), f.Dict.Key("Encoding")
	s := &simple{
		font:        f,
		differences: Differences(encoding),
		base:        standard.List(cmp.Or(encoding.Name(), encoding.Key("BaseEncoding").Name())),
		face:        standard.Face(f.Name, flags&flagFixedPitch != 0, flags&flagSerif != 0),
		embedded:    !f.ProgramStream().IsNull(),
		widths:      f.Dict.Key("Widths"),
		firstChar:   f.Dict.Key("FirstChar").Int(),
		scale:       0.001,
	}
	s.evidence = sync.OnceValue(s.gatherEvidence)
	s.arbitraryNames = sync.OnceValue(s.hasArbitraryNames)
	if f.Type3 {
		s.measureType3()
	}
	return s
}

// Differences returns the names that an encoding dictionary gives, by code, or nil.
func Differences(encoding cos.Value) standard.Names {
	var names standard.Names
	code := 0
	for _, item := range encoding.Key("Differences").Items() {
		if item.IsNumber() {
			code = item.Int()
			continue
		}
		if names == nil {
			names = make(standard.Names, 256)
		}
		if 0 <= code && code < len(names) {
			names[code] = item.Name()
		}
		code++
	}
	return names
}

func (s *simple) isSymbolFace() bool {
	return s.face == standard.Symbol || s.face == standard.ZapfDingbats
}

// name returns the glyph name of a code (ISO 32000-2, 9.6.5), or "".
func (s *simple) name(code int) string {
	if name := s.differences.At(code); name != "" {
		return name
	}
	switch {
	case s.isSymbolFace() && !s.embedded:
		return standard.List(s.face).At(code)
	case s.base != nil:
		return s.base.At(code)
	case s.font.Type3:
		return ""
	}
	if p := s.font.program(); p != nil && p.Encoding != nil {
		return p.Encoding.At(code)
	}
	trueType := s.font.Dict.Key("Subtype").Name() == "TrueType"
	switch symbolic := s.font.Descriptor.Key("Flags").Int()&flagSymbolic != 0; {
	case s.isSymbolFace():
		return standard.List(s.face).At(code)
	case s.embedded && (symbolic || s.font.program() == nil):
		return ""
	case trueType && s.differences == nil:
		return standard.List(standard.WinAnsi).At(code)
	}
	return standard.List(standard.Encoding).At(code)
}

func (s *simple) nameText(name string) string {
	if s.face == standard.ZapfDingbats {
		return standard.DingbatText(name)
	}
	return standard.Text(name)
}

func (s *simple) measure(g *Glyph) {
	g.Width = s.width(int(g.Code))
	g.Advance = g.Width
}

func (s *simple) width(code int) float64 {
	if width := s.widths.Index(code - s.firstChar); width.IsNumber() {
		return width.Float() * s.scale
	}
	missing := s.font.Descriptor.Key("MissingWidth").Float() * s.scale
	if s.font.Type3 {
		width, _, _ := glyphMetrics(s.procedure(code))
		return cmp.Or(width*s.scale, missing)
	}
	if s.widths.Len() > 0 && (s.embedded || missing != 0) {
		return missing
	}
	text := s.nameText(s.name(code))
	if width, ok := standard.Width(s.face, text); ok {
		return width
	}
	if missing == 0 && text != "" {
		return typicalWidth
	}
	return missing
}

func (s *simple) text(g *Glyph) string {
	if text := s.nameText(s.name(int(g.Code))); text != "" && !s.arbitraryNames() {
		return text
	}
	gids := s.glyphIDs(g)
	if len(gids) == 0 {
		return ""
	}
	// A subset's own map may only repeat the codes, as they are or moved into the private use area.
	text := s.font.programText(gids[0])
	if isPrivate(text) || text == string(rune(g.Code)) && s.font.program().CFF == nil && s.isRenumbered() {
		return ""
	}
	return text
}

func (s *simple) shape(g *Glyph) shape {
	code := int(g.Code)
	name := s.name(code)
	switch {
	case s.font.Type3:
		return s.procedureShape(code)
	case standard.IsOrnament(name):
		return ornament
	}
	gids := s.glyphIDs(g)
	unnamed := name == "" || name == ".notdef"
	if p := s.font.program(); unnamed && len(gids) == 0 && code < ' ' {
		// A stray control code selects nothing, unless the program is one that cannot be looked into.
		if !s.embedded && g.Width == 0 || p != nil && (p.Encoding != nil || p.SFNT != nil && len(p.SFNT.CharMaps()) > 0) {
			return blank
		}
	}
	return s.font.programShape(gids)
}

func (s *simple) possibleNames(code int) []string {
	names := []string{s.name(code)}
	if s.differences.At(code) == "" {
		names = append(names, s.base.At(code), standard.List(standard.Encoding).At(code))
		if p := s.font.program(); p != nil {
			names = append(names, p.Encoding.At(code))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// glyphIDs follows 9.6.5.4 and the ways in which viewers depart from it.
func (s *simple) glyphIDs(g *Glyph) []int {
	p, code := s.font.program(), int(g.Code)
	if p == nil {
		return nil
	}
	name := s.name(code)
	var byCode, byName []int
	if p.SFNT != nil {
		r, _ := utf8.DecodeRuneInString(standard.Text(name))
		for _, m := range p.SFNT.CharMaps() {
			for _, page := range [...]int{0, 0xF000, 0xF100, 0xF200} {
				byCode = append(byCode, m.Glyphs[rune(page+code)])
			}
			if mac, ok := charmap.Macintosh.EncodeRune(r); ok && m.Platform == 1 {
				byName = append(byName, m.Glyphs[rune(mac)])
			} else if m.Platform != 1 && r != utf8.RuneError {
				byName = append(byName, m.Glyphs[r])
			}
		}
		if len(p.SFNT.CharMaps()) == 0 && p.CFF == nil {
			byCode = append(byCode, code)
		}
	}
	for _, name := range s.possibleNames(code) {
		byName = append(byName, p.GlyphNamed(name))
	}
	if p.CFF != nil && p.CFF.CIDKeyed {
		byCode = append(byCode, p.CFF.GlyphOfCID(code), code)
	}
	if name == "" || p.CFF == nil && s.font.Descriptor.Key("Flags").Int()&flagSymbolic != 0 {
		byName, byCode = byCode, byName
	}
	return slices.DeleteFunc(append(byName, byCode...), func(gid int) bool { return gid == 0 })
}
