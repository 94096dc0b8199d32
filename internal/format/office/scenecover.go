package office

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// coverText finds the words of a frame that lie under the opaque shapes painted after it.
func (s *scene) coverText(o object, later []object) {
	// The fonts are not at hand, so the text is laid out at a usual width, a narrow and a wide one.
	const usual, narrow, wide = 1, 0.92, 1.1
	var layouts [][]placedWord
	var covered []placedWord
	canLayOut := o.level && firstAttr(o.frame.bodies, "vert", "horz") == "horz"
	reach := o.box.Grow(o.box.Height()) // text can overflow its frame
	for _, over := range later {
		if !over.fill.isOpaque() || over.isRule() || !over.box.Touches(reach) {
			continue
		}
		bare := isBare(over.node)
		isBar := bare && over.fill.isBlack()
		barOnFrame := isBar && liesMostlyOn(over.box, o.box)
		if !canLayOut || over.turned {
			if barOnFrame || (isBar && over.box.Encloses(o.box)) {
				s.unsure()
			}
			continue
		}
		if layouts == nil {
			for _, stretch := range []float64{usual, narrow, wide} {
				layouts = append(layouts, o.frame.layOut(o.box, stretch))
			}
		}
		under := wordsUnder(over.box, layouts)
		coversAll := len(under) == len(layouts[0])
		isCaption := !bare && !coversAll
		isPhotograph := over.node.Is("pic") && over.fill == mixed
		switch {
		case len(under) == 0:
			if barOnFrame && over.box.Width() > 2*over.box.Height() {
				s.unsure()
			}
		case isCaption, isPhotograph, s.isAnimated(o), s.isAnimated(over): // design, not redaction
			if len(under)*2 > len(layouts[0]) {
				o.frame.hiding = doc.Overlapped
			}
		default:
			covered = append(covered, under...)
			if !coversAll && saysSomething(under) { // other words would flow under the shape once these are gone
				s.part.clean(over.node.Start, over.node.End, "", RemovedCover)
			}
		}
	}
	s.part.coverWords(covered)
}

func (o object) isRule() bool { return o.box.Height() < thinnestCover*emuPerPoint }

func saysSomething(words []placedWord) bool {
	return slices.ContainsFunc(words, func(w placedWord) bool { return !doc.SaysNothing(w.text) })
}

// coverWords notes words as covered, for when their runs are read.
func (r *reader) coverWords(words []placedWord) {
	if r.covers == nil {
		r.covers = map[int32][]cover{}
	}
	changed := map[int32]bool{}
	for _, w := range words {
		r.covers[w.source] = append(r.covers[w.source], cover{w.start, w.start + int32(len(w.text))})
		changed[w.source] = true
	}
	for source := range changed {
		slices.SortFunc(r.covers[source], func(a, b cover) int { return int(a.start - b.start) })
		r.covers[source] = slices.Compact(r.covers[source])
	}
}

func (s *scene) unsure() {
	s.part.gap("a black shape lies over a text box, and which words it covers is not known; " +
		"export to PDF and check that")
}

func (s *scene) isAnimated(o object) bool {
	for n := o.node; n != nil; n = n.Parent {
		if s.animated[nonVisual(n).Child("cNvPr").Attr("id")] {
			return true
		}
	}
	return false
}

// wordsUnder returns the words that box covers in any of the layouts.
func wordsUnder(box geom.Rect, layouts [][]placedWord) (under []placedWord) {
	for i, word := range layouts[0] {
		if slices.ContainsFunc(layouts, func(words []placedWord) bool { return hidesWord(box, words[i].box) }) {
			under = append(under, word)
		}
	}
	return under
}

// hidesWord reports whether a box takes the middle of a word's height, and half of it or two letters across.
func hidesWord(box, word geom.Rect) bool {
	overlap, middle := min(word.X1, box.X1)-max(word.X0, box.X0), word.Centre().Y
	isLevelWith := middle > box.Y0 && middle < box.Y1 && box.Height() > word.Height()/2
	return isLevelWith && overlap > min(word.Width()/2, word.Height())
}

// coverPicture finds a black bar on a picture: the picture still holds what the bar hides.
func (s *scene) coverPicture(o object, later []object) {
	picture := s.part.target(o.node.Child("blipFill", "blip").Attr("embed"))
	for i, over := range later {
		if picture == nil || !over.fill.isBlack() || over.isRule() || !isBare(over.node) {
			continue
		}
		isCaption := func(text object) bool { return text.frame != nil && text.box.Touches(over.box) }
		if liesMostlyOn(over.box, o.box) && !slices.ContainsFunc(later[i+1:], isCaption) {
			picture.markCovered()
		}
	}
}
