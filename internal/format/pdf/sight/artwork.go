package sight

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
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

// forgiveWatermarks calls overlapped the letters of a watermark that are lost where it crosses a panel or a table.
// Other letters of it must show, and those that a later dark box covers stay covered.
func (j *judge) forgiveWatermarks() {
	isLost := func(cause doc.Hiding) bool { return cause == doc.Covered || cause == doc.SameColour }
	if !slices.ContainsFunc(j.Causes, isLost) {
		return
	}
	shown := map[geom.Point]bool{} // by the size and direction of the type
	var lost []int
	for i, cause := range j.Causes {
		g := &j.scene.Glyphs[i]
		run := &j.scene.Runs[g.Run]
		switch {
		case g.Space || !j.isWatermark(run):
		case cause == doc.Visible:
			shown[run.Along] = true
		case isLost(cause):
			lost = append(lost, i)
		}
	}
	if len(shown) == 0 {
		return
	}
	bounds := make([]geom.Rect, len(j.Marks))
	for i, mark := range j.Marks {
		bounds[i] = mark.Bounds
	}
	marks := geom.IndexOf(bounds)
	j.InWatermark = map[int32]bool{}
	for _, i := range lost {
		g := &j.scene.Glyphs[i]
		middle := geom.Bounds(j.scene.Core(g).At(0.5, 0.5))
		isBlackedOut := j.Causes[i] == doc.Covered && len(marks.Touching(middle)) > 0
		if shown[j.scene.Runs[g.Run].Along] && !isBlackedOut {
			j.Causes[i], j.InWatermark[int32(i)] = doc.Overlapped, true
		}
	}
}

// isWatermark reports whether a run is large, faint and set at a slant.
func (j *judge) isWatermark(run *content.Run) bool {
	const (
		leastSize  = 36   // points, the least that Word offers for a watermark
		leastSlant = 0.25 // the sine of about 15 degrees, more than any page is skewed
		faint      = 0.5  // of full ink
	)
	if run.Size*j.unit < leastSize || run.Picture > 0 {
		return false
	}
	ink := &run.Style.Fill
	isFaint := ink.Alpha*run.Style.GroupAlpha <= faint || ink.Colour.Luminance() >= faint
	return isFaint && min(math.Abs(run.Along.X), math.Abs(run.Along.Y)) > leastSlant*run.Along.Len()
}
