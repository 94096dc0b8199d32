// Package visiontest makes readers of pictures for tests, which need no Tesseract.
package visiontest

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// Seeing returns a reader that sees text in every picture. The lines share the
// picture's height equally, and the words of a line its width.
func Seeing(text string) *vision.Reader {
	return Using(func(picture *image.Gray) ([]ocr.Word, error) {
		var words []ocr.Word
		size, lines := picture.Rect.Size(), strings.Split(text, "\n")
		for y, line := range lines {
			texts := strings.Fields(line)
			for x, text := range texts {
				corner := image.Pt(x*size.X/len(texts), y*size.Y/len(lines))
				extent := image.Pt(max(size.X/len(texts), 1), max(size.Y/len(lines), 1))
				words = append(words, ocr.Word{Text: text, Line: y, Box: image.Rectangle{corner, corner.Add(extent)}})
			}
		}
		return words, nil
	})
}

// Using returns a reader that asks read about every picture. The words need only a Text and a Box.
func Using(read func(picture *image.Gray) ([]ocr.Word, error)) *vision.Reader {
	return vision.NewReaderOf(engine(read))
}

type engine func(*image.Gray) ([]ocr.Word, error)

func (e engine) Read(_ context.Context, picture *image.Gray, _ ocr.Hint) (ocr.Reading, error) {
	words, err := e(picture)
	words = slices.Clone(words)
	for i := range words {
		words[i].Confidence, words[i].Along, words[i].Down = 1, image.Pt(1, 0), image.Pt(0, 1)
	}
	return ocr.Reading{Words: words}, err
}
