// Package text reads plain text files.
package text

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/markup"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
)

// MaxSize is the largest text file that is read, in bytes.
const MaxSize = 64 << 20

// Format returns the format of plain text. It takes whatever may be text, so list it last.
//
// A document's first part is the text as it stands. XML and HTML may have a second, with
// a block for each of their MarkupFields. Native is the plaintext.Encoding.
func Format() doc.Format {
	return doc.Format{Sniff: sniff, Open: open}
}

func sniff(head []byte) bool {
	_, err := plaintext.Decode(head)
	return err == nil
}

func open(_ context.Context, source *doc.Source, _ doc.Options) (*doc.Document, error) {
	if source.Size > MaxSize {
		reason := fmt.Sprintf("it is past the limit of %d MiB for text; split it into smaller files", MaxSize>>20)
		return doc.Unreadable(doc.Other, reason), nil
	}
	data, err := source.Bytes()
	if err != nil {
		return nil, err
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, doc.ErrOtherFormat
	}
	d := &doc.Document{Kind: doc.Text, Parts: []*doc.Part{doc.OneBlock("", text)}, Native: plaintext.EncodingOf(data)}
	if isEncoded(text) && !isXMLData(text) {
		d.Gaps = []doc.Gap{{
			Source: "markup and encoded content",
			Reason: "the file was read as plain text, so what it hides or encodes was not; save it as pdf or docx",
		}}
	}
	b := doc.NewBuilder(&doc.Part{Place: "markup"})
	for field := range MarkupFields(text) {
		if b.Offset() > MaxSize { // labels can outgrow the source; markup has its gap anyway
			break
		}
		b.Add(doc.Block{Traits: doc.Repeat}, doc.Labels{Heading: field.Label}, field.Text)
	}
	if len(b.Blocks) > 0 {
		d.Parts = append(d.Parts, b.Part)
	}
	return d, nil
}

// MarkupFields yields the fields of XML or HTML that a search of its source could miss:
// those with a label, and those that tags split or references spell. Other text has none.
func MarkupFields(text string) iter.Seq[markup.Field] {
	return func(yield func(markup.Field) bool) {
		if !strings.HasPrefix(strings.TrimSpace(text), "<") {
			return
		}
		for field := range markup.All(text) {
			first := field.Sources(0, len(field.Text))[0]
			isVerbatim := strings.HasPrefix(text[first.Start:], field.Text)
			if (field.Label != "" || !isVerbatim) && !yield(field) {
				return
			}
		}
	}
}
