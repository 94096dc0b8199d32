// Package face finds faces with YuNet. The constants are those of its makers' demonstration.
package face

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/vision/cores"
	"github.com/lacuna-mcp/lacuna/internal/vision/infer"
)

const (
	longSide     = 640 // pixels; a larger picture is reduced to it
	sideMultiple = 32  // the coarsest stride
	leastScore   = 0.6
	mostOverlap  = 0.3 // intersection over union, above which two boxes are one face
	workspaces   = 2   // of 40 MB each
)

// A Finder is safe for concurrent use.
type Finder struct {
	network *infer.Network
	pool    *cores.Pool
	lender  *infer.Lender
}

// Load prepares the model.
func Load(model []byte, pool *cores.Pool) (*Finder, error) {
	network, err := infer.Load(model, infer.Options{})
	if err != nil {
		return nil, err
	}
	return &Finder{network, pool, infer.NewLender(pool, workspaces)}, nil
}

type candidate struct {
	box   geom.Rect
	score float64
}

// Find returns the faces in a picture, surest first.
func (f *Finder) Find(ctx context.Context, picture image.Image) ([]image.Rectangle, error) {
	bounds := picture.Bounds()
	if bounds.Empty() {
		return nil, nil
	}
	if err := f.pool.Enter(ctx); err != nil {
		return nil, err
	}
	defer f.pool.Leave()
	w := f.lender.Borrow()
	defer f.lender.Return(w)

	reduction := max(float64(max(bounds.Dx(), bounds.Dy()))/longSide, 1)
	padded := func(side int) int { return int(math.Ceil(float64(side)/reduction/sideMultiple)) * sideMultiple }
	input := infer.Image{Channels: 3, Height: padded(bounds.Dy()), Width: padded(bounds.Dx())}
	input.Fill = func(values []float32) { reduce(values, input.Width, picture, reduction) }
	results, err := f.network.Run(ctx, w, input)
	if err != nil {
		return nil, err
	}
	candidates, err := decode(results, input.Width, input.Height)
	var faces []image.Rectangle
	for _, c := range suppress(candidates) {
		low := func(v float64) int { return int(math.Floor(v * reduction)) }
		high := func(v float64) int { return int(math.Ceil(v * reduction)) }
		box := image.Rect(low(c.box.X0), low(c.box.Y0), high(c.box.X1), high(c.box.Y1)).Add(bounds.Min)
		if box.Overlaps(bounds) {
			faces = append(faces, box.Intersect(bounds))
		}
	}
	return faces, err
}

// decode reads the three grids of cells, each of which proposes one face.
func decode(results map[string]infer.Result, width, height int) ([]candidate, error) {
	var candidates []candidate
	for _, stride := range []int{8, 16, 32} {
		output := func(name string) []float32 { return results[fmt.Sprint(name, "_", stride)].Values }
		class, object, boxes := output("cls"), output("obj"), output("bbox")
		across := width / stride
		cells := across * (height / stride)
		if len(class) != cells || len(object) != cells || len(boxes) != 4*cells {
			return nil, fmt.Errorf("the model of faces lacks YuNet's outputs for the stride %d", stride)
		}
		for cell := range cells {
			score := math.Sqrt(float64(class[cell] * object[cell]))
			if !(score > leastScore) {
				continue
			}
			b, size := boxes[4*cell:], float64(stride)
			x, y := (float64(cell%across)+float64(b[0]))*size, (float64(cell/across)+float64(b[1]))*size
			dx, dy := math.Exp(float64(b[2]))*size/2, math.Exp(float64(b[3]))*size/2
			box := geom.Rect{X0: x - dx, Y0: y - dy, X1: x + dx, Y1: y + dy}
			candidates = append(candidates, candidate{box, score})
		}
	}
	return candidates, nil
}

// suppress keeps the surest of the candidates for each face.
func suppress(candidates []candidate) (kept []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		isSameFace := func(other candidate) bool {
			shared := c.box.Intersect(other.box).Area()
			return shared > mostOverlap*(c.box.Area()+other.box.Area()-shared)
		}
		if !slices.ContainsFunc(kept, isSameFace) {
			kept = append(kept, c)
		}
	}
	return kept
}
