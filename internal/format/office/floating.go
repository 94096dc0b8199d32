package office

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// A floatingShape is an opaque shape or picture in front of a Word document's text.
// Only Word knows where the lines fall, so they are estimated several times over.
type floatingShape struct {
	box        geom.Rect // from the top left of the paragraph that anchors it
	fill       colour
	isNote     bool               // it is a text box or a picture, and not meant to hide anything
	start, end int                // its markup
	tops       [estimates]float64 // of the next paragraph
	fresh      bool               // that paragraph is the anchor
	covers     bool               // it is over words in every estimate
	unsure     bool
}

// floatingShapes are those of a part that reach further down than the paragraphs read so far.
type floatingShapes struct {
	open   []*floatingShape
	placed map[int]bool // anchors, by offset
	column column
}

// maxFloating bounds the comparison of each word with every shape.
const maxFloating = 256

// coverBlock applies the floating shapes to an element of the body, before it is read.
func (r *reader) coverBlock(block *xmlscan.Node) {
	if block.Is("p") && strings.Contains(r.src[block.Start:block.End], "anchor") {
		for anchor := range block.All("anchor") {
			r.place(anchor, block)
		}
	}
	f := &r.floatingShapes
	if len(f.open) == 0 || strings.HasPrefix(block.Local, "bookmark") {
		return
	}
	lines, ok := r.pkg.styles.layOut(block, f.column.width)
	f.open = slices.DeleteFunc(f.open, func(shape *floatingShape) bool {
		if ok {
			r.cover(shape, &lines)
		} else if !block.Is("sectPr") {
			shape.unsure = true
		}
		done := !ok || slices.Min(shape.tops[:]) > shape.box.Y1
		if done {
			r.settle(shape)
		}
		return done
	})
}

// place opens a floatingShape for an anchor, if that is a plain block at a known distance from its paragraph.
func (r *reader) place(anchor, paragraph *xmlscan.Node) {
	f, shape, element := &r.floatingShapes, anchor.Child("graphic", "graphicData", "wsp"), anchor.Parent
	picture := anchor.Child("graphic", "graphicData", "pic")
	if element.Parent.Is("Choice") {
		element = element.Parent.Parent
	}
	fill, across, down := r.colours().shapeFill(shape), anchor.Child("positionH"), anchor.Child("positionV")
	if picture != nil && isInFront(anchor) {
		shape, fill = picture, r.pictureFill(picture)
	}
	isLevel := number(shape.Child("spPr", "xfrm").Attr("rot")) == 0
	isPlain := fill.isOpaque() && isInFront(anchor) && isBlock(shape) && isLevel
	followsParagraph := down.Attr("relativeFrom") == "paragraph" && down.Child("posOffset") != nil
	if !isPlain || !followsParagraph || element.Parent.Parent != paragraph || len(f.open) == maxFloating {
		return
	}
	if f.column.until <= anchor.Start {
		f.column = columnAt(r.src, paragraph.Start)
	}
	size := boxOf(nil, anchor.Child("extent"))
	x, ok := f.column.leftOf(across, size.Width())
	if !ok || f.column.width <= 0 {
		return
	}
	y := decimal(down.Child("posOffset").Content())
	f.open = append(f.open, &floatingShape{
		box:  geom.Rect{X0: x, Y0: y, X1: x + size.Width(), Y1: y + size.Height()},
		fill: fill, isNote: !isCover(shape, fill), start: element.Start, end: element.End, fresh: true,
		unsure: y < -thinnestCover*emuPerPoint, // it is over a paragraph that has been read
	})
	r.pkg.patched = r.pkg.patched || isCover(shape, fill)
	if f.placed == nil {
		f.placed = map[int]bool{}
	}
	f.placed[anchor.Start] = true
}

// isInFront reports whether an anchored drawing lies over the text, and is more than a rule.
func isInFront(anchor *xmlscan.Node) bool {
	size := boxOf(nil, anchor.Child("extent"))
	return liesOnText(anchor) && min(size.Width(), size.Height()) >= thinnestCover*emuPerPoint
}

// liesOnText reports whether an anchored drawing is painted over the text, which does not make way for it.
func liesOnText(anchor *xmlscan.Node) bool {
	isUnseen := isTrue(anchor.Attr("behindDoc")) || isTrue(anchor.Child("docPr").Attr("hidden"))
	return anchor.Child("wrapNone") != nil && !isUnseen
}

// cover marks the words that a shape may lie on, provided that it lies on some in every estimate.
func (r *reader) cover(shape *floatingShape, lines *paragraphLayout) {
	// An estimate may be out by a fixed slack, and by a share of the distance from the anchor.
	const slack, drift = 2 * emuPerPoint, 0.03
	var possible []placedWord
	votes := map[[2]int32]int{} // by run and offset, how many estimates have a word under the shape
	certain, level := true, false
	for i := range estimates {
		if !shape.fresh || i%2 == 1 { // programs differ on whether the offset includes the space before
			shape.tops[i] += lines.before
		}
		box, layout := shape.box, lines.words[i:i+1]
		box.Y0, box.Y1 = box.Y0-shape.tops[i], box.Y1-shape.tops[i]
		under := wordsUnder(box, layout)
		for _, word := range under {
			votes[[2]int32{word.source, word.start}]++
		}
		certain = certain && len(under) > 0
		box = box.Grow(slack + drift*math.Abs(shape.box.Y0))
		possible = append(possible, wordsUnder(box, layout)...)
		box.X0, box.X1 = math.Inf(-1), math.Inf(1)
		level = level || len(wordsUnder(box, layout)) > 0
		shape.tops[i] += lines.heights[i]
	}
	shape.fresh = false
	overWords := saysSomething(possible)
	switch {
	case shape.isNote:
		isUnlikely := func(w placedWord) bool { return 2*votes[[2]int32{w.source, w.start}] < estimates }
		r.coverWords(slices.DeleteFunc(possible, isUnlikely), doc.Overlapped)
	case overWords && (certain || shape.covers):
		shape.covers = true
		r.coverWords(possible, doc.Covered)
	case overWords, level && len(possible) == 0 && shape.fill.isBlack():
		shape.unsure = true
	}
}

func (r *reader) settle(shape *floatingShape) {
	switch {
	case shape.unsure && (!shape.isNote || shape.fill.isBlack()):
		r.floatsUnplaced()
	case shape.unsure:
		r.mayOverlapWords()
	case shape.covers: // other words would flow under it once these are gone
		// A wrong estimate would lay a covered word bare, so such a repair is never a pass.
		const doubt = "which words a floating shape covers is estimated; look at the page"
		r.Cleanups = append(r.Cleanups, Cleanup{From: shape.start, To: shape.end, Removal: RemovedCover, Doubt: doubt})
		r.gapInPlainSight(doubt)
	}
}

// isMask reports whether people cover text with shapes of that colour more than they decorate with them.
func isMask(fill colour) bool { return fill.isBlack() || fill.isWhite() }

func (r *reader) floatsUnplaced() {
	r.gap("a shape floats over the page, and what lies under it is not known; export to PDF and check that")
}

// floating looks at an anchored drawing that could not be placed.
func (r *reader) floating(anchor *xmlscan.Node, sc scope) {
	isShown := sc.hiding == doc.Visible && sc.runHiding != doc.TrackedDeletion
	if !isShown || !liesOnText(anchor) || r.floatingShapes.placed[anchor.Start] {
		return
	}
	for shape := range anchor.All("wsp") {
		if width, ink := r.thickStroke(shape); width > 0 {
			r.floatingCover(shape, ink)
		} else if isInFront(anchor) {
			r.floatingCover(shape, r.colours().shapeFill(shape))
		}
	}
	for picture := range anchor.All("pic") {
		if isInFront(anchor) {
			r.floatingCover(picture, r.pictureFill(picture))
		}
	}
}

// floatingCover reports a shape that may be there to hide something. In a diagram or
// a header, which is painted behind the body, only a black or white one may be.
func (r *reader) floatingCover(shape *xmlscan.Node, fill colour) {
	r.pkg.patched = r.pkg.patched || fill.isKnown() && isBare(shape)
	inDiagram := !shape.Parent.Is("graphicData") && !shape.Parent.Is("pict")
	isArrow := strings.Contains(shape.Child("spPr", "prstGeom").Attr("prst"), "Arrow")
	isBehindBody := r.Role == "header" || r.Role == "footer"
	isDecoration := !isMask(fill) && (inDiagram || isArrow || isBehindBody)
	switch {
	case isCover(shape, fill) && !isDecoration || fill.isBlack() && !inDiagram:
		r.floatsUnplaced()
	case fill.isOpaque() && !isBehindBody:
		r.mayOverlapWords()
	}
}

// mayOverlapWords reports a picture or text box that looks like no cover, and that could not be placed.
func (r *reader) mayOverlapWords() {
	const reason = "a picture or text box floats in front of the text, and may hide some; look at the page"
	r.addGap(doc.Gap{Source: r.Place, Reason: reason, InPlainSight: true, WasSearched: true})
}

// A column is where a section's text runs across the page. Its width is 0 if that is not known.
type column struct {
	left, width float64
	until       int // the offset at which the section ends
}

// columnAt reads the properties of the section that an offset is in, which come at its end.
func columnAt(src string, offset int) column {
	at := strings.Index(src[offset:], "<w:sectPr")
	if at < 0 {
		return column{until: len(src)}
	}
	var page, left, right float64
	s := xmlscan.NewScanner(src[offset+at:])
	for s.Next() && s.Depth() > 0 {
		switch {
		case s.Depth() != 2:
		case s.Opens("pgSz"):
			page = decimal(s.Attr("w"))
		case s.Opens("pgMar"):
			left, right = decimal(s.Attr("left"))+decimal(s.Attr("gutter")), decimal(s.Attr("right"))
		case s.Opens("cols") && number(s.Attr("num")) > 1,
			s.Opens("docGrid") && cmp.Or(s.Attr("type"), "default") != "default":
			page = 0
		}
	}
	return column{left * emuPerTwip, max(page-left-right, 0) * emuPerTwip, offset + at}
}

// leftOf returns where a shape of that width starts, from the column's left edge.
func (c column) leftOf(position *xmlscan.Node, width float64) (x float64, ok bool) {
	from, offset := position.Attr("relativeFrom"), position.Child("posOffset")
	switch {
	case from == "page":
		return decimal(offset.Content()) - c.left, offset != nil
	case offset != nil:
		x = decimal(offset.Content())
	default:
		x = (c.width - width) * share(position.Child("align").Content())
	}
	return x, from == "column" || from == "margin"
}
