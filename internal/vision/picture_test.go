package vision

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
)

func TestOnlyPrintNeedsTheEngine(t *testing.T) {
	picture := func(width, height int, paper, ink color.Color, text string) *image.RGBA {
		m := image.NewRGBA(image.Rect(5, 5, 5+width, 5+height))
		draw.Draw(m, m.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
		(&font.Drawer{Dst: m, Src: image.NewUniform(ink), Face: basicfont.Face7x13, Dot: fixed.P(7, 17)}).DrawString(text)
		return m
	}
	bar := picture(90, 30, color.White, color.Black, "")
	draw.Draw(bar, bar.Rect.Inset(6), image.Black, image.Point{}, draw.Src)
	for name, c := range map[string]struct {
		picture image.Image
		isPrint bool
	}{
		"strip":          {picture(30, 14, color.White, color.Black, "Ng"), true},
		"faint strip":    {picture(90, 14, color.White, color.Gray{200}, "1111"), true},
		"white on clear": {picture(90, 14, color.Transparent, color.White, "Ana Ruiz"), true},
		"page":           {picture(400, 300, color.White, color.Black, "Ana Ruiz, 078-05-1120"), true},
		"blank":          {picture(400, 300, color.White, color.Black, ""), false},
		"bar":            {bar, false},
	} {
		if _, err := Choose(settings.OCRTesseract, "no-such-program").Words(t.Context(), c.picture); (err != nil) != c.isPrint {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
