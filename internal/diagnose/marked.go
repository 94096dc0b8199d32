package diagnose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
)

// maxMarks bounds the marks considered on a page. Beyond it they are a bar code or a chart.
const maxMarks = 1000

// marked is what on a page has been blacked out. What stands for such a thing
// elsewhere, such as a field's value or a tag's text, gives the redaction away.
type marked struct {
	boxes       []geom.Rect
	ids         map[int]bool // marked-content identifiers
	annotations []cos.Value
	actualTexts []string
}

func markedOn(page *Page) marked {
	scene := page.Scene
	hasStandIns := len(scene.Spans) > 1 || slices.ContainsFunc(scene.Streams, func(s content.Stream) bool { return s.Annotation >= 0 })
	marks := page.Marks[:min(len(page.Marks), maxMarks)]
	var m marked
	for _, mark := range marks {
		m.boxes = append(m.boxes, mark.Bounds)
	}
	if hasStandIns {
		m.findAnnotations(page, marks)
		m.findSpans(page, marks)
	}
	return m
}

// label is the start of what an annotation or a span of marked content shows.
type label []byte

func (l *label) add(g *content.Glyph) {
	if len(*l) < 64 {
		*l = append(*l, g.Text...)
	}
}

// isMask reports whether the label is what people type in place of a value.
func (l label) isMask() bool {
	text := strings.TrimSpace(string(l))
	return utf8.RuneCountInString(text) >= 3 && (strings.Trim(text, "*•●■█-") == "" && strings.Trim(text, "-") != "" || finding.OnlyPlaceholders(text))
}

func (m *marked) findAnnotations(page *Page, marks []sight.Mark) {
	scene := page.Scene
	covered, labels := make([]bool, len(scene.Annotations)), make([]label, len(scene.Annotations))
	for r := range scene.Runs {
		run := &scene.Runs[r]
		a := scene.Streams[run.Stream].Annotation
		for i := run.First; i < run.Last && a >= 0; i++ {
			covered[a] = covered[a] || page.Cause(i).Deliberate()
			labels[a].add(&scene.Glyphs[i])
		}
	}
	for i, a := range scene.Annotations {
		rect := a.Key("Rect").Rect()
		blacksOut := func(mark sight.Mark) bool {
			if mark.Annotation == i {
				return a.Subtype == "Widget"
			}
			return mark.Bounds.Intersect(rect).Area() > rect.Area()/2
		}
		if covered[i] || (a.Subtype == "Widget" || a.Subtype == "FreeText") && (labels[i].isMask() || slices.ContainsFunc(marks, blacksOut)) {
			m.annotations = append(m.annotations, a.Value)
		}
	}
}

func (m *marked) findSpans(page *Page, marks []sight.Mark) {
	scene := page.Scene
	blacked, used, labels := make([]bool, len(scene.Spans)), make([]bool, len(scene.Spans)), make([]label, len(scene.Spans))
	for _, mark := range marks {
		blacked[mark.Span] = true
	}
	for i := range scene.Paints {
		used[scene.Paints[i].Span] = true
	}
	for r := range scene.Runs {
		run := &scene.Runs[r]
		for i := run.First; i < run.Last && run.Span > 0; i++ {
			g := &scene.Glyphs[i]
			labels[run.Span].add(g)
			used[run.Span] = used[run.Span] || !g.Space && page.Cause(i) == doc.Visible
			blacked[run.Span] = blacked[run.Span] || page.Cause(i).Deliberate() ||
				slices.ContainsFunc(m.boxes, func(box geom.Rect) bool { return box.Grow(1.5 * run.Size).Contains(g.Origin) })
		}
	}
	for i, span := range slices.Backward(scene.Spans) {
		emptied := !used[i] && len(marks) > 0
		blacked[i] = blacked[i] || emptied || labels[i].isMask()
		blacked[span.Parent], used[span.Parent] = blacked[span.Parent] || blacked[i], used[span.Parent] || used[i]
		if !blacked[i] {
			continue
		}
		if m.ids == nil {
			m.ids = map[int]bool{}
		}
		if m.ids[span.MCID] = true; span.ActualText != "" {
			m.actualTexts = append(m.actualTexts, span.ActualText)
		}
	}
}

// tellsMore reports whether a stand-in for something on a page says what no page does.
func (s *Survey) tellsMore(page int, text string) bool {
	return s.strangeWords(text) > 0 && !finding.OnlyPlaceholders(text) && !strings.Contains(detect.Fold(s.Facts[page].Text), detect.Fold(text))
}

// fieldsOf returns the page of each of the chosen annotations, and of its parent fields.
func (s *Survey) fieldsOf(chosen func(*PageFacts) []cos.Value) map[cos.Identity]int {
	fields := map[cos.Identity]int{}
	for page := range s.Facts {
		for _, field := range chosen(&s.Facts[page]) {
			for depth := 0; depth < cos.MaxDepth && !field.IsNull(); depth, field = depth+1, field.Key("Parent") {
				fields[field.Identity()] = page
			}
		}
	}
	return fields
}

// TaggedContent calls visit with the page object and marked-content identifier
// of everything under a structure element, until it returns true.
func TaggedContent(element cos.Value, visit func(page cos.Value, id int) bool) bool {
	budget := 10_000
	var walk func(node, page cos.Value) bool
	walk = func(node, page cos.Value) bool {
		if node.Has("Pg") {
			page = node.Key("Pg")
		}
		if budget--; node.IsNumber() || budget < 0 {
			return budget >= 0 && visit(page, node.Int())
		}
		return slices.ContainsFunc(append(node.Key("K").List(), node.Key("MCID").List()...), func(kid cos.Value) bool { return walk(kid, page) })
	}
	return walk(element, cos.Value{})
}

// markedTag returns a page on which a structure element's content is blacked out.
func (s *Survey) markedTag(element cos.Value, pageIndexes map[int]int) (page int, found bool) {
	found = TaggedContent(element, func(object cos.Value, id int) bool {
		index, known := pageIndexes[object.Number()]
		page = index
		return known && s.Facts[index].marked.ids[id]
	})
	return page, found
}

// isStale reports whether a page's thumbnail lacks one of its marks, and so shows what is under it.
func (s *Survey) isStale(thumbnail cos.Value, page int) (bool, error) {
	boxes, crop := s.Facts[page].marked.boxes, s.Pages[page].CropBox
	if len(boxes) == 0 {
		return false, nil
	}
	image, err := s.Pictures.Image(thumbnail)
	if err != nil {
		return false, err
	}
	toUnit, _ := geom.Matrix{crop.Width(), 0, 0, crop.Height(), crop.X0, crop.Y0}.Invert()
	turned := toUnit
	for range s.Pages[page].Rotate / 90 {
		turned = turned.Then(geom.Matrix{0, -1, 1, 0, 0, 1})
	}
	lacks := func(box geom.Rect, m geom.Matrix) bool {
		area := box.Quad().Transform(m)
		size := area.Bounds()
		return size.Width()*float64(image.Width) >= 1 && size.Height()*float64(image.Height) >= 1 && image.Patch(area).Mean.Luminance() > 0.65
	}
	return slices.ContainsFunc(boxes, func(box geom.Rect) bool { return lacks(box, toUnit) && lacks(box, turned) }), nil
}
