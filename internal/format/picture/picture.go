// Package picture reads picture files: PNG, JPEG, GIF, BMP, TIFF and WebP.
package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/scan"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
)

// Format returns the format of picture files. Each page or frame is a page of the document, upright, with a
// point for each pixel. Its Native is a *File, or nil if the pixels cannot be reached.
func Format() doc.Format {
	return doc.Format{Sniff: func(head []byte) bool { return pixmap.Sniff(head) != pixmap.Unknown }, Open: open}
}

func open(ctx context.Context, source *doc.Source, options doc.Options) (*doc.Document, error) {
	data, err := source.Bytes()
	if err != nil {
		return nil, err
	}
	d := &doc.Document{Kind: doc.Picture, Exported: true} // a camera gives every photo a thumbnail
	pixels, failure := pixmap.Open(data)
	if failure != nil {
		if _, notText := plaintext.Decode(data); !errors.Is(notText, plaintext.ErrBinary) {
			return nil, doc.ErrOtherFormat // text that happens to begin as a GIF does
		}
		d.Parts = []*doc.Part{metadataPart(photo.Read(data), nil)}
		d.Gaps = []doc.Gap{{Source: doc.WholeFile, Reason: failure.Error()}}
		return d, nil
	}
	d.Selected, err = doc.ParsePages(options.Pages, len(pixels.Frames))
	if err != nil {
		return nil, err
	}
	if len(d.Selected) == len(pixels.Frames) {
		d.Selected = nil
	}
	file := &File{File: pixels}
	d.Native, d.Pages = file, file
	isWanted := func(page int) bool { return d.Selected == nil || slices.Contains(d.Selected, page) }
	for _, sheet := range scan.Frames(ctx, options.Vision, pixels, isWanted) {
		file.addPage(d, sheet)
	}
	if d.Selected == nil {
		file.addExtras(ctx, d, options)
	}
	return d, ctx.Err()
}

// addPage turns what was read from a frame into the document's next page.
func (f *File) addPage(d *doc.Document, sheet scan.Sheet) {
	index, passage := len(f.passages), scan.Join(sheet.Words)
	f.passages, f.Damaged = append(f.passages, passage), f.Damaged || sheet.Damaged
	text := passage.Text
	if text != "" {
		text += "\n" // as on a PDF's page
	}
	page := doc.OneBlock(f.placeOf(index), text)
	page.Blocks[0].Traits, page.Cells = doc.Scanned, passage.Cells(int32(index+1))
	page.Hidden = f.hiddenSpans(index)
	if sheet.Failure != nil {
		page.Problems = []string{sheet.Failure.Error()}
		d.Gaps = append(d.Gaps, doc.Gap{Source: page.Place, Reason: sheet.Failure.Error()})
	}
	unread := slices.Clone(sheet.Unread)
	for i := range unread {
		unread[i].Quad = unread[i].Quad.Transform(f.Flip(index))
	}
	d.AddUnread(page.Place, index, unread)
	for i := range sheet.Figures {
		sheet.Figures[i].Quad = sheet.Figures[i].Quad.Transform(f.Flip(index))
	}
	d.AddFigures(page.Place, index, nil, sheet.Figures)
	d.Parts = append(d.Parts, page)
}

func (f *File) placeOf(page int) string {
	switch {
	case len(f.Frames) == 1:
		return "picture"
	case f.Animated:
		return fmt.Sprintf("frame %d", page+1)
	}
	return fmt.Sprintf("page %d", page+1)
}

// hiddenSpans returns a span for each run of words on a line that transparency or a marker pen hides.
func (f *File) hiddenSpans(page int) (spans []doc.HiddenSpan) {
	passage := f.passages[page]
	for i, word := range passage.Words {
		switch {
		case word.Hiding() == doc.Visible:
		case i > 0 && passage.Words[i-1].Hiding() == word.Hiding() && passage.Words[i-1].Line == word.Line:
			spans[len(spans)-1].End = passage.Spans[i].End
		default:
			spans = append(spans, doc.HiddenSpan{Span: passage.Spans[i], Hiding: word.Hiding(), InPicture: true})
		}
	}
	for i := range spans {
		spans[i].Area = &f.Cover(page, spans[i].Span)[0]
	}
	return spans
}

// addExtras adds all that the file holds besides its pages.
func (f *File) addExtras(ctx context.Context, d *doc.Document, options doc.Options) {
	gaps, appended := scan.Extras(f.File)
	d.Gaps, d.Embedded = append(d.Gaps, gaps...), appended

	notes := scan.Notes(f.File)
	d.Parts = append(d.Parts, metadataPart(notes, scan.Thumbnails(ctx, options.Vision, f.File)))
	bare, _ := photo.Split(f.Data)
	f.HasMetadata = !notes.IsEmpty() || bare != nil && !bytes.Equal(bare, f.Data)
	hasExtras := f.HasMetadata || len(f.Thumbnails) > 0 || f.Trailer != nil || f.HasLayers
	d.HasExtras = hasExtras && !f.Damaged // no edit can be made of a damaged one
}

func metadataPart(notes photo.Notes, thumbnails []string) *doc.Part {
	b := doc.NewBuilder(&doc.Part{Place: "picture metadata", Hiding: doc.PictureMetadata})
	for _, text := range notes.Texts {
		b.Add(doc.Block{Hiding: doc.PictureMetadata}, doc.Labels{}, text)
	}
	for _, name := range notes.Authors {
		b.Add(doc.Block{Hiding: doc.Author}, doc.Labels{}, name)
	}
	if notes.Located {
		b.Add(doc.Block{Hiding: doc.PictureLocation, Traits: doc.Opaque}, doc.Labels{}, "GPS")
	}
	for _, text := range thumbnails {
		b.Add(doc.Block{Hiding: doc.Thumbnail, Traits: doc.Scanned}, doc.Labels{}, text)
	}
	return b.Part
}
