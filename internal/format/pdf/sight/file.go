package sight

import (
	"context"
	"image"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// WordsOf returns the words in a picture that is no part of a PDF. As on a page,
// one with nothing like print in it has none, and needs no Tesseract.
func (r *Reader) WordsOf(ctx context.Context, picture image.Image) ([]ocr.Word, error) {
	found := raster.FromImage(picture)
	if !found.LooksLikeText() {
		return nil, nil
	}
	return r.Read(ctx, found.Gray(), ocr.Hint{})
}
