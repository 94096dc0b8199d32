package raster

import (
	"image"

	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// Contrasts are differences in one channel, out of 255.
const (
	minContrast = vision.MinContrast
	minEdge     = 20 // across two cells; a gradient is gentler
)

// A markFinder looks in a grid for marks that could carry information.
//
// A mark is a connected set of cells that stand out from the area's rim. Every row
// and column crosses a plain shape (a rule, a box, a blot, one side of an edge) at
// most once, and most letters and pictures more often.
type markFinder struct {
	width, height int
	contrast      []uint8 // of each cell with the background; 0 outside the area
	state         []cellState
	cells         []int32 // of the mark in hand
	runs          []int32 // of the mark in hand, in each row and then each column
}

type cellState uint8

const (
	paperCell cellState = iota
	inkCell
	seenCell
	outsideCell
)

// at returns the index of a cell. There is a border of two all round.
func (f *markFinder) at(x, y int) int { return (y+2)*(f.width+4) + x + 2 }

func (f *markFinder) find(g *grid) bool {
	if !f.separate(g) {
		return false
	}
	f.dropRules(g)
	f.runs = resize(f.runs, f.width+f.height)
	clear(f.runs)
	strokes := 0
	for i, state := range f.state {
		if state != inkCell {
			continue
		}
		switch f.judge(f.collect(i)) {
		case intricate:
			return true
		case stroke:
			if strokes++; strokes == 3 { // such as 111 or a bar code
				return true
			}
		}
	}
	return false
}

// separate sorts the cells into ink and paper, and reports whether there is any ink.
func (f *markFinder) separate(g *grid) bool {
	f.width, f.height = g.width, g.height
	f.contrast = resize(f.contrast, (g.width+4)*(g.height+4))
	clear(f.contrast)
	background, strongest := g.rimColour(), uint8(0)
	for y, s := range g.spans {
		contrast := f.contrast[f.at(s.from, y):]
		for x, p := range g.row(y) {
			if p != background {
				contrast[x] = p.distance(background)
				strongest = max(strongest, contrast[x])
			}
		}
	}
	if strongest <= minContrast {
		return false
	}
	threshold := min(max(strongest/5*2, minContrast), 2*minContrast)
	f.state = resize(f.state, len(f.contrast))
	for i := range f.state {
		f.state[i] = outsideCell
	}
	for y, s := range g.spans {
		for i := f.at(s.from, y); i < f.at(s.to, y); i++ {
			f.state[i] = paperCell
			if f.contrast[i] > threshold {
				f.state[i] = inkCell
			}
		}
	}
	return true
}

// rimColour returns the median colour round the edge of the area.
func (g *grid) rimColour() pixel {
	var tones vision.Histogram
	for y := range g.spans {
		row := g.row(y)
		if len(row) == 0 {
			continue
		}
		if y > 0 && y < g.height-1 && len(g.row(y-1)) > 0 && len(g.row(y+1)) > 0 {
			row = []pixel{row[0], row[len(row)-1]}
		}
		for _, p := range row {
			tones[p.tone()]++
		}
	}
	return g.withTone(tones.Quantile(0.5))
}

// dropRules clears the rows and columns that are ink from end to end, which would
// join into an intricate frame. Columns alone may be the stems of letters.
func (f *markFinder) dropRules(g *grid) {
	var ruled []int
	for y, s := range g.spans {
		if f.isRule(f.at(s.from, y), 1, s.to-s.from) {
			ruled = append(ruled, y)
		}
	}
	if len(ruled) == 0 || len(ruled) > f.height/2 {
		return
	}
	for x := range f.width {
		if f.isRule(f.at(x, 0), f.width+4, f.height) {
			f.erase(f.at(x, 0), f.width+4, f.height)
		}
	}
	for _, y := range ruled {
		f.erase(f.at(0, y), 1, f.width)
	}
}

func (f *markFinder) isRule(start, stride, length int) bool {
	ink, paper := 0, 0
	for i := 0; i < length && paper <= length/10; i++ {
		switch f.state[start+i*stride] {
		case inkCell:
			ink++
		case paperCell:
			paper++
		}
	}
	return ink > 9*paper && paper <= length/10
}

// erase takes a line of cells out of the area.
func (f *markFinder) erase(start, stride, length int) {
	for i := range length {
		f.state[start+i*stride] = outsideCell
	}
}

// A mark sums up a connected set of ink cells.
type mark struct {
	box           image.Rectangle
	cells         int
	atEdge        bool // it touches the edge of the area
	sharpness     int  // the mean step in contrast across its outline
	rows, columns int  // how many rows, and how many columns, cross it more than once
}

// collect gathers the mark that has the given cell.
func (f *markFinder) collect(start int) (m mark) {
	stride := f.width + 4
	f.cells, f.state[start] = append(f.cells[:0], int32(start)), seenCell
	low, high := image.Pt(f.width, f.height), image.Point{}
	rowRuns, columnRuns := f.runs[:f.height], f.runs[f.height:]
	outline, steps := 0, 0
	for next := 0; next < len(f.cells); next++ {
		i := int(f.cells[next])
		x, y := i%stride-2, i/stride-2
		low, high = image.Pt(min(low.X, x), min(low.Y, y)), image.Pt(max(high.X, x+1), max(high.Y, y+1))
		for side, d := range [8]int{-1, -stride, 1, stride, -stride - 1, -stride + 1, stride - 1, stride + 1} {
			switch state := f.state[i+d]; {
			case state == inkCell:
				f.cells, f.state[i+d] = append(f.cells, int32(i+d)), seenCell
			case state == outsideCell:
				m.atEdge = true
			case state == paperCell && side < 4:
				outline++
				steps += int(max(f.contrast[i], f.contrast[i-d])) - int(f.contrast[i+d])
			}
		}
		if f.state[i-1] != seenCell {
			rowRuns[y]++
		}
		if f.state[i-stride] != seenCell {
			columnRuns[x]++
		}
	}
	m.box, m.cells, m.sharpness = image.Rectangle{low, high}, len(f.cells), steps/max(outline, 1)
	m.rows, m.columns = takeRepeats(rowRuns[low.Y:high.Y]), takeRepeats(columnRuns[low.X:high.X])
	return m
}

// takeRepeats counts the entries above one, and resets all.
func takeRepeats(runs []int32) (n int) {
	for _, count := range runs {
		if count > 1 {
			n++
		}
	}
	clear(runs)
	return n
}

type verdict int

const (
	plain verdict = iota
	stroke
	intricate
)

func (f *markFinder) judge(m mark) verdict {
	w, h, side := m.box.Dx(), m.box.Dy(), min(f.width, f.height)
	reach := min(side/4, 8)
	core := image.Rect(0, 0, f.width, f.height).Inset(reach)
	switch {
	case m.cells < 5 || max(w, h) < 4: // speckle
		return plain
	case m.sharpness < minEdge:
		return plain
	case m.atEdge && !m.box.Overlaps(core): // the tip of a neighbouring letter
		return plain
	// The ragged side of a long shape makes repeats only along its length.
	case m.cells >= 8 && (m.columns >= max(2, w/6) && h <= 4*w || m.rows >= max(2, h/5) && w <= 4*h):
		return intricate
	case max(w, h) >= min(side*2/5, 24) && (w < f.width*4/5 || !m.atEdge):
		return stroke
	}
	return plain
}
