package vision

import (
	"image"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/vision/models"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// faintestPrint is a difference in shade, out of 255. Print that is fainter is lost in a JPEG's noise.
const faintestPrint = 10

// IsWorthReading reports whether a picture could hold writing. The built-in detector is cheap and finds words on
// photographs too, so it is shown all but the tiny, the flat and plain shapes. For Tesseract, LooksLikeText decides.
func (r *Reader) IsWorthReading(picture Picture) bool {
	if !r.looksClosely() {
		return LooksLikeText(picture)
	}
	size := picture.Size()
	if min(size.X, size.Y) < MinLetterSize || max(size.X, size.Y) < minWordLength {
		return false
	}
	const coarseSide = 128 // pixels; nearly every picture shows its strokes at that size
	step := min(size.X, size.Y) / coarseSide
	return step > 1 && hasStrokes(picture.Shades(step), faintestPrint) || hasStrokes(picture.Shades(1), faintestPrint)
}

func (r *Reader) looksClosely() bool { return r != nil && r.builtIn && models.Present() }

// hasStrokes looks for rows or columns through two strokes. A bar, a blot or a gradient has none.
func hasStrokes(gray *image.Gray, contrast int) bool {
	const enough = 3 // lines; fewer may be specks
	size, busy := gray.Rect.Size(), 0
	for y := 0; y < size.Y && busy < enough; y++ {
		busy += swings(gray.Pix[y*gray.Stride:], size.X, 1, contrast) / minCrossings
	}
	for x := 0; x < size.X && busy < enough; x++ {
		busy += swings(gray.Pix[x:], size.Y, gray.Stride, contrast) / minCrossings
	}
	return busy >= enough
}

// withContrast returns a faint picture stretched from black to white, and any other as it is.
func withContrast(gray *image.Gray) *image.Gray {
	const ampleContrast = 3 * MinContrast
	darkest, lightest := 255, 0
	for y := range gray.Rect.Dy() {
		for _, shade := range gray.Pix[y*gray.Stride:][:gray.Rect.Dx()] {
			darkest, lightest = min(darkest, int(shade)), max(lightest, int(shade))
		}
		if lightest-darkest >= ampleContrast {
			return gray
		}
	}
	if lightest-darkest < faintestPrint {
		return gray
	}
	stretched := &image.Gray{Pix: slices.Clone(gray.Pix), Stride: gray.Stride, Rect: gray.Rect}
	for i, shade := range stretched.Pix {
		stretched.Pix[i] = uint8(255 * (int(shade) - darkest) / (lightest - darkest))
	}
	return stretched
}

// isOnPaper reports whether an unread area is ink on an even ground. Rows of windows, leaves or coins are not.
func isOnPaper(gray *image.Gray, area ocr.Unread) bool {
	const specks = 0.01 // the share of pixels at either end that do not count towards contrast
	var shades Histogram
	box := area.Box.Intersect(gray.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for _, shade := range gray.Pix[gray.PixOffset(box.Min.X, y):][:box.Dx()] {
			shades[shade]++
		}
	}
	contrast := shades.Quantile(1-specks) - shades.Quantile(specks)
	ifLight, ifDark := shades.Quantile(0.9)-shades.Quantile(0.5), shades.Quantile(0.5)-shades.Quantile(0.1)
	return min(ifLight, ifDark) <= contrast/5
}
