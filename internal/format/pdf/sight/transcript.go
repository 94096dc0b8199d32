package sight

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

// layer is the text of a page that may transcribe a picture.
type layer []layerText

// layerText is a run, or the part of one between wide gaps.
type layerText struct {
	bounds    geom.Rect
	paints    int32
	invisible bool
}

func textLayer(scene *content.Scene) layer {
	var texts layer
	for i := range scene.Runs {
		run := &scene.Runs[i]
		invisible := run.Mode == 3 || run.Style.Fill.Alpha == 0
		if !invisible && int(run.Paints) == len(scene.Paints) {
			continue
		}
		for first, last := run.First, run.First; last < run.Last; last++ {
			if last+1 == run.Last || scene.Glyphs[last+1].Kern < -1000 {
				bounds := scene.Quad(&scene.Glyphs[first]).Bounds().Union(scene.Quad(&scene.Glyphs[last]).Bounds())
				texts, first = append(texts, layerText{bounds, run.Paints, invisible}), last+1
			}
		}
	}
	return texts
}

// explains reports whether enough text is invisible over a picture, or hidden
// behind an opaque one, to be its transcript and not just a stamp.
func (l layer) explains(picture *content.Paint, index int32) bool {
	invisible, behind := 0.0, 0.0
	for _, text := range l {
		if shared := text.bounds.Intersect(picture.Bounds).Area(); text.invisible {
			invisible += shared
		} else if text.paints <= index {
			behind += shared
		}
	}
	return invisible > 0.01*picture.Bounds.Area() || behind > 0.1*picture.Bounds.Area() && picture.Bounds.Height() > 100 && !raster.HasMask(picture.Image.Value)
}

func (l layer) shadows(letter geom.Rect) bool {
	return slices.ContainsFunc(l, func(text layerText) bool { return text.invisible && text.bounds.Contains(letter.Centre()) })
}

// isBuried reports whether one of the next paints is an opaque picture over the
// whole of this one. A text layer then transcribes that, not this.
func isBuried(scene *content.Scene, index int) bool {
	const lookAhead = 8
	return slices.ContainsFunc(scene.Paints[index+1:min(index+1+lookAhead, len(scene.Paints))], func(p content.Paint) bool {
		return p.Kind == content.Image && !raster.HasMask(p.Image.Value) && p.Bounds.Grow(2).Encloses(scene.Paints[index].Bounds)
	})
}
