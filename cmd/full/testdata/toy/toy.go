package main

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// A toy file is this header and then a line for each paragraph, in hexadecimal.
// A line that starts with "#" is a comment, which its reader does not show.
const toyHeader = "TOY1\n"

func toy() doc.Format {
	return doc.Format{
		Extensions: map[string]doc.Kind{".toy": "toy"},
		Sniff:      func(head []byte) bool { return bytes.HasPrefix(head, []byte(toyHeader)) },
		Open:       openToy,
		Edit:       editToy,
	}
}

func openToy(_ context.Context, source *doc.Source, _ doc.Options) (*doc.Document, error) {
	data, err := source.Bytes()
	if err != nil {
		return nil, err
	}
	d, body := &doc.Document{Kind: "toy"}, doc.NewBuilder(&doc.Part{Place: "document", Prose: true})
	for i, line := range strings.Fields(string(data[len(toyHeader):])) {
		block := doc.Block{Row: int32(i + 1)}
		digits, isComment := strings.CutPrefix(line, "#")
		if isComment {
			block.Hiding = doc.Comment
		}
		text, err := hex.DecodeString(digits)
		if err != nil {
			d.Gaps = append(d.Gaps, doc.Gap{Source: fmt.Sprint("paragraph ", i+1), Reason: "it is damaged"})
		}
		body.Add(block, doc.Labels{}, string(text))
	}
	d.Parts = []*doc.Part{body.Part}
	return d, nil
}

func editToy(_ context.Context, d *doc.Document, edit *doc.Edit) ([]byte, doc.Receipt, error) {
	out, body := []byte(toyHeader), d.Parts[0]
	for i, block := range body.Blocks {
		text := body.Slice(body.SpanOf(i))
		for _, cut := range slices.Backward(edit.Cuts[0]) {
			if int(cut.Block) == i {
				text = text[:cut.Start-block.Start] + doc.Placeholder + text[cut.End-block.Start:]
			}
		}
		if block.Hiding == doc.Comment {
			out = append(out, '#')
		}
		out = fmt.Appendf(out, "%x\n", text)
	}
	return out, doc.Receipt{}, nil
}
