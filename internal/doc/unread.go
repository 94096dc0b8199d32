package doc

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// UnreadWriting is the Reason of the gap for lines in a picture that could not be read.
const UnreadWriting = "some writing cannot be read with confidence, such as handwriting or another script: " +
	"look at it, and redact its area if need be"

// mostLoneMarks allows a page two signatures, a date and a stamp. More are the answers on a form.
const mostLoneMarks = 4

// A LoneMark is a signature, a stamp or another short piece of writing that could not be read.
// A person should look at it, but it leaves the file fully inspected.
type LoneMark struct {
	Place string
	Area  *Area // nil unless it is on a page
}

// NoPage is the page of a picture in a document without pages.
const NoPage = -1

// AddUnread records the writing that could not be read in one place, such as "page 2": a few short pieces as
// LoneMarks, and anything more as a gap for each passage. The page counts from 0, and the Quads are in its space.
func (d *Document) AddUnread(place string, page int, unread []ocr.Unread) {
	areaOf := func(quad geom.Quad) *Area {
		if page == NoPage {
			return nil
		}
		return &Area{Page: page, Box: geom.BoxOf(quad)}
	}
	lines := slices.DeleteFunc(slices.Clone(unread), func(u ocr.Unread) bool { return u.Lone })
	isFilledIn := len(unread)-len(lines) > mostLoneMarks
	var passages []geom.Rect
	for _, u := range unread {
		if u.Lone && !isFilledIn {
			d.LoneMarks = append(d.LoneMarks, LoneMark{place, areaOf(u.Quad)})
		} else {
			passages = withLine(passages, u.Quad)
		}
	}
	if page == NoPage {
		passages = passages[:min(len(passages), 1)]
	}
	for _, passage := range passages {
		d.Gaps = append(d.Gaps, Gap{Source: place, Reason: UnreadWriting, Area: areaOf(passage.Quad())})
	}
}

// withLine adds a line to the passage that it adjoins, or starts one.
func withLine(passages []geom.Rect, line geom.Quad) []geom.Rect {
	const mostPassages = 8 // on a page; the last takes in the rest
	box := line.Bounds()
	reach := box.Grow(2 * min(box.Width(), box.Height()))
	for i, passage := range passages {
		if passage.Touches(reach) || i == mostPassages-1 {
			passages[i] = passage.Union(box)
			return passages
		}
	}
	return append(passages, box)
}

// AllLoneMarks returns those of every document, with places as the outermost file has them.
func (d *Document) AllLoneMarks() (marks []LoneMark) {
	for inner := range d.All() {
		for _, mark := range inner.LoneMarks {
			if inner != d {
				mark = LoneMark{Place: inner.Within(mark.Place)}
			}
			isRepeat := len(marks) > 0 && marks[len(marks)-1] == mark
			if !isRepeat {
				marks = append(marks, mark)
			}
		}
	}
	return marks
}
