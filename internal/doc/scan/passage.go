package scan

import (
	"sort"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// A Passage is words as text, with the way back from each character to its pixels.
type Passage struct {
	Text  string
	Words []Word
	Spans []doc.Span // of each word
}

// Join returns words as lines of text.
func Join(words []Word) Passage {
	var text strings.Builder
	spans := make([]doc.Span, len(words))
	for i, word := range words {
		switch {
		case i == 0:
		case word.Line == words[i-1].Line:
			text.WriteByte(' ')
		default:
			text.WriteByte('\n')
		}
		spans[i] = doc.Span{Start: int32(text.Len()), End: int32(text.Len() + len(word.Text))}
		text.WriteString(word.Text)
	}
	return Passage{text.String(), words, spans}
}

// Cover returns what is to be blacked out for Text[start:end] to go: a quad on each line, turned with it.
// Where each letter of a word lies is not known, so a word goes whole.
func (p Passage) Cover(start, end int32) (quads []geom.Quad) {
	first := sort.Search(len(p.Spans), func(i int) bool { return p.Spans[i].End > start })
	for next := first; first < len(p.Spans) && p.Spans[first].Start < end; first = next {
		for next < len(p.Spans) && p.Spans[next].Start < end && p.Words[next].Line == p.Words[first].Line {
			next++
		}
		quads = append(quads, around(p.Words[first:next]))
	}
	return quads
}

// The margins round ink, in heights of its line. They take in the blur of its edges, and are less than a word space.
const sideMargin, lineMargin, leastMargin = 0.14, 0.1, 1.5 // the last is in pixels

// around returns the quad around the ink of some words on a line, with a margin.
func around(words []Word) geom.Quad {
	lead := words[0].Quad()
	toLine, toPicture := axesOf(lead[1].Sub(lead[0]))
	box, height := geom.Nowhere(), 0.0
	for _, word := range words {
		own := word.Quad().Transform(toLine).Bounds()
		if word.Ink != (geom.Quad{}) {
			own = own.Union(word.Ink.Transform(toLine).Bounds())
		}
		box, height = box.Union(own), max(height, own.Height())
	}
	side, line := max(sideMargin*height, leastMargin), max(lineMargin*height, leastMargin)
	left, right, top, bottom := box.X0-side, box.X1+side, box.Y0-line, box.Y1+line
	level := geom.Quad{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}
	return level.Transform(toPicture)
}

// axesOf returns the matrices between a picture and a space in which text that runs in a direction is level.
func axesOf(along geom.Point) (toLevel, toPicture geom.Matrix) {
	if along.Len() == 0 {
		return geom.Identity(), geom.Identity()
	}
	u := along.Unit()
	return geom.Matrix{u.X, -u.Y, u.Y, u.X, 0, 0}, geom.Matrix{u.X, u.Y, -u.Y, u.X, 0, 0}
}
