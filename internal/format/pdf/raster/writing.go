package raster

import (
	"image"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// LooksLikeText reports whether the image could hold writing, as vision.LooksLikeText judges it.
func (m *Image) LooksLikeText() bool {
	return vision.LooksLikeText(sampler{m, sync.OnceValue(m.paper)})
}

// A sampler converts only the pixels that vision asks for.
type sampler struct {
	image *Image
	paper func() uint8
}

func (s sampler) Size() image.Point           { return image.Pt(s.image.Width, s.image.Height) }
func (s sampler) Shades(step int) *image.Gray { return s.image.shades(step, s.paper()) }
func (s sampler) HasDetail() bool             { return s.image.Patch(geom.UnitSquare().Quad()).Detail }
