package raster

import (
	"math"
	"slices"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// A Patch describes the part of an image in an area, less a pixel at the area's edge.
type Patch struct {
	Mean   colour.RGB // of what is visible
	Opaque bool       // nothing behind it shows through
	Clear  bool       // nothing is painted, or the area misses the image
	// Solid is one flat colour, apart from scanner noise and JPEG ringing. Blank paper is solid.
	Solid bool
	// Detail is writing or a picture, as opposed to speckle, a smooth gradient, rules,
	// or the edge of a plain shape. A patch may be neither solid nor detailed.
	Detail bool
}

// A first look at few samples settles most words. Only an area that seems empty
// gets the second, which can find one word on a page.
const (
	firstLook  = 1500
	secondLook = 2 << 20
)

// A grid holds evenly spaced samples of an area.
type grid struct {
	width, height int
	step          int // in pixels
	cells         []pixel
	spans         []span // of each row, the cells in the area
	count         int    // of cells in the area
	marks         markFinder
}

type span struct{ from, to int }

var grids = sync.Pool{New: func() any { return new(grid) }}

// Patch examines an area, given in the image's unit square.
func (m *Image) Patch(quad geom.Quad) Patch {
	area := NewArea(quad, m.Width, m.Height)
	g := grids.Get().(*grid)
	defer grids.Put(g)
	coarse := max(stepFor(&area, firstLook), 1)
	g.sample(m, &area, coarse)
	patch := g.describe()
	// Strokes are at least two pixels wide in any area large enough to get here.
	if fine := max(stepFor(&area, secondLook), 2); !patch.Detail && fine < coarse {
		g.sample(m, &area, fine)
		patch = g.describe()
	}
	return patch
}

// stepFor returns the spacing that gives about so many samples, but keeps enough
// rows to show the shape of a letter.
func stepFor(area *Area, samples int) int {
	const letterRows = 14
	size := area.Bounds.Size()
	return min(int(math.Ceil(math.Sqrt(float64(size.X*size.Y)/float64(samples)))), min(size.X, size.Y)/letterRows)
}

func (g *grid) sample(m *Image, area *Area, step int) {
	bounds := area.Bounds
	g.width, g.height, g.step = (bounds.Dx()+step-1)/step, (bounds.Dy()+step-1)/step, step
	g.cells = resize(g.cells, g.width*g.height)
	g.spans = resize(g.spans, g.height)
	// In a very small area, or on a very coarse image, every pixel counts.
	const roomForMargin = 8
	if min(bounds.Dx(), bounds.Dy()) < roomForMargin || !g.setSpans(area, func(y int) (int, int) { return area.inner(y, 1) }) {
		g.setSpans(area, area.Touched)
	}
	for y, s := range g.spans {
		m.read(g.row(y), bounds.Min.X+s.from*step, bounds.Min.Y+y*step, step)
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// setSpans reports whether any cell is in the given columns of its row.
func (g *grid) setSpans(area *Area, columns func(y int) (from, to int)) bool {
	cell := func(x int) int { return max(x-area.Bounds.Min.X+g.step-1, 0) / g.step }
	g.count = 0
	for y := range g.spans {
		from, to := columns(area.Bounds.Min.Y + y*g.step)
		g.spans[y] = span{cell(from), cell(to)}
		g.count += g.spans[y].to - g.spans[y].from
	}
	return g.count > 0
}

func (g *grid) row(y int) []pixel { return g.cells[y*g.width:][g.spans[y].from:g.spans[y].to] }

func (g *grid) describe() Patch {
	var r, gr, b, opacity int
	least, most := uint8(255), uint8(0)
	for y := range g.spans {
		for _, p := range g.row(y) {
			r, gr, b, opacity = r+int(p.r), gr+int(p.g), b+int(p.b), opacity+int(p.a)
			least, most = min(least, p.a), max(most, p.a)
		}
	}
	const nearly = 8 // a mask that went through JPEG is not exact
	if most <= nearly {
		return Patch{Clear: true}
	}
	total := float32(opacity)
	patch := Patch{Mean: colour.RGB{float32(r) / total, float32(gr) / total, float32(b) / total}, Opaque: least >= 255-nearly}
	patch.Detail = g.marks.find(g)
	patch.Solid = !patch.Detail && g.isFlat()
	return patch
}

// isFlat reports whether nearly all cells are as close to one colour as noise explains.
func (g *grid) isFlat() bool {
	var shades, steps, distances vision.Histogram
	for y := range g.spans {
		row := g.row(y)
		for x, p := range row {
			shades[p.tone()]++
			steps[p.distance(row[max(x-2, 0)])]++
		}
	}
	typical := g.withTone(shades.Quantile(0.5))
	for y := range g.spans {
		for _, p := range g.row(y) {
			distances[p.distance(typical)]++
		}
	}
	noise := min(steps.Quantile(0.5), 12)
	return distances.Quantile(0.9) <= 12+2*noise && distances.Quantile(0.97) <= minContrast+2*noise
}

// tone orders pixels by how they look on grey paper, so that opacity counts too.
func (p pixel) tone() uint8 { return p.shade() + ^p.a/2 }

// withTone returns the mean of the cells that have a tone, of which there must be one.
func (g *grid) withTone(tone int) pixel {
	const enough = 32
	var r, gr, b, a, n int
	for y := 0; y < g.height && n < enough; y++ {
		for _, p := range g.row(y) {
			if n < enough && int(p.tone()) == tone {
				r, gr, b, a, n = r+int(p.r), gr+int(p.g), b+int(p.b), a+int(p.a), n+1
			}
		}
	}
	return pixel{uint8(r / n), uint8(gr / n), uint8(b / n), uint8(a / n)}
}
