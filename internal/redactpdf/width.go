package redact

import (
	"iter"
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
)

// The width of a gap names the word that was in it, and so do the spaces of a
// justified line and the start of a centred one. So the piece of line around a
// gap is set again from nothing but the letters that stay and a rounded width.

// Lengths in ems.
const (
	widthStep = 2    // gaps are rounded down to a multiple of this, or else are half of it
	wordSpace = 0.28 // between words that have no space glyph
	leastGap  = 0.15 // less than this between glyphs is kerning
)

func roundedWidth(width, size float64) float64 {
	return size * max(math.Floor(width/size/widthStep)*widthStep, widthStep/2.0)
}

// piece is part of a line between wide gaps, in coordinates along and across it.
type piece struct {
	items        []layout.Item
	toLine, back geom.Matrix
	bounds       geom.Rect
	size         float64
	anchored     bool // it starts where it is, whatever the other lines do
}

func (p *planner) hideWidths() {
	owners := map[int32]*area{}
	for _, a := range p.areas {
		for _, glyph := range a.glyphs {
			if owners[glyph] == nil || a.boxed && !owners[glyph].boxed {
				owners[glyph] = a
			}
		}
	}
	p.dropUnderlines()
	for _, line := range p.Lines {
		items := p.Items[line.First:line.Last]
		if line.Reversed || !slices.ContainsFunc(items, func(item layout.Item) bool { return p.gone[item.Glyph] }) {
			continue
		}
		for _, stretch := range p.Stretches(items) {
			for _, cell := range p.splitAtRules(stretch) {
				p.hideWidth(cell, owners)
			}
		}
	}
}

// dropUnderlines removes each rule that belongs to removed text alone, as under
// a link. The box would hide it, and its length is the text's.
func (p *planner) dropUnderlines() {
	p.underlines = map[content.Subpath]bool{}
	for _, a := range p.areas {
		if !a.boxed || a.pictured || a.size == 0 {
			continue
		}
		text := a.quad.Bounds()
		for _, i := range p.Scene.PaintsNear(text) {
			paint := &p.Scene.Paints[i]
			if paint.Clips || p.streams[paint.Stream].Annotation >= 0 {
				continue
			}
			for sub, rule := range p.Scene.SubpathsNear(&paint.Shape, text) {
				if rule.Height() < 0.15*a.size && rule.Width() > rule.Height() && text.Grow(0.1*a.size).Encloses(rule) {
					p.streams[paint.Stream].replace(sub.Start, sub.End, nil)
					p.underlines[sub] = true
					p.paths++
				}
			}
		}
	}
}

// hideWidth resets a whole piece or, if its beginning is tied to the page, the
// rest of it. That will do only where the beginning's spaces are not stretched.
func (p *planner) hideWidth(stretch layout.Stretch, owners map[int32]*area) {
	whole := p.pieceOf(stretch)
	if p.canMove(whole, owners) {
		p.reset(whole, owners)
		return
	}
	first := slices.IndexFunc(stretch.Items, func(item layout.Item) bool { return p.gone[item.Glyph] && !p.Glyph(item).Space })
	if first <= 0 || !p.hasNaturalSpaces(whole, first) || p.startOf(whole, 0) != whole.bounds.X0 {
		return
	}
	if rest := p.pieceOf(p.Stretches(stretch.Items[first:])[0]); p.canMove(rest, owners) {
		rest.anchored = true
		p.reset(rest, owners)
	}
}

func (p *planner) hasNaturalSpaces(piece *piece, before int) bool {
	for n := 1; n <= before; n++ {
		room, limit := p.roomBefore(piece, n), leastGap
		if p.Glyph(piece.items[n-1]).Space {
			limit = 0.02
		}
		if math.Abs(room) > limit*piece.size {
			return false
		}
	}
	return true
}

// roomBefore returns the distance from the end of one item to the start of item n.
func (p *planner) roomBefore(piece *piece, n int) float64 {
	before, g := p.Glyph(piece.items[n-1]), p.Glyph(piece.items[n])
	return piece.toLine.Vector(g.Origin.Sub(before.Origin)).X - before.Extent()*p.Scene.Runs[before.Run].Along.Len()
}

// splitAtRules parts the cells of a table whose columns are close together.
func (p *planner) splitAtRules(stretch layout.Stretch) []layout.Stretch {
	whole := p.pieceOf(stretch)
	var rules []float64
	for r := range p.shapesNear(stretch.Quad.Bounds(), whole.toLine) {
		if r.Width() < 2 && r.Y0 < whole.bounds.Centre().Y && r.Y1 > whole.bounds.Centre().Y && r.Height() > 0.8*whole.size {
			rules = append(rules, r.Centre().X)
		}
	}
	var cells []layout.Stretch
	first, edge := 0, whole.bounds.X0
	for n, item := range stretch.Items {
		if g := p.Glyph(item); !g.Space {
			x := whole.toLine.Apply(g.Origin).X
			if slices.ContainsFunc(rules, func(rule float64) bool { return edge < rule && rule < x }) {
				cells, first = append(cells, p.Stretches(stretch.Items[first:n])...), n
			}
			edge = x + g.Extent()*p.Scene.Runs[g.Run].Along.Len()
		}
	}
	return append(cells, p.Stretches(stretch.Items[first:])...)
}

// shapesNear yields the bounds, mapped by m, of the subpaths and pictures that touch an area.
func (p *planner) shapesNear(area geom.Rect, m geom.Matrix) iter.Seq[geom.Rect] {
	return func(yield func(geom.Rect) bool) {
		for _, i := range p.Scene.PaintsNear(area) {
			paint := &p.Scene.Paints[i]
			if p.Scene.Streams[paint.Stream].Aside() {
				continue
			}
			if paint.First == paint.Last && !yield(paint.Bounds.Quad().Transform(m).Bounds()) {
				return
			}
			for sub, bounds := range p.Scene.SubpathsNear(&paint.Shape, area) {
				if !p.underlines[sub] && !yield(bounds.Quad().Transform(m).Bounds()) {
					return
				}
			}
		}
	}
}

func (p *planner) pieceOf(stretch layout.Stretch) *piece {
	along := p.runOf(stretch.Items[0].Glyph).Along.Unit()
	piece := &piece{items: stretch.Items, toLine: geom.Matrix{along.X, -along.Y, along.Y, along.X, 0, 0}}
	piece.back, _ = piece.toLine.Invert()
	piece.bounds = stretch.Quad.Transform(piece.toLine).Bounds()
	for _, item := range piece.items {
		piece.size = max(piece.size, p.runOf(item.Glyph).Size)
	}
	return piece
}

// canMove reports whether a piece has a gap, and nothing on the page is tied to where its words are.
func (p *planner) canMove(piece *piece, owners map[int32]*area) bool {
	lead, hasGap := p.runOf(piece.items[0].Glyph), false
	members := make(map[int32]bool, len(piece.items))
	for _, item := range piece.items {
		run, a := p.runOf(item.Glyph), owners[item.Glyph]
		members[item.Glyph] = true
		if p.Glyph(item).Space {
			continue
		}
		stream := &p.Scene.Streams[run.Stream]
		if run.Picture > 0 || run.Mode >= 3 || run.Font.Vertical || stream.Annotation >= 0 || stream.Aside() || p.Cause(item.Glyph) != doc.Visible ||
			p.unshiftedCTM(item.Glyph) != p.unshiftedCTM(piece.items[0].Glyph) || run.Along.Unit().Dot(lead.Along.Unit()) < 0.9999 ||
			p.gone[item.Glyph] && (a == nil || a.size == 0 || a.pictured) {
			return false
		}
		hasGap = hasGap || p.gone[item.Glyph]
	}
	crowded := func(glyph int32) bool { return !members[glyph] && !p.Scene.Glyphs[glyph].Space }
	return hasGap && !p.isDecorated(piece) && !slices.ContainsFunc(p.Scene.GlyphsIn(piece.bounds.Quad().Transform(piece.back)), crowded)
}

// isDecorated reports whether an underline, highlight, picture or link belongs to part of a piece.
func (p *planner) isDecorated(piece *piece) bool {
	band := geom.Rect{X0: piece.bounds.X0 + 0.5, Y0: piece.bounds.Y0 - 0.1*piece.size, X1: piece.bounds.X1 - 0.5, Y1: piece.bounds.Y1 - 0.1*piece.size}
	tied := func(r geom.Rect) bool {
		fitted := r.X0 > piece.bounds.X0-1 && r.X1 < piece.bounds.X1+1
		return r.Touches(band) && (r.X0 > band.X0 || r.X1 < band.X1 || fitted)
	}
	onPage := band.Quad().Transform(piece.back).Bounds()
	for shape := range p.shapesNear(onPage, piece.toLine) {
		if tied(shape) {
			return true
		}
	}
	kept := p.keptAnnotations()
	for _, i := range kept.Touching(onPage) {
		rect := kept.Bounds(i)
		if rect.Intersect(onPage).Height() > 0.3*min(rect.Height(), onPage.Height()) && tied(rect.Quad().Transform(piece.toLine).Bounds()) {
			return true
		}
	}
	return false
}

// keptAnnotations indexes the rectangles of the annotations that stay.
func (p *planner) keptAnnotations() *geom.Index {
	if p.annotationIndex == nil {
		rects := make([]geom.Rect, len(p.Scene.Annotations))
		for i, a := range p.Scene.Annotations {
			rects[i] = a.Key("Rect").Rect()
		}
		for _, plan := range p.annotations {
			if plan.drop {
				rects[plan.index] = geom.Nowhere()
			}
		}
		p.annotationIndex = geom.IndexOf(rects)
	}
	return p.annotationIndex
}
