package diagnose

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
)

// Hidden is text on one line, Text[Start:End] of its page, that a reader cannot see.
type Hidden struct {
	Start, End int
	Cause      doc.Hiding
	Quad       geom.Quad
	// Telling says that it holds a word or number, not just punctuation, a
	// placeholder, or the edge of a word that a mark happens to reach.
	Telling bool
	// InGap says that it stands where a visible line has room for it.
	InGap bool
}

func hiddenOn(page *Page) []Hidden {
	if page.Causes == nil {
		return nil
	}
	var spans []Hidden
	for _, line := range page.Lines {
		items := page.Items[line.First:line.Last]
		for first := 0; first < len(items); first++ {
			cause := page.Cause(items[first].Glyph)
			if cause == doc.Visible {
				continue
			}
			last := first
			for i := first + 1; i < len(items); i++ {
				if next := page.Cause(items[i].Glyph); next != doc.Visible && next.Deliberate() == cause.Deliberate() {
					last, cause = i, sight.Stronger(cause, next)
				} else if !page.Glyph(items[i]).Space {
					break
				}
			}
			spans = append(spans, hiddenSpan(page, items, first, last+1, cause)...)
			first = last
		}
	}
	return spans
}

func hiddenSpan(page *Page, line []layout.Item, first, last int, cause doc.Hiding) []Hidden {
	var spans []Hidden
	for _, stretch := range page.Stretches(line[first:last]) {
		start, end := int(stretch.Items[0].Start), int(stretch.Items[0].End)
		for _, item := range stretch.Items {
			if !page.Glyph(item).Space {
				end = int(item.End)
			}
		}
		span := Hidden{Start: start, End: end, Cause: cause, Quad: stretch.Quad, Telling: isTelling(page.Text, start, end)}
		// Clipping and cropping cut lines short all the time, and producers sign off
		// in minute type: those count only in the middle of a line.
		run := &page.Scene.Runs[page.Glyph(stretch.Items[0]).Run]
		endCounts := cause != doc.Clipped && cause != doc.OffPage && run.Size > 2
		before, after := seenBeside(page, line[:first], -1, stretch.Quad), seenBeside(page, line[last:], 1, stretch.Quad)
		span.InGap = run.Picture == 0 && (before && after || (before || after) && endCounts)
		if end > start {
			spans = append(spans, span)
		}
	}
	return spans
}

// seenBeside reports whether the nearest glyph in one direction is seen and close to a box.
func seenBeside(page *Page, items []layout.Item, direction int, box geom.Quad) bool {
	walk := slices.All(items)
	if direction < 0 {
		walk = slices.Backward(items)
	}
	for _, item := range walk {
		if g := page.Glyph(item); !g.Space {
			reach := 1.5 * page.Scene.Runs[g.Run].Size
			if direction > 0 && page.Scene.Runs[g.Run].Size > 4*box[3].Sub(box[0]).Len() {
				reach *= 20 // shrunken text leaves its old room empty
			}
			return page.Cause(item.Glyph) == doc.Visible && page.Scene.Runs[g.Run].Picture == 0 && page.Scene.Quad(g).Bounds().Grow(reach).Touches(box.Bounds())
		}
	}
	return false
}

func (f *PageFacts) hiddenRanges() []detect.Finding {
	ranges := make([]detect.Finding, len(f.Hidden))
	for i, h := range f.Hidden {
		ranges[i] = detect.Finding{Kind: detect.Hidden, Start: h.Start, End: h.End, Confidence: 1, Rule: string(detect.Hidden)}
	}
	return ranges
}

// hiddenAt returns the hidden spans that overlap Text[start:end].
func (f *PageFacts) hiddenAt(start, end int) []Hidden {
	first, _ := slices.BinarySearchFunc(f.Hidden, start+1, func(h Hidden, at int) int { return h.End - at })
	last := first
	for last < len(f.Hidden) && f.Hidden[last].Start < end {
		last++
	}
	return f.Hidden[first:last]
}

// shownText returns the text with what is hidden blanked out.
func (f *PageFacts) shownText() string {
	if len(f.Hidden) == 0 {
		return f.Text
	}
	text := []byte(f.Text)
	for _, h := range f.Hidden {
		for i := h.Start; i < h.End; i++ {
			text[i] = ' '
		}
	}
	return string(text)
}
