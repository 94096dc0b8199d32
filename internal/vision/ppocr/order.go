package ppocr

import (
	"cmp"
	"image"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

const (
	// A column of prose has at least proseLines lines that are proseAspect times as long as they are high, and
	// most of its lines are so. A table's columns do not, and it is read row by row.
	proseLines, proseAspect = 3, 9
	// maxCuts bounds the depth to which a page is divided.
	maxCuts = 48
)

// A placed line has its bounds on the page as it would be without skew.
type placed struct {
	*line
	geom.Rect
}

// inReadingOrder returns rows of lines that stand side by side. Lines that run another way follow the upright ones.
func inReadingOrder(lines []*line) (rows [][]*line) {
	for _, direction := range []image.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
		var group []*line
		var along geom.Point
		for _, l := range lines {
			if len(l.words) > 0 && mainDirection(l.along) == direction {
				group, along = append(group, l), along.Add(l.along.Scale(l.length*l.length))
			}
		}
		var all []placed
		for _, l := range group {
			// The middle of a line stands for it, since boxes overlap and a line may slope.
			b := box{along: along.Unit()}
			x, y := l.centre.Dot(b.along), l.centre.Dot(b.down())
			dx, dy := max(l.length/2-l.height/4, 1), l.height/4
			all = append(all, placed{l, geom.Rect{X0: x - dx, Y0: y - dy, X1: x + dx, Y1: y + dy}})
		}
		rows = append(rows, cut(all, 0)...)
	}
	return rows
}

// cut is the recursive XY cut: it divides at a gutter between columns of prose, or else at the tallest gap.
func cut(lines []placed, depth int) [][]*line {
	if len(lines) < 2*proseLines || depth == maxCuts {
		return rowsOf(lines)
	}
	at := gutter(lines)
	if at == 0 {
		at = tallestGap(lines)
	}
	if at == 0 {
		return rowsOf(lines)
	}
	return append(cut(lines[:at], depth+1), cut(lines[at:], depth+1)...)
}

// gutter sorts lines from left to right, and returns how many lie before the first gutter, or 0.
func gutter(lines []placed) int {
	slices.SortStableFunc(lines, func(a, b placed) int { return cmp.Compare(a.X0, b.X0) })
	right := lines[0].X1
	for i, l := range lines {
		if l.X0 > right && isProse(lines[:i]) && isProse(lines[i:]) {
			return i
		}
		right = max(right, l.X1)
	}
	return 0
}

func isProse(lines []placed) bool {
	const leastWords = 4
	long := 0
	for _, l := range lines {
		if l.length >= proseAspect*l.height && len(l.words) >= leastWords {
			long++
		}
	}
	return long >= proseLines && 2*long > len(lines)
}

// tallestGap sorts lines from top to bottom, and returns how many lie above the tallest gap, or 0.
func tallestGap(lines []placed) (at int) {
	slices.SortStableFunc(lines, func(a, b placed) int { return cmp.Compare(a.Y0, b.Y0) })
	bottom, tallest := lines[0].Y1, 0.0
	for i, l := range lines {
		if l.Y0-bottom > tallest {
			at, tallest = i, l.Y0-bottom
		}
		bottom = max(bottom, l.Y1)
	}
	return at
}

// rowsOf gathers lines that are level with each other, from top to bottom and then from left to right.
func rowsOf(lines []placed) (rows [][]*line) {
	slices.SortStableFunc(lines, func(a, b placed) int { return cmp.Compare(a.Y0+a.Y1, b.Y0+b.Y1) })
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && standsBeside(lines[n], lines[:n]) {
			n++
		}
		slices.SortStableFunc(lines[:n], func(a, b placed) int { return cmp.Compare(a.X0, b.X0) })
		var row []*line
		for _, l := range lines[:n] {
			row = append(row, l.line)
		}
		rows, lines = append(rows, row), lines[n:]
	}
	return rows
}

func standsBeside(l placed, row []placed) bool {
	isOver := func(other placed) bool { return min(l.X1, other.X1)-max(l.X0, other.X0) > l.height }
	return l.Y0 < row[0].Y1 && !slices.ContainsFunc(row, isOver)
}
