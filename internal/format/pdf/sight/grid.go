package sight

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
)

// grid finds the paints near a place.
type grid struct {
	paints []content.Paint
	shown  []int32 // those that are drawn on the page
	area   geom.Rect
	side   int
	cells  [][]int32
	wide   []int32 // those that would fill many cells
	found  []int32
}

func newGrid(scene *content.Scene) grid {
	g := grid{paints: scene.Paints, area: scene.Page.MediaBox}
	for i := range scene.Paints {
		if p := &scene.Paints[i]; !p.Style.Off && !scene.Streams[p.Stream].Aside() {
			g.shown = append(g.shown, int32(i))
		}
	}
	if g.wide = g.shown; len(g.shown) <= 32 {
		return g
	}
	g.side, g.wide = min(int(math.Sqrt(float64(len(g.shown)))), 64), nil
	g.cells = make([][]int32, g.side*g.side)
	for _, i := range g.shown {
		x0, y0, x1, y1 := g.span(scene.Paints[i].Bounds)
		if (x1-x0+1)*(y1-y0+1) > 2*g.side {
			g.wide = append(g.wide, i)
			continue
		}
		for y := y0; y <= y1; y++ {
			for x := x0; x <= x1; x++ {
				g.cells[y*g.side+x] = append(g.cells[y*g.side+x], i)
			}
		}
	}
	return g
}

func (g *grid) span(r geom.Rect) (x0, y0, x1, y1 int) {
	return bucket(r.X0, g.area.X0, g.area.X1, g.side), bucket(r.Y0, g.area.Y0, g.area.Y1, g.side),
		bucket(r.X1, g.area.X0, g.area.X1, g.side), bucket(r.Y1, g.area.Y0, g.area.Y1, g.side)
}

// bucket says in which of n equal parts from low to high x lies, or is nearest to.
func bucket(x, low, high float64, n int) int {
	if at := (x - low) / (high - low) * float64(n); at >= 1 {
		return int(min(at, float64(n-1)))
	}
	return 0
}

// near returns, in paint order, the paints whose bounds touch r. The result is
// valid until the next call.
func (c *canvas) near(r geom.Rect) []int32 {
	c.found = c.found[:0]
	add := func(list []int32) {
		if c.work += len(list); c.exhausted() {
			return
		}
		for _, i := range list {
			if c.paints[i].Bounds.Touches(r) {
				c.found = append(c.found, i)
			}
		}
	}
	add(c.wide)
	if c.cells == nil {
		return c.found
	}
	x0, y0, x1, y1 := c.span(r)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			add(c.cells[y*c.side+x])
		}
	}
	slices.Sort(c.found)
	return slices.Compact(c.found)
}
