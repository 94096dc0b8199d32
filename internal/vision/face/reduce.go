package face

import (
	"image"
	"image/draw"
)

// reduce averages a picture, as it looks on white, into rows of blue, green and red from 0 to 255.
// What it does not reach is black. It converts one row at a time, so that a large picture is never copied.
func reduce(values []float32, width int, picture image.Image, reduction float64) {
	bounds := picture.Bounds()
	counts := make([]float32, len(values)/3)
	row := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	clear(values)
	for y := range bounds.Dy() {
		draw.Draw(row, row.Rect, picture, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		start := int(float64(y)/reduction) * width
		for x := range bounds.Dx() {
			pixel, at := row.Pix[4*x:][:4], start+int(float64(x)/reduction)
			paper := float32(255 - pixel[3])
			for channel := range 3 {
				values[3*at+channel] += float32(pixel[2-channel]) + paper
			}
			counts[at]++
		}
	}
	for i := range values {
		values[i] /= max(counts[i/3], 1)
	}
}
