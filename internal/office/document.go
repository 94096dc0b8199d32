// Package office reads, checks and redacts Word, Excel and PowerPoint files.
//
// One reader turns every part into flows of text that remember their source.
// Text, Check and Redact all work from those, so the value that is found is
// the value that is removed.
package office

import (
	"errors"
	"fmt"
	"image"
	"io"
	"sort"

	"github.com/lacuna-mcp/lacuna/detect"
	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/unzip"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// Limits on a file, embedded files included.
const (
	MaxEntries   = 50_000    // in one archive
	MaxExpanded  = 512 << 20 // bytes of XML and embedded files
	MaxEmbedding = 3         // files within files; deeper ones are not inspected
)

// Limits returns the limits with which Open reads an archive.
func Limits() unzip.Limits {
	return unzip.Limits{Entries: MaxEntries, Budget: guard.NewBudget(MaxExpanded)}
}

// ErrNotOffice is returned for a file that is no office document of any kind.
var ErrNotOffice = errors.New("not a Word, Excel or PowerPoint file")

// UnsupportedError is returned for an office document whose content cannot be
// read. A check of such a file is incomplete, with the message as the reason.
type UnsupportedError struct{ Kind model.Kind }

func (e *UnsupportedError) Error() string {
	const advice = "save it as docx, xlsx or pptx"
	switch e.Kind {
	case model.Encrypted:
		return "the file is encrypted; " + advice + " without a password"
	case model.IWork:
		return "the content of iWork files is not read; " + advice
	}
	return "the content of binary Office files is not read; " + advice
}

// Options adjust how a file is read.
type Options struct {
	// PDF inspects an embedded PDF, returning all its text and the outcome of
	// its own check. Without it, or if it fails, the PDF is not inspected.
	PDF func(data []byte) (text string, outcome finding.Outcome, err error)
	// Picture reads the words in a picture, and may be called concurrently. Without
	// it, or if it fails, the picture is not inspected. Its error is shown.
	Picture func(image.Image) ([]ocr.Word, error)
	// Terms count as identifiers in a check.
	Terms []detect.Provider
}

// Document is a file that has been read. It is safe for concurrent use, and
// needs its io.ReaderAt for as long as it is used.
type Document struct {
	Kind    model.Kind
	Profile string // the usual extension, such as "docm"

	options  Options
	root     *pack
	parts    []*part // of every pack, in reading order
	flows    []*flow
	expanded int64
}

// Open reads a file. It fails with *UnsupportedError, ErrNotOffice,
// *guard.LimitError or an error that wraps guard.ErrDamaged.
func Open(r io.ReaderAt, size int64, options Options) (*Document, error) {
	file, err := container.Identify(r, size, Limits())
	if err != nil {
		return nil, err
	}
	switch {
	case file.Kind == model.PDF, file.Kind == model.Other:
		return nil, ErrNotOffice
	case !isReadable(file):
		return nil, &UnsupportedError{file.Kind}
	}
	d := &Document{Kind: file.Kind, Profile: file.Profile, options: options}
	if d.root, err = d.readPack(file, nil); err != nil {
		return nil, err
	}
	if err := d.root.main.damage; err != nil {
		return nil, fmt.Errorf("cannot read the %s: %w", d.root.main.place, err)
	}
	d.options = Options{Terms: options.Terms} // the functions belong to this call
	return d, nil
}

// Title returns the title in the document's properties, unmasked.
func (d *Document) Title() string {
	if properties := d.root.root.related("core-properties"); properties != nil {
		for s := xmlscan.NewScanner(properties.src); s.Next(); {
			if s.Opens("title") {
				return s.Content()
			}
		}
	}
	return ""
}

func isReadable(file container.File) bool {
	return file.Kind != model.Other && file.Main.Part != nil && file.Profile != "xlsb"
}

// charge counts a part against the limit that all embedded files share.
func (d *Document) charge(size int64) error {
	if d.expanded += size; d.expanded > MaxExpanded {
		return &guard.LimitError{What: "expanded bytes", Limit: MaxExpanded}
	}
	return nil
}

// putAsidesLast orders the flows of the part just read, which start at first.
func (d *Document) putAsidesLast(first int) {
	flows := d.flows[first:]
	sort.SliceStable(flows, func(i, j int) bool { return !flows[i].aside && flows[j].aside })
}

// Gaps lists what was not inspected, and so is missing from Text.
func (d *Document) Gaps() []finding.Gap {
	gaps, _ := gapsOf(d.parts, everyGap)
	return gaps
}

func everyGap(*part, gap) bool { return true }

// A gap is something that was not inspected. Its outcome is Incomplete if it
// could hide something, and Review if it is in plain sight.
type gap struct {
	reason  string
	outcome finding.Outcome
	cleaned bool // every redaction removes its cause
}

func gapsOf(parts []*part, include func(*part, gap) bool) ([]finding.Gap, finding.Outcome) {
	var gaps []finding.Gap
	outcome, seen := finding.Clean, map[finding.Gap]bool{}
	for _, p := range parts {
		for _, g := range p.gaps {
			named := finding.Gap{Source: p.place, Reason: g.reason}
			if include(p, g) {
				outcome = finding.Worst(outcome, g.outcome)
				if !seen[named] {
					gaps, seen[named] = append(gaps, named), true
				}
			}
		}
	}
	return gaps, outcome
}
