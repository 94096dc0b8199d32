package sight

import (
	"image"
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
)

// Many programs draw a barcode as paths: a rectangle, dot or line for each module, or outlines round them.
// They come one after another, in one colour, and cover much of their area, as the rules of a table do not.

const (
	largestCode = 600 // points
	// pointsInWindow is how many points of consecutive shapes are judged together: a dozen rectangles.
	pointsInWindow = 48
	leastCover     = 0.2 // of the box round a window; a code has about a half
	smallestCode   = 6   // points, on its short side
)

// A module is a subpath that may be part of a code.
type module struct {
	paint, subpath int32
	bounds         geom.Rect
	points         int
	// isPlain says that it is no letter: it has only level and upright edges, or four corners, or is a dot.
	isPlain bool
}

// A drawnCode is modules of one colour that lie close together.
type drawnCode struct {
	area    geom.Rect
	modules []module
}

// drawnCodes returns what is worth drawing to see whether it is a code.
func drawnCodes(scene *content.Scene) (codes []drawnCode) {
	if len(scene.Points) < pointsInWindow || scene.Exceeded { // a page past a limit is a gap already
		return nil
	}
	var colours []colour.RGB // in order, so that the result is the same each time
	byColour := map[colour.RGB][]module{}
	for i := range scene.Paints {
		p := &scene.Paints[i]
		if p.Kind > content.Stroke || scene.Streams[p.Stream].Aside() {
			continue
		}
		ink := p.Ink().Colour
		modules, isKnown := byColour[ink]
		if !isKnown {
			colours = append(colours, ink)
		}
		byColour[ink] = appendModules(modules, scene, int32(i))
	}
	for _, ink := range colours {
		codes = append(codes, clusters(byColour[ink])...)
	}
	return codes
}

func appendModules(modules []module, scene *content.Scene, paint int32) []module {
	p := &scene.Paints[paint]
	for n := p.First; n < p.Last; n++ {
		sub := scene.Subpaths[n]
		outline := polygonOf(scene, p, sub)
		bounds := geom.Bounds(outline...)
		if bounds.Empty() || max(bounds.Width(), bounds.Height()) > largestCode {
			continue
		}
		const roundness, mostCorners = 0.01, 5
		isDot := sub.Curved && math.Abs(bounds.Width()-bounds.Height()) < roundness*bounds.Width()
		m := module{paint, n, bounds, len(outline), isDot || len(outline) <= mostCorners || isRectilinear(outline)}
		if isDot {
			m.points = mostCorners
		}
		modules = append(modules, m)
	}
	return modules
}

// polygonOf returns what a subpath fills, or the rectangle that a single stroke covers. Other strokes give nil.
func polygonOf(scene *content.Scene, p *content.Paint, sub content.Subpath) []geom.Point {
	points := scene.Outline(sub)
	if p.Kind == content.Fill {
		return points
	}
	if len(points) != 2 {
		return nil
	}
	pen, along := p.Style.Pen, points[1].Sub(points[0]).Unit()
	half := pen.Width * math.Sqrt(math.Abs(pen.Matrix.Det())) / 2
	side, from, to := geom.Point{X: -along.Y, Y: along.X}.Scale(half), points[0], points[1]
	return []geom.Point{from.Add(side), to.Add(side), to.Sub(side), from.Sub(side)}
}

func isRectilinear(outline []geom.Point) bool {
	const slack = 0.01 // points
	for i := 1; i < len(outline); i++ {
		if edge := outline[i].Sub(outline[i-1]); min(math.Abs(edge.X), math.Abs(edge.Y)) > slack {
			return false
		}
	}
	return true
}

// clusters slides a window over modules, and joins the dense windows that touch.
func clusters(modules []module) (codes []drawnCode) {
	var areas []geom.Rect
	for first := range modules {
		window, isDense := windowAt(modules[first:])
		if !isDense {
			continue
		}
		const recent = 16 // areas, since the rows of one code come together
		for i := len(areas) - 1; i >= max(len(areas)-recent, 0); i-- {
			if areas[i].Grow(smallestCode).Touches(window) {
				window, areas = window.Union(areas[i]), slices.Delete(areas, i, i+1)
			}
		}
		areas = append(areas, window)
	}
	index := geom.NewIndex(len(modules), func(i int) geom.Rect { return modules[i].bounds })
	for _, area := range areas {
		if min(area.Width(), area.Height()) < smallestCode {
			continue
		}
		code := drawnCode{area: area}
		for _, i := range slices.Sorted(slices.Values(index.Touching(area))) {
			if m := modules[i]; area.Grow(max(area.Width(), area.Height()) / 2).Encloses(m.bounds) {
				code.area, code.modules = code.area.Union(m.bounds), append(code.modules, m)
			}
		}
		if code.isIntricate() {
			codes = append(codes, code)
		}
	}
	return codes
}

// windowAt returns the box round the first few modules, and whether they are plain and cover much of it.
func windowAt(modules []module) (box geom.Rect, isDense bool) {
	box = geom.Nowhere()
	points, cover := 0, 0.0
	for _, m := range modules {
		if !m.isPlain {
			break
		}
		box, points, cover = box.Union(m.bounds), points+m.points, cover+m.bounds.Area()
		if points >= pointsInWindow {
			return box, cover >= leastCover*box.Area() && max(box.Width(), box.Height()) <= largestCode
		}
	}
	return box, false
}

// isIntricate tells a code from shaded cells: most of its shapes are thin beside the whole, or have many corners.
func (c drawnCode) isIntricate() bool {
	const leastAcross, thickest = 8, 12 // modules; points
	thin, points := 0, 0
	limit := max(c.area.Width(), c.area.Height()) / leastAcross
	for _, m := range c.modules {
		points += m.points
		if side := min(m.bounds.Width(), m.bounds.Height()); side <= min(limit, thickest) {
			thin++
		}
	}
	hasOutlines := points > 8*len(c.modules)
	return hasOutlines || 2*thin >= len(c.modules)
}

// draw paints the modules black on white, whatever their colour.
func (c drawnCode) draw(scene *content.Scene) (paper *image.Gray, toPage geom.Matrix) {
	const mostPerPoint, leastPerPoint, usualSide, margin = 12, 4, 700, 4
	area := c.area.Grow(margin)
	scale := min(max(usualSide/max(area.Width(), area.Height()), leastPerPoint), mostPerPoint)
	scale = min(scale, leastPerPoint*largestCode/max(area.Width(), area.Height()))
	toPixels := geom.Matrix{scale, 0, 0, -scale, -area.X0 * scale, area.Y1 * scale}
	paper = image.NewGray(image.Rect(0, 0, int(area.Width()*scale)+1, int(area.Height()*scale)+1))
	for i := range paper.Pix {
		paper.Pix[i] = 0xFF
	}
	var crossings []crossing
	for i, m := range c.modules {
		p := &scene.Paints[m.paint]
		crossings = appendCrossings(crossings, polygonOf(scene, p, scene.Subpaths[m.subpath]), toPixels)
		if isLastOfPath := i+1 == len(c.modules) || c.modules[i+1].paint != m.paint; isLastOfPath {
			fill(paper, crossings, p.EvenOdd && p.Kind == content.Fill)
			crossings = crossings[:0]
		}
	}
	toPage, _ = toPixels.Invert()
	return paper, toPage
}

// A crossing is where an edge passes the middle of a row of pixels, going down (1) or up (-1).
type crossing struct{ x, y, winding int }

func appendCrossings(crossings []crossing, polygon []geom.Point, toPixels geom.Matrix) []crossing {
	for i := range polygon {
		from, to, winding := toPixels.Apply(polygon[i]), toPixels.Apply(polygon[(i+1)%len(polygon)]), 1
		if from.Y > to.Y {
			from, to, winding = to, from, -1
		}
		for y := math.Round(from.Y); y < math.Round(to.Y); y++ {
			x := from.X + (to.X-from.X)*min(max((y+0.5-from.Y)/(to.Y-from.Y), 0), 1)
			crossings = append(crossings, crossing{int(math.Round(x)), int(y), winding})
		}
	}
	return crossings
}

// fill blackens the inside of a path. Without soft edges, modules that abut leave no seam.
func fill(paper *image.Gray, crossings []crossing, isEvenOdd bool) {
	slices.SortFunc(crossings, func(a, b crossing) int { return (a.y-b.y)*paper.Stride + a.x - b.x })
	winding := 0
	for i, c := range crossings {
		winding += c.winding
		if isInside := winding != 0 && (!isEvenOdd || winding%2 != 0); isInside {
			clear(paper.Pix[c.y*paper.Stride:][c.x:crossings[i+1].x])
		}
	}
}
