package pixmapedit

import (
	"cmp"
	"context"
	"image"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
)

// spread extends each area of an animation to the frames before and after it, for as long as most of it stays
// the same from one to the next. Those show a value while it is typed, deleted or crossed by a pointer.
func spread(ctx context.Context, file *pixmap.File, order Order) ([][]geom.Quad, error) {
	var quads []geom.Quad
	askedIn := map[geom.Quad]map[int]bool{}
	for index, areas := range order.Areas {
		for _, quad := range areas {
			if askedIn[quad] == nil {
				quads, askedIn[quad] = append(quads, quad), map[int]bool{}
			}
			askedIn[quad][index] = true
		}
	}
	// For each quad, the frame in which its present content began, and whether that is to go.
	began, isToGo := make([]int, len(quads)), make([]bool, len(quads))
	areas := make([][]geom.Quad, len(file.Frames))
	endRun := func(i, end int) {
		for index := began[i]; isToGo[i] && index < end; index++ {
			areas[index] = append(areas[index], quads[i])
		}
		began[i], isToGo[i] = end, false
	}
	var before *image.NRGBA
	index := 0
	for picture, err := range file.Images() {
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		now, toStored := pixmap.ToNRGBA(picture), file.Frames[index].ToStored()
		for i, quad := range quads {
			if before != nil && isReplaced(before, now, quad.Transform(toStored).Bounds()) {
				endRun(i, index)
			}
			isToGo[i] = isToGo[i] || askedIn[quad][index]
		}
		before, index = now, index+1
		order.report(0, 0)
	}
	for i := range quads {
		endRun(i, index)
	}
	return areas, nil
}

// isReplaced reports whether what changes in a box reaches over more than half of its length.
func isReplaced(before, after *image.NRGBA, box geom.Rect) bool {
	const noise = 32 // of a sample; dithering and compression change less
	area := image.Rect(int(box.X0), int(box.Y0), int(math.Ceil(box.X1)), int(math.Ceil(box.Y1))).Intersect(after.Rect)
	var changed image.Rectangle
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for at := after.PixOffset(area.Min.X, y); at < after.PixOffset(area.Max.X, y); at++ {
			if step := int(after.Pix[at]) - int(before.Pix[at]); max(step, -step) > noise {
				x := at % after.Stride / 4
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if area.Dx() >= area.Dy() {
		return 2*changed.Dx() > area.Dx()
	}
	return 2*changed.Dy() > area.Dy()
}
