// Package doctext turns a path into text, for the tools that treat every format alike.
package doctext

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// A Document is the unmasked text of a file. Offsets are bytes into Text.
type Document struct {
	Text     string
	Encoding plaintext.Encoding // of a text file
	// Hidden is the text that a reader cannot see, sorted and never overlapping.
	Hidden []detect.Finding
	// Known is what only the file's structure gives away, such as a number that
	// its cell's format turns into an identifier.
	Known  []detect.Finding
	Places []Place // by Start; plain text has none
	Gaps   []finding.Gap
}

// A Place names the text from Start on, such as "page 2" or "sheet 1, cell B4".
type Place struct {
	Start int
	Name  string
}

// Coverage is the part of a result that names what was not read.
type Coverage struct {
	NotScanned []finding.Gap `json:"notScanned" help:"What could not be read, and so is missing from this result."`
}

// Coverage returns nil if the whole file was read.
func (d Document) Coverage() *Coverage {
	if len(d.Gaps) == 0 {
		return nil
	}
	return &Coverage{d.Gaps}
}

// ReportGaps tells a person what the text that was just printed lacks.
func (d Document) ReportGaps(console *job.Console, path string) {
	for _, gap := range d.Gaps {
		message := fmt.Sprintf("%s: %s: not read: %s", path, gap.Source, gap.Reason)
		console.Fail("", &job.Failure{Message: message, Exit: job.ExitIncomplete})
	}
}

// Place says where an offset is. In an Office file it is exact only within Known.
func (d Document) Place(offset int) string {
	i := sort.Search(len(d.Places), func(i int) bool { return d.Places[i].Start > offset })
	if i == 0 {
		return ""
	}
	return d.Places[i-1].Name
}

// Find returns all that must be withheld, sorted and never overlapping: the given
// kinds, what the Env's providers and any more find, and the hidden text. A finding
// that touches hidden text becomes part of it.
func (d Document) Find(env *job.Env, kinds []detect.Kind, more ...detect.Provider) []detect.Finding {
	found := env.Detector(kinds, append(more, known(d.Known))...).Find(d.Text)
	if len(d.Hidden) == 0 {
		return found
	}
	found = append(found, d.Hidden...)
	slices.SortFunc(found, func(a, b detect.Finding) int { return cmp.Compare(a.Start, b.Start) })
	merged := found[:1]
	for _, f := range found[1:] {
		if last := &merged[len(merged)-1]; f.Start < last.End {
			last.Kind, last.End = detect.Hidden, max(last.End, f.End)
		} else {
			merged = append(merged, f)
		}
	}
	return merged
}

type known []detect.Finding

func (k known) Detect(string) []detect.Finding { return k }
