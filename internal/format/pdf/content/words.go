package content

import (
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
)

// A Word was read from the pixels or outlines of a paint.
type Word struct {
	Text  string
	Box   geom.Quad
	Paint int32
	Sighting
}

// A Sighting is what more is known of a word that was read from pixels.
type Sighting struct {
	Masked      bool // its picture's mask keeps it from showing
	UnderMarker bool // it shows only faintly, through a stroke of marker pen
	// Reread says that it is in the second reading of a picture whose text layer differs from its pixels.
	// Such words are added after all others.
	Reread bool
}

// AddWord adds a word as a run of glyphs that share its box equally.
func (s *Scene) AddWord(word Word) {
	letters, box := []rune(word.Text+" "), word.Box
	up, from := box[3].Sub(box[0]), &s.Paints[word.Paint]
	along := box[1].Sub(box[0]).Scale(1 / float64(max(len(letters)-1, 1)))
	first := len(s.Glyphs)
	s.Runs = append(s.Runs, Run{
		Source: from.Source, First: int32(first), Last: int32(first + len(letters)), Span: from.Span,
		Paints: word.Paint + 1, Picture: word.Paint + 1, Sighting: word.Sighting, Style: from.Style, Font: &font.Font{},
		Along: along, Up: up, Descent: -0.2, Ascent: 0.8, Size: up.Len(),
	})
	for i, letter := range letters {
		glyph := &font.Glyph{Text: string(letter), Advance: 1}
		if letter == ' ' {
			glyph.Space, glyph.Advance = true, 0
		}
		origin := box[0].Add(up.Scale(0.2)).Add(along.Scale(float64(i)))
		s.Glyphs = append(s.Glyphs, Glyph{Glyph: glyph, Origin: origin, Run: int32(len(s.Runs) - 1)})
	}
}

// PlaceOnInk says where a picture shows the letter that a glyph of its text layer stands for.
// That is the glyph's Quad from then on.
func (s *Scene) PlaceOnInk(glyph int32, ink geom.Quad) {
	s.Inks, s.runIndex = append(s.Inks, ink), nil
	s.Glyphs[glyph].Ink = int32(len(s.Inks))
}
