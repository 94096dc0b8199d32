package office

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// coverText finds the words of a frame that lie under the opaque shapes painted after it.
func (s *scene) coverText(o object, later []object) {
	var layouts [][]placedWord
	var spans []placedWord
	for _, over := range later {
		if !over.fill.isOpaque() || !over.box.Touches(o.box.Grow(o.box.Height())) || over.box.Height() < thinnestCover*emuPerPoint {
			continue
		}
		bare := doc.SaysNothing(shownText(over.node))
		suspect := bare && over.fill.isBlack() && over.box.Intersect(o.box).Area() > over.box.Area()/2
		if !o.level || over.turned || firstAttr(o.frame.bodies, "vert", "horz") != "horz" {
			if suspect || bare && over.fill.isBlack() && over.box.Encloses(o.box) {
				s.unsure()
			}
			continue
		}
		if layouts == nil {
			// The fonts are not at hand, so the text is laid out at a usual width, a narrow and a wide one.
			layouts = [][]placedWord{o.frame.layOut(o.box, 1), o.frame.layOut(o.box, 0.92), o.frame.layOut(o.box, 1.1)}
		}
		under := wordsUnder(over.box, layouts)
		all := len(under) == len(layouts[0])
		switch {
		case len(under) == 0:
			if suspect && over.box.Width() > 2*over.box.Height() {
				s.unsure()
			}
		case s.isAnimated(o) || s.isAnimated(over) || !bare && !all || over.node.Is("pic") && over.fill == mixed:
			if len(under)*2 > len(layouts[0]) {
				o.frame.hiding = doc.Overlapped
			}
		default:
			spans = append(spans, under...)
			if !all && slices.ContainsFunc(under, func(w placedWord) bool { return !doc.SaysNothing(w.text) }) {
				// Other words would flow under the shape once these are gone.
				s.part.clean(over.node.Start, over.node.End, "", RemovedCover)
			}
		}
	}
	s.part.coverWords(spans)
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
	s.part.gap("a black shape lies over a text box, and which words it covers is not known; export to PDF and check that")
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
		if slices.ContainsFunc(layouts, func(words []placedWord) bool {
			w := words[i].box
			overlap, middle := min(w.X1, box.X1)-max(w.X0, box.X0), w.Centre().Y
			return middle > box.Y0 && middle < box.Y1 && box.Height() > w.Height()/2 && overlap > min(w.Width()/2, w.Height())
		}) {
			under = append(under, word)
		}
	}
	return under
}

// coverPicture finds a black bar on a picture: the picture still holds what the bar hides.
func (s *scene) coverPicture(o object, later []object) {
	picture := s.part.target(o.node.Child("blipFill", "blip").Attr("embed"))
	for i, over := range later {
		if picture == nil || !over.fill.isBlack() || over.box.Height() < thinnestCover*emuPerPoint || !doc.SaysNothing(shownText(over.node)) {
			continue
		}
		captioned := slices.ContainsFunc(later[i+1:], func(text object) bool { return text.frame != nil && text.box.Touches(over.box) })
		if !captioned && over.box.Intersect(o.box).Area() > over.box.Area()/2 {
			picture.markCovered()
		}
	}
}
