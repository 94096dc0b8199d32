package pdf

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
)

// What it takes for hidden text to stand in a gap of a visible line.
const (
	// neighbourEms is the farthest that the next visible glyph can be: a wide word space, but no column gap.
	neighbourEms = 1.5
	// Text that is shrunkenBy times smaller than its neighbour has left its old room
	// empty, so the word after it may be as far as shrunkenEms.
	shrunkenBy, shrunkenEms = 4, 30
	// smallPrint is the type size, in points, up to which producers sign their files at the end of a line.
	smallPrint = 2
)

// hiddenOn lists the covered pictures of a page, and then its hidden text.
func hiddenOn(page *Page) []doc.HiddenSpan {
	var covers []doc.HiddenSpan
	for _, cover := range page.Covers {
		hiding := doc.CoveredPicture
		if cover.Outlines {
			hiding = doc.CoveredOutlines
		}
		covers = append(covers, doc.HiddenSpan{Hiding: hiding, Area: &cover.Quad})
	}
	spans := hiddenText(page)
	noteStamps(page, spans)
	return append(covers, spans...)
}

// noteStamps finds the text in the colour of its patch that was printed on the patch afterwards.
// No visible text has its size, and the patch was not cut to its size, as a highlight is.
func noteStamps(page *Page, spans []doc.HiddenSpan) {
	const leastSpare = 1.3 // how many times wider and higher than a label its patch is
	if !slices.ContainsFunc(spans, func(h doc.HiddenSpan) bool { return h.Hiding == doc.SameColour }) {
		return
	}
	sizeOf := func(run *content.Run) int { return int(math.Round(4 * run.Size)) } // to a quarter of a point
	shownSizes := map[int]bool{}
	for i := range page.Scene.Glyphs {
		g := &page.Scene.Glyphs[i]
		if run := &page.Scene.Runs[g.Run]; !g.Space && run.Picture == 0 && page.Cause(int32(i)) == doc.Visible {
			shownSizes[sizeOf(run)] = true
		}
	}
	patches := indexMarks(page.Patches)
	for i := range spans {
		h := &spans[i]
		items := page.Between(int(h.Start), int(h.End))
		if h.Hiding != doc.SameColour || len(items) == 0 {
			continue
		}
		run, text := &page.Scene.Runs[page.Glyph(items[0]).Run], h.Area.Bounds()
		hasRoom := func(patch sight.Mark) bool {
			return patch.Bounds.Contains(text.Centre()) && patch.Bounds.Area() > leastSpare*leastSpare*text.Area()
		}
		h.Stamped = !shownSizes[sizeOf(run)] && patches.anyAt(text, hasRoom)
	}
}

func hiddenText(page *Page) []doc.HiddenSpan {
	if page.Causes == nil {
		return nil
	}
	var spans []doc.HiddenSpan
	for _, line := range page.Lines {
		items := page.Items[line.First:line.Last]
		for first := 0; first < len(items); first++ {
			cause := page.Cause(items[first].Glyph)
			if cause == doc.Visible {
				continue
			}
			last := first
			for i := first + 1; i < len(items); i++ {
				next := page.Cause(items[i].Glyph)
				if next != doc.Visible && next.Deliberate() == cause.Deliberate() {
					last, cause = i, sight.Stronger(cause, next)
				} else if !page.Glyph(items[i]).Space {
					break
				}
			}
			spans = append(spans, spansIn(page, items, first, last+1, cause)...)
			first = last
		}
	}
	// Glyphs that overprint each other share their text, so their spans can overlap.
	bounds := func(h doc.HiddenSpan) (int, int) { return int(h.Start), int(h.End) }
	spans = span.Merge(spans, bounds, func(into *doc.HiddenSpan, next doc.HiddenSpan, end int) {
		into.End, into.Hiding = int32(end), sight.Stronger(into.Hiding, next.Hiding)
		into.InGap = into.InGap || next.InGap
	})
	takeInBreaks(page, spans)
	return spans
}

// takeInBreaks extends hidden text that is printed over a word, or squeezed into one, to the spaces and
// line ends that laying it out put there. The page's text without it then has the word whole, as a reader does.
func takeInBreaks(page *Page, spans []doc.HiddenSpan) {
	isBreak := func(from, to int32) bool { return strings.TrimSpace(page.Text[from:to]) == "" }
	for len(spans) > 0 {
		n := 1
		for n < len(spans) && isBreak(spans[n-1].End, spans[n].Start) {
			n++
		}
		group := spans[:n]
		spans = spans[n:]
		start := len(strings.TrimRight(page.Text[:group[0].Start], " \t\n"))
		end := len(page.Text) - len(strings.TrimLeft(page.Text[group[len(group)-1].End:], " \t\n"))
		if !interruptsWord(page, start, end, group) {
			continue
		}
		group[0].Start, group[len(group)-1].End = int32(start), int32(end)
		for i := 1; i < len(group); i++ {
			group[i-1].End = group[i].Start
		}
	}
}

// interruptsWord reports whether the glyphs on each side of Text[start:end] are
// as close as the letters of a word, but for the room that tiny text takes.
func interruptsWord(page *Page, start, end int, hidden []doc.HiddenSpan) bool {
	before, after := page.Between(start-1, start), page.Between(end, end+1)
	if len(before) == 0 || len(after) == 0 {
		return false
	}
	left, right := page.Glyph(before[len(before)-1]), page.Glyph(after[0])
	run := &page.Scene.Runs[left.Run]
	room := layout.WordGap * run.Size
	for _, h := range hidden {
		if h.Hiding.Deliberate() {
			return false
		}
		if h.Hiding == doc.Tiny {
			room += h.Area[1].Sub(h.Area[0]).Len()
		}
	}
	return right.Origin.Sub(left.Origin.Add(run.Along.Scale(left.Extent()))).Len() <= room
}

// spansIn returns a span for each stretch of line[first:last] between wide gaps.
func spansIn(page *Page, line []layout.Item, first, last int, cause doc.Hiding) []doc.HiddenSpan {
	var spans []doc.HiddenSpan
	for _, stretch := range page.Stretches(line[first:last]) {
		lead, quad := stretch.Items[0], stretch.Quad
		hidden := doc.HiddenSpan{Span: doc.Span{Start: lead.Start, End: lead.End}, Hiding: cause, Area: &quad}
		for _, item := range stretch.Items {
			if !page.Glyph(item).Space {
				hidden.End = item.End
			}
		}
		// Clipping and cropping cut lines short all the time, so like small print they count only in mid-line.
		run := &page.Scene.Runs[page.Glyph(lead).Run]
		countsAtEnd := cause != doc.Clipped && cause != doc.OffPage && run.Size > smallPrint
		if cause == doc.SwitchedOff && !holdsWord(page.Text[hidden.Start:max(hidden.Start, hidden.End)]) {
			countsAtEnd = false // layers that take turns are numbered side by side
		}
		before := hasVisibleNeighbour(page, slices.Backward(line[:first]), quad, false)
		after := hasVisibleNeighbour(page, slices.All(line[last:]), quad, true)
		inLine := before && after
		if countsAtEnd {
			inLine = before || after
		}
		hidden.InPicture = run.Picture > 0
		hidden.InGap = inLine && !hidden.InPicture && !page.InWatermark[lead.Glyph]
		if hidden.End > hidden.Start {
			spans = append(spans, hidden)
		}
	}
	return spans
}

func holdsWord(text string) bool {
	return slices.ContainsFunc(slices.Collect(doc.Words(text)), doc.IsSubstantial)
}

// hasVisibleNeighbour reports whether the first glyph among items is real, visible text close to a box.
func hasVisibleNeighbour(page *Page, items iter.Seq2[int, layout.Item], box geom.Quad, follows bool) bool {
	for _, item := range items {
		g := page.Glyph(item)
		if g.Space {
			continue
		}
		run, ems := &page.Scene.Runs[g.Run], neighbourEms
		if follows && run.Size > shrunkenBy*box[3].Sub(box[0]).Len() {
			ems = shrunkenEms
		}
		isNear := page.Scene.Quad(g).Bounds().Grow(ems * run.Size).Touches(box.Bounds())
		return isNear && page.Cause(item.Glyph) == doc.Visible && run.Picture == 0
	}
	return false
}
