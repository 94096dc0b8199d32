package content

import (
	"fmt"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// pathBuilder is the current path: the Scene's subpaths from first on.
type pathBuilder struct {
	first          int
	clips, evenOdd bool // a W or W* is waiting for the path to end
}

func (in *Interpreter) pathOperator(name []byte) bool {
	if !in.graphics {
		return in.watchPath(name)
	}
	switch string(name) {
	case "m":
		in.moveTo(in.point(2))
	case "l":
		in.lineTo(in.point(2))
	case "c":
		in.curveTo(in.point(6), in.point(4), in.point(2))
	case "v":
		in.curveTo(in.pen(), in.point(4), in.point(2))
	case "y":
		in.curveTo(in.point(4), in.point(2), in.point(2))
	case "h":
		in.closePath(true)
	case "re":
		x, y := in.number(4), in.number(3)
		in.addQuad(geom.Rect{X0: x, Y0: y, X1: x + in.number(2), Y1: y + in.number(1)}.Quad())
	case "W", "W*":
		in.path.clips, in.path.evenOdd = true, len(name) == 2
	case "n":
		in.endPath(false, false, false)
	case "f", "F", "f*":
		in.endPath(true, false, len(name) == 2)
	case "S", "s", "B", "B*", "b", "b*":
		if name[0] >= 'a' {
			in.closePath(false)
		}
		in.endPath(name[0]|0x20 == 'b', true, len(name) == 2)
	default:
		return false
	}
	return true
}

// point returns the point whose x is the operand n places before the operator.
func (in *Interpreter) point(n int) geom.Point {
	return in.gs.ctm.Apply(geom.Point{X: in.number(n), Y: in.number(n - 1)})
}

// subpath returns the subpath being built, or nil.
func (in *Interpreter) subpath() *Subpath {
	if n := len(in.scene.Subpaths); n > in.path.first {
		return &in.scene.Subpaths[n-1]
	}
	return nil
}

func (in *Interpreter) pen() geom.Point {
	if sub := in.subpath(); sub != nil {
		return in.scene.Points[sub.Last-1]
	}
	return geom.Point{}
}

// withRoom grows a long, full list by what the rest of the stream is likely to
// add. Append's small steps would copy it often, and hold it twice near the end.
func withRoom[T any](in *Interpreter, list []T) []T {
	const long, least, most = 1 << 14, 1.25, 8
	if len(list) < cap(list) || len(list) < long {
		return list
	}
	expected := 1.05 * float64(len(in.lexer.Data)) / float64(max(in.op.End, 1))
	return append(make([]T, 0, int(float64(len(list))*min(max(expected, least), most))), list...)
}

func (in *Interpreter) moveTo(p geom.Point) {
	in.scene.Subpaths = append(withRoom(in, in.scene.Subpaths), Subpath{First: int32(len(in.scene.Points)), Start: in.op.Start})
	in.lineTo(p)
}

func (in *Interpreter) lineTo(p geom.Point) {
	sub := in.subpath()
	if sub == nil {
		in.moveTo(p)
		return
	}
	in.scene.Points = append(withRoom(in, in.scene.Points), p)
	sub.Last, sub.End, sub.Closed = int32(len(in.scene.Points)), in.op.End, false
	if sub.Last > MaxPoints {
		in.exceed(fmt.Sprintf("%d path points", MaxPoints))
	}
}

func (in *Interpreter) curveTo(c1, c2, end geom.Point) {
	start := in.pen()
	length := c1.Sub(start).Len() + c2.Sub(c1).Len() + end.Sub(c2).Len()
	steps := math.Ceil(min(max(math.Sqrt(length), 2), 12))
	for i := 1.0; i < steps; i++ {
		t, u := i/steps, 1-i/steps
		in.lineTo(start.Scale(u * u * u).Add(c1.Scale(3 * u * u * t)).Add(c2.Scale(3 * u * t * t)).Add(end.Scale(t * t * t)))
	}
	in.lineTo(end)
	in.subpath().Curved = true
}

// closePath returns to the subpath's start; own says that the operator does nothing else.
func (in *Interpreter) closePath(own bool) {
	sub := in.subpath()
	if sub == nil {
		return
	}
	end := sub.End
	if start := in.scene.Points[sub.First]; start != in.pen() {
		in.lineTo(start)
	}
	if sub.Closed, sub.End = true, end; own {
		sub.End = in.op.End
	}
}

// addQuad adds a closed subpath, given in the current user space.
func (in *Interpreter) addQuad(q geom.Quad) {
	q = q.Transform(in.gs.ctm)
	in.moveTo(q[0])
	for _, p := range q[1:] {
		in.lineTo(p)
	}
	in.closePath(true)
}

func (in *Interpreter) dropPath() { in.path = pathBuilder{first: len(in.scene.Subpaths)} }

func (in *Interpreter) shape(evenOdd bool) Shape {
	subpaths := in.scene.Subpaths[in.path.first:]
	shape := Shape{Bounds: geom.Nowhere(), First: int32(in.path.first), Last: int32(len(in.scene.Subpaths)), EvenOdd: evenOdd}
	if len(subpaths) > 0 {
		points := in.scene.Points[subpaths[0].First:]
		shape.Bounds = geom.Bounds(points...)
		shape.IsRect = len(subpaths) == 1 && isUprightRect(points)
	}
	return shape
}

func isUprightRect(p []geom.Point) bool {
	if len(p) != 4 && (len(p) != 5 || p[4] != p[0]) {
		return false
	}
	return p[0].Y == p[1].Y && p[1].X == p[2].X && p[2].Y == p[3].Y && p[3].X == p[0].X ||
		p[0].X == p[1].X && p[1].Y == p[2].Y && p[2].X == p[3].X && p[3].Y == p[0].Y
}

func (in *Interpreter) endPath(fill, stroke, evenOdd bool) {
	path, shape := in.path, in.shape(evenOdd)
	in.dropPath()
	if shape.First == shape.Last {
		return
	}
	if tile := in.gs.style.Fill.Tile; fill && in.fillsWithOneCell(shape) {
		tile.Used, tile.inline = true, true
	} else if fill {
		in.paint(Paint{Shape: shape, Kind: Fill, Clips: path.clips})
	}
	if stroke {
		linear := in.gs.ctm
		if linear[4], linear[5] = 0, 0; in.gs.style.Pen.Matrix != linear {
			in.restyle().Pen.Matrix = linear
		}
		reach := in.gs.style.Pen.Width / 2 * max(math.Hypot(linear[0], linear[2]), math.Hypot(linear[1], linear[3]))
		outline := Shape{Bounds: shape.Bounds.Grow(reach), First: shape.First, Last: shape.Last}
		in.paint(Paint{Shape: outline, Kind: Stroke, Clips: path.clips})
	}
	if path.clips {
		if shape.EvenOdd = path.evenOdd; !fill && !stroke && !shape.IsRect {
			in.scene.Stencils = append(in.scene.Stencils, Paint{Shape: shape, Source: in.op, Clips: true})
		}
		in.clip(shape)
	}
}

func (in *Interpreter) paint(p Paint) {
	if len(in.scene.Paints) >= MaxPaints {
		in.exceed(fmt.Sprintf("%d paths and images", MaxPaints))
		return
	}
	p.Source, p.Span, p.Style = in.op, in.span, in.style()
	in.scene.Paints = append(withRoom(in, in.scene.Paints), p)
}

// clip narrows the clipping region to shape.
func (in *Interpreter) clip(shape Shape) *Clip {
	clip := &Clip{Shape: shape, Parent: in.gs.style.Clip, Limit: shape.Bounds, Plain: shape.IsRect}
	if outer := clip.Parent; outer != nil {
		clip.Limit, clip.Plain, clip.Text = clip.Limit.Intersect(outer.Limit), clip.Plain && outer.Plain, outer.Text
		if outer.IsRect { // Limit already accounts for it
			clip.Parent = outer.Parent
		}
	}
	in.restyle().Clip = clip
	return clip
}

// clipTo narrows the clipping region to a rectangle in the current user space.
func (in *Interpreter) clipTo(box geom.Rect) {
	if in.graphics {
		in.dropPath()
		in.addQuad(box.Quad())
		in.clip(in.shape(false))
		in.dropPath()
	}
}
