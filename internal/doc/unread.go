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
// LoneMarks, and anything more as a gap with the box around it. The page counts from 0, and the Quads are in its space.
func (d *Document) AddUnread(place string, page int, unread []ocr.Unread) {
	areaOf := func(quad geom.Quad) *Area {
		if page == NoPage {
			return nil
		}
		return &Area{Page: page, Box: geom.BoxOf(quad)}
	}
	lines := slices.DeleteFunc(slices.Clone(unread), func(u ocr.Unread) bool { return u.Lone })
	isFilledIn := len(unread)-len(lines) > mostLoneMarks
	around := geom.Nowhere()
	for _, u := range unread {
		if u.Lone && !isFilledIn {
			d.LoneMarks = append(d.LoneMarks, LoneMark{place, areaOf(u.Quad)})
		} else {
			around = around.Union(u.Quad.Bounds())
		}
	}
	if isFilledIn || len(lines) > 0 {
		d.Gaps = append(d.Gaps, Gap{Source: place, Reason: UnreadWriting, Area: areaOf(around.Quad())})
	}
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
