package sight

import (
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
)

// lettering is the filled subpaths that look like a row of letters.
type lettering struct {
	outlines []outline
	paints   map[content.Source]bool
}

type outline struct {
	paint, subpath int32
	bounds         geom.Rect
}

// findLettering looks for chains of small, intricate shapes of several kinds,
// each beside the last. Plot symbols and bullets are all of one kind.
func findLettering(scene *content.Scene) *lettering {
	found := &lettering{paints: map[content.Source]bool{}}
	var chain []outline
	kinds, intricate := map[int32]bool{}, 0
	finish := func() {
		if len(kinds) >= content.LeastLetters && 2*intricate >= len(chain) {
			found.outlines = append(found.outlines, chain...)
			for _, o := range chain {
				found.paints[scene.Paints[o.paint].Source] = true
			}
		}
		chain, intricate = chain[:0], 0
		clear(kinds)
	}
	for i := range scene.Paints {
		p := &scene.Paints[i]
		for n := p.First; n < p.Last && p.Kind == content.Fill; n++ {
			sub := scene.Subpaths[n]
			bounds := geom.Bounds(scene.Outline(sub)...)
			size := max(bounds.Width(), bounds.Height())
			if size > 72 {
				continue
			}
			if len(chain) > 0 && !beside(chain[len(chain)-1].bounds, bounds) {
				finish()
			}
			chain = append(chain, outline{int32(i), n, bounds})
			if points := sub.Last - sub.First; points >= content.LetterPoints && size >= 2 {
				kinds[points], intricate = true, intricate+1
			}
		}
	}
	finish()
	return found
}

func beside(a, b geom.Rect) bool {
	return a.Grow(max(a.Width(), a.Height(), b.Width(), b.Height(), 6)).Touches(b)
}

func (j *judge) lettering() *lettering {
	if j.letters == nil {
		j.letters = findLettering(j.scene)
	}
	return j.letters
}

func (j *judge) isLetters(p *content.Paint) bool {
	return p.Kind == content.Fill && !p.IsRect && j.lettering().paints[p.Source]
}
