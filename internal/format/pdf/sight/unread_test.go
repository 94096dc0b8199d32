package sight

import (
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

func TestOnlySmallPrintOnATypesetPageIsInAFigure(t *testing.T) {
	for name, c := range map[string]struct {
		height  float64
		typeset int
		want    bool
	}{
		"an axis's label":        {6, 2000, true},
		"a handwritten note":     {14, 2000, false},
		"a scan's smudged print": {6, 80, false},
	} {
		line := ocr.Unread{Quad: geom.Rect{X1: 100, Y1: c.height}.Quad()}
		if got := (Unread{Writing: []ocr.Unread{line}, typeset: c.typeset}).IsInFigure(); got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}
