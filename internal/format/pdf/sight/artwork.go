package sight

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
)

// forgiveArtwork calls overlapped, rather than covered, the words that lie under a designer's later work: a
// running head under its section's banner, and a figure's caption under a figure that says the same again.
// Words stay covered if any other box lies on them, or if there are too many boxes to tell.
func (j *judge) forgiveArtwork() {
	const mostBoxes = 2000
	if !slices.Contains(j.Causes, doc.Covered) || len(j.solids) > mostBoxes {
		return
	}
	shown := map[string]bool{}
	for word := range j.words() {
		if !slices.ContainsFunc(word, func(item layout.Item) bool { return j.Cause(item.Glyph) != doc.Visible }) {
			shown[j.textOf(word)] = true
		}
	}
	bounds := make([]geom.Rect, len(j.solids))
	for i, box := range j.solids {
		bounds[i] = box.Bounds
	}
	index, roles := geom.IndexOf(bounds), map[int32]role{}
	isUnderArtwork := func(glyph int32, isShownToo bool) (found bool) {
		g := &j.scene.Glyphs[glyph]
		for _, i := range index.Touching(geom.Bounds(j.scene.Core(g).At(0.5, 0.5))) {
			if j.solids[i].paint < j.scene.Runs[g.Run].Paints {
				continue
			}
			if _, known := roles[i]; !known {
				roles[i] = j.roleOf(j.solids[i])
			}
			if roles[i] != banner && !isShownToo || isBlack(j.solids[i].colour) {
				return false
			}
			found = found || roles[i] == banner || roles[i] == figure && isShownToo
		}
		return found
	}
	for word := range j.words() {
		for _, item := range word {
			if j.Causes[item.Glyph] == doc.Covered && isUnderArtwork(item.Glyph, shown[j.textOf(word)]) {
				j.Causes[item.Glyph] = doc.Overlapped
			}
		}
	}
}

func (j *judge) textOf(word []layout.Item) string {
	return j.page.Text[word[0].Start:max(word[0].Start, word[len(word)-1].End)]
}

// A role is what a box is on the page for.
type role uint8

const (
	plainBox role = iota
	banner        // a coloured band across the top or bottom margin, with a title on it
	figure        // the background of a drawing
)

func (j *judge) roleOf(box solidBox) role {
	const (
		bannerWidth = 0.7  // of the page
		marginDepth = 0.12 // of the page: an inch and a bit
	)
	page := j.scene.Page.CropBox
	margin := marginDepth * page.Height()
	isInMargin := box.Bounds.Y0 > page.Y1-margin || box.Bounds.Y1 < page.Y0+margin
	if isInMargin && box.Bounds.Width() > bannerWidth*page.Width() && !alike(box.colour, white) {
		if title := j.shownIn(box.Bounds); !doc.SaysNothing(title) && !doc.HoldsPlaceholder(title) {
			return banner
		}
	}
	if j.carriesArtwork(box) {
		return figure
	}
	return plainBox
}
