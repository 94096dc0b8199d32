// Package driver is the contract between the probe and the readers of each
// format: what a reader can answer, and the metered file that it reads.
package driver

import (
	"errors"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// ErrUnsupported is wrapped by errors about content that no driver reads.
var ErrUnsupported = errors.New("unsupported format")

// Format is a set of profiles that answer the same targets in the same way.
type Format struct {
	Driver   string
	Family   string // the value of document.format
	Support  string // a line for the listing
	Profiles []Profile
	Paths    []Path
	Summary  []*target.Target // what @summary adds for this format
	Default  []*target.Target // what @default adds to @header; if nil, @summary and the macro flag
}

// Profile is one exact format.
type Profile struct {
	Name       string
	MIME       string
	Extensions []string // besides Name
}

// Path is one way into a file, and the targets that it can answer. A probe
// runs only the paths that its targets need.
type Path struct {
	Name    string
	Targets []*target.Target
	Read    func(document any, facts *Facts) error
	// Walks marks a path whose cost grows with an ordinary document. Running
	// out of budget there leaves its targets unresolved, rather than refusing
	// the file. They come after the other paths that read the file.
	Walks bool
}

// NewPath declares a path over documents of type D.
func NewPath[D any](name string, read func(D, *Facts) error, targets ...*target.Target) Path {
	return Path{Name: name, Targets: targets, Read: func(document any, facts *Facts) error { return read(document.(D), facts) }}
}

// Walking returns the path with Walks set.
func (p Path) Walking() Path {
	p.Walks = true
	return p
}

// Input is an identified file, for a driver to open.
type Input struct {
	*Source
	container.File
	Extension string // lower case, without the dot
	Password  string
}

// Unavailable is the error of a path that this file rules out, though nothing
// is wrong with it. Its text is the reason.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

// Fact is the answer to one target, or the reason that there is none.
type Fact struct {
	Value      any // nil if there is none
	Confidence target.Confidence
	Source     string // where the value was read; never the document's own words
}

// Facts collects what one path finds.
type Facts struct {
	Level  target.Level
	Wanted map[*target.Target]target.Confidence // the least confidence asked of each
	Found  map[*target.Target]Fact
}

// Wants reports whether any of the targets was asked for.
func (f *Facts) Wants(targets ...*target.Target) bool {
	for _, t := range targets {
		if _, ok := f.Wanted[t]; ok {
			return true
		}
	}
	return false
}

// Set records a value, unless the target already has one: readers try the best source first.
func (f *Facts) Set(t *target.Target, value any, confidence target.Confidence, source string) {
	if f.Found[t].Value == nil {
		f.Found[t] = Fact{value, confidence, source}
	}
}

// Exact records a value read from the file's structure.
func (f *Facts) Exact(t *target.Target, value any, source string) {
	f.Set(t, value, target.Exact, source)
}

// Saved records a value that the authoring program wrote down.
func (f *Facts) Saved(t *target.Target, value any, source string) {
	f.Set(t, value, target.High, source)
}

// Text records a saved property, without the padding around it. A blank one has no value.
func (f *Facts) Text(t *target.Target, text, source string) {
	if text = strings.Trim(text, " \t\r\n\x00"); text != "" {
		f.Saved(t, strings.ToValidUTF8(text, "\uFFFD"), source)
	}
}

// Unknown records why targets have no value.
func (f *Facts) Unknown(reason string, targets ...*target.Target) {
	for _, t := range targets {
		f.Set(t, nil, target.None, reason)
	}
}

// Canvas records a slide or page size and what follows from it, if it is a real size.
func (f *Facts) Canvas(canvas target.Canvas, size target.Size, source string) {
	const largest = 1e9 // points; this also rules out infinity and NaN
	if size.WidthPt > 0 && size.HeightPt > 0 && size.WidthPt < largest && size.HeightPt < largest {
		f.Exact(canvas.Size, size, source)
		f.Exact(canvas.Ratio, size.Ratio(), source)
		f.Exact(canvas.Orientation, size.Orientation(), source)
	}
}
