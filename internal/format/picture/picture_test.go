package picture

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
	"github.com/lacuna-mcp/lacuna/internal/vision/visiontest"
)

var encoders = map[string]func(io.Writer, image.Image) error{
	"png": png.Encode, "bmp": bmp.Encode,
	"jpeg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
	"gif":  func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
	"tiff": func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
}

func blank(format string) string {
	var file bytes.Buffer
	_ = encoders[format](&file, image.NewGray(image.Rect(0, 0, 40, 20)))
	return file.String()
}

func read(t *testing.T, file string, reader *vision.Reader) *doc.Document {
	d, err := doc.Formats{Format()}.Open(t.Context(), doc.FromBytes([]byte(file)), doc.Options{Vision: reader})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestWords(t *testing.T) {
	const text = "Ana Ruiz\n078-05-1120"
	for format := range encoders {
		d := read(t, blank(format), visiontest.Seeing(text))
		if d.Kind != doc.Picture || d.Parts[0].Text != text+"\n" || !d.Parts[0].Blocks[0].Has(doc.Scanned) {
			t.Errorf("%s: got %+v", format, d)
		}
		if len(d.Gaps) != 0 {
			t.Errorf("%s: got the gaps %v", format, d.Gaps)
		}
	}
}

func TestMetadataIsReadWhenPixelsAreNot(t *testing.T) {
	failing := visiontest.Using(func(*image.Gray) ([]ocr.Word, error) { return nil, errors.New("no OCR") })
	file := "\xff\xd8\xff\xfe\x00\x08Remark" + blank("jpeg")[2:]
	for file, reason := range map[string]string{file: "no OCR", file[:40]: pixmap.ErrFormat.Error()} {
		d := read(t, file, failing)
		notes := d.Parts[len(d.Parts)-1]
		if notes.Slice(notes.SpanOf(0)) != "Remark" || notes.Blocks[0].Hiding != doc.PictureMetadata {
			t.Errorf("got the notes %q", notes.Text)
		}
		if len(d.Gaps) != 1 || d.Gaps[0].Reason != reason {
			t.Errorf("got the gaps %v", d.Gaps)
		}
	}
}

func TestTextIsNoPicture(t *testing.T) {
	for _, text := range []string{"", "BMW sales rose this year", "GIF89a is a format"} {
		if d := read(t, text, nil); d.Format != nil {
			t.Errorf("%q was taken for a picture", text)
		}
	}
}
