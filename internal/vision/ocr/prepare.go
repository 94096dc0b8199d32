package ocr

import (
	"image"
	"math"

	"golang.org/x/image/draw"
)

const (
	goodDPI    = 300
	enoughDPI  = 190
	margin     = 16 // Tesseract misses letters that touch the edge
	smallSide  = 400
	maxScale   = 4
	maxSide    = 32000 // Tesseract's coordinates have 16 bits
	maxUpscale = 12e6  // pixels; an image this large has its detail, whatever size it is shown at
)

// A sheet is an image as Tesseract likes it: dark on light, large enough, with a margin.
type sheet struct {
	img    *image.Gray
	dpi    int
	small  bool // too small to have a page layout
	source image.Rectangle
	inner  image.Rectangle // where the source went
}

func prepare(src *image.Gray, dpi float64) *sheet {
	if !(dpi > 0) {
		dpi = enoughDPI
	}
	w, h := float64(src.Rect.Dx()), float64(src.Rect.Dy())
	scale := 1.0
	if dpi < enoughDPI {
		scale = goodDPI / dpi
	}
	scale = max(scale, 64/min(w, h)) // a single line, however finely it is shown
	if scale = min(scale, maxScale, math.Sqrt(maxUpscale/(w*h))); scale < 1.3 {
		scale = 1
	}
	scale = min(scale, maxSide/max(w, h))

	s := &sheet{source: src.Rect, dpi: int(min(max(dpi*scale, 150), 600)), small: min(w, h) < smallSide}
	s.inner = image.Rect(0, 0, int(math.Ceil(w*scale)), int(math.Ceil(h*scale))).Add(image.Pt(margin, margin))
	s.img = image.NewGray(s.inner.Inset(-margin))
	paper := medianShade(src)
	for i := range s.img.Pix {
		s.img.Pix[i] = paper
	}
	s.place(src)
	if paper < 100 {
		for i := range s.img.Pix {
			s.img.Pix[i] ^= 0xFF
		}
	}
	return s
}

func (s *sheet) place(src *image.Gray) {
	if s.inner.Size() == src.Rect.Size() {
		for y := range src.Rect.Dy() {
			copy(s.img.Pix[s.img.PixOffset(margin, margin+y):], src.Pix[y*src.Stride:][:src.Rect.Dx()])
		}
		return
	}
	scaled := image.NewRGBA(s.inner) // the only destination with a fast path
	draw.CatmullRom.Scale(scaled, s.inner, src, src.Rect, draw.Src, nil)
	for y := range s.inner.Dy() {
		row := s.img.Pix[s.img.PixOffset(margin, margin+y):][:s.inner.Dx()]
		for x := range row {
			row[x] = scaled.Pix[y*scaled.Stride+4*x]
		}
	}
}

func medianShade(img *image.Gray) byte {
	var counts [256]int
	for y := range img.Rect.Dy() {
		for _, shade := range img.Pix[y*img.Stride:][:img.Rect.Dx()] {
			counts[shade]++
		}
	}
	shade := 255
	for seen := counts[shade]; 2*seen < img.Rect.Dx()*img.Rect.Dy(); seen += counts[shade] {
		shade--
	}
	return byte(shade)
}

// original maps a box on the sheet to the source image, rounding outward.
func (s *sheet) original(box image.Rectangle) image.Rectangle {
	box = box.Intersect(s.inner).Sub(s.inner.Min)
	from, to := s.inner.Size(), s.source.Size()
	box = image.Rect(box.Min.X*to.X/from.X, box.Min.Y*to.Y/from.Y,
		(box.Max.X*to.X+from.X-1)/from.X, (box.Max.Y*to.Y+from.Y-1)/from.Y)
	return box.Add(s.source.Min).Intersect(s.source)
}

// An orientation gives the steps in an image that lead right and down on the page.
type orientation struct{ along, down image.Point }

// turned returns the orientation of text that is a quarter turn clockwise from o's.
func (o orientation) turned() orientation { return orientation{o.down, o.along.Mul(-1)} }

func (o orientation) uprightSize(size image.Point) image.Point {
	if o.along.X == 0 {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// corner maps a point between the pixels of the upright image to the image of the given size.
func (o orientation) corner(p, size image.Point) image.Point {
	start := o.along.Add(o.down)
	start = image.Pt(max(-start.X, 0)*size.X, max(-start.Y, 0)*size.Y)
	return start.Add(o.along.Mul(p.X)).Add(o.down.Mul(p.Y))
}

// undo maps a box in the upright image back to the image of the given size.
func (o orientation) undo(box image.Rectangle, size image.Point) image.Rectangle {
	return image.Rectangle{o.corner(box.Min, size), o.corner(box.Max, size)}.Canon()
}

// apply returns img turned upright.
func (o orientation) apply(img *image.Gray) *image.Gray {
	if o.along.X == 1 && o.down.Y == 1 {
		return img
	}
	size := o.uprightSize(img.Rect.Size())
	out := image.NewGray(image.Rectangle{Max: size})
	first := o.undo(image.Rect(0, 0, 1, 1), img.Rect.Size()).Min
	step := o.along.Y*img.Stride + o.along.X
	for y := range size.Y {
		start := first.Add(o.down.Mul(y))
		from := img.PixOffset(start.X, start.Y)
		for x := range size.X {
			out.Pix[y*out.Stride+x] = img.Pix[from+x*step]
		}
	}
	return out
}
