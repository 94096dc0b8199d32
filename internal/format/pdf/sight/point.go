package sight

import (
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

var white, black = colour.RGB{1, 1, 1}, colour.RGB{}

// Colours count as alike below these distances. Eyes and screens tell pale
// shades apart better than dark ones.
const paleContrast, darkContrast = 0.04, 0.13

// isDark is the lightness below which a solid patch is a mark rather than paper.
func isDark(c colour.RGB) bool { return c.Luminance() < 0.35 }

func alike(a, b colour.RGB) bool {
	if isDark(a) {
		return a.Distance(b) < darkContrast
	}
	return a.Distance(b) < paleContrast
}

// nearBlack is the distance from black that takes in #333333, as in Office files. People take any such
// colour for black, both as text and as a bar.
const nearBlack = 0x34 / 255.0

func isLegible(ink, behind colour.RGB) bool {
	areBothBlack := ink.Distance(black) <= nearBlack && behind.Distance(black) <= nearBlack
	return !areBothBlack && !alike(behind, ink)
}

// backdrop is what lies behind a glyph at one point.
type backdrop struct {
	colour  colour.RGB
	varied  bool           // a picture or gradient, against which any ink shows
	top     *content.Paint // the last opaque paint
	writing bool           // a picture or outline that may itself show the glyph
}

// judgePoint says whether the run's ink makes a difference at one point of the page.
func (j *judge) judgePoint(run *content.Run, core geom.Quad, at geom.Point, near []int32) doc.Hiding {
	if !j.scene.Page.CropBox.Contains(at) {
		return doc.OffPage
	}
	if !j.insideClip(run.Style.Clip, at) {
		return doc.Clipped
	}
	behind, later := j.behind(run, core, at, near)
	ink := j.inkOver(run, behind, at)
	// Black against white stands for any ink, and shows what later paint lets through.
	bare, anyInk, anyBare := behind.colour, black, white
	for _, i := range later {
		p := &j.scene.Paints[i]
		coat := j.coatAt(p, core, at)
		if p.Style.Group == run.Style.Group {
			coat.alpha, coat.blend = coat.ownAlpha, p.Style.Blend
		}
		if coat.alpha == 0 {
			continue
		}
		ink, bare, anyInk, anyBare = coat.over(ink), coat.over(bare), coat.over(anyInk), coat.over(anyBare)
		if anyInk.Distance(anyBare) < darkContrast {
			return j.causeUnder(run, core, p, coat)
		}
		behind.writing = behind.writing || coat.varied || j.isLetters(p)
	}
	if run.Picture > 0 || isLegible(ink, bare) || run.Mode == 7 && j.paintsThroughText(later) {
		return doc.Visible
	}
	return j.causeOver(run, behind, bare)
}

func (j *judge) behind(run *content.Run, core geom.Quad, at geom.Point, near []int32) (b backdrop, later []int32) {
	b.colour = white
	for n, i := range near {
		if i >= run.Paints {
			return b, near[n:]
		}
		if run.Picture > 0 {
			continue
		}
		p := &j.scene.Paints[i]
		coat := j.coatAt(p, core, at)
		if b.colour = coat.over(b.colour); coat.alpha > 0.9 && coat.blend == "" {
			b.top, b.varied, b.writing = p, false, false
		}
		b.varied = b.varied || coat.varied
		b.writing = b.writing || coat.varied && j.mayShowWords(p) || j.isLetters(p)
	}
	return b, nil
}

// inkOver returns the colour that the run leaves at a point: of its fill and
// stroke, the one that stands out more.
func (j *judge) inkOver(run *content.Run, behind backdrop, at geom.Point) colour.RGB {
	result := behind.colour
	for _, ink := range run.Inks() {
		coat := j.coatOf(ink, run.Style, at)
		painted := coat.over(behind.colour)
		if coat.alpha > 0.1 && (coat.varied || behind.varied) || ink.Tile != nil {
			painted = white
			if !isDark(behind.colour) {
				painted = black
			}
		}
		if painted.Distance(behind.colour) > result.Distance(behind.colour) {
			result = painted
		}
	}
	return result
}

func (j *judge) paintsThroughText(later []int32) bool {
	for _, i := range later {
		if clip := j.scene.Paints[i].Style.Clip; clip != nil && clip.Text {
			return true
		}
	}
	return false
}

// causeUnder judges a glyph that a later paint hides.
func (j *judge) causeUnder(run *content.Run, core geom.Quad, p *content.Paint, coat coat) doc.Hiding {
	if run.Picture > 0 {
		if from := j.scene.Paints[run.Picture-1].Image; from != nil && isDark(coat.colour) && isBlot(j.patch(from, core.Bounds().Intersect(p.Bounds).Quad())) {
			return doc.Visible // OCR makes letters of a box that is in the picture too
		}
		return j.causeInPicture(run, isDark(coat.colour) && !coat.varied)
	}
	if p.Kind != content.Image || !j.isScan(p) {
		return doc.Covered
	}
	switch { // an OCR layer behind its scan
	case coat.varied:
		return doc.Visible
	case coat.colour.Luminance() < 0.7:
		return doc.OCRLayer
	}
	return doc.Invisible
}

func isBlot(patch raster.Patch) bool { return patch.Solid && isDark(patch.Mean) }

// causeInPicture judges a word in a picture that does not show. Only blotting
// it out of a scan is a redaction for certain: other pictures overlap by design.
func (j *judge) causeInPicture(run *content.Run, blotted bool) doc.Hiding {
	if blotted && j.isScan(&j.scene.Paints[run.Picture-1]) {
		return doc.Covered
	}
	return doc.Overlapped
}

// judgeInTile is judgePoint for text in a pattern or a soft mask.
func (j *judge) judgeInTile(run *content.Run, core geom.Quad, at geom.Point, near []int32) doc.Hiding {
	tile := j.scene.Streams[run.Stream].Tile
	blackOnBlack := tile.Luminosity && tile.First == tile.Last && alike(black, run.Style.Fill.Colour)
	if !tile.Used || blackOnBlack {
		return doc.Invisible
	}
	for _, i := range near {
		p := &j.scene.Paints[i]
		if !tile.Repeats && i >= run.Paints && p.Style.Mask != tile && p.Ink().Tile != tile && j.coatAt(p, core, at).hides() {
			return doc.Covered
		}
	}
	return doc.Visible
}

// causeOver judges a glyph that nothing hides but that leaves no trace.
func (j *judge) causeOver(run *content.Run, behind backdrop, bare colour.RGB) doc.Hiding {
	inked := false
	for _, ink := range run.Inks() {
		inked = inked || ink.Alpha > 0 && !ink.None
	}
	switch top := behind.top; {
	case behind.writing:
		return doc.Visible
	case isDark(bare) && !isDark(behind.colour):
		return doc.Covered // by several translucent coats
	case top == nil || bare.Luminance() > 0.85 && bare.Distance(white) < 0.2:
		return doc.Invisible
	case top.Kind == content.Image && !inked:
		if bare.Luminance() < 0.7 && !behind.varied {
			return doc.OCRLayer
		}
	case j.isScan(top) || j.isMarkSized(top.Bounds, bare):
		if inked || isDark(bare) {
			return doc.SameColour
		}
	}
	return doc.Invisible
}

// isMarkSized tells a mark from the colour of the page, or of half of it. A black mark may take all of the text.
func (j *judge) isMarkSized(box geom.Rect, c colour.RGB) bool {
	return box.Area() < j.scene.Page.CropBox.Area()/2 || isBlack(c) && !j.fillsPage(box)
}

// isScan reports whether a paint is a picture of the page, or a band of one.
func (j *judge) isScan(p *content.Paint) bool {
	page := j.scene.Page.CropBox
	return (p.Bounds.Area() >= page.Area()/4 || p.Bounds.Width() >= 0.7*page.Width()) && j.mayShowWords(p)
}

func (j *judge) mayShowWords(p *content.Paint) bool {
	if p.Kind != content.Image {
		return false
	}
	picture := j.picture(p.Image)
	return picture == nil || picture.looksLikeText()
}
