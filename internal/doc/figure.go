package doc

import (
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// UnreadBarcode is the Reason of the gap for a code that is seen but cannot be read.
const UnreadBarcode = "a barcode cannot be read, and may hold anything: to remove it, redact with the kind barcode"

// A Figure is a barcode or a face in a document. What a code says is in no Part, so no transcript gives it away.
type Figure struct {
	vision.Figure
	Place string
	// Page counts from 0, and the Quad is in its space. In a document without pages it is NoPage.
	Page int
	// Native is the format's own handle on a figure that is on no page, for its editor.
	Native any
	// Document is the one that it is in.
	Document *Document
}

// AddFigures records the figures in one place, such as "page 2", and a gap for each code that could not be read.
func (d *Document) AddFigures(place string, page int, native any, figures []vision.Figure) {
	for _, found := range figures {
		f := &Figure{Figure: found, Place: place, Page: page, Native: native, Document: d}
		d.Figures = append(d.Figures, f)
		if f.IsUnread() {
			d.Gaps = append(d.Gaps, Gap{Source: place, Reason: UnreadBarcode, Area: f.Area(), InPlainSight: true})
		}
	}
}

// Area returns where a figure is on its own document's pages, or nil.
func (f *Figure) Area() *Area {
	if f.Page == NoPage {
		return nil
	}
	return &Area{Page: f.Page, Box: geom.BoxOf(f.Quad.Bounds().Quad())}
}

// IsOnOuterPage reports whether a figure is on a page of the outermost file.
func (f *Figure) IsOnOuterPage() bool { return f.Page != NoPage && f.Document.Host == nil }

// Source says where a figure is in the outermost file.
func (f *Figure) Source() string { return f.Document.Within(f.Place) }

// AllFigures returns those of every document, in the order of All.
func (d *Document) AllFigures() (figures []*Figure) {
	for inner := range d.All() {
		figures = append(figures, inner.Figures...)
	}
	return figures
}
