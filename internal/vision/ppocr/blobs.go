package ppocr

import (
	"image"
	"slices"
)

// A run is a stretch of marked pixels in one row, from start to just before end.
type run struct{ y, start, end int }

// A blob is a connected component: runs that touch, if only at a corner. They are in the order of their rows.
type blob struct {
	runs   []run
	bounds image.Rectangle
}

// A blobFinder keeps its memory from one image to the next, so its blobs last only until it is used again.
type blobFinder struct {
	runs, sorted []run
	parents      []int // a union-find forest, in which the root of each tree is its first run
	blobs        []blob
}

// find returns the blobs of the pixels whose shades are from low to high. The image's origin must be zero.
func (f *blobFinder) find(img *image.Gray, low, high uint8) []blob {
	f.runs, f.parents = f.runs[:0], f.parents[:0]
	above := 0
	for y := range img.Rect.Dy() {
		first := len(f.runs)
		f.runs = appendRuns(f.runs, img.Pix[y*img.Stride:][:img.Rect.Dx()], y, low, high)
		for i := first; i < len(f.runs); i++ {
			f.parents = append(f.parents, i)
			for above < first && f.runs[above].end < f.runs[i].start {
				above++
			}
			for j := above; j < first && f.runs[j].start <= f.runs[i].end; j++ {
				a, b := f.root(i), f.root(j)
				f.parents[max(a, b)] = min(a, b)
			}
		}
		above = first
	}
	return f.gather()
}

func (f *blobFinder) root(i int) int {
	for f.parents[i] != i {
		f.parents[i] = f.parents[f.parents[i]]
		i = f.parents[i]
	}
	return i
}

// gather sorts the runs by their trees.
func (f *blobFinder) gather() []blob {
	// A parent comes before its children, so one pass can replace each run's parent with the number of its blob.
	numbers := f.parents
	var sizes []int
	for i, parent := range f.parents {
		if parent == i {
			numbers[i], sizes = len(sizes), append(sizes, 0)
		} else {
			numbers[i] = numbers[parent]
		}
		sizes[numbers[i]]++
	}
	f.sorted, f.blobs = slices.Grow(f.sorted[:0], len(f.runs)), f.blobs[:0]
	start := 0
	for _, size := range sizes {
		f.blobs, start = append(f.blobs, blob{runs: f.sorted[start:start]}), start+size
	}
	for i, r := range f.runs {
		b := &f.blobs[numbers[i]]
		b.runs, b.bounds = append(b.runs, r), b.bounds.Union(r.bounds())
	}
	return f.blobs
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
