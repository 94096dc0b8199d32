package diagnose

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// Survey is a document with the facts about each of its pages.
type Survey struct {
	*Document
	Facts []PageFacts
	// Selected is the pages that the caller asked about. Where results may show
	// text, the others are read too: a value's label may be on any page.
	Selected []int

	vocabulary func() map[string]bool
	offPage    struct {
		sync.Mutex
		found *offPage
	}
}

// PageFacts is what is kept of a page.
type PageFacts struct {
	Text     string
	Hidden   []Hidden
	Covers   []sight.Cover
	Problems []string
	// Depth is enough to get the same Text again.
	Depth Depth
	// Drawn has the number of each form, pattern and image, once for each use.
	Drawn []int

	// Notes is the text in its content that is not drawn.
	Notes []string

	scanned bool // some of Text is the work of OCR
	marked  marked
	bare    []cos.Value // the annotations whose look is left to the viewer
	partial bool        // the content could not be interpreted to its end
	forms   bool
	looks   bool
}

// Survey reads the selected pages at the given depth.
func (d *Document) Survey(ctx context.Context, env *job.Env, selection string, depth Depth) (*Survey, error) {
	selected, err := parsePages(selection, len(d.Pages))
	if err != nil {
		return nil, err
	}
	s := &Survey{Document: d, Facts: make([]PageFacts, len(d.Pages)), Selected: selected}
	s.vocabulary = sync.OnceValue(s.collectVocabulary)
	pages, depthOf := d.AllPages(), func(page int) Depth {
		if _, chosen := slices.BinarySearch(selected, page); !chosen {
			return Glyphs
		}
		return depth
	}
	if depth == Glyphs {
		pages = selected
	}
	return s, d.Each(ctx, env, pages, depthOf, func(page *Page) error {
		s.Facts[page.Index] = factsOf(page, depthOf(page.Index))
		return nil
	})
}

func factsOf(page *Page, depth Depth) PageFacts {
	facts := PageFacts{Text: page.Text, Hidden: hiddenOn(page), Covers: page.Covers, partial: len(page.Scene.Problems) > 0, marked: markedOn(page)}
	for _, problem := range page.Problems {
		if !slices.Contains(facts.Problems, problem) {
			facts.Problems = append(facts.Problems, problem)
		}
	}
	facts.scanned = page.Pictured || slices.ContainsFunc(page.Scene.Runs, func(run content.Run) bool { return run.Mode == 3 })
	if page.Pictured {
		facts.Depth = depth
	}
	for _, note := range page.Scene.Notes {
		facts.Notes = append(facts.Notes, note.Text)
	}
	for _, stream := range page.Scene.Streams {
		facts.forms, facts.looks = facts.forms || stream.Role == content.Form, facts.looks || stream.Role == content.Appearance
	}
	facts.Drawn, facts.bare = drawnBy(page.Scene), bareOn(page.Scene)
	return facts
}

func bareOn(scene *content.Scene) []cos.Value {
	var bare []cos.Value
	for _, a := range scene.Annotations {
		if a.Subtype != "Widget" && a.Subtype != "FreeText" || a.Off || a.Key("Rect").Rect().Intersect(scene.Page.CropBox).Empty() {
			continue
		}
		const password = 1 << 13
		redrawn := a.Subtype == "Widget" && a.Doc().Catalog().Key("AcroForm").Key("NeedAppearances").Bool()
		if (redrawn || content.AppearanceOf(a.Value).IsNull()) && a.Inherited("Ff").Int()&password == 0 {
			bare = append(bare, a.Value)
		}
	}
	return bare
}

func drawnBy(scene *content.Scene) []int {
	var numbers []int
	for _, stream := range scene.Streams {
		if number := stream.Object.Number(); number != 0 {
			numbers = append(numbers, number)
		}
	}
	for i := range scene.Paints {
		if image := scene.Paints[i].Image; image != nil && image.Number() != 0 {
			numbers = append(numbers, image.Number())
		}
	}
	return numbers
}

// Surveyed opens and surveys a file, or returns the survey that an earlier call
// made of the same bytes. The result must not be edited.
func Surveyed(ctx context.Context, env *job.Env, data []byte, password, selection string, depth Depth) (*Survey, error) {
	_, noOCR := ocr.Find(env.Settings.OCRBin) // installing it must take effect at once
	return job.Cached(env, data, fmt.Sprintf("%q %q %d %t", password, selection, depth, noOCR != nil), func() (*Survey, int, error) {
		doc, err := Open(env, data, password)
		if err != nil {
			return nil, 0, err
		}
		s, err := doc.Survey(ctx, env, selection, depth)
		if err != nil {
			return nil, 0, err
		}
		doc.Pictures.Forget()
		size := 2*len(data) + 400*doc.PDF.Len()
		for i := range s.Facts {
			size += len(s.Facts[i].Text)
		}
		return s, size, nil
	})
}

// IsWhole reports whether every page was interpreted to its end, so that all that the pages draw is known.
func (s *Survey) IsWhole() bool {
	return !slices.ContainsFunc(s.Facts, func(f PageFacts) bool { return f.partial })
}

// Texts returns the text of every page.
func (s *Survey) Texts() []string {
	texts := make([]string, len(s.Facts))
	for i := range s.Facts {
		texts[i] = s.Facts[i].Text
	}
	return texts
}

// Gaps says what could not be read on the selected pages, grouped by cause.
func (s *Survey) Gaps() []finding.Gap {
	var reasons []string
	pages := map[string][]int{}
	for _, page := range s.Selected {
		for _, problem := range s.Facts[page].Problems {
			if pages[problem] == nil {
				reasons = append(reasons, problem)
			}
			pages[problem] = append(pages[problem], page)
		}
	}
	var gaps []finding.Gap
	for _, reason := range reasons {
		gaps = append(gaps, finding.Gap{Source: PageList(pages[reason]), Reason: reason})
	}
	return gaps
}

// PageText is a page's text for tools that pass it on.
type PageText struct {
	Text string
	// Hidden is the ranges that a reader cannot see, which must be masked whole.
	Hidden   []detect.Finding
	Problems []string
}

// PageTexts returns the text of every page.
func (s *Survey) PageTexts() []PageText {
	pages := make([]PageText, len(s.Facts))
	for i := range s.Facts {
		pages[i] = PageText{s.Facts[i].Text, s.Facts[i].hiddenRanges(), s.Facts[i].Problems}
	}
	return pages
}

// OffPageText is text that a file holds off its pages.
type OffPageText struct{ Source, Text, Problem string }

// OffPageTexts returns the text that a PDF holds besides its pages: metadata,
// bookmarks, fields, comments, attachments and earlier revisions.
func (s *Survey) OffPageTexts(ctx context.Context, env *job.Env) ([]OffPageText, error) {
	found, err := s.readOffPage(ctx, env, 0)
	if err != nil {
		return nil, err
	}
	texts := make([]OffPageText, len(found.holdings))
	for i := range found.holdings {
		h := &found.holdings[i]
		texts[i] = OffPageText{h.Source(), h.Text, h.Problem}
	}
	return texts, nil
}
