package sight

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
)

// forgiveTwins counts as seen a word that is drawn again in the same place where
// it shows: a halo, a shadow, or a page that was painted twice. One that was
// typed over with a single letter changed stays hidden.
func (j *judge) forgiveTwins() {
	if j.Causes == nil {
		return
	}
	seen := NewTwins(j.scene)
	for i, cause := range j.Causes {
		if cause == doc.Visible {
			seen.Add(int32(i))
		}
	}
	isLost := func(item layout.Item) bool {
		cause := j.Causes[item.Glyph]
		isMarked := cause == doc.UnappliedRedaction || j.scene.Runs[j.page.Glyph(item).Run].UnderMarker
		return isMarked || cause != doc.Visible && !seen.Has(item.Glyph)
	}
	for word := range j.words() {
		if slices.ContainsFunc(word, isLost) {
			continue
		}
		for _, item := range word {
			j.Causes[item.Glyph] = doc.Visible
		}
	}
}

// Twins is a set of glyphs that can be asked for the same character in about the same place.
type Twins struct {
	scene *content.Scene
	cells map[twinCell][]int32
}

type twinCell struct {
	text string
	x, y int
}

// twinCellSize is in points, and bounds how far apart twins can be.
const twinCellSize = 4

// NewTwins returns an empty set.
func NewTwins(scene *content.Scene) *Twins { return &Twins{scene, map[twinCell][]int32{}} }

func cellOf(g *content.Glyph, dx, dy float64) twinCell {
	return twinCell{g.Text, int(math.Floor(g.Origin.X/twinCellSize + dx)), int(math.Floor(g.Origin.Y/twinCellSize + dy))}
}

// Add puts a glyph in the set.
func (t *Twins) Add(glyph int32) {
	if g := &t.scene.Glyphs[glyph]; !g.Space {
		if cell := cellOf(g, 0, 0); len(t.cells[cell]) < 16 {
			t.cells[cell] = append(t.cells[cell], glyph)
		}
	}
}

// Has reports whether the set holds a twin of a glyph.
func (t *Twins) Has(glyph int32) bool {
	g := &t.scene.Glyphs[glyph]
	run := &t.scene.Runs[g.Run]
	reach := 0.6 * g.Extent() * run.Along.Len()
	for _, shift := range [][2]float64{{-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}} {
		for _, i := range t.cells[cellOf(g, shift[0], shift[1])] {
			if other := &t.scene.Glyphs[i]; other.Origin.Sub(g.Origin).Len() <= reach && (g.Text != "" || other.Code == g.Code) {
				return true
			}
		}
	}
	return false
}
