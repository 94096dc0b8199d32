package font

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/cmap"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// shape is what is known of the ink of a glyph without text.
type shape int

const (
	unknown  shape = iota
	inked          // draws something
	blank          // draws nothing
	ornament       // draws something that cannot be part of a value
)

func (f *Font) decode(code cmap.Code) *Glyph {
	g := &Glyph{Code: code.Value(), Size: code.Size()}
	f.source.measure(g)
	stated := f.statedText(code)
	g.Text = usable(stated)
	if g.Text == "" {
		g.Text = usable(f.source.text(g))
	} else if isPrivate(g.Text) && f.codes == nil {
		if named := usable(f.source.text(g)); named != "" && f.Descriptor.Key("FontFile2").IsNull() {
			g.Text = named
		}
	}
	if g.Text == "" {
		f.decodeUnmapped(g, stated)
	} else {
		g.Space = strings.TrimSpace(g.Text) == ""
	}
	return g
}

// statedText is what the ToUnicode stream says, usable or not.
func (f *Font) statedText(code cmap.Code) string {
	m := f.toUnicode()
	text, ok := m.Text(code)
	if !ok && m != nil {
		// Some writers give code points as if they were CIDs.
		if point, offset, ok := m.CIDs.Lookup(code); ok && m != cmap.Predefined(f.Dict.Key("ToUnicode").Name()) {
			return string(rune(point + offset))
		}
	}
	return text
}

// decodeUnmapped decides whether a glyph without text is a space, an ornament, a letter that can be
// guessed, or unreadable.
func (f *Font) decodeUnmapped(g *Glyph, stated string) {
	known := f.source.shape(g)
	if known == blank && f.codes != nil && strings.TrimSpace(f.guess(g)) != "" {
		known = inked // a letter whose outline was left out can still be read from the file
	}
	switch {
	case known == blank, known == unknown && stated != "" && strings.TrimSpace(stated) == "":
		if g.Space = true; g.Advance != 0 {
			g.Text = " "
		}
	case known == ornament || standard.IsPictorial(f.Name):
	default:
		g.Text = usable(f.guess(g))
		g.Space, g.Unreadable = g.Text == " ", g.Text == ""
	}
}

// usable drops what writers put where they have no text, and variation selectors, which only choose
// among forms of the character before.
func usable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~':
		case unicode.IsControl(r), r == utf8.RuneError, r == 0xFFFE, r == 0xFFFF, unicode.Is(unicode.Variation_Selector, r):
			return -1
		case 0xF730 <= r && r <= 0xF739, 0xF761 <= r && r <= 0xF77A:
			return r - 0xF700 // Adobe's private codes for old-style figures and small capitals
		}
		return r
	}, text)
}

func isPrivate(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.Co, r)
}

// programText is what the embedded program says of one of its glyphs.
func (f *Font) programText(gid int) string {
	p := f.program()
	if p == nil || gid == 0 {
		return ""
	}
	var mapped string
	if p.SFNT != nil {
		mapped = usable(string(p.SFNT.Rune(gid)))
	}
	if mapped != "" && !isPrivate(mapped) {
		return mapped
	}
	return cmp.Or(standard.Text(p.GlyphNames().At(gid)), mapped)
}

// programShape is what the embedded program shows of the first of these glyphs.
func (f *Font) programShape(gids []int) shape {
	p := f.program()
	switch {
	case p == nil || len(gids) == 0 || gids[0] >= p.NumGlyphs():
		return unknown
	case p.Blank(gids[0]):
		return blank
	case standard.IsOrnament(p.GlyphNames().At(gids[0])):
		return ornament
	}
	return inked
}
