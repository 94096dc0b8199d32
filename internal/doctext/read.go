package doctext

import (
	"bytes"
	"context"
	"fmt"

	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
	"github.com/lacuna-mcp/lacuna/internal/office"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// MaxText is the most text, in bytes, that one file may hold.
const MaxText = 64 << 20

var errTooLong = fmt.Errorf("more text than the limit of %d MiB: split the file", MaxText>>20)

// A Request names a file.
type Request struct {
	Path     string `json:"path" arg:"FILE" help:"A text, PDF, Word, Excel or PowerPoint file."`
	Password string `json:"password,omitempty" flag:"password" help:"The password of an encrypted PDF."`
	// OffPage adds, as hidden text, what a PDF holds outside its pages.
	OffPage bool `json:"-"`
}

// Read returns a file's text, telling its format by content. It is unlisted,
// since nothing in its result is masked.
var Read = job.Job[Request, Document]{
	Name:     "read_text",
	Worker:   true,
	Unlisted: true,
	Run:      read,
}

func read(ctx context.Context, env *job.Env, in Request) (Document, error) {
	data, err := env.Files.ReadFile(in.Path)
	if err != nil {
		return Document{}, err
	}
	doc, err := parse(ctx, env, data, in)
	if err == nil && len(doc.Text) > MaxText {
		err = errTooLong
	}
	if err != nil {
		return Document{}, fmt.Errorf("%s: %w", in.Path, err)
	}
	return doc, nil
}

func parse(ctx context.Context, env *job.Env, data []byte, in Request) (Document, error) {
	file, err := container.Identify(bytes.NewReader(data), int64(len(data)), office.Limits())
	if !container.Sniff(data) && bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		file.Kind = model.PDF
	}
	switch {
	case err != nil:
		return Document{}, err
	case file.Kind == model.Other:
		return parsePlain(data)
	case file.Kind != model.PDF:
		return parseOffice(ctx, env, data)
	}
	doc, err := parsePDF(ctx, env, data, in)
	if err != nil && !bytes.Contains(data, []byte("endobj")) && !bytes.HasPrefix(data, []byte("%PDF-")) {
		return parsePlain(data) // text that only mentions a PDF header
	}
	return doc, err
}

func parsePlain(data []byte) (Document, error) {
	if len(data) > MaxText {
		return Document{}, errTooLong
	}
	text, err := plaintext.Decode(data)
	return Document{Text: text, Encoding: plaintext.EncodingOf(data)}, err
}
