// Package preview draws the pages of a PDF with their secrets painted out.
package preview

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/render"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// longestSide is the size of a picture, in pixels: enough to read 7-point type.
const longestSide = 1400

// Drawer draws the pages of one survey. It must be closed.
type Drawer struct {
	survey   *diagnose.Survey
	rendered *render.Document
	values   [][]diagnose.Region // by page
}

// NewDrawer finds what to blank on the given pages: the default kinds, more, and
// the policy's terms. The survey must be of data, with its pictures read.
func NewDrawer(ctx context.Context, env *job.Env, survey *diagnose.Survey, data []byte, password string, pages []int, more []detect.Kind) (*Drawer, error) {
	inspection, err := survey.Inspect(ctx, env, nil)
	if err != nil {
		return nil, err
	}
	// A form field's name or a property may be all that shows what a value on a page is.
	parts := survey.Texts()
	for i := range inspection.Holdings {
		parts = append(parts, inspection.Holdings[i].Labelled())
	}
	all, findings := env.Detector(append(detect.DefaultKinds(), more...)).FindAll(parts), make([][]detect.Finding, len(survey.Facts))
	for _, page := range pages {
		// Where kinds compete for a span one wins, so the check's own findings are added.
		findings[page] = diagnose.Merge(slices.Concat(all[page], inspection.Visible[page]))
	}
	regions, err := survey.Regions(ctx, env, findings)
	if err != nil {
		return nil, err
	}
	d := &Drawer{survey: survey, values: make([][]diagnose.Region, len(findings))}
	for _, region := range regions {
		d.values[region.Page] = append(d.values[region.Page], region)
	}
	d.rendered, err = render.Open(data, password)
	return d, err
}

// Close frees the renderer's memory.
func (d *Drawer) Close() error { return d.rendered.Close() }

// Picture is a drawn page.
type Picture struct {
	*image.RGBA
	// ToPixels maps the page's user space to the picture.
	ToPixels geom.Matrix
	// Blanked is the visible values that were painted out.
	Blanked []diagnose.Region
}

// Inspected returns an error if a page could not be wholly read, and so cannot be drawn.
func Inspected(survey *diagnose.Survey, page int) error {
	if problems := survey.Facts[page].Problems; len(problems) > 0 {
		return fmt.Errorf("page %d is not drawn, since it may show values that could not be inspected: %s", page+1, problems[0])
	}
	return nil
}

// Draw draws one of the Drawer's pages, unless it could not be inspected.
func (d *Drawer) Draw(index int) (*Picture, error) {
	if err := Inspected(d.survey, index); err != nil {
		return nil, err
	}
	page, facts := d.survey.Pages[index], &d.survey.Facts[index]
	pixels, toPixels, err := d.rendered.Page(index, longestSide/max(page.CropBox.Width(), page.CropBox.Height(), 1))
	if err != nil {
		return nil, fmt.Errorf("page %d cannot be drawn: %w", index+1, err)
	}
	p := &Picture{pixels, toPixels, d.values[index]}
	for _, value := range p.Blanked {
		if !slices.ContainsFunc(facts.Hidden, func(h diagnose.Hidden) bool { return h.Quad.Bounds().Grow(1).Encloses(value.Shape().Bounds()) }) {
			p.hatch(value.Shape(), overhang)
		}
	}
	for _, hidden := range facts.Hidden {
		if hidden.Cause == doc.UnappliedRedaction {
			p.hatch(hidden.Quad, overhang)
		} else {
			p.level(hidden.Quad)
		}
	}
	for _, cover := range facts.Covers {
		p.level(cover.Quad)
	}
	for _, area := range unreadAreas(page, d.survey.PDF.Catalog().Key("AcroForm").Key("NeedAppearances").Bool()) {
		p.hatch(area.Quad(), 0)
	}
	return p, nil
}

// unreadAreas returns what is marked for redaction, and the annotations for which
// the renderer may make up an appearance whose text was never placed.
func unreadAreas(page cos.Page, remakesFields bool) (areas []geom.Rect) {
	for _, annotation := range page.Key("Annots").List() {
		drawn := annotation.Key("AP").Has("N")
		valued := annotation.Has("V") || annotation.Key("Parent").Has("V") || annotation.Has("Opt") || annotation.Key("Parent").Has("Opt")
		kind, corners := annotation.Key("Subtype").Name(), annotation.Key("Rect").Floats()
		marked := kind == "Redact" && !annotation.Has("QuadPoints")
		if len(corners) == 4 && (marked || kind == "FreeText" && !drawn || kind == "Widget" && valued && (!drawn || remakesFields)) {
			areas = append(areas, geom.Bounds(geom.Point{X: corners[0], Y: corners[1]}, geom.Point{X: corners[2], Y: corners[3]}))
		}
	}
	return areas
}

// Encode returns the picture as a PNG or, if that would be large, as a JPEG.
func (p *Picture) Encode() job.Image {
	const largest = 400 << 10
	var data bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, p.RGBA) // writing to memory cannot fail
	mimeType := "image/png"
	for quality := 80; data.Len() > largest && quality > 0; quality -= 25 {
		data.Reset()
		_, mimeType = jpeg.Encode(&data, p.RGBA, &jpeg.Options{Quality: quality}), "image/jpeg"
	}
	return job.Image{MIMEType: mimeType, Data: data.Bytes()}
}
