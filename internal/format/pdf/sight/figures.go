package sight

import (
	"context"
	"image"
	"slices"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// A FigureFinder finds the barcodes and faces on the pages of one document. It is safe for concurrent use.
type FigureFinder struct {
	Vision   *vision.Reader
	Pictures *Pictures
	// inImages has a func() ([]vision.Figure, error) for each cos.Identity, so that a logo is searched once.
	inImages sync.Map
}

// On returns the figures on a page, in its space. The error is worded as the reason for a gap.
func (f *FigureFinder) On(ctx context.Context, scene *content.Scene) (figures []vision.Figure, failure error) {
	add := func(found []vision.Figure, toPage geom.Matrix, err error) {
		for _, figure := range found {
			figure.Quad = figure.Quad.Transform(toPage)
			figures = merged(figures, figure)
		}
		if err != nil {
			failure = err
		}
	}
	var images []int32
	for i := range scene.Paints {
		p := &scene.Paints[i]
		tile := scene.Streams[p.Stream].Tile
		isTexture := tile != nil && tile.Repeats // a stipple can look like a code
		if p.Kind == content.Image && !isTexture {
			images = append(images, int32(i))
			if isThinStrip(scene, int32(i)) {
				continue
			}
			found, err := f.inImage(ctx, p.Image.Value)
			add(found, p.Image.Matrix, err)
		}
	}
	if paper, toPage := f.joined(scene, images); paper != nil {
		found, err := f.Vision.Figures(ctx, paper)
		add(found, toPage, err)
	}
	for _, drawing := range drawnCodes(scene) {
		paper, toPage := drawing.draw(scene)
		add(vision.Barcodes(paper), toPage, nil)
	}
	return figures, failure
}

// isThinStrip reports whether an image is a slice of a larger one, in which the stems of letters pass for bars.
// It is searched only once the slices are joined.
func isThinStrip(scene *content.Scene, paint int32) bool {
	const thin = 32 // pixels
	placed := scene.Paints[paint].Image
	return min(placed.Key("Width").Int(), placed.Key("Height").Int()) < thin && abutsAnother(scene, paint)
}

// inImage returns the figures in an image's unit square. One that cannot be decoded is a gap already.
func (f *FigureFinder) inImage(ctx context.Context, v cos.Value) ([]vision.Figure, error) {
	find, _ := f.inImages.LoadOrStore(v.Identity(), sync.OnceValues(func() ([]vision.Figure, error) {
		pixels, err := f.Pictures.Image(v)
		if err != nil {
			return nil, nil //nolint:nilerr // see above
		}
		var picture image.Image = pixels.Gray()
		if f.Vision.SeeksFaces() {
			picture = pixels.Colours()
		}
		figures, err := f.Vision.Figures(ctx, picture)
		toUnit, _ := raster.ToPixels(pixels.Width, pixels.Height).Invert()
		for i := range figures {
			figures[i].Quad = figures[i].Quad.Transform(toUnit)
		}
		return figures, err
	}))
	return find.(func() ([]vision.Figure, error))()
}

// joined draws together the images that are the bands or tiles of one picture. It returns nil if there are none.
func (f *FigureFinder) joined(scene *content.Scene, images []int32) (_ *image.Gray, toPage geom.Matrix) {
	const seam = 1 // points
	var pieces []int32
	area := geom.Nowhere()
	for n := 1; n < len(images); n++ {
		a, b := scene.Paints[images[n-1]].Bounds, scene.Paints[images[n]].Bounds
		if a.Grow(seam).Touches(b) && !a.Grow(-seam).Touches(b) {
			pieces, area = append(pieces, images[n-1], images[n]), area.Union(a).Union(b)
		}
	}
	area = area.Intersect(scene.Page.MediaBox)
	if area.Empty() {
		return nil, toPage
	}
	paper, toPixels := blankSheet(area)
	toPage, _ = toPixels.Invert()
	return drawPictures(paper(), toPixels, scene, f.Pictures, slices.Compact(pieces)), toPage
}

// merged adds a figure to a list, or to the one in it that is the same thing seen another way.
func merged(figures []vision.Figure, next vision.Figure) []vision.Figure {
	box := next.Quad.Bounds()
	for i := range figures {
		known, knownBox := &figures[i], figures[i].Quad.Bounds()
		isSamePlace := 2*knownBox.Intersect(box).Area() > min(knownBox.Area(), box.Area())
		mayBeSame := known.Text == "" || next.Text == "" || known.Text == next.Text
		if known.Kind == next.Kind && isSamePlace && mayBeSame {
			if known.Text == "" {
				*known = next
			}
			known.Quad = knownBox.Union(box).Quad()
			return figures
		}
	}
	return append(figures, next)
}
