// Package sight works out what a reader of a page sees: which glyphs show, which
// are hidden and how, and what pictures lie under marks. It also reads the words
// in pictures.
package sight

import (
	"iter"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
)

// precedence lists the ways in which a glyph can be hidden. Where several apply, the later one is reported.
var precedence = [...]doc.Hiding{
	doc.SwitchedOff, doc.OffPage, doc.Clipped, doc.Tiny, doc.Overlapped, doc.Invisible,
	doc.Covered, doc.SameColour, doc.OCRLayer, doc.UnappliedRedaction,
}

// Stronger returns the one of two causes that is reported for text to which both apply.
func Stronger(a, b doc.Hiding) doc.Hiding {
	if slices.Index(precedence[:], b) > slices.Index(precedence[:], a) {
		return b
	}
	return a
}

// View is how a page looks.
type View struct {
	// Causes has an entry for each of the scene's glyphs, or is nil if all are seen.
	Causes []doc.Hiding
	// Marks are the dark, solid boxes that redactions leave.
	Marks []Mark
	// Patches are the solid boxes of any colour that show no text but a label.
	Patches []Mark
	// InWatermark has the glyphs that are overlapped only as letters of a watermark.
	InWatermark map[int32]bool
	// BurntIn says that a scan has a black box in its pixels.
	BurntIn bool
	// Covers are the places where a mark hides part of a picture.
	Covers []Cover
	// Problems says what could not be judged.
	Problems []string
}

// Cause returns why a glyph is hidden, or doc.Visible.
func (v *View) Cause(glyph int32) doc.Hiding {
	if v.Causes == nil {
		return doc.Visible
	}
	return v.Causes[glyph]
}

// leastSize is the type size, in points, below which text goes unnoticed.
const leastSize = 1

type judge struct {
	View
	canvas
	page    *layout.Page
	unit    float64 // points in a unit of user space
	letters *lettering
	solids  []solidBox
}

// Judge looks at a page, which must have been interpreted with content.Graphics.
func Judge(page *layout.Page, pictures *Pictures) *View {
	j := &judge{page: page, unit: page.Scene.Page.Key("UserUnit").FloatOr(1)}
	j.canvas = newCanvas(page.Scene, pictures, &j.Problems)
	j.judgeGlyphs()
	j.applyRedactAnnotations()
	j.forgiveTwins()
	j.findSlipSheet()
	j.findMarks()
	j.blameCovers()
	j.forgiveArtwork()
	j.forgiveWatermarks()
	j.findPatches()
	j.findBurntIn()
	if j.exhausted() {
		j.problem("the page's drawing is too complex to judge what it covers")
	}
	return &j.View
}

func (j *judge) hide(glyph int32, cause doc.Hiding) {
	if j.Causes == nil && cause != doc.Visible {
		j.Causes = make([]doc.Hiding, len(j.scene.Glyphs))
	}
	if j.Causes != nil {
		j.Causes[glyph] = cause
	}
}

func (j *judge) judgeGlyphs() {
	plain, all := make([]bool, len(j.scene.Runs)), true
	for i := range j.scene.Runs {
		plain[i] = j.plainlySeen(&j.scene.Runs[i])
		all = all && plain[i]
	}
	if all {
		return
	}
	for word := range j.words() {
		if slices.ContainsFunc(word, func(item layout.Item) bool { return !plain[j.page.Glyph(item).Run] }) {
			j.judgeWord(word)
		}
	}
}

func (j *judge) words() iter.Seq[[]layout.Item] { return wordsOf(j.page) }

// wordsOf yields a page's items word by word. Each space is a word of its own.
func wordsOf(page *layout.Page) iter.Seq[[]layout.Item] {
	return func(yield func([]layout.Item) bool) {
		items, first := page.Items, 0
		for i, item := range items {
			goesOn := i+1 < len(items) && items[i+1].Start <= item.End
			if goesOn && !page.Glyph(item).Space && !page.Glyph(items[i+1]).Space {
				continue
			}
			if !yield(items[first : i+1]) {
				return
			}
			first = i + 1
		}
	}
}

// plainlySeen reports whether a run is dark text on bare paper, as most are.
func (j *judge) plainlySeen(run *content.Run) bool {
	if run.First == run.Last {
		return true
	}
	style := run.Style
	if !isDarkText(run) || style.Off || run.Masked || run.UnderMarker || j.scene.Streams[run.Stream].Aside() || j.isTiny(run) {
		return false
	}
	bounds := geom.Nowhere()
	for i := run.First; i < run.Last; i++ {
		at := j.scene.Glyphs[i].Origin
		bounds.X0, bounds.X1 = lesser(bounds.X0, at.X), -lesser(-bounds.X1, -at.X)
		bounds.Y0, bounds.Y1 = lesser(bounds.Y0, at.Y), -lesser(-bounds.Y1, -at.Y)
	}
	first := &j.scene.Glyphs[run.First]
	reach := run.Band(geom.Point{}, run.Along.Scale(max(first.Extent(), 1))).Bounds()
	bounds = geom.Rect{X0: bounds.X0 + reach.X0, Y0: bounds.Y0 + reach.Y0, X1: bounds.X1 + reach.X1, Y1: bounds.Y1 + reach.Y1}
	return j.scene.Page.CropBox.Encloses(bounds) &&
		(style.Clip == nil || style.Clip.Plain && style.Clip.Limit.Encloses(bounds)) && len(j.near(bounds)) == 0
}

// lesser is min without its care for NaN and signed zero, which costs in this loop.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func (j *judge) isTiny(run *content.Run) bool {
	squeezed := !run.Font.Type3 && run.Picture == 0 && run.Along.Len()*j.unit < leastSize/2.0
	return run.Size*j.unit < leastSize || squeezed
}

func (j *judge) judgeWord(items []layout.Item) {
	stretches := j.page.Stretches(items)
	if len(stretches) == 0 {
		return
	}
	word := stretches[0].Quad
	near := j.near(word.Bounds())
	j.lookAt(word.Part(geom.Rect{X0: 0.04, Y0: 0.2, X1: 0.96, Y1: 0.85}))
	for _, item := range items {
		j.hide(item.Glyph, j.judgeGlyph(j.page.Glyph(item), near))
	}
}

// A glyph is judged at samples points that share no row or column, so that a
// rule through it hides only its share. It is hidden if two thirds of them are.
const samples, samplesToShow = 12, 5

func (j *judge) judgeGlyph(g *content.Glyph, near []int32) doc.Hiding {
	run := &j.scene.Runs[g.Run]
	if g.Space || g.Text == content.FullBlock {
		return doc.Visible
	}
	core, judgePoint := j.scene.Core(g), j.judgePoint
	switch {
	case run.UnderMarker:
		return doc.Covered
	case run.Masked:
		return j.causeInPicture(run, true)
	case j.scene.Streams[run.Stream].Aside() && run.Picture == 0:
		judgePoint = j.judgeInTile
	}
	var votes [doc.Hidings]uint8
	for i := 0; i < samples && votes[doc.Visible] < samplesToShow; i++ {
		at := core.At((float64(i*5%samples)+0.5)/samples, (float64(i)+0.5)/samples)
		votes[judgePoint(run, core, at, near)]++
	}
	cause := doc.Visible
	if votes[doc.Visible] < samplesToShow {
		for _, c := range precedence {
			if cause == doc.Visible || votes[c] >= votes[cause] {
				cause = c
			}
		}
	}
	switch {
	case run.Style.Off:
		return doc.SwitchedOff
	case !cause.Deliberate() && j.isTiny(run):
		return doc.Tiny
	}
	return cause
}

func (j *judge) applyRedactAnnotations() {
	for _, a := range j.scene.Annotations {
		if a.Subtype != "Redact" {
			continue
		}
		for _, quad := range a.Quads {
			for _, glyph := range j.scene.GlyphsIn(quad) {
				if !j.scene.Glyphs[glyph].Space {
					j.hide(glyph, doc.UnappliedRedaction)
				}
			}
		}
	}
}

// findSlipSheet tells text that a picture was pasted over from an OCR layer behind its scan.
// Of the text behind pictures, a layer has next to nothing under blank paper.
func (j *judge) findSlipSheet() {
	if !slices.Contains(j.Causes, doc.Invisible) || !slices.ContainsFunc(j.scene.Paints, isImage) {
		return
	}
	var blanked []int
	seen := 0
	for i, cause := range j.Causes {
		g := &j.scene.Glyphs[i]
		run := &j.scene.Runs[g.Run]
		switch {
		case g.Space || run.Picture > 0 || !j.isUnderPicture(run, g):
		case cause == doc.Visible:
			seen++
		case cause == doc.Invisible && isDarkText(run):
			blanked = append(blanked, i)
		}
	}
	if 2*len(blanked) > seen {
		for _, i := range blanked {
			j.Causes[i] = doc.Covered
		}
	}
}

func (j *judge) isUnderPicture(run *content.Run, g *content.Glyph) bool {
	isLaterImage := func(i int32) bool { return i >= run.Paints && isImage(j.scene.Paints[i]) }
	return slices.ContainsFunc(j.near(geom.Bounds(j.scene.Core(g).At(0.5, 0.5))), isLaterImage)
}

// isDarkText reports whether a run is filled with ink that would show on bare paper.
func isDarkText(run *content.Run) bool {
	style, ink := run.Style, &run.Style.Fill
	return run.Mode == 0 && style.Mask == nil && style.Blend == "" &&
		ink.Alpha*style.GroupAlpha >= 0.5 && !ink.None && ink.Tile == nil && ink.Colour.Luminance() <= 0.8
}

// blameCovers counts as covered the words in a picture that lie under what Covers calls a mark.
func (j *judge) blameCovers() {
	for i, cause := range j.Causes {
		if cause != doc.Overlapped {
			continue
		}
		g := &j.scene.Glyphs[i]
		if slices.ContainsFunc(j.Covers, func(c Cover) bool { return c.Quad.Contains(j.scene.Core(g).At(0.5, 0.5)) }) {
			j.Causes[i] = doc.Covered
		}
	}
}
