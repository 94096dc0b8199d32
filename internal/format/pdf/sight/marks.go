package sight

import (
	"iter"
	"slices"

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

// fillsPage reports whether an area is larger than the text of a page with narrow margins, as a background is.
func (j *judge) fillsPage(area geom.Rect) bool {
	const share = 0.8
	return area.Area() > share*j.scene.Page.CropBox.Area()
}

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
				if hasPictures {
					j.findPatch(i, box)
				}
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
			j.findCoveredOutlines(i, box, coat)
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
			isBackground := j.fillsPage(q.Bounds()) && !j.liesOverPaint(index)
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
		if c := j.coatAt(p, box, sampleIn(box, i)); c.hides() && !c.varied {
			solid = c
		} else {
			misses++
		}
	}
	return solid, misses <= 2
}

// sampleIn returns one of the sample points of a box. They keep clear of its edges.
func sampleIn(box geom.Quad, i int) geom.Point {
	return box.At(0.1+0.8*float64(i*5%samples)/samples, 0.1+0.8*float64(i)/samples)
}

func (j *judge) liesOverPaint(index int32) bool {
	near := j.near(j.scene.Paints[index].Bounds.Grow(-1))
	return slices.ContainsFunc(near, func(i int32) bool {
		p := &j.scene.Paints[i]
		return i < index && (p.Kind == content.Image || j.isLetters(p))
	})
}
