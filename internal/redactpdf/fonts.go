package redact

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdfedit/fontprune"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// fontUses says which glyphs go and which stay. It returns nothing if every
// letter that goes is still shown somewhere, which a few pages usually settle.
func fontUses(ctx context.Context, env *job.Env, survey *diagnose.Survey, plans []*plan, holdings []diagnose.Holding) ([]fontprune.Use, error) {
	removed, kept, others := content.Usage{}, content.Usage{}, survey.AllPages()
	for _, p := range plans {
		merge(removed, p.removed)
		merge(kept, p.kept)
		others[p.index] = -1
	}
	for i := range holdings {
		if h := &holdings[i]; h.IsLeftOver() || h.Class == diagnose.Unused {
			merge(removed, h.Glyphs)
		} else {
			merge(kept, h.Glyphs)
		}
	}
	for face := range removed { // a font of an earlier revision goes whole
		if number := face.Dict.Number(); face.Dict.IsNull() || number != 0 && survey.PDF.Object(number).Identity() != face.Dict.Identity() {
			delete(removed, face)
		}
	}
	var mu sync.Mutex
	settled := errors.New("every glyph is still in use")
	if covers(kept, removed) {
		return nil, nil
	}
	others = slices.DeleteFunc(others, func(page int) bool { return page < 0 })
	err := survey.Each(ctx, env, others, func(int) diagnose.Depth { return diagnose.Glyphs }, func(page *diagnose.Page) error {
		shown := content.Usage{}
		shown.Add(page.Scene, func(int32) bool { return true })
		mu.Lock()
		defer mu.Unlock()
		if merge(kept, shown); covers(kept, removed) {
			return settled
		}
		return nil
	})
	if errors.Is(err, settled) {
		return nil, nil
	}
	var uses []fontprune.Use
	for face, glyphs := range kept {
		uses = append(uses, fontprune.Use{Font: face, Kept: slices.Collect(maps.Keys(glyphs))})
	}
	for face, glyphs := range removed {
		uses = append(uses, fontprune.Use{Font: face, Removed: slices.Collect(maps.Keys(glyphs))})
	}
	return uses, err
}

func merge(into, from content.Usage) {
	for face, glyphs := range from {
		if into[face] == nil {
			into[face] = maps.Clone(glyphs)
		} else {
			maps.Copy(into[face], glyphs)
		}
	}
}

func covers(kept, removed content.Usage) bool {
	for face, glyphs := range removed {
		for glyph := range glyphs {
			if !kept[face][glyph] {
				return false
			}
		}
	}
	return true
}

func pruneFonts(survey *diagnose.Survey, uses []fontprune.Use, record *record) {
	if len(uses) > 0 && len(fontprune.Prune(survey.PDF, uses, survey.IsWhole())) > 0 {
		record.fontsKept = true
	}
}
