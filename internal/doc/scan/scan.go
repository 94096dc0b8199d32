// Package scan reads what a picture file shows, for the formats: the words in each page or frame, with their boxes.
package scan

import (
	"bytes"
	"cmp"
	"context"
	"image"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// A Sheet is what was read from one page or frame. Its boxes are in the pixels as they are shown, with y down.
type Sheet struct {
	Words   []Word
	Unread  []ocr.Unread
	Figures []vision.Figure
	// Failure is worded as the reason for a gap.
	Failure error
	// Damaged says that the pixels could not be decoded. The file must then not be edited: that could
	// bring to light what was never searched.
	Damaged bool
}

// A Word is one that was read from a picture.
type Word struct {
	ocr.Word
	// Transparent says that the file stores the word, or some of it, in pixels that do not show.
	Transparent bool
}

// Hiding says why a picture's own pixels do not show a word, or is Visible.
func (w Word) Hiding() doc.Hiding {
	switch {
	case w.UnderMarker:
		return doc.Covered
	case w.Transparent:
		return doc.Invisible
	}
	return doc.Visible
}

// Frames returns a sheet for each frame. Those that are not wanted, by index, are left blank.
func Frames(ctx context.Context, reader *vision.Reader, file *pixmap.File, isWanted func(int) bool) []Sheet {
	sheets := make([]Sheet, 0, len(file.Frames))
	for stored, err := range file.Images() {
		var sheet Sheet
		switch index := len(sheets); {
		case err != nil:
			sheet = Sheet{Failure: err, Damaged: true}
		case isWanted(index):
			sheet = Image(ctx, reader, file.Frames[index].Upright(stored))
		}
		sheets = append(sheets, sheet)
		if ctx.Err() != nil {
			break
		}
		doc.Progress(ctx, len(sheets), len(file.Frames))
	}
	return sheets
}

// Image reads a picture that has been decoded. All the readings of picture files come through here.
func Image(ctx context.Context, reader *vision.Reader, picture image.Image) Sheet {
	reading, err := reader.ScanFile(ctx, picture)
	sheet := Sheet{Unread: reading.Unread, Failure: err}
	for _, word := range reading.Words {
		sheet.Words = append(sheet.Words, Word{Word: word})
	}
	if err == nil && !pixmap.IsOpaque(picture) {
		sheet.Failure = sheet.addOtherViews(ctx, reader, pixmap.ToNRGBA(picture))
	}
	sheet.Figures, err = reader.Figures(ctx, picture)
	sheet.Failure = cmp.Or(sheet.Failure, err)
	return sheet
}

// Thumbnails returns the words of each thumbnail that has any. One can be older than its picture.
// What cannot be read in so few pixels is no gap: nobody can read it.
func Thumbnails(ctx context.Context, reader *vision.Reader, file *pixmap.File) (texts []string) {
	for _, thumbnail := range file.Thumbnails {
		picture, err := thumbnail.Decode()
		if err != nil {
			continue
		}
		if words := Image(ctx, reader, picture).Words; len(words) > 0 {
			texts = append(texts, Join(words).Text)
		}
	}
	return texts
}

// Notes returns what a file says about itself.
func Notes(file *pixmap.File) photo.Notes {
	notes := photo.Read(file.Data)
	for _, comment := range file.Comments {
		notes.AddComment(comment)
	}
	return notes
}

// Extras returns the gaps and the embedded files for what a picture file holds besides its frames.
// No rewriting of the file keeps any of that.
func Extras(file *pixmap.File) (gaps []doc.Gap, appended []*doc.Embedded) {
	const (
		place = "data after the picture's end"
		// longestNote is well over the few labelled values that some phones append to every photo.
		longestNote = 4 << 10
	)
	if file.HasLayers {
		gaps = append(gaps, doc.Gap{Source: doc.WholeFile, Reason: pixmap.ErrLayers.Error()})
	}
	trailer := file.Trailer
	if trailer == nil {
		return gaps, nil
	}
	before, hasVideo := cutVideo(trailer)
	if hasVideo {
		gaps = append(gaps, doc.Gap{Source: place, Reason: "a motion photo's video is not read", InPlainSight: true})
	}
	if len(before) > 0 {
		appended = append(appended, &doc.Embedded{
			Place: place, Hiding: doc.EmbeddedObject, Data: before, Fragment: len(before) <= longestNote,
		})
	}
	return gaps, appended
}

// cutVideo returns what comes before an MP4 file, which begins with a short box of the type "ftyp".
func cutVideo(data []byte) (before []byte, found bool) {
	const sizeLength = 4
	at := bytes.Index(data, []byte("ftyp")) - sizeLength
	if at < 0 || !bytes.HasPrefix(data[at:], []byte{0, 0, 0}) {
		return data, false
	}
	return data[:at], true
}
