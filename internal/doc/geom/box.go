package geom

import "math"

// Box is a place on a page as results and requests give it.
type Box struct {
	X      float64   `json:"x" help:"left edge, in points"`
	Y      float64   `json:"y" help:"bottom edge, in points; y runs up, before /Rotate"`
	Width  float64   `json:"width"`
	Height float64   `json:"height"`
	Quad   []float64 `json:"quad,omitempty" help:"for slanted text, the four corners as x,y pairs"`
}

// BoxOf returns the box around q, to a hundredth of a point.
func BoxOf(q Quad) Box {
	round := func(x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return math.Round(min(max(x, -1e9), 1e9)*100) / 100
	}
	r := q.Bounds()
	box := Box{X: round(r.X0), Y: round(r.Y0), Width: max(round(r.Width()), 0.01), Height: max(round(r.Height()), 0.01)}
	if area := math.Abs(q[1].Sub(q[0]).Cross(q[3].Sub(q[0]))); area < 0.9*r.Area() {
		for _, p := range q {
			box.Quad = append(box.Quad, round(p.X), round(p.Y))
		}
	}
	return box
}

// Shape returns the area that the box stands for.
func (b Box) Shape() Quad {
	if c := b.Quad; len(c) == 8 {
		return Quad{{c[0], c[1]}, {c[2], c[3]}, {c[4], c[5]}, {c[6], c[7]}}
	}
	return Rect{b.X, b.Y, b.X + b.Width, b.Y + b.Height}.Quad()
}
