package redact

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
)

// plan is the edits to one page. Making it changes nothing, so pages are planned in parallel.
type plan struct {
	index       int
	streams     []streamPlan
	images      []imagePlan
	annotations []annotationPlan
	properties  []cos.Value          // named property lists that lose their text
	lookOwners  []content.Annotation // all of the page's
	ids         map[int]bool         // the marked content that lost something

	areas         []*area
	phrases       []string // what regions removed
	removed, kept content.Usage
	paths         int
	keepsLayout   bool
}

// area is a place that is cleared.
type area struct {
	quad   geom.Quad
	reason string
	glyphs []int32

	boxed bool
	// everything says that all in it goes, not just what spells out text.
	everything bool
	// It reaches Paints[from:below] and, of the images among them, only the one that only names, if any.
	from, below, only int32
	// pictured says that its text is also there as pixels or outlines.
	pictured bool
	// size is that of its type, if it is text on one line.
	size float64
	// rounded says that its width is no longer the text's.
	rounded bool
}

// planner is the working state for one plan.
type planner struct {
	*plan
	*diagnose.Page
	survey     *diagnose.Survey
	order      *Order
	underlines map[content.Subpath]bool // that went with their text
	gone       []bool                   // by glyph
	moved      map[int32]geom.Point     // the new origins of glyphs

	// These are made when first needed.
	pieces          []geom.Quad // of all lines
	pieceBounds     []geom.Rect // of pieces, mapped by pieceFrame
	pieceFrame      geom.Matrix
	itemOf          []int32 // by glyph, 1 + the index of its item
	annotationIndex *geom.Index
}

func (r *redaction) planPage(survey *diagnose.Survey, page *diagnose.Page, found *targets) (*plan, error) {
	scene, wanted := page.Scene, found.pages[page.Index]
	if len(scene.Problems) > 0 {
		return nil, fmt.Errorf("page %d cannot be redacted, so nothing was written: %s", page.Index+1, scene.Problems[0])
	}
	p := &planner{
		plan: &plan{index: page.Index, keepsLayout: r.KeepLayout, lookOwners: scene.Annotations, ids: map[int]bool{}, removed: content.Usage{}, kept: content.Usage{}},
		Page: page, survey: survey, order: &r.Order, gone: make([]bool, len(scene.Glyphs)), moved: map[int32]geom.Point{},
	}
	for _, stream := range scene.Streams {
		p.streams = append(p.streams, streamPlan{Stream: stream})
	}
	for _, region := range wanted.regions {
		p.addRegion(region.Shape(), r.reasonCode(region.Reason))
	}
	for _, f := range wanted.findings {
		p.addText(page.Between(f.Start, f.End), string(f.Kind))
	}
	p.addLeaks(wanted.leaks)
	p.addTwins()
	p.planAnnotations()
	if !r.KeepLayout {
		p.hideWidths()
	}
	p.clearAreas()
	p.planStandIns(found.terms)
	p.planRuns()
	p.planBoxes()
	p.removed.Add(scene, func(i int32) bool { return p.gone[i] })
	p.kept.Add(scene, func(i int32) bool { return !p.gone[i] })
	p.streams[0].Data = slices.Clone(p.streams[0].Data) // the interpreter reuses it
	return p.plan, nil
}

func (p *planner) newArea(quad geom.Quad, reason string) *area {
	a := &area{quad: quad, reason: reason, below: int32(len(p.Scene.Paints)), only: -1}
	p.areas = append(p.areas, a)
	return a
}

func (p *planner) addRegion(quad geom.Quad, reason string) {
	a := p.newArea(quad, reason)
	a.boxed, a.everything, a.glyphs = true, true, p.Scene.GlyphsIn(quad)
	for _, glyph := range a.glyphs {
		p.gone[glyph] = true
	}
	for _, items := range p.byLine(a.glyphs) {
		for _, stretch := range p.Stretches(items) {
			p.phrases = append(p.phrases, strings.TrimSpace(p.Text[stretch.Items[0].Start:stretch.Items[len(stretch.Items)-1].End]))
			// A region drawn closely round one piece of a line counts as that text.
			if size := p.runOf(stretch.Items[0].Glyph).Size; stretch.Quad.Bounds().Grow(0.7 * size).Encloses(quad.Bounds()) {
				a.size = size
				p.widen(a, stretch)
			}
		}
	}
}

// byLine returns the items of some glyphs in reading order, a list for each line.
func (p *planner) byLine(glyphs []int32) [][]layout.Item {
	if p.itemOf == nil {
		p.itemOf = make([]int32, len(p.Scene.Glyphs))
		for i, item := range p.Items {
			p.itemOf[item.Glyph] = int32(i) + 1
		}
	}
	var indexes []int32
	for _, glyph := range glyphs {
		if n := p.itemOf[glyph]; n > 0 {
			indexes = append(indexes, n-1)
		}
	}
	slices.Sort(indexes)
	var lines [][]layout.Item
	end := int32(0)
	for _, i := range indexes {
		if i >= end {
			end = p.Lines[sort.Search(len(p.Lines), func(n int) bool { return p.Lines[n].Last > i })].Last
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], p.Items[i])
	}
	return lines
}

func (p *planner) runOf(glyph int32) *content.Run { return &p.Scene.Runs[p.Scene.Glyphs[glyph].Run] }

// addText removes glyphs by identity, so that close neighbours stay. Text that
// was already hidden gets no box: a box would show where there was none.
func (p *planner) addText(items []layout.Item, reason string) {
	for _, item := range items {
		p.gone[item.Glyph] = true
	}
	for _, stretch := range p.Stretches(items) {
		a := p.newArea(stretch.Quad, reason)
		for _, item := range stretch.Items {
			run := p.runOf(item.Glyph)
			stream := &p.Scene.Streams[run.Stream]
			seen := p.Cause(item.Glyph) == doc.Visible && !p.Glyph(item).Space
			a.glyphs, a.size = append(a.glyphs, item.Glyph), max(a.size, run.Size)
			a.boxed = a.boxed || seen && (run.Picture > 0 || !stream.Aside() || !stream.Tile.Repeats)
			a.pictured = a.pictured || run.Picture > 0 || seen && p.isTranscript(run, stretch.Quad)
			if run.Picture > 0 && !seen {
				a.only = run.Picture - 1
			}
		}
		if a.pictured {
			a.quad = p.withMargin(stretch, a.size)
		}
		if !a.boxed {
			a.reason = audit.Unmarked
			continue
		}
		a.only = -1
		for _, glyph := range p.Scene.GlyphsIn(a.quad) { // other text that the box would cover
			p.gone[glyph] = p.gone[glyph] || !p.Scene.Glyphs[glyph].Space
		}
	}
}

func (p *planner) addLeaks(leaks []diagnose.Hidden) {
	for _, leak := range leaks {
		items := p.Between(leak.Start, leak.End)
		if leak.Cause != doc.UnappliedRedaction && slices.ContainsFunc(items, func(item layout.Item) bool { return !p.gone[item.Glyph] }) {
			p.addText(items, audit.Unmarked)
		}
	}
	for _, cover := range p.Covers {
		a := p.newArea(cover.Quad, audit.Unmarked)
		a.pictured, a.from, a.below = true, cover.From, cover.Below
	}
	for _, annotation := range p.Scene.Annotations {
		if annotation.Subtype == "Redact" {
			for _, quad := range annotation.Quads {
				p.addRegion(quad, "unapplied-redaction")
			}
		}
	}
}

// addTwins removes the other copies of a glyph that is printed more than once in
// one place. What shows does not go for being like something hidden under it.
func (p *planner) addTwins() {
	ofShown, ofHidden := sight.NewTwins(p.Scene), sight.NewTwins(p.Scene)
	for i, gone := range p.gone {
		if glyph := int32(i); gone && p.Cause(glyph) == doc.Visible {
			ofShown.Add(glyph)
		} else if gone {
			ofHidden.Add(glyph)
		}
	}
	for i, gone := range p.gone {
		glyph := int32(i)
		p.gone[i] = gone || ofShown.Has(glyph) || p.Cause(glyph) != doc.Visible && ofHidden.Has(glyph)
	}
}
