package sight

import (
	"math"
	"slices"
	"unicode"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

// Distances between a word of a text layer and the same word in the pixels, in the height of the latter.
const (
	farthestShift = 2.5 // of a whole layer from its scan: more than a line, with its spacing
	leastShift    = 0.3 // less comes of fonts that differ in their ascent
	sameLine      = 0.6 // once the layer's shift is allowed for
)

// A textLayer is the text of a page that may transcribe a picture: what is invisible, or lies behind one.
type textLayer struct {
	scene *content.Scene
	words []layerWord
	index *geom.Index
}

type layerWord struct {
	text   string
	glyphs []int32
	box    geom.Quad
}

func newTextLayer(scene *content.Scene) *textLayer {
	l := &textLayer{scene: scene}
	isInLayer, hasLayer := make([]bool, len(scene.Runs)), false
	lastImage := int32(-1)
	for i := range scene.Paints {
		if scene.Paints[i].Kind == content.Image {
			lastImage = int32(i)
		}
	}
	for i := range scene.Runs {
		run := &scene.Runs[i]
		isInLayer[i] = isInvisible(run) || run.Paints <= lastImage && isBehindPicture(scene, run)
		hasLayer = hasLayer || isInLayer[i]
	}
	if hasLayer {
		page := new(layout.Builder).Build(scene)
		for items := range wordsOf(page) {
			if g := page.Glyph(items[0]); isInLayer[g.Run] && !g.Space {
				l.add(page, items)
			}
		}
	}
	l.index = geom.NewIndex(len(l.words), func(i int) geom.Rect { return l.words[i].box.Bounds() })
	return l
}

func isInvisible(run *content.Run) bool {
	return run.Mode == content.InvisibleMode || run.Style.Fill.Alpha == 0
}

func isBehindPicture(scene *content.Scene, run *content.Run) bool {
	if run.First == run.Last {
		return false
	}
	start := geom.Bounds(scene.Glyphs[run.First].Origin)
	return slices.ContainsFunc(scene.PaintsNear(start), func(i int32) bool {
		return i >= run.Paints && isImage(scene.Paints[i])
	})
}

func (l *textLayer) add(page *layout.Page, items []layout.Item) {
	for _, stretch := range page.Stretches(items) {
		start, end := stretch.Items[0].Start, stretch.Items[len(stretch.Items)-1].End
		word := layerWord{text: page.Text[start:max(start, end)], box: stretch.Quad}
		for _, item := range stretch.Items {
			word.glyphs = append(word.glyphs, item.Glyph)
		}
		l.words = append(l.words, word)
	}
}

func (l *textLayer) runOf(word *layerWord) *content.Run {
	return &l.scene.Runs[l.scene.Glyphs[word.glyphs[0]].Run]
}

// explains reports whether enough text is invisible over a picture, or hidden behind an opaque one,
// to be its transcript and not just a stamp. Only a build that cannot read pixels takes that on trust.
func (l *textLayer) explains(index int32) bool {
	const leastInvisible, leastBehind = 0.01, 0.08 // shares of the picture
	const leastHeight = 100                        // points
	picture := &l.scene.Paints[index]
	invisible, behind := 0.0, 0.0
	for _, i := range l.index.Touching(picture.Bounds) {
		shared := l.index.Bounds(i).Intersect(picture.Bounds).Area() / picture.Bounds.Area()
		if run := l.runOf(&l.words[i]); isInvisible(run) {
			invisible += shared
		} else if run.Paints <= index {
			behind += shared
		}
	}
	isOpaqueSheet := picture.Bounds.Height() > leastHeight && !raster.HasMask(picture.Image.Value)
	return (invisible > leastInvisible || behind > leastBehind && isOpaqueSheet) && !isBuried(l.scene, int(index))
}

// shadows reports whether invisible text lies on a letter that is drawn as a shape.
func (l *textLayer) shadows(letter geom.Rect) bool {
	isUnseen := func(i int32) bool { return isInvisible(l.runOf(&l.words[i])) }
	return slices.ContainsFunc(l.index.Touching(letter), isUnseen)
}

// hasOtherScript reports whether the layer's letters in an area are mostly of a script that the reader lacks.
func (l *textLayer) hasOtherScript(area geom.Quad) bool {
	balance := 0
	for _, i := range l.index.Touching(area.Bounds()) {
		for _, r := range l.words[i].text {
			if unicode.Is(unicode.Latin, r) {
				balance--
			} else if unicode.IsLetter(r) {
				balance++
			}
		}
	}
	return balance > 0
}

// join compares the lines that were read from a picture with the layer, and puts the layer's words on their ink.
// It returns the words that the layer lacks, and whether the two differ in more than whole lines that it lacks.
func (l *textLayer) join(lines [][]content.Word) (lacking []content.Word, differs bool) {
	const leastAgreement = 0.2 // of the words that lie on the layer's; a poor layer has half of them right
	words := slices.Concat(lines...)
	if len(l.words) == 0 {
		return words, false
	}
	shift := l.shiftOnto(words)
	same, other, foreign := 0, 0, 0
	for _, line := range lines {
		lackingBefore := len(lacking)
		for _, word := range line {
			twin, isOverlaid := l.find(word, shift)
			switch {
			case word.Masked || word.UnderMarker || !isOverlaid:
				lacking = append(lacking, word)
			case twin != nil:
				l.placeOn(twin, word.Box)
				same++
			case l.hasOtherScript(word.Box):
				foreign++
			default:
				other++
			}
		}
		missing := len(lacking) - lackingBefore
		differs = differs || 0 < missing && missing < len(line)
	}
	isTranscript := float64(same+foreign) >= leastAgreement*float64(same+foreign+other)
	if !isTranscript { // such as a picture that was pasted over other text
		return words, false
	}
	l.shiftRest(shift, words)
	return lacking, differs || other+foreign > 0
}

func centreOf(box geom.Quad) geom.Point { return box.At(0.5, 0.5) }

func heightOf(box geom.Quad) float64 { return box[3].Sub(box[0]).Len() }

// shiftOnto returns how far the layer must move to lie on the words: the median over those that both have.
func (l *textLayer) shiftOnto(words []content.Word) geom.Point {
	const fewestPairs, shortestWord = 3, 3
	var xs, ys, heights []float64
	for _, word := range words {
		text, height := detect.Fold(word.Text), heightOf(word.Box)
		if len(text) < shortestWord {
			continue
		}
		best := geom.Point{X: math.Inf(1)}
		for _, i := range l.index.Touching(word.Box.Bounds().Grow(farthestShift * height)) {
			step := centreOf(word.Box).Sub(centreOf(l.words[i].box))
			if step.Len() < best.Len() && detect.Fold(l.words[i].text) == text {
				best = step
			}
		}
		if best.Len() <= farthestShift*height {
			xs, ys, heights = append(xs, best.X), append(ys, best.Y), append(heights, height)
		}
	}
	if len(xs) < fewestPairs {
		return geom.Point{}
	}
	if shift := (geom.Point{X: median(xs), Y: median(ys)}); shift.Len() >= leastShift*median(heights) {
		return shift
	}
	return geom.Point{}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// find returns the word of the layer that is spelt like a word and lies on it, and whether any lies on it.
func (l *textLayer) find(word content.Word, shift geom.Point) (twin *layerWord, isOverlaid bool) {
	box := word.Box.Transform(geom.Translate(-shift.X, -shift.Y))
	middle := box.Part(geom.Rect{X0: 0.2, Y0: 0.4, X1: 0.8, Y1: 0.6})
	up := box[3].Sub(box[0]).Unit()
	for _, i := range l.index.Touching(box.Bounds()) {
		other := &l.words[i]
		isLevel := math.Abs(centreOf(other.box).Sub(centreOf(box)).Dot(up)) <= sameLine*heightOf(box)
		if isLevel && other.text == word.Text {
			return other, true
		}
		isOverlaid = isOverlaid || other.box.Overlaps(middle)
	}
	return nil, isOverlaid
}

// placeOn shares out the box of a word's ink among its glyphs, by their widths.
func (l *textLayer) placeOn(word *layerWord, ink geom.Quad) {
	length, done := 0.0, 0.0
	for _, i := range word.glyphs {
		length += l.scene.Glyphs[i].Extent()
	}
	if length == 0 {
		return
	}
	for _, i := range word.glyphs {
		share := l.scene.Glyphs[i].Extent() / length
		l.scene.PlaceOnInk(i, ink.Part(geom.Rect{X0: done, X1: done + share, Y1: 1}))
		done += share
	}
}

// shiftRest moves the words that the pixels do not confirm along with those that they do.
func (l *textLayer) shiftRest(shift geom.Point, read []content.Word) {
	if shift == (geom.Point{}) {
		return
	}
	picture := geom.Nowhere()
	for _, word := range read {
		picture = picture.Union(l.scene.Paints[word.Paint].Bounds)
	}
	for _, i := range l.index.Touching(picture) {
		for _, glyph := range l.words[i].glyphs {
			if g := &l.scene.Glyphs[glyph]; g.Ink == 0 {
				l.scene.PlaceOnInk(glyph, l.scene.Quad(g).Transform(geom.Translate(shift.X, shift.Y)))
			}
		}
	}
}

// isBuried reports whether one of the next paints is an opaque picture over the
// whole of this one. A text layer then transcribes that, not this.
func isBuried(scene *content.Scene, index int) bool {
	const lookAhead = 8
	later := scene.Paints[index+1 : min(index+1+lookAhead, len(scene.Paints))]
	return slices.ContainsFunc(later, func(p content.Paint) bool {
		return isImage(p) && !raster.HasMask(p.Image.Value) && p.Bounds.Grow(2).Encloses(scene.Paints[index].Bounds)
	})
}
