// Package picture reads picture files: PNG, JPEG, GIF, BMP, TIFF and WebP.
package picture

import (
	"context"
	"errors"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// Format returns the format of picture files. A document has a part for the words, and one for the metadata.
func Format() doc.Format {
	return doc.Format{Sniff: sniff, Open: open}
}

func sniff(head []byte) bool {
	has := func(at int, signature string) bool {
		return strings.HasPrefix(string(head[min(at, len(head)):]), signature)
	}
	isBMP := has(0, "BM") && has(15, "\x00\x00\x00") // the high bytes of its header's size
	isWebP := has(0, "RIFF") && has(8, "WEBP")
	isTIFF := has(0, "II*\x00") || has(0, "MM\x00*")
	isGIF := has(0, "GIF87a") || has(0, "GIF89a")
	return has(0, "\x89PNG\r\n\x1a\n") || has(0, "\xff\xd8\xff") || isGIF || isBMP || isTIFF || isWebP
}

func open(ctx context.Context, source *doc.Source, options doc.Options) (*doc.Document, error) {
	data, err := source.Bytes()
	if err != nil {
		return nil, err
	}
	var words []ocr.Word
	picture, err := vision.Decode(data)
	if err == nil {
		words, err = options.Vision.Words(ctx, picture)
	} else if _, notText := plaintext.Decode(data); !errors.Is(notText, plaintext.ErrBinary) {
		return nil, doc.ErrOtherFormat // text that happens to begin as a GIF does
	}
	d := &doc.Document{Kind: doc.Picture, Parts: []*doc.Part{wordsPart(words), metadataPart(photo.Read(data))}}
	d.Gaps = []doc.Gap{{
		Source: doc.WholeFile,
		Reason: "a picture file is searched only as far as OCR reads it; put it in a PDF to redact it",
	}}
	if err != nil {
		d.Gaps = append(d.Gaps, doc.Gap{Source: "picture", Reason: err.Error()})
	}
	return d, ctx.Err()
}

func wordsPart(words []ocr.Word) *doc.Part {
	var text strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case word.Line == words[i-1].Line:
			text.WriteByte(' ')
		default:
			text.WriteByte('\n')
		}
		text.WriteString(word.Text)
	}
	part := doc.OneBlock("picture", text.String())
	part.Blocks[0].Traits = doc.Scanned
	return part
}

func metadataPart(notes photo.Notes) *doc.Part {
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
	return b.Part
}
