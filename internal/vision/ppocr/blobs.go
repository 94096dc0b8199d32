package ppocr

import "image"

// A run is a stretch of marked pixels in one row, from start to just before end.
type run struct{ y, start, end int }

// A blob is a connected component: runs that touch, if only at a corner. They are in the order of their rows.
type blob struct {
	runs   []run
	bounds image.Rectangle
}

// findBlobs returns the blobs of the pixels whose shades are from low to high. The image's origin must be zero.
func findBlobs(img *image.Gray, low, high uint8) []blob {
	var runs []run
	var parents []int // a union-find forest, in which the root of each tree is its first run
	root := func(i int) int {
		for parents[i] != i {
			parents[i] = parents[parents[i]]
			i = parents[i]
		}
		return i
	}
	above := 0
	for y := range img.Rect.Dy() {
		first := len(runs)
		runs = appendRuns(runs, img.Pix[y*img.Stride:][:img.Rect.Dx()], y, low, high)
		for i := first; i < len(runs); i++ {
			parents = append(parents, i)
			for above < first && runs[above].end < runs[i].start {
				above++
			}
			for j := above; j < first && runs[j].start <= runs[i].end; j++ {
				a, b := root(i), root(j)
				parents[max(a, b)] = min(a, b)
			}
		}
		above = first
	}
	var blobs []blob
	numbers := make([]int, len(runs))
	for i, r := range runs {
		if root(i) == i {
			numbers[i], blobs = len(blobs), append(blobs, blob{})
		}
		b := &blobs[numbers[root(i)]]
		b.runs, b.bounds = append(b.runs, r), b.bounds.Union(r.bounds())
	}
	return blobs
}

func appendRuns(runs []run, row []uint8, y int, low, high uint8) []run {
	span := high - low
	for x := 0; x < len(row); x++ {
		if row[x]-low > span {
			continue
		}
		start := x
		for x < len(row) && row[x]-low <= span {
			x++
		}
		runs = append(runs, run{y, start, x})
	}
	return runs
}

func (r run) bounds() image.Rectangle { return image.Rect(r.start, r.y, r.end, r.y+1) }

func (b blob) area() (pixels int) {
	for _, r := range b.runs {
		pixels += r.end - r.start
	}
	return pixels
}

// within returns the bounds of the part of the blob that is inside a window.
func (b blob) within(window image.Rectangle) (bounds image.Rectangle) {
	switch {
	case b.bounds.In(window):
		return b.bounds
	case b.bounds.Overlaps(window):
		for _, r := range b.runs {
			bounds = bounds.Union(r.bounds().Intersect(window))
		}
	}
	return bounds
}
