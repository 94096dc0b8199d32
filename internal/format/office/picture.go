package office

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/doc/scan"
	"github.com/lacuna-mcp/lacuna/internal/encoding/metafile"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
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

// A Passage is words in one page or frame of a picture.
type Passage struct {
	scan.Passage
	Frame int
}

// A Frame is a page or frame of a picture that shows faces or barcodes. It is the Native of each.
type Frame struct {
	Part       *Part
	Index      int
	IsEditable bool
	figures    []vision.Figure
}

// pictureContent is what one picture says.
type pictureContent struct {
	sheets []scan.Sheet
	// frames has one for each sheet, unless the picture is a drawing.
	frames     []pixmap.Frame
	thumbnails []string
	notes      photo.Notes
	gaps       []doc.Gap
	appended   []*doc.Embedded
	isEditable bool
	failure    error // worded as the reason for a gap
}

// readPictures adds what the pictures say. It comes last, when every use of each is known.
func (pkg *Package) readPictures(ctx context.Context, eyes *vision.Reader) {
	contents := make([]pictureContent, len(pkg.pictures))
	parallel.Each(len(contents), func(i int) {
		defer doc.Progress(ctx, 0, 0)
		defer parallel.Recover(&contents[i].failure)
		contents[i] = pkg.pictures[i].readPicture(ctx, eyes)
	})
	for i, p := range pkg.pictures {
		p.flagged = cmp.Or(p.flagged, p.unseenPart())
		r := &reader{Part: p}
		r.addSheets(contents[i])
		r.addExtras(contents[i])
	}
}

func (p *Part) readPicture(ctx context.Context, eyes *vision.Reader) pictureContent {
	data, err := p.Data()
	if err != nil {
		return pictureContent{failure: pixmap.ErrFormat}
	}
	bare, metadata := photo.Split(data)
	p.HasMetadata = bare != nil && len(metadata) > 0
	drawing, err := metafile.Read(data)
	if !errors.Is(err, metafile.ErrNotMetafile) {
		return pictureContent{sheets: readDrawing(ctx, eyes, drawing), failure: err}
	}
	file, err := pixmap.Open(data)
	if err != nil {
		return pictureContent{notes: photo.Read(data), failure: err}
	}
	uncounted := doc.WithProgress(ctx, func(int, int) { doc.Progress(ctx, 0, 0) }) // frames are not the file's steps
	content := pictureContent{
		sheets:     scan.Frames(uncounted, eyes, file, func(int) bool { return true }),
		thumbnails: scan.Thumbnails(ctx, eyes, file),
		notes:      scan.Notes(file),
	}
	for _, frame := range file.Frames { // without what keeps the file's bytes alive
		content.frames = append(content.frames, pixmap.Frame{Size: frame.Size, Orientation: frame.Orientation})
	}
	content.gaps, content.appended = scan.Extras(file)
	content.isEditable = !slices.ContainsFunc(content.sheets, func(s scan.Sheet) bool { return s.Damaged })
	hasExtras := !content.notes.IsEmpty() || len(file.Thumbnails) > 0 || file.Trailer != nil || file.HasLayers
	p.NeedsRewriting = hasExtras && bare == nil && content.isEditable
	return content
}

// readDrawing returns a sheet for a drawing's text, and one for each bitmap in it.
func readDrawing(ctx context.Context, eyes *vision.Reader, drawing metafile.Content) (sheets []scan.Sheet) {
	if text := strings.TrimSpace(drawing.Text); text != "" {
		sheets = append(sheets, scan.Sheet{Words: []scan.Word{{Word: ocr.Word{Text: text}}}})
	}
	for _, bitmap := range drawing.Bitmaps {
		sheets = append(sheets, scan.Image(ctx, eyes, bitmap))
	}
	return sheets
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

// hidingOf says whether any use of a picture shows a word in one of its sheets.
func (p *Part) hidingOf(word scan.Word, content pictureContent, sheet int) doc.Hiding {
	centre := geom.Point{X: 0.5, Y: 0.5}
	switch {
	case word.Hiding() != doc.Visible:
		return word.Hiding()
	case content.frames != nil: // a crop is of the pixels as they are stored
		frame := content.frames[sheet]
		at := frame.ToStored().Apply(word.Quad().At(0.5, 0.5))
		centre = geom.Point{X: at.X / float64(frame.Size.X), Y: at.Y / float64(frame.Size.Y)}
	case p.unseenPart() != doc.Visible: // where words fall in a drawing is not known, so all count as cut off
		centre = geom.Point{X: -1, Y: -1}
	}
	return p.hidingAt(centre)
}

// addSheets adds a block for each stretch of words that are hidden alike.
func (r *reader) addSheets(content pictureContent) {
	for index, sheet := range content.sheets {
		if sheet.Failure != nil {
			r.gap(sheet.Failure.Error())
		}
		r.unread = append(r.unread, sheet.Unread)
		if len(sheet.Figures) > 0 {
			r.frames = append(r.frames, Frame{r.Part, index, content.isEditable, sheet.Figures})
		}
		for words := sheet.Words; len(words) > 0; {
			hiding, n := r.hidingOf(words[0], content, index), 1
			for n < len(words) && r.hidingOf(words[n], content, index) == hiding {
				n++
			}
			passage := scan.Join(words[:n])
			text := fixedRun(passage.Text, AsPart)
			if content.isEditable {
				text.Source = Source{Form: AsPixels, From: int32(len(r.Passages))}
				r.Passages = append(r.Passages, Passage{passage, index})
			}
			r.body().add(doc.Block{Hiding: hiding, Traits: doc.Scanned}, doc.Labels{}, text)
			words = words[n:]
		}
	}
}

// addExtras adds what a picture's file holds besides its pixels.
func (r *reader) addExtras(content pictureContent) {
	if content.failure != nil {
		r.gap(content.failure.Error())
	}
	for _, gap := range content.gaps {
		gap.Source = r.Place
		r.addGap(gap)
	}
	for _, file := range content.appended {
		file.Place = r.Place + ", " + file.Place
		r.pkg.embedded = append(r.pkg.embedded, file)
	}
	form, notes := AsPart, content.notes
	if r.HasMetadata || r.NeedsRewriting {
		form = AsLost
	}
	for _, text := range content.thumbnails {
		r.note(doc.PictureMetadata, doc.Scanned, "", fixedRun(text, form))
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
