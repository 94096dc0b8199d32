package raster

// HasBlackBox reports whether a picture of a page has a solid black box of at least a size, given as
// shares of its width and height. Black that reaches the picture's edge is the scanner's lid.
func (m *Image) HasBlackBox(width, height float64) bool {
	const (
		darkest      = 64 // of 255; toner is lighter than true black
		rowsInHeight = 3
		mostSamples  = 400 // in a row
	)
	stepX, stepY := max(m.Width/mostSamples, 1), max(int(height*float64(m.Height))/(rowsInHeight-1), 1)
	row := make([]pixel, m.Width/stepX)
	shortest := max(int(width*float64(len(row))), 2)
	depths := make([]int, len(row)) // how many rows in succession are black at each column
	for y := 0; y < m.Height; y += stepY {
		m.read(row, 0, y, stepX)
		run := 0
		for x, p := range row {
			depths[x]++
			if p.a < 0xFF-darkest || p.shade() > darkest {
				depths[x] = 0
			}
			if reachesTop := depths[x]*stepY > y; depths[x] >= rowsInHeight && !reachesTop {
				run++
				continue
			}
			if reachesLeft := run == x; run >= shortest && !reachesLeft {
				return true
			}
			run = 0
		}
	}
	return false
}
