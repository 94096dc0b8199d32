package sight

import (
	"cmp"
	"image"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/vector"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

// sheet is part of a page drawn for reading.
type sheet struct {
	draw    func() *image.Gray
	toPage  geom.Matrix
	paintAt func(geom.Quad) int32 // the paint that a word at a place came from
	masked  bool                  // it shows what a picture's mask hides
}

// blankSheet returns white paper for an area, at 300 dpi unless that would be huge.
func blankSheet(area geom.Rect) (paper func() *image.Gray, toPixels geom.Matrix) {
	area = area.Grow(4)
	scale := min(300.0/72, math.Sqrt(12e6/area.Area()), 16000/max(area.Width(), area.Height()))
	return func() *image.Gray {
		gray := image.NewGray(image.Rect(0, 0, int(area.Width()*scale)+1, int(area.Height()*scale)+1))
		draw.Draw(gray, gray.Rect, image.White, image.Point{}, draw.Src)
		return gray
	}, geom.Matrix{scale, 0, 0, -scale, -area.X0 * scale, area.Y1 * scale}
}

// imageSheet is an image's own pixels.
func imageSheet(pixels *raster.Image, placed *content.Placement, paint int32) *sheet {
	toUnit, _ := raster.ToPixels(pixels.Width, pixels.Height).Invert()
	return &sheet{draw: pixels.Gray, toPage: toUnit.Then(placed.Matrix), paintAt: func(geom.Quad) int32 { return paint }}
}

// sortPictures parts the images that are read alone, at their own resolution, from the pieces that are read together:
// the strips or tiles of one scan and, among many images, small ones and stencils, which may be single letters.
func sortPictures(scene *content.Scene, images []int32) (whole, pieces []int32) {
	const few, smallSide, mostWhole = 4, 100, 64 // images; pixels; images
	for _, i := range images {
		placed := scene.Paints[i].Image
		isSmall := min(placed.Key("Width").Int(), placed.Key("Height").Int()) < smallSide
		mayBeLetter := len(images) > few && (isSmall || placed.Key("ImageMask").Bool())
		if mayBeLetter || len(whole) == mostWhole || abutsAnother(scene, i) {
			pieces = append(pieces, i)
		} else {
			whole = append(whole, i)
		}
	}
	return whole, pieces
}

// abutsAnother reports whether an image shares a whole side with another.
func abutsAnother(scene *content.Scene, image int32) bool {
	const slack = 2 // points
	a := scene.Paints[image].Bounds
	meet := func(x, y float64) bool { return math.Abs(x-y) < slack }
	return slices.ContainsFunc(scene.PaintsNear(a.Grow(slack)), func(i int32) bool {
		b := scene.Paints[i].Bounds
		isStacked := meet(a.X0, b.X0) && meet(a.X1, b.X1) && (meet(a.Y0, b.Y1) || meet(a.Y1, b.Y0))
		isBeside := meet(a.Y0, b.Y0) && meet(a.Y1, b.Y1) && (meet(a.X0, b.X1) || meet(a.X1, b.X0))
		return i != image && isImage(scene.Paints[i]) && (isStacked || isBeside)
	})
}

// pictureSheet draws images where they are on the page, or returns nil if the
// result holds nothing like text.
func (p *pageReader) pictureSheet(images []int32) *sheet {
	const thin, long = 12, 40 // pixels; such a strip holds too little of a letter to tell
	scene, area, worthReading := p.scene, geom.Nowhere(), false
	for _, i := range images {
		found, err := p.pictures.decode(scene.Paints[i].Image.Value)
		p.report(err)
		if err == nil && !found.isFill() {
			area = area.Union(scene.Paints[i].Bounds)
			isSliver := min(found.Width, found.Height) < thin && max(found.Width, found.Height) > long
			worthReading = worthReading || isSliver && !found.isFlat() || found.isWorthReading(p.Reader)
		}
	}
	area = area.Intersect(scene.Page.MediaBox.Grow(scene.Page.MediaBox.Height()))
	if area.Empty() || !worthReading {
		return nil
	}
	paper, toPixels := blankSheet(area)
	toPage, _ := toPixels.Invert()
	return &sheet{
		draw:    func() *image.Gray { return drawPictures(paper(), toPixels, scene, p.pictures, images) },
		toPage:  toPage,
		paintAt: func(word geom.Quad) int32 { return pieceAt(scene, images, word) },
	}
}

// pieceAt returns the last of the images that a word lies in, so that the other strips of a scan do not cover it.
func pieceAt(scene *content.Scene, images []int32, word geom.Quad) int32 {
	const fewestPixels = 64 // fewer make a fill
	for _, i := range slices.Backward(scene.PaintsNear(word.Bounds())) {
		paint := &scene.Paints[i]
		_, isPiece := slices.BinarySearch(images, i)
		if !isPiece || paint.Image.Key("Width").Int()*paint.Image.Key("Height").Int() <= fewestPixels {
			continue
		}
		if paint.Bounds.Contains(centreOf(word)) || abutsAnother(scene, i) {
			return i
		}
	}
	return images[len(images)-1]
}

func drawPictures(paper *image.Gray, toPixels geom.Matrix, scene *content.Scene, pictures *Pictures, images []int32) *image.Gray {
	var last *picture
	var source *image.Gray
	for _, i := range images {
		placed := scene.Paints[i].Image
		found, err := pictures.decode(placed.Value)
		if err != nil || found.isFill() { // that could only hide what is under it
			continue
		}
		if found != last {
			last, source = found, found.Gray()
		}
		toUnit, _ := raster.ToPixels(found.Width, found.Height).Invert()
		if m := toUnit.Then(placed.Matrix).Then(toPixels); m.Det() != 0 {
			darken(paper, m, source)
		}
	}
	return paper
}

// darken draws source so that it adds ink but never wipes any out, as the layers of a scan do.
func darken(paper *image.Gray, m geom.Matrix, source *image.Gray) {
	size := source.Rect.Size()
	b := geom.Rect{X1: float64(size.X), Y1: float64(size.Y)}.Quad().Transform(m).Bounds().
		Intersect(geom.Rect{X1: float64(paper.Rect.Dx()), Y1: float64(paper.Rect.Dy())})
	if b.Empty() {
		return
	}
	layer := image.NewRGBA(image.Rect(int(b.X0), int(b.Y0), int(math.Ceil(b.X1)), int(math.Ceil(b.Y1))))
	draw.ApproxBiLinear.Transform(layer, f64.Aff3{m[0], m[2], m[4], m[1], m[3], m[5]}, source, source.Rect, draw.Src, nil)
	for y := layer.Rect.Min.Y; y < layer.Rect.Max.Y; y++ {
		from, to := layer.Pix[layer.PixOffset(layer.Rect.Min.X, y):], paper.Pix[paper.PixOffset(layer.Rect.Min.X, y):]
		for x := range layer.Rect.Dx() {
			if from[4*x+3] != 0 {
				to[x] = min(to[x], from[4*x])
			}
		}
	}
}

// outlineSheet draws letters that are paths in black on white, or returns nil if there are none.
func outlineSheet(scene *content.Scene, outlines []outline) *sheet {
	area := geom.Nowhere()
	for _, o := range outlines {
		area = area.Union(o.bounds)
	}
	if area = area.Intersect(scene.Page.MediaBox); area.Empty() {
		return nil
	}
	paper, toPixels := blankSheet(area)
	toPage, _ := toPixels.Invert()
	return &sheet{
		draw: func() *image.Gray {
			gray := paper()
			for _, o := range outlines {
				if area.Encloses(o.bounds) {
					invert(gray, scene.Outline(scene.Subpaths[o.subpath]), toPixels)
				}
			}
			return gray
		},
		toPage: toPage,
		paintAt: func(word geom.Quad) int32 {
			at := centreOf(word)
			nearest := slices.MinFunc(outlines, func(a, b outline) int {
				return cmp.Compare(a.bounds.Centre().Sub(at).Len(), b.bounds.Centre().Sub(at).Len())
			})
			return nearest.paint
		},
	}
}

// invert flips the pixels inside a polygon, so that a letter's counter cuts a hole in it.
func invert(gray *image.Gray, points []geom.Point, toPixels geom.Matrix) {
	b := geom.Bounds(points...).Quad().Transform(toPixels).Bounds()
	rect := image.Rect(int(b.X0), int(b.Y0), int(b.X1)+1, int(b.Y1)+1).Intersect(gray.Rect)
	pen := vector.NewRasterizer(rect.Dx(), rect.Dy())
	for i, p := range points {
		p = toPixels.Apply(p)
		if x, y := float32(p.X)-float32(rect.Min.X), float32(p.Y)-float32(rect.Min.Y); i == 0 {
			pen.MoveTo(x, y)
		} else {
			pen.LineTo(x, y)
		}
	}
	pen.ClosePath()
	cover := image.NewAlpha(pen.Bounds())
	pen.Draw(cover, cover.Rect, image.Opaque, image.Point{})
	for y := range rect.Dy() {
		row := gray.Pix[gray.PixOffset(rect.Min.X, rect.Min.Y+y):]
		for x, share := range cover.Pix[y*cover.Stride:][:rect.Dx()] {
			row[x] = uint8(int(row[x]) + (255-2*int(row[x]))*int(share)/255)
		}
	}
}
