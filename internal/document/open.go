// Package document checks, reads and redacts a file of any supported format,
// which it tells by content: PDF, Word, Excel, PowerPoint or plain text.
package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doctext"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
	"github.com/lacuna-mcp/lacuna/internal/office"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Plain is the format of a text file.
const Plain model.Kind = "text"

// Selection is the part of a request that names what to read.
type Selection struct {
	Path     string `json:"path" arg:"FILE" help:"a PDF, Word, Excel, PowerPoint or text file"`
	Password string `json:"password,omitempty" flag:"password" help:"if a PDF needs one"`
	Pages    string `json:"pages,omitempty" flag:"pages" help:"of a PDF, such as \"1-3,7\", counting from 1; all by default"`
}

// File is an open file. Its Format says which of the other fields are set.
type File struct {
	Format model.Kind
	Data   []byte
	Office *office.Document

	selection Selection
	text      string
	// unread says why none of the file can be read, and what to do.
	unread string
}

// Open reads a file. One in a format that is not read is no error: it has a gap instead.
func (s Selection) Open(ctx context.Context, env *job.Env) (*File, error) {
	source, err := env.Files.Open(findMasked(env, s.Path))
	if err != nil {
		return nil, errors.New(Withhold(env, err.Error()))
	}
	defer source.Close()
	identified, err := container.Identify(source, source.Size(), office.Limits())
	if err != nil {
		return nil, err
	}
	f := &File{Format: identified.Kind, selection: s}
	head := make([]byte, 1024)
	n, _ := source.ReadAt(head, 0)
	if !container.Sniff(head[:n]) && bytes.Contains(head[:n], []byte("%PDF-")) {
		f.Format = model.PDF
	}
	if s.Pages != "" && f.Format != model.PDF {
		return nil, errors.New("only a PDF has pages to choose from: leave pages out")
	}
	if f.Format == model.Other && (source.Size() > doctext.MaxText || identified.Package != nil) {
		return f, f.setOther()
	}
	f.Data, err = source.ReadAll(files.MaxSize)
	switch {
	case err != nil:
		return nil, errors.New(Withhold(env, err.Error()))
	case f.Format == model.PDF:
		return f, nil
	case f.Format == model.Other:
		return f, f.setOther()
	}
	f.Office, err = office.Read(ctx, env, f.Data)
	if unsupported, ok := errors.AsType[*office.UnsupportedError](err); ok {
		f.unread, err = unsupported.Error(), nil
	}
	return f, err
}

// setOther takes the file for text if it can be. One whose name promises a
// document is more likely damaged, and must not pass as harmless text.
func (f *File) setOther() error {
	if named := formatOfName(f.selection.Path); named != model.Other {
		return fmt.Errorf("the file is named as a %s, but is empty, damaged or something else: save it again", named)
	}
	if text, err := plaintext.Decode(f.Data); f.Data != nil && err == nil {
		f.Format, f.text = Plain, text
	} else {
		f.unread = fmt.Sprintf("its format is not read; save it as pdf, docx, xlsx, pptx, or text of up to %d MiB", doctext.MaxText>>20)
	}
	return nil
}

func formatOfName(path string) model.Kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".pdf":
		return model.PDF
	case ".docx", ".docm", ".dotx", ".dotm":
		return model.Word
	case ".xlsx", ".xlsm", ".xltx", ".xltm":
		return model.Excel
	case ".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm":
		return model.PowerPoint
	}
	return model.Other
}

// Survey reads the selected pages of a PDF.
func (f *File) Survey(ctx context.Context, env *job.Env, depth diagnose.Depth) (*diagnose.Survey, error) {
	return diagnose.Surveyed(ctx, env, f.Data, f.selection.Password, f.selection.Pages, depth)
}

// gaps lists what cannot be read of a file that is not a PDF.
func (f *File) gaps() []finding.Gap {
	switch {
	case f.Office != nil:
		return f.Office.Gaps()
	case f.unread != "":
		return []finding.Gap{{Source: "the whole file", Reason: f.unread}}
	case isEncoded(f.text):
		return []finding.Gap{{Source: "markup and encoded content", Reason: "the file was read as plain text, so what it hides or encodes was not; save it as pdf or docx"}}
	}
	return nil
}

// isEncoded reports whether text is the source of a document, whose words may be
// split by tags, escaped or hidden: HTML, XML, RTF, PostScript or mail.
func isEncoded(text string) bool {
	start := []byte(strings.TrimSpace(text[:min(len(text), 64<<10)]))
	for _, prefix := range []string{"<", `{\rtf`, "%!"} {
		if bytes.HasPrefix(start, []byte(prefix)) {
			return true
		}
	}
	return bytes.Contains(bytes.ToLower(start), []byte("\ncontent-transfer-encoding:")) || strings.Contains(text, ";base64,")
}
