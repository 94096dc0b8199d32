package pixmapedit

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
)

// A gifWriter works each frame out anew from what is to be shown. The source's frames hold only what
// changes, so a later one can have the shape of the words that it wipes.
type gifWriter struct {
	source *pixmap.File
	file   gif.GIF
	last   *image.NRGBA
}

func (w *gifWriter) add(frame pixmap.Frame, picture image.Image) error {
	whole := pixmap.ToNRGBA(picture)
	area := whole.Rect
	switch {
	case w.last == nil:
	case whole.Opaque():
		area = changedArea(w.last, whole)
	default: // only wiping the frame before can make pixels transparent again
		previous := len(w.file.Image) - 1
		w.file.Image[previous], w.file.Disposal[previous] = withPalette(w.last, area), gif.DisposalBackground
	}
	w.file.Image = append(w.file.Image, withPalette(whole, area))
	w.file.Delay = append(w.file.Delay, frame.Milliseconds/10)
	w.file.Disposal = append(w.file.Disposal, gif.DisposalNone)
	w.last = whole
	return nil
}

// changedArea is never empty.
func changedArea(before, after *image.NRGBA) (area image.Rectangle) {
	for y := range after.Rect.Dy() {
		for x := range after.Rect.Dx() {
			if before.NRGBAAt(x, y) != after.NRGBAAt(x, y) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return cmp.Or(area, image.Rect(0, 0, 1, 1))
}

// withPalette returns an area of a picture in its own colours or, if it has too many, in the commonest.
func withPalette(picture *image.NRGBA, area image.Rectangle) *image.Paletted {
	const mostColours = 256
	counts := map[color.NRGBA]int{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			counts[picture.NRGBAAt(x, y)]++
		}
	}
	number := func(c color.NRGBA) int { return int(c.R)<<16 | int(c.G)<<8 | int(c.B) }
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.NRGBA) int {
		return cmp.Or(cmp.Compare(a.A, b.A), counts[b]-counts[a], number(a)-number(b)) // the transparent one first
	})
	out := image.NewPaletted(area, nil)
	for _, c := range colours[:min(len(colours), mostColours)] {
		out.Palette = append(out.Palette, c)
	}
	indexes := make(map[color.NRGBA]uint8, len(colours))
	for _, c := range colours {
		indexes[c] = uint8(out.Palette.Index(c))
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			out.SetColorIndex(x, y, indexes[picture.NRGBAAt(x, y)])
		}
	}
	return out
}

func (w *gifWriter) finish() ([]byte, error) {
	const once = -1
	if w.source.Plays > 0 {
		w.file.LoopCount = cmp.Or(w.source.Plays-1, once)
	}
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &w.file)
	return file.Bytes(), err
}
