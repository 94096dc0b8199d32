package cmap

import (
	"slices"
	"sort"
)

// Code is a character code together with its length in bytes, since <20> and <0020> differ.
type Code uint64

// NewCode returns the code with this value and length.
func NewCode(value uint32, size int) Code { return Code(size)<<32 | Code(value) }

// CodeOf returns the code that one to four bytes spell.
func CodeOf(b []byte) Code {
	var value uint32
	for _, c := range b {
		value = value<<8 | uint32(c)
	}
	return NewCode(value, len(b))
}

// Value is the code as a number.
func (c Code) Value() uint32 { return uint32(c) }

// Size is the code's length in bytes.
func (c Code) Size() int { return int(c >> 32) }

// Range gives a value to the codes from First to Last.
type Range[T any] struct {
	First, Last Code
	Value       T
	Skipped     int // how many codes that the range once began with are now in other ranges
}

// Ranges is sorted and has no overlaps. No range is ever expanded, so its extent costs nothing.
type Ranges[T any] []Range[T]

// Lookup returns the value of the range that holds a code, and the code's position in that range.
func (r Ranges[T]) Lookup(code Code) (value T, offset int, ok bool) {
	i := sort.Search(len(r), func(i int) bool { return r[i].Last >= code })
	if i == len(r) || r[i].First > code {
		return value, 0, false
	}
	return r[i].Value, r[i].Skipped + int(code-r[i].First), true
}

// Flatten sorts ranges. Where they overlap, the later one wins.
func Flatten[T any](ranges []Range[T]) Ranges[T] {
	ranges = slices.DeleteFunc(ranges, func(r Range[T]) bool { return r.First > r.Last })
	for i := 1; i < len(ranges); i++ {
		if ranges[i].First <= ranges[i-1].Last {
			return overlay(ranges)
		}
	}
	return ranges
}

// overlay cuts the codes at every range's ends and hands each piece to the last range that covers it.
func overlay[T any](ranges []Range[T]) Ranges[T] {
	cuts := make([]Code, 0, 2*len(ranges))
	for _, r := range ranges {
		cuts = append(cuts, r.First, r.Last+1)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	// skip[i] leads past pieces that are taken, which keeps the work near linear.
	skip, owner := make([]int, len(cuts)), make([]*Range[T], len(cuts))
	for i := range skip {
		skip[i] = i
	}
	nextFree := func(i int) int {
		for skip[i] != i {
			skip[i] = skip[skip[i]]
			i = skip[i]
		}
		return i
	}
	for n := len(ranges) - 1; n >= 0; n-- {
		i, _ := slices.BinarySearch(cuts, ranges[n].First)
		for i = nextFree(i); cuts[i] <= ranges[n].Last; i = nextFree(i) {
			owner[i], skip[i] = &ranges[n], i+1
		}
	}
	flat := make(Ranges[T], 0, len(ranges))
	for i, r := range owner {
		if r != nil {
			flat = append(flat, Range[T]{cuts[i], cuts[i+1] - 1, r.Value, r.Skipped + int(cuts[i]-r.First)})
		}
	}
	return flat
}
