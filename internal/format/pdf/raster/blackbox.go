package raster

// HasBlackBox reports whether a picture of a page has a solid black box of at least a size, given as
// shares of its width and height. Black that reaches the picture's edge is the scanner's lid,
// and a picture that is mostly dark is no page.
func (m *Image) HasBlackBox(width, height float64) (found bool) {
	const (
		darkest      = 64 // of 255; toner is lighter than true black
		rowsInHeight = 3
		mostSamples  = 400 // in a row
	)
	stepX, stepY := max(m.Width/mostSamples, 1), max(int(height*float64(m.Height))/(rowsInHeight-1), 1)
	row := make([]pixel, m.Width/stepX)
	shortest := max(int(width*float64(len(row))), 2)
	depths := make([]int, len(row)) // how many rows in succession are black at each column
	balance := 0                    // light samples, less dark ones
	for y := 0; y < m.Height; y += stepY {
		m.read(row, 0, y, stepX)
		run := 0
		for x, p := range row {
			depths[x], balance = depths[x]+1, balance-1
			if p.a < 0xFF-darkest || p.shade() > darkest {
				depths[x], balance = 0, balance+2
			}
			if reachesTop := depths[x]*stepY > y; depths[x] >= rowsInHeight && !reachesTop {
				run++
				continue
			}
			reachesLeft := run == x
			found, run = found || run >= shortest && !reachesLeft, 0
		}
	}
	return found && balance > 0
}
