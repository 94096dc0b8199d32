package structure

import "slices"

// Some forms print each label under the line that is filled in, as a caption.

// nameAbove gives each caption in a row the value just above it.
func (r *reader) nameAbove(row []cell) {
	for i := range row {
		c := &row[i]
		if c.label == nil || c.isUsed || c.isValue {
			continue
		}
		line := newColumn(c, row)
		above, first := r.cellAbove(&line)
		if above == nil || above[first].label != nil || !r.isCaption(c, row, above, first) {
			continue
		}
		wasNamed := above[first].isValue
		found := r.nameBoxes(&line, above, first) || r.name(c.label, &above[first])
		// Almost any words could be a name, so one does not show how the form is laid out.
		r.hasCaptions = r.hasCaptions || found && !wasNamed && !above[first].isWordy
	}
}

// cellAbove returns the nearest row with a cell over a label, and that cell's index.
func (r *reader) cellAbove(c *column) ([]cell, int) {
	for _, above := range slices.Backward(r.recent) {
		first, end := overlapping(above, c.left, c.right)
		if first == end && r.onPage {
			first, end = c.nearest(above, first)
		}
		if first < end {
			return above, first
		}
	}
	return nil, 0
}

// isCaption reports whether a label belongs to above[i] rather than to what is below it.
func (r *reader) isCaption(c *cell, row, above []cell, i int) bool {
	const nearer = 1.5 // how many times further the next line must be
	gap := c.Top - above[i].Bottom
	switch {
	case r.hasCaptions || isBracketed(c.text):
		return gap < widestLeading*c.height()
	case gap >= c.height():
		return false
	case r.onPage:
		return c.below == nil || c.below.Top-c.Bottom > nearer*max(gap, 0)
	}
	isUnderHeadings := slices.ContainsFunc(r.recent[:len(r.recent)-1], func(row []cell) bool { return len(row) > 1 })
	return !isUnderHeadings && len(above) == len(row) && len(row) > 1
}

func isBracketed(text string) bool {
	return len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')'
}
