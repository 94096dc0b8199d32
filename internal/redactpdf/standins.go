package redact

import (
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// standInKeys hold text that stands for marked content or a structure element.
var standInKeys = []string{"ActualText", "Alt", "E"}

// annotationPlan says that an annotation goes, or now reads as text.
type annotationPlan struct {
	content.Annotation
	index int
	drop  bool
	text  string
}

// touchSpan notes that a span of marked content, and those around it, lost something.
func (p *planner) touchSpan(index int32) {
	for ; index > 0; index = p.Scene.Spans[index].Parent {
		span := &p.Scene.Spans[index]
		if p.ids[span.MCID] = true; span.Tag == "" {
			continue
		}
		stream := &p.streams[span.Stream]
		if strings.Contains(string(stream.Data[span.Start:span.End]), "<<") {
			rest := span.Properties.Clone()
			rest.Delete(standInKeys...)
			stream.replace(span.Start, span.End, append(cos.Formatter{}.Append(cos.AppendName(nil, span.Tag), rest), " BDC"...))
		} else {
			p.properties = append(p.properties, span.Properties)
		}
		span.Tag = "" // done
	}
}

// planStandIns removes the undrawn text that stood for removed glyphs or holds a term.
func (p *planner) planStandIns(terms *terms) {
	for glyph, gone := range p.gone {
		if gone {
			p.touchSpan(p.runOf(int32(glyph)).Span)
		}
	}
	for _, note := range p.Scene.Notes {
		parts, stream := terms.find(note.Text), &p.streams[note.Stream]
		if len(parts) > 0 && note.Comment {
			stream.replace(note.Start, note.End, nil)
		} else if len(parts) > 0 {
			stream.replace(note.Start, note.End, cos.Formatter{}.Append(nil, p.survey.PDF.New(without(note.Text, parts))))
		}
	}
}

// planAnnotations drops the annotations that go with an area, and rewrites the
// value of those whose appearance loses text.
func (p *planner) planAnnotations() {
	remaining, edited := make([]strings.Builder, len(p.Scene.Annotations)), make([]bool, len(p.Scene.Annotations))
	for i, item := range p.Items {
		a := p.streams[p.runOf(item.Glyph).Stream].Annotation
		if a < 0 {
			continue
		}
		if edited[a] = edited[a] || p.gone[item.Glyph]; !p.gone[item.Glyph] && (i == 0 || item.Start >= p.Items[i-1].End) {
			if i > 0 && item.Start > p.Items[i-1].End {
				remaining[a].WriteByte(' ')
			}
			remaining[a].WriteString(p.Text[item.Start:item.End])
		}
	}
	areas := p.indexAreas()
	for i, a := range p.Scene.Annotations {
		plan := annotationPlan{Annotation: a, index: i, text: strings.TrimSpace(remaining[i].String())}
		rect := a.Key("Rect").Rect()
		near := areas.Touching(rect)
		inRegion, inAny := p.share(rect, near, true), p.share(rect, near, false)
		switch a.Subtype {
		case "Redact":
			plan.drop = true
		case "Link": // its target is often the value itself
			plan.drop = inAny > 0.3 && a.Key("A").Has("URI")
		case "Widget": // without an appearance, viewers draw its value themselves
			edited[i] = edited[i] || inRegion > 0.2 && content.AppearanceOf(a.Value).IsNull()
		default:
			plan.drop = inRegion > 0.5 || inRegion > 0 && (a.Has("InkList") || a.Subtype == "FreeText" && content.AppearanceOf(a.Value).IsNull())
		}
		if plan.drop || edited[i] {
			p.annotations = append(p.annotations, plan)
		}
	}
}

// share returns how much of a rectangle the boxed areas near it, or just the regions, take up.
func (p *planner) share(rect geom.Rect, near []int32, regionsOnly bool) float64 {
	covered := 0.0
	for _, i := range near {
		if a := p.areas[i]; a.boxed && (a.everything || !regionsOnly) {
			covered += a.quad.Bounds().Intersect(rect).Area()
		}
	}
	return covered / max(rect.Area(), 1e-6)
}

func (e *editor) editAnnotations(p *plan) {
	for _, a := range p.annotations {
		if a.drop {
			e.dropped[a.Identity()] = true
			continue
		}
		a.Key("AP").Delete("D", "R")
		if a.Delete("RC"); a.Subtype != "Widget" && a.Has("Contents") {
			a.Set("Contents", a.text)
		}
		for field, depth := a.Value, 0; a.Subtype == "Widget" && !field.IsNull() && depth < cos.MaxDepth; field, depth = field.Key("Parent"), depth+1 {
			if field.Delete("RV", "DV", "I"); field.Has("V") && field.Key("V").Kind() != cos.KindName && field.Key("V").Kind() != cos.KindDict {
				field.Set("V", a.text)
			}
		}
	}
}
