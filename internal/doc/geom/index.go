package geom

import (
	"math"
	"slices"
)

const (
	// fanout is how many boxes share one box on the level above.
	fanout = 16
	// scansToBuild is about how many plain scans it costs to build the tree.
	scansToBuild = 16
)

// An Index finds which of many rectangles touch an area. It scans them for the
// first few questions, and then builds a packed R-tree with its leaves in Z order.
// It is not safe for concurrent use.
type Index struct {
	count, asked int
	bounds       func(i int) Rect
	leaves       []int32
	levels       [][]Rect // from the boxes around leaves upward
}

// NewIndex indexes count rectangles. bounds must go on giving the same answers.
func NewIndex(count int, bounds func(i int) Rect) *Index { return &Index{count: count, bounds: bounds} }

// IndexOf indexes a list, which must not change afterwards.
func IndexOf(rects []Rect) *Index { return NewIndex(len(rects), func(i int) Rect { return rects[i] }) }

// Len returns the number of rectangles.
func (x *Index) Len() int { return x.count }

// Bounds returns one of the rectangles.
func (x *Index) Bounds(i int32) Rect { return x.bounds(int(i)) }

func (x *Index) build() {
	x.leaves = zOrder(x.count, x.bounds)
	box := func(i int) Rect { return x.bounds(int(x.leaves[i])) }
	for n := len(x.leaves); n > fanout; {
		level := slices.Repeat([]Rect{Nowhere()}, (n+fanout-1)/fanout)
		for i := range n {
			level[i/fanout] = level[i/fanout].Union(box(i))
		}
		x.levels, n, box = append(x.levels, level), len(level), func(i int) Rect { return level[i] }
	}
}

// zOrder sorts rectangles so that neighbours stay together. It leaves out those
// with a NaN, which touch nothing and would spoil a union.
func zOrder(count int, bounds func(i int) Rect) []int32 {
	const limit = 1 << 15 // no page is larger, and beyond it only speed suffers
	cell := func(v float64) uint64 {
		if math.IsNaN(v) {
			return 0
		}
		return spread(uint64(min(max(v+limit, 0), 2*limit-1)))
	}
	keys := make([]uint64, 0, count)
	for i := range count {
		if r := bounds(i); r.Touches(Everywhere()) {
			keys = append(keys, cell(r.Centre().Y)<<33|cell(r.Centre().X)<<32|uint64(i))
		}
	}
	slices.Sort(keys)
	order := make([]int32, len(keys))
	for i, key := range keys {
		order[i] = int32(uint32(key))
	}
	return order
}

// spread moves each of 16 bits to twice its position.
func spread(v uint64) uint64 {
	v = (v | v<<8) & 0x00FF00FF
	v = (v | v<<4) & 0x0F0F0F0F
	v = (v | v<<2) & 0x33333333
	return (v | v<<1) & 0x55555555
}

// Touching returns, in ascending order, the rectangles that touch an area.
func (x *Index) Touching(area Rect) []int32 {
	var found []int32
	if x.asked++; x.asked <= scansToBuild {
		for i := range x.count {
			if x.bounds(i).Touches(area) {
				found = append(found, int32(i))
			}
		}
		return found
	}
	if x.leaves == nil {
		x.build()
	}
	found = x.search(nil, area, len(x.levels)-1, 0)
	slices.Sort(found)
	return found
}

// search looks at one group of boxes on a level. The leaves are level -1.
func (x *Index) search(found []int32, area Rect, level, first int) []int32 {
	if level < 0 {
		for _, i := range x.leaves[first:min(first+fanout, len(x.leaves))] {
			if x.bounds(int(i)).Touches(area) {
				found = append(found, i)
			}
		}
		return found
	}
	for i := first; i < min(first+fanout, len(x.levels[level])); i++ {
		if x.levels[level][i].Touches(area) {
			found = x.search(found, area, level-1, i*fanout)
		}
	}
	return found
}
