package scan

import (
	"context"
	"image"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// fewestEdges is how many times the rows of a few small letters cross between ink and paper.
const fewestEdges = 100

// addOtherViews adds the words that a picture with transparency does not show on white paper: light ones that
// need a dark background, and those that an eraser made transparent, which keep their colours.
func (s *Sheet) addOtherViews(ctx context.Context, reader *vision.Reader, picture *image.NRGBA) error {
	onBlack := viewOf(picture, func(shade, alpha int) int { return shade * alpha / 0xFF })
	stored := viewOf(picture, func(shade, _ int) int { return shade })
	if lightEdges(picture, stored) >= fewestEdges {
		reading, err := reader.ScanFile(ctx, onBlack)
		if err != nil {
			return err
		}
		s.addLines(reading.Words, func(image.Rectangle) bool { return false })
	}
	if clearEdges(picture, stored, picture.Rect) < fewestEdges {
		return nil
	}
	reading, err := reader.ScanFile(ctx, stored)
	s.addLines(reading.Words, func(box image.Rectangle) bool { return clearEdges(picture, stored, box) >= box.Dy() })
	return err
}

func viewOf(picture *image.NRGBA, mix func(shade, alpha int) int) *image.Gray {
	view := image.NewGray(picture.Rect)
	for i := range view.Pix {
		p := picture.Pix[4*i:][:4]
		view.Pix[i] = uint8(mix((77*int(p[0])+150*int(p[1])+29*int(p[2]))>>8, int(p[3]))) // the luma of ITU-R BT.601
	}
	return view
}

// lightEdges counts the places in the rows where transparency meets what is too light to show on white.
func lightEdges(picture *image.NRGBA, shades *image.Gray) (count int) {
	const halfOpaque = 0x80
	for i := 1; i < len(shades.Pix); i++ {
		isEdge := picture.Pix[4*i-1] < halfOpaque && picture.Pix[4*i+3] >= halfOpaque
		if isEdge && shades.Pix[i] > 0xFF-2*vision.MinContrast {
			count++
		}
	}
	return count
}

// clearEdges counts the transparent pixels in an area that stand out from a transparent one before them.
func clearEdges(picture *image.NRGBA, shades *image.Gray, area image.Rectangle) (count int) {
	area = area.Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for i := shades.PixOffset(area.Min.X+1, y); i < shades.PixOffset(area.Max.X, y); i++ {
			step := int(shades.Pix[i]) - int(shades.Pix[i-1])
			areClear := max(picture.Pix[4*i-1], picture.Pix[4*i+3]) <= pixmap.ClearAlpha
			if areClear && max(step, -step) > vision.MinContrast {
				count++
			}
		}
	}
	return count
}

// addLines adds the lines of another view that have a word which the sheet lacks there.
// A line is added whole, since a label or the rest of a value may be what shows.
func (s *Sheet) addLines(words []ocr.Word, isTransparent func(image.Rectangle) bool) {
	known := map[string][]image.Rectangle{}
	number := 0
	for _, w := range s.Words {
		known[w.Text], number = append(known[w.Text], w.Box), max(number, w.Line)
	}
	isNew := func(w ocr.Word) bool { return !slices.ContainsFunc(known[w.Text], w.Box.Overlaps) }
	for len(words) > 0 {
		length := 1
		for length < len(words) && words[length].Line == words[0].Line {
			length++
		}
		if slices.ContainsFunc(words[:length], isNew) {
			number++
			for _, w := range words[:length] {
				w.Line = number
				s.Words = append(s.Words, Word{Word: w, Transparent: isTransparent(w.Box)})
			}
		}
		words = words[length:]
	}
}
