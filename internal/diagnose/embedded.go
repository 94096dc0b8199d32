package diagnose

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // attachments
	_ "image/png"
	"io"
	"iter"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

// Limits on files inside files. Past one, the rest is reported as unread.
const (
	maxAttachmentDepth = 5
	maxNestedBytes     = 128 << 20
	maxNestedFiles     = 10_000
)

// A nest counts what is unpacked from a document's attachments, at any depth.
type nest struct{ files, bytes uint64 }

func (n *nest) add(files, bytes uint64) error {
	n.files, n.bytes = n.files+files, n.bytes+min(bytes, maxNestedBytes+1)
	if n.files > maxNestedFiles || n.bytes > maxNestedBytes {
		return fmt.Errorf("attachments unpack past the limit of %d files or %d MiB", maxNestedFiles, maxNestedBytes>>20)
	}
	return nil
}

// readFile reads a stream that holds a file of its own: an attachment, XMP, XFA,
// a script or an editor's private data.
func (r *holdingReader) readFile(h Holding, data []byte, depth int) {
	isPDF, isZip := bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")), bytes.HasPrefix(data, []byte("PK\x03\x04"))
	switch {
	case (isPDF || isZip) && depth >= maxAttachmentDepth:
		h.Problem = fmt.Sprintf("files are nested deeper than the limit of %d", maxAttachmentDepth)
	case isPDF:
		h.Problem = errorText(r.readPDF(h, data, depth+1))
	case isZip:
		h.Problem = errorText(r.readArchive(h, data, depth+1))
	default:
		text, err := plaintext.Decode(data)
		if err != nil {
			r.readBinary(h, data)
			return
		}
		if h.Text = text; h.Class != Script && strings.HasPrefix(strings.TrimSpace(text), "<") {
			h.Text = r.readMarkup(h, text)
		}
	}
	r.add(h)
}

// readPDF adds the text and the holdings of a PDF inside this one.
func (r *holdingReader) readPDF(h Holding, data []byte, depth int) error {
	size := len(data)
	if r.nest == nil {
		size = 0 // the outermost file's own limits cover its attachments
	}
	if err := r.unpacked.add(1, uint64(size)); err != nil {
		return err
	}
	doc, err := Open(r.env, data, "")
	if err != nil {
		return err
	}
	doc.nest = r.unpacked
	defer func() { r.unpacked.bytes += uint64(doc.PDF.Expansion()) }()
	inner, err := doc.Survey(r.ctx, r.env, "", Pictures)
	if err != nil {
		return err
	}
	result, err := inner.inspect(r.ctx, r.env, nil, depth)
	if err != nil {
		return err
	}
	for _, held := range inner.offPage.found.holdings {
		r.add(Holding{Carrier: h.Carrier, Text: held.Text, Label: held.Label, authorship: held.authorship})
	}
	if h.Text = strings.Join(inner.Texts(), "\n"); result.failsRedaction {
		h.giveaway = "it is a PDF with a failed redaction of its own"
	}
	if len(result.Gaps) > 0 {
		h.Problem = result.Gaps[0].Reason
	}
	r.add(h)
	return nil
}

func (r *holdingReader) readArchive(h Holding, data []byte, depth int) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errors.New("a zip archive is damaged")
	}
	for _, entry := range archive.File {
		r.add(Holding{Carrier: h.Carrier, Text: entry.Name})
		if err := r.unpacked.add(1, entry.UncompressedSize64); err != nil {
			return err
		}
		var member []byte
		reader, err := entry.Open() // which refuses more bytes than the entry declares
		if err == nil {
			member, err = io.ReadAll(reader)
		}
		if err != nil {
			return errors.New("a zip archive is damaged or encrypted")
		}
		r.readFile(h, member, depth)
	}
	return nil
}

func (r *holdingReader) readBinary(h Holding, data []byte) {
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height <= raster.MaxPixels/4 {
		if picture, _, err := image.Decode(bytes.NewReader(data)); err == nil {
			gray := image.NewGray(picture.Bounds())
			draw.Draw(gray, gray.Rect, image.White, image.Point{}, draw.Src)
			draw.Draw(gray, gray.Rect, picture, gray.Rect.Min, draw.Over)
			text, err := r.reader.TextOf(r.ctx, gray)
			h.Text, h.Problem = text+"\n"+printable(jpegNotes(data)), errorText(err)
			r.add(h)
			return
		}
	}
	// Left-over binary data is nearly always a piece of a font or an image.
	if h.Text = printable(data); h.Problem == "" && (!h.IsLeftOver() || h.Value.Has("Type")) {
		h.Problem = "it is binary data of a kind that is not read"
	}
	r.add(h)
}

// printable returns the stretches of ASCII in binary data, also where they are stored as UTF-16.
func printable(data []byte) string {
	var text []byte
	for stretch := range bytes.FieldsFuncSeq(bytes.ReplaceAll(data, []byte{0}, nil), func(r rune) bool { return r < ' ' || r > '~' }) {
		if len(stretch) >= 8 {
			text = append(append(text, stretch...), '\n')
		}
	}
	return string(text)
}

// readPictureNotes reads the comments, Exif and XMP in a JPEG image.
func (r *holdingReader) readPictureNotes(h Holding) {
	if filters := h.Value.Key("Filter").List(); len(filters) == 0 || filters[len(filters)-1].Name() != "DCTDecode" {
		return
	}
	data, _, _, _ := h.Value.Encoded() // drawing it reports any damage
	if !h.IsLeftOver() {
		h.Class = PictureNotes
	}
	h.Text = r.readMarkup(h, printable(jpegNotes(data)))
	r.add(h)
}

// JPEGNotes yields the range of each segment of a JPEG file that describes the
// picture but is not needed to draw it: APP1 (Exif, XMP), APP13 (IPTC) and comments.
func JPEGNotes(data []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		const startOfScan = 0xDA
		for at := 2; at+4 <= len(data) && data[0] == 0xFF && data[at] == 0xFF && data[at+1] != startOfScan; {
			marker, end := data[at+1], min(at+2+int(binary.BigEndian.Uint16(data[at+2:])), len(data))
			if (marker == 0xE1 || marker == 0xED || marker == 0xFE) && !yield(at, end) {
				return
			}
			at = end
		}
	}
}

func jpegNotes(data []byte) []byte {
	var notes []byte
	for start, end := range JPEGNotes(data) {
		segment := data[min(start+4, end):end]
		if bytes.HasPrefix(segment, []byte("Exif\x00")) || bytes.HasPrefix(segment, []byte("Photoshop")) {
			segment, _, _ = bytes.Cut(segment, []byte("\xff\xd8\xff")) // a thumbnail follows
			segment = bytes.ReplaceAll(segment, []byte("\x00\x00"), []byte{1})
		}
		notes = append(append(notes, segment...), 1)
	}
	return notes
}
