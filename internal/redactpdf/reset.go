package redact

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
)

// setting is a piece being set again, from 0.
type setting struct {
	pen     float64
	offsets map[int32]float64 // of the glyphs that stay
	gaps    []gap
	end     float64
}

type gap struct {
	from, to float64
	areas    []*area
}

// reset moves a piece's glyphs and boxes, unless that would take a glyph out of its clip.
func (p *planner) reset(piece *piece, owners map[int32]*area) {
	s := p.set(piece, owners)
	start := p.startOf(piece, s.end)
	moved := make(map[int32]geom.Point, len(s.offsets))
	for glyph, offset := range s.offsets {
		g, run := &p.Scene.Glyphs[glyph], p.runOf(glyph)
		moved[glyph] = piece.back.Apply(geom.Point{X: start + offset, Y: piece.toLine.Apply(g.Origin).Y})
		middle := p.Scene.Core(g).At(0.5, 0.5).Add(moved[glyph].Sub(g.Origin))
		if clip := run.Style.Clip; !g.Space && (clip != nil && !clip.Limit.Contains(middle) || !p.Scene.Page.CropBox.Contains(middle)) {
			return
		}
	}
	for glyph, origin := range moved {
		p.moved[glyph] = origin
	}
	for _, gap := range s.gaps {
		quad := geom.Rect{X0: start + gap.from, Y0: piece.bounds.Y0, X1: start + gap.to, Y1: piece.bounds.Y1}.Quad().Transform(piece.back)
		for _, a := range gap.areas {
			a.quad, a.rounded, a.everything = quad, true, false
		}
	}
}

func (p *planner) set(piece *piece, owners map[int32]*area) *setting {
	s := &setting{offsets: map[int32]float64{}}
	spaces, open := p.spacesOf(piece), false
	for n, item := range piece.items {
		g, run := p.Glyph(item), p.runOf(item.Glyph)
		// White space belongs to a gap only if the gap goes on after it.
		inGap := p.gone[item.Glyph] && !g.Space || open && g.Space && p.nextIsGone(piece.items[n:])
		if open && !inGap {
			last := &s.gaps[len(s.gaps)-1]
			last.to = last.from + roundedWidth(s.pen-last.from, piece.size)
			s.pen, s.end = last.to, last.to
		}
		if s.pen += spaces[n]; inGap && !open {
			s.gaps = append(s.gaps, gap{from: s.pen})
		}
		if open = inGap; !inGap {
			s.offsets[item.Glyph], p.gone[item.Glyph] = s.pen, false
		} else if p.gone[item.Glyph] = true; !g.Space && !slices.Contains(s.gaps[len(s.gaps)-1].areas, owners[item.Glyph]) {
			s.gaps[len(s.gaps)-1].areas = append(s.gaps[len(s.gaps)-1].areas, owners[item.Glyph])
		}
		if s.pen += g.Extent() * run.Along.Len(); !g.Space {
			s.end = s.pen
		}
	}
	if open {
		last := &s.gaps[len(s.gaps)-1]
		last.to = last.from + roundedWidth(s.pen-last.from, piece.size)
		s.end = last.to
	}
	return s
}

func (p *planner) nextIsGone(items []layout.Item) bool {
	next := slices.IndexFunc(items, func(item layout.Item) bool { return !p.Glyph(item).Space })
	return next >= 0 && p.gone[items[next].Glyph]
}

// spacesOf returns the room to leave before each item. It keeps only what cannot
// depend on the removed text: letter-spacing, accents, and a first tab stop.
func (p *planner) spacesOf(piece *piece) []float64 {
	spaces := make([]float64, len(piece.items))
	var wordGaps []float64
	first := -1
	for n := 1; n < len(piece.items); n++ {
		before, g := p.Glyph(piece.items[n-1]), p.Glyph(piece.items[n])
		run := &p.Scene.Runs[before.Run]
		em := run.Along.Len()
		room, tracking := p.roomBefore(piece, n), 0.0
		if ems := run.CharSpace / run.FontSize; 0.05 < ems && ems < 0.4 {
			tracking = math.Round(ems*20) / 20 * em
		}
		switch isSpace := before.Space || g.Space; {
		case room < -leastGap*run.Size && !isSpace:
			spaces[n] = room
		case room-tracking <= leastGap*run.Size || isSpace:
			spaces[n] = tracking
		case before.Extent() == g.Extent() && g.Extent() > 0.52 && math.Abs(room/em-g.Extent()) < 0.01: // fixed pitch
			spaces[n] = g.Extent() * em
		default:
			spaces[n] = wordSpace*run.Size + tracking
		}
		if before.Space || !g.Space && room-tracking > leastGap*run.Size {
			if wordGaps = append(wordGaps, room); first < 0 {
				first = n
			}
		}
	}
	if first > 0 && !p.gone[piece.items[0].Glyph] && (len(wordGaps) == 1 || wordGaps[0] > slices.Max(wordGaps[1:])+0.2*piece.size) {
		spaces[first] = wordGaps[0] // after a bullet or label
	}
	return spaces
}

// startOf returns where a piece of the given new length begins. It keeps the
// edge or middle that it shares with other lines, since that is not its own.
func (p *planner) startOf(piece *piece, length float64) float64 {
	const tolerance = 0.75
	own := piece.bounds
	if piece.anchored {
		return own.X0
	}
	centred := math.Abs(piece.toLine.Apply(p.Scene.Page.CropBox.Centre()).X-own.Centre().X) < tolerance
	indented, flushRight := false, false
	for _, other := range p.lineBounds(piece.toLine) {
		switch {
		case other.Contains(own.Centre()):
		case math.Abs(other.X0-own.X0) < 0.1:
			return own.X0
		default:
			indented = indented || other.X0 < own.X0 && other.X0 > own.X0-4*piece.size && math.Abs(other.X1-own.X1) < tolerance
			centred = centred || math.Abs(other.Centre().X-own.Centre().X) < tolerance
			flushRight = flushRight || math.Abs(other.X1-own.X1) < tolerance
		}
	}
	// Only a justified line reaches the right margin from an indent.
	indented = indented && !p.hasNaturalSpaces(piece, len(piece.items)-1)
	switch {
	case centred && !indented:
		return math.Round(own.Centre().X) - length/2
	case flushRight && !indented:
		return math.Round(own.X1) - length
	}
	return own.X0
}

func (p *planner) lineBounds(toLine geom.Matrix) []geom.Rect {
	if p.pieces == nil {
		for _, line := range p.Lines {
			for _, stretch := range p.Stretches(p.Items[line.First:line.Last]) {
				p.pieces = append(p.pieces, stretch.Quad)
			}
		}
	}
	if p.pieceBounds == nil || p.pieceFrame != toLine {
		p.pieceBounds, p.pieceFrame = p.pieceBounds[:0], toLine
		for _, quad := range p.pieces {
			p.pieceBounds = append(p.pieceBounds, quad.Transform(toLine).Bounds())
		}
	}
	return p.pieceBounds
}
