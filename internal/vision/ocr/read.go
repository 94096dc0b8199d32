package ocr

import (
	"context"
	"image"
	"unicode"
)

// A Hint says how an image is shown. The zero value suits an upright image of
// unknown resolution.
type Hint struct {
	DPI float64
	// Along and Down are the ways, in the image's pixels, that lead right and down
	// on the page: unit steps along different axes.
	Along, Down image.Point
	// Stretch is how many times taller than wide a pixel is shown: about 2 on a fax. Zero means 1.
	Stretch float64
}

// Read returns the words in img, in reading order. It starts from the hint, and
// tries the other ways up if that reads poorly.
func (e *Engine) Read(ctx context.Context, img *image.Gray, hint Hint) ([]Word, error) {
	if img.Rect.Empty() {
		return nil, nil
	}
	along, down := hint.Along, hint.Down
	if along == down {
		along, down = image.Pt(1, 0), image.Pt(0, 1)
	}
	sheet := prepare(img, hint.DPI)
	var best []Word
	bestScore := -1
	for _, try := range attempts(orientation{along, down}, sheet.small) {
		words, err := e.recognise(ctx, try.way.apply(sheet.img), sheet.dpi, try.mode)
		if err != nil {
			return nil, err
		}
		sure, all := countLetters(words)
		if sure > bestScore {
			best, bestScore = sheet.locate(words, try.way), sure
		}
		// Writing yields some letters whichever way up it is.
		if sure == bestScore && sure > all/2 || all == 0 && try.mode == scattered {
			break
		}
	}
	return best, nil
}

type attempt struct {
	way  orientation
	mode segmentation
}

func attempts(hinted orientation, small bool) []attempt {
	quarter := hinted.turned()
	half, mode := quarter.turned(), wholePage
	if small {
		mode = oneBlock
	}
	list := []attempt{{hinted, mode}}
	if !small { // layout analysis passes over words in a picture
		list = append(list, attempt{hinted, scattered})
	}
	return append(list, attempt{half, mode}, attempt{quarter, mode}, attempt{half.turned(), mode})
}

// locate moves words that were read one way up to their places in the source image.
func (s *sheet) locate(words []Word, way orientation) []Word {
	for rest := words; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Line == rest[0].Line {
			n++
		}
		reads := lineDirection(rest[:n], way)
		for i := range rest[:n] {
			w := &rest[i]
			w.Box, w.Along, w.Down = s.original(way.undo(w.Box, s.img.Rect.Size())), reads.along, reads.down
		}
		rest = rest[n:]
	}
	return words
}

// lineDirection notices the sideways lines that Tesseract turns by itself without saying so.
func lineDirection(line []Word, way orientation) orientation {
	first, last := line[0].Box, line[len(line)-1].Box
	_, letters := countLetters(line)
	switch box := first.Union(last); {
	case letters < 3 || box.Dy() < box.Dx()*3/2:
		return way
	case last.Min.Y < first.Min.Y:
		return way.turned().turned().turned()
	}
	return way.turned()
}

// countLetters counts the letters and digits in words that were surely read well,
// and in all words. Text that is the wrong way up yields short or doubtful words.
func countLetters(words []Word) (sure, all int) {
	for _, w := range words {
		n := 0
		for _, r := range w.Text {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				n++
			}
		}
		if all += n; n >= 3 && w.Confidence >= 0.75 {
			sure += n
		}
	}
	return sure, all
}
