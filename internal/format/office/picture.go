package office

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/metafile"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// A pictureUse is one place where a document shows a picture, or would if it were not hidden.
type pictureUse struct {
	window geom.Rect // what cropping leaves, in fractions from the top left
	hiding doc.Hiding
}

// A picturePatch is a shape that lies on a picture.
type picturePatch struct {
	area   geom.Rect // in fractions from the top left
	hiding doc.Hiding
}

// A pictureWord is a word that was read from a picture.
type pictureWord struct {
	text   string
	line   int
	centre geom.Point // in fractions from the top left
}

// pictureContent is what one picture says.
type pictureContent struct {
	words   []pictureWord
	notes   photo.Notes
	failure error // worded as the reason for a gap
}

var (
	errNoVision = errors.New("pictures are not read")
	errFrames   = errors.New("only the first of its frames or pages is read")
)

// readPictures adds what the pictures say. It comes last, when every use of each is known.
func (pkg *Package) readPictures(ctx context.Context, eyes *vision.Reader) {
	contents := make([]pictureContent, len(pkg.pictures))
	parallel.Each(len(contents), func(i int) {
		defer doc.Progress(ctx, 0, 0)
		defer parallel.Recover(&contents[i].failure)
		contents[i] = pkg.pictures[i].readPicture(ctx, eyes)
	})
	for i, p := range pkg.pictures {
		if err := contents[i].failure; err != nil {
			p.gap(err.Error())
		}
		p.flagged = cmp.Or(p.flagged, p.unseenPart())
		r := &reader{Part: p}
		r.addWords(contents[i].words)
		r.addNotes(contents[i].notes)
	}
}

func (p *Part) readPicture(ctx context.Context, eyes *vision.Reader) pictureContent {
	data, err := p.Data()
	if err != nil {
		return pictureContent{failure: vision.ErrFormat}
	}
	bare, metadata := photo.Split(data)
	p.HasMetadata = bare != nil && len(metadata) > 0
	content := pictureContent{notes: photo.Read(data)}
	drawing, err := metafile.Read(data)
	if !errors.Is(err, metafile.ErrNotMetafile) {
		content.failure = err
		content.readDrawing(ctx, eyes, drawing, p.unseenPart() != doc.Visible)
		return content
	}
	picture, err := vision.Decode(data)
	if err != nil {
		content.failure = err
		return content
	}
	if photo.HasFrames(data) {
		content.failure = errFrames
	}
	content.readPixels(ctx, eyes, picture)
	return content
}

func (c *pictureContent) readPixels(ctx context.Context, eyes *vision.Reader, picture image.Image) {
	if eyes == nil {
		c.failure = cmp.Or(c.failure, errNoVision)
		return
	}
	found, err := eyes.Words(ctx, picture)
	c.failure = cmp.Or(c.failure, err)
	size := picture.Bounds().Size()
	for _, w := range found {
		middle := w.Box.Min.Add(w.Box.Max).Div(2)
		centre := geom.Point{X: float64(middle.X) / float64(size.X), Y: float64(middle.Y) / float64(size.Y)}
		c.words = append(c.words, pictureWord{w.Text, w.Line, centre})
	}
}

// readDrawing does not know where words fall, so in a cropped drawing all count as cut off.
func (c *pictureContent) readDrawing(ctx context.Context, eyes *vision.Reader, drawing metafile.Content, cropped bool) {
	if text := strings.TrimSpace(drawing.Text); text != "" {
		c.words = []pictureWord{{text: text, line: -1}}
	}
	for _, bitmap := range drawing.Bitmaps {
		c.readPixels(ctx, eyes, bitmap)
	}
	centre := geom.Point{X: 0.5, Y: 0.5}
	if cropped {
		centre = geom.Point{X: -1, Y: -1}
	}
	for i := range c.words {
		c.words[i].centre = centre
	}
}

// markCovered notes a black bar over a picture, which still holds what the bar hides.
func (p *Part) markCovered() { p.flagged, p.Removal = doc.CoveredPicture, RemovedPicture }

// addPatch notes a shape on a picture. When there are too many to look up, all of its words count as overlapped.
func (p *Part) addPatch(area geom.Rect, hiding doc.Hiding) {
	if len(p.patches) < maxPictureUses {
		p.patches = append(p.patches, picturePatch{area, hiding})
	} else {
		p.patches[maxPictureUses-1] = picturePatch{geom.Everywhere(), doc.Overlapped}
	}
}

// unseenPart says why much of a picture is shown nowhere, or returns Visible.
func (p *Part) unseenPart() doc.Hiding {
	const mostOfIt = 0.9
	showsMost := func(u pictureUse) bool { return u.hiding == doc.Visible && u.window.Area() > mostOfIt }
	if len(p.uses) == 0 || slices.ContainsFunc(p.uses, showsMost) {
		return doc.Visible
	}
	return cmp.Or(p.uses[0].hiding, doc.Clipped)
}

// hidingAt says whether any use of a picture shows a point of it.
func (p *Part) hidingAt(point geom.Point) doc.Hiding {
	showsPoint := func(u pictureUse) bool { return u.hiding == doc.Visible && u.window.Contains(point) }
	patch := slices.IndexFunc(p.patches, func(patch picturePatch) bool { return patch.area.Contains(point) })
	switch {
	case p.flagged == doc.CoveredPicture: // which words the bar is on is not known
		return doc.Overlapped
	case patch >= 0:
		return p.patches[patch].hiding
	case len(p.uses) == 0:
		return p.hiding
	case !slices.ContainsFunc(p.uses, showsPoint):
		return cmp.Or(p.uses[0].hiding, doc.Clipped)
	case p.hiding.Concealed(): // a hidden slide led here first, but another shows it too
		return doc.Visible
	}
	return p.hiding
}

// addWords adds a block for each stretch of words that are hidden alike. None
// can be edited, so a value in one removes the picture.
func (r *reader) addWords(words []pictureWord) {
	for len(words) > 0 {
		var text strings.Builder
		text.WriteString(words[0].text)
		hiding, n := r.hidingAt(words[0].centre), 1
		for ; n < len(words) && r.hidingAt(words[n].centre) == hiding; n++ {
			if words[n].line == words[n-1].line {
				text.WriteByte(' ')
			} else {
				text.WriteByte('\n')
			}
			text.WriteString(words[n].text)
		}
		r.body().add(doc.Block{Hiding: hiding, Traits: doc.Scanned}, doc.Labels{}, fixedRun(text.String(), AsPart))
		words = words[n:]
	}
}

// addNotes adds what a picture says about itself.
func (r *reader) addNotes(notes photo.Notes) {
	form := AsPart
	if r.HasMetadata {
		form = AsLost
	}
	for _, raw := range notes.Texts {
		if text := decodeURL(raw); !isEncoded(text) && !isGenerated(text) {
			r.note(doc.PictureMetadata, 0, "", fixedRun(text, form))
		}
	}
	for _, name := range notes.Authors {
		r.note(doc.Author, 0, "", fixedRun(asValidUTF8(name), form))
	}
	if notes.Located {
		r.note(doc.PictureLocation, doc.Opaque, "", fixedRun("GPS", AsLost))
	}
}
