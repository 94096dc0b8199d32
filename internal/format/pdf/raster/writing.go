package raster

import (
	"image"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

const (
	tileSide      = 32
	minLetterSize = 6  // pixels; nothing smaller can be read
	minWordLength = 16 // pixels
)

// LooksLikeText reports whether the image could hold writing. It errs towards yes:
// it says no only to the tiny, the flat, and pictures with nothing like print in them.
func (m *Image) LooksLikeText() bool {
	short := min(m.Width, m.Height)
	if short < minLetterSize || max(m.Width, m.Height) < minWordLength {
		return false
	}
	// A strip may be one line cut out tightly, with no paper to speak of.
	if short < 4*tileSide && m.Patch(geom.UnitSquare().Quad()).Detail {
		return true
	}
	// From coarse to fine, because a page of print shows at the first, cheap scales.
	step, paper := 1, m.paper()
	for short/(2*step) >= tileSide {
		step *= 2
	}
	for ; step >= 1; step /= 2 {
		if hasPrint(m.shades(step, paper)) {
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
	var shades histogram
	width, height := tile.Rect.Dx(), tile.Rect.Dy()
	darkest, lightest := 255, 0
	for y := range height {
		for _, shade := range tile.Pix[y*tile.Stride:][:width] {
			shades[shade]++
			darkest, lightest = min(darkest, int(shade)), max(lightest, int(shade))
		}
	}
	if lightest-darkest <= minContrast {
		return false
	}
	darkest, lightest = shades.quantile(0.02), shades.quantile(0.98)
	contrast, middle := lightest-darkest, (darkest+lightest)/2
	low, high := 0.6, 0.9 // the quantiles that are surely paper
	if shades.quantile(0.5) <= middle {
		low, high = 0.1, 0.4
	}
	var between int32
	for _, n := range shades[darkest+contrast/4 : lightest-contrast/4+1] {
		between += n
	}
	evenPaper, fewGreys := shades.quantile(high)-shades.quantile(low) <= contrast/8, int(between) <= width*height/4
	if contrast <= minContrast || !evenPaper || !fewGreys {
		return false
	}
	rows := busyLines(tile.Pix, uint8(middle), height, tile.Stride, width, 1)
	columns := busyLines(tile.Pix, uint8(middle), width, 1, height, tile.Stride)
	return max(rows, columns) >= 7 && min(rows, columns) >= 2
}

// busyLines counts the rows or columns that cross the middle shade at least four times.
func busyLines(pix []uint8, middle uint8, lines, lineStride, length, stride int) (busy int) {
	for line := range lines {
		crossings := 0
		for i := 1; i < length; i++ {
			if at := line*lineStride + i*stride; (pix[at] > middle) != (pix[at-stride] > middle) {
				crossings++
			}
		}
		if crossings >= 4 {
			busy++
		}
	}
	return busy
}
