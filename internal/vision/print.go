package vision

import (
	"image"
	"math"
)

const (
	// MinContrast is a difference in shade, out of 255. Below it lie noise, JPEG ringing and show-through.
	MinContrast = 32
	// MinLetterSize is in pixels. Nothing smaller can be read.
	MinLetterSize = 6

	minWordLength = 16 // pixels
	tileSide      = 32 // pixels; a tile holds a letter or two at some scale
	minCrossings  = 4  // of a line through two strokes
)

// A Picture gives its pixels at any scale, so that a large one need not be converted whole.
type Picture interface {
	Size() image.Point
	// Shades returns every step-th pixel of every step-th row.
	Shades(step int) *image.Gray
	// HasDetail reports whether there is more to it than flat colour, a gradient or a plain shape.
	HasDetail() bool
}

// LooksLikeText reports whether a picture could hold writing. It errs towards yes:
// it says no only to the tiny, the flat, and pictures with nothing like print in them.
func LooksLikeText(picture Picture) bool {
	size := picture.Size()
	short := min(size.X, size.Y)
	if short < MinLetterSize || max(size.X, size.Y) < minWordLength {
		return false
	}
	// A strip may be one line cut out tightly, with no paper to speak of.
	if short < 4*tileSide && picture.HasDetail() {
		return true
	}
	// From coarse to fine, because a page of print shows at the first, cheap scales.
	step := 1
	for short/(2*step) >= tileSide {
		step *= 2
	}
	for ; step >= 1; step /= 2 {
		if hasPrint(picture.Shades(step)) {
			return true
		}
	}
	return false
}

// hasPrint looks for a line of tiles like print: three long, or less in a small image.
func hasPrint(img *image.Gray) bool {
	const stride = tileSide / 2
	across, down := max((img.Rect.Dx()-1)/stride, 1), max((img.Rect.Dy()-1)/stride, 1)
	needed := min((max(across, down)+3)/4, 3)
	above := make([]int, across) // the length of the line that ends in each tile of the last row
	for y := range down {
		left := 0
		for x := range across {
			left, above[x] = left+1, above[x]+1
			tile := image.Rect(0, 0, tileSide, tileSide).Add(image.Pt(x*stride, y*stride))
			if !isPrint(img.SubImage(tile).(*image.Gray)) {
				left, above[x] = 0, 0
			}
			if max(left, above[x]) >= needed {
				return true
			}
		}
	}
	return false
}

// isPrint reports whether a tile has several strokes that stand well clear of an even
// background. The shades of a photograph run into each other.
func isPrint(tile *image.Gray) bool {
	const (
		specks               = 0.02 // the share of pixels at either end that do not count towards contrast
		busyAlong, busyCross = 7, 2 // lines through two strokes: in the better direction, and in the other
	)
	var shades Histogram
	width, height := tile.Rect.Dx(), tile.Rect.Dy()
	darkest, lightest := 255, 0
	for y := range height {
		for _, shade := range tile.Pix[y*tile.Stride:][:width] {
			shades[shade]++
			darkest, lightest = min(darkest, int(shade)), max(lightest, int(shade))
		}
	}
	if lightest-darkest <= MinContrast {
		return false
	}
	darkest, lightest = shades.Quantile(specks), shades.Quantile(1-specks)
	contrast, middle := lightest-darkest, (darkest+lightest)/2
	low, high := 0.6, 0.9 // the quantiles that are surely paper
	if shades.Quantile(0.5) <= middle {
		low, high = 0.1, 0.4 // the paper is the darker
	}
	var between int32
	for _, n := range shades[darkest+contrast/4 : lightest-contrast/4+1] {
		between += n
	}
	evenPaper := shades.Quantile(high)-shades.Quantile(low) <= contrast/8
	fewGreys := int(between) <= width*height/4
	if contrast <= MinContrast || !evenPaper || !fewGreys {
		return false
	}
	rows := busyLines(tile.Pix, uint8(middle), height, tile.Stride, width, 1)
	columns := busyLines(tile.Pix, uint8(middle), width, 1, height, tile.Stride)
	return max(rows, columns) >= busyAlong && min(rows, columns) >= busyCross
}

// busyLines counts the rows or columns that cross the middle shade at least minCrossings times.
func busyLines(pix []uint8, middle uint8, lines, lineStride, length, stride int) (busy int) {
	for line := range lines {
		crossings := 0
		for i := 1; i < length; i++ {
			if at := line*lineStride + i*stride; (pix[at] > middle) != (pix[at-stride] > middle) {
				crossings++
			}
		}
		if crossings >= minCrossings {
			busy++
		}
	}
	return busy
}

// A Histogram counts the pixels of each shade.
type Histogram [256]int32

// Quantile returns the least value that the given share of the counts do not exceed.
func (h *Histogram) Quantile(share float64) int {
	var total int32
	for _, n := range h {
		total += n
	}
	left := int32(math.Ceil(share * float64(total)))
	for value, n := range h {
		if left -= n; left <= 0 {
			return value
		}
	}
	return len(h) - 1
}
