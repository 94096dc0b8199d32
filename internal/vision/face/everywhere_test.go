package face

import (
	"image"
	"image/draw"
	"testing"
)

func TestEveryViewMapsBackToThePicture(t *testing.T) {
	picture, patch := image.NewGray(image.Rect(10, 20, 1610, 1020)), image.Rect(700, 420, 800, 560)
	draw.Draw(picture, patch, image.White, image.Point{}, draw.Src)
	for _, v := range viewsOf(picture.Rect) {
		if !patch.In(v.area) {
			continue
		}
		var lit image.Rectangle
		drawn := v.draw(picture).(*image.RGBA)
		for i := 0; i < len(drawn.Pix); i += 4 {
			if x, y := i%drawn.Stride/4, i/drawn.Stride; drawn.Pix[i] > 128 {
				lit = lit.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if got := v.inPicture(lit); !got.In(patch.Inset(-2)) || !patch.Inset(2).In(got) {
			t.Errorf("%+v: got %v", v, got)
		}
	}
}
