package sight

import (
	"iter"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
)

// Mark is a dark, solid box on the page.
type Mark struct {
	Bounds     geom.Rect
	Span       int32
	Annotation int // index in the scene, or -1
}

// Cover is a mark over picture detail, or over letters drawn as outlines.
type Cover struct {
	Quad     geom.Quad
	Outlines bool
	// What is hidden is among Paints[From:Below].
	From, Below int32
}

// leastMark returns the height and width below which a shape is a rule: four points.
func (j *judge) leastMark() float64 { return 4 / j.unit }

func isImage(p content.Paint) bool { return p.Kind == content.Image }

func (j *judge) findMarks() {
	hasPictures := slices.ContainsFunc(j.scene.Paints, isImage)
	for _, i := range j.shown {
		p := &j.scene.Paints[i]
		if min(p.Bounds.Width(), p.Bounds.Height()) < j.leastMark() || j.exhausted() {
			continue
		}
		for box := range j.boxesOf(p, i) {
			coat, solid := j.solidCoat(p, box)
			if !solid {
				j.findPatch(i, box)
				continue
			}
			mark := Mark{box.Bounds(), p.Span, j.scene.Streams[p.Stream].Annotation}
			j.solids = append(j.solids, solidBox{mark, i, coat.colour})
			if isDark(coat.colour) {
				j.Marks = append(j.Marks, mark)
			}
			if hasPictures {
				j.findCoveredPicture(i, box, coat)
			}
			j.findCoveredOutlines(i, box)
			j.findOutlinesOn(i, box, coat)
		}
	}
	for _, a := range j.scene.Annotations {
		for _, quad := range a.Quads {
			if a.Subtype == "Redact" && j.hasDetail(int32(len(j.scene.Paints)), quad) {
				j.Covers = append(j.Covers, Cover{Quad: quad, Below: int32(len(j.scene.Paints))})
			}
		}
	}
}

// boxesOf yields the plain shapes in a paint that could be marks: boxes, blobs,
// broad strokes, scribbles and pictures that lie over something.
func (j *judge) boxesOf(p *content.Paint, index int32) iter.Seq[geom.Quad] {
	return func(yield func(geom.Quad) bool) {
		offer := func(q geom.Quad) bool {
			if clip := p.Style.Clip; clip != nil && !clip.Limit.Encloses(q.Bounds()) {
				q = q.Bounds().Intersect(clip.Limit).Quad()
			}
			large := q[1].Sub(q[0]).Len() >= j.leastMark() && q[3].Sub(q[0]).Len() >= j.leastMark()
			isBackground := q.Bounds().Area() > j.scene.Page.CropBox.Area()*0.8 && (p.Kind == content.Image || !isDark(p.Ink().Colour) || !j.liesOverPaint(index))
			return !large || isBackground || yield(q)
		}
		if p.Kind == content.Image && (p.Image.Key("Width").Int()*p.Image.Key("Height").Int() <= 1<<14 || j.liesOverPaint(index)) {
			offer(p.Image.Quad())
		}
		if p.Kind == content.Stroke && p.Style.Pen.Width*p.Style.Pen.Matrix.Vector(geom.Point{Y: 1}).Len() < 2 || j.isLetters(p) {
			return
		}
		for _, sub := range j.scene.Subpaths[p.First:p.Last] {
			if !offer(boxOf(j.scene.Outline(sub), sub.Curved, p)) {
				return
			}
		}
	}
}

func boxOf(points []geom.Point, curved bool, p *content.Paint) geom.Quad {
	pen := &p.Style.Pen
	switch bounds := geom.Bounds(points...); {
	case p.Kind == content.Stroke && len(points) == 2:
		along := points[1].Sub(points[0]).Unit()
		across := geom.Point{X: -along.Y, Y: along.X}
		across = across.Scale(pen.Width / 2 * pen.Matrix.Vector(geom.Point{Y: 1}).Len())
		return geom.Quad{points[0].Sub(across), points[1].Sub(across), points[1].Add(across), points[0].Add(across)}
	case p.Kind == content.Stroke:
		return bounds.Grow(pen.Width / 3 * pen.Matrix.Vector(geom.Point{Y: 1}).Len()).Quad()
	case !curved && (len(points) == 4 || len(points) == 5 && points[4] == points[0]):
		return geom.Quad(points)
	default:
		return bounds.Quad()
	}
}

// solidCoat reports whether a paint hides nearly all of a box with one flat colour.
func (j *judge) solidCoat(p *content.Paint, box geom.Quad) (coat, bool) {
	j.lookAt(box)
	var solid coat
	misses := 0
	for i := 0; i < samples && misses <= 2; i++ {
		at := box.At(0.1+0.8*float64(i*5%samples)/samples, 0.1+0.8*float64(i)/samples)
		if c := j.coatAt(p, box, at); c.hides() && !c.varied {
			solid = c
		} else {
			misses++
		}
	}
	return solid, misses <= 2
}

// hasDetail reports whether an image painted before a paint shows anything in a box.
func (j *judge) hasDetail(before int32, box geom.Quad) bool {
	bounds := box.Bounds()
	for _, i := range slices.Clone(j.near(bounds)) {
		p := &j.scene.Paints[i]
		if i >= before || p.Kind != content.Image {
			continue
		}
		shown := p.Bounds.Intersect(bounds).Intersect(j.scene.Page.CropBox)
		if clip := p.Style.Clip; clip != nil {
			shown = shown.Intersect(clip.Limit)
		}
		area := box
		if !shown.Grow(0.5).Encloses(bounds) {
			area = shown.Quad()
		}
		if min(shown.Width(), shown.Height()) >= j.leastMark() && j.patch(p.Image, area).Detail {
			return true
		}
	}
	return false
}

// findPatch finds a small picture, such as a blur or a mosaic, pasted over words in a scan.
func (j *judge) findPatch(index int32, box geom.Quad) {
	p, bounds := &j.scene.Paints[index], box.Bounds()
	if p.Kind != content.Image || bounds.Height() > 40 || bounds.Width() < 2*bounds.Height() || p.Ink().Alpha < 1 || p.Style.Blend != "" {
		return
	}
	if j.insideClip(p.Style.Clip, bounds.Centre()) && j.overScan(bounds) && j.patch(p.Image, box).Opaque && j.hasDetail(index, box) {
		j.Covers = append(j.Covers, Cover{Quad: box, Below: index})
	}
}

func (j *judge) findCoveredPicture(index int32, box geom.Quad, coat coat) {
	if j.hasDetail(index, box) && !j.isPanel(index, box, isDark(coat.colour)) {
		j.Covers = append(j.Covers, Cover{Quad: box, Below: index})
	}
}

// isPanel reports whether a box is there to carry something, as behind a caption
// or an inset. A black box is still a mark with a short label, or with any on a scan.
func (j *judge) isPanel(index int32, box geom.Quad, dark bool) bool {
	bounds := box.Bounds()
	for _, i := range j.near(bounds) {
		if p := &j.scene.Paints[i]; i > index && (p.Kind == content.Image || j.isLetters(p)) && p.Bounds.Intersect(bounds).Area() > min(bounds.Area(), p.Bounds.Area())/2 {
			return true
		}
	}
	letters := 0
	j.work += len(j.scene.Runs)
	for r := range j.scene.Runs {
		run := &j.scene.Runs[r]
		for i := run.First; i < run.Last && run.Paints > index && run.Picture == 0 && run.Mode != 3; i++ {
			if g := &j.scene.Glyphs[i]; !g.Space && j.Cause(i) == doc.Visible && bounds.Contains(g.Origin) {
				letters++
			}
		}
	}
	if j.overScan(bounds) {
		return letters > 24 && !dark
	}
	return letters > 24 || letters > 0 && !dark
}

func (j *judge) overScan(bounds geom.Rect) bool {
	return slices.ContainsFunc(j.near(bounds), func(i int32) bool {
		p := &j.scene.Paints[i]
		return p.Bounds.Area() > 0.5*j.scene.Page.CropBox.Area() && j.isScan(p)
	})
}

func (j *judge) findCoveredOutlines(index int32, box geom.Quad) {
	covered, outlines := 0, j.lettering().outlines
	j.work += len(outlines)
	bounds := box.Bounds().Grow(1)
	for _, o := range outlines {
		if o.paint < index && bounds.Encloses(o.bounds) && box.Contains(o.bounds.Centre()) {
			covered++
		}
	}
	if covered >= 3 && !j.isPanel(index, box, true) {
		j.Covers = append(j.Covers, Cover{Quad: box, Outlines: true, Below: index})
	}
}

// findOutlinesOn finds letters drawn as paths on a dark mark, in its colour.
func (j *judge) findOutlinesOn(index int32, box geom.Quad, mark coat) {
	if !isDark(mark.colour) {
		return
	}
	lost, last, bounds := 0, index, box.Bounds().Grow(1)
	for _, o := range j.lettering().outlines {
		if o.paint <= index || !bounds.Encloses(o.bounds) {
			continue
		}
		ink, at := j.scene.Paints[o.paint].Ink(), o.bounds.Centre()
		if ink.Varied || ink.Tile != nil || !alike(mark.colour, ink.Colour) || slices.ContainsFunc(j.near(o.bounds), func(i int32) bool {
			p := &j.scene.Paints[i]
			return i > index && (p.Kind == content.Stroke && !alike(mark.colour, p.Ink().Colour) || !alike(mark.colour, j.coatAt(p, box, at).over(mark.colour)))
		}) {
			return // something on the mark shows, so it is a background
		}
		lost, last = lost+1, o.paint
	}
	if lost >= 3 {
		j.Covers = append(j.Covers, Cover{Quad: box, Outlines: true, From: index + 1, Below: last + 1})
	}
}

func (j *judge) liesOverPaint(index int32) bool {
	near := j.near(j.scene.Paints[index].Bounds.Grow(-1))
	return slices.ContainsFunc(near, func(i int32) bool {
		p := &j.scene.Paints[i]
		return i < index && (p.Kind == content.Image || j.isLetters(p))
	})
}
