package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest manifest that is read, in bytes.
const MaxSize = 8 << 20

// Opener opens a file of a bundle by its slash-separated name.
type Opener func(name string) (io.ReadCloser, error)

// Validate reads a bundle's manifest and reports every problem with it and with
// the files that it names. The manifest is nil if it is not JSON at all.
func Validate(open Opener) (*Manifest, Problems) {
	data, err := readHead(open, FileName, MaxSize+1)
	if err != nil {
		return nil, Problems{{Path: "$", Message: "cannot read " + FileName + ": " + err.Error()}}
	}
	m, problems := Parse(data)
	if m != nil {
		problems.checkFiles(m, open)
	}
	return m, problems.distinct()
}

// Parse decodes a manifest and reports every problem that shows without the
// bundle's files. It returns as much of a faulty manifest as it could read, and
// nil only for one that is not JSON.
func Parse(data []byte) (*Manifest, Problems) {
	var problems Problems
	if len(data) > MaxSize {
		problems.fail("$", "is larger than %d MiB", MaxSize>>20)
		return nil, problems
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) {
		problems.fail("$", "is not Unicode text; save it as UTF-8")
		return nil, problems
	}
	if !bytes.Equal(text, data) {
		problems.warn("$", "starts with a byte-order mark, which hosts reject; pack stores it as plain UTF-8")
	}
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		problems.fail("$", "is not JSON: line %d: %v", errorLine(text, err), err)
		return nil, problems
	}
	m := new(Manifest)
	_ = json.Unmarshal(text, m) // skips values of the wrong type, which the shape check reports
	problems.checkShape(tree, problems.formatVersion(m))
	problems.checkOverrides(m)
	problems.checkSettings(m)
	problems.checkVariables(m)
	problems.checkTools(m)
	return m, problems
}

func errorLine(text []byte, err error) int {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		text = text[:max(syntax.Offset-1, 0)]
	}
	return 1 + bytes.Count(text, []byte("\n"))
}

// formatVersion returns the version to check against: the one declared, or
// failing that the newest, which accepts the most.
func (ps *Problems) formatVersion(m *Manifest) string {
	known := []string{"0.1", "0.2", "0.3", "0.4"}
	declared := cmp.Or(m.ManifestVersion, m.DXTVersion)
	switch {
	case declared == "":
		ps.fail("$.manifest_version", "is required; use the string %q", CurrentVersion)
	case !slices.Contains(known, declared):
		ps.fail("$.manifest_version", "%s", oneOf(declared, known...))
	case m.DXTVersion != "" && m.DXTVersion != declared:
		ps.fail("$.dxt_version", "differs from manifest_version; remove it")
		return declared
	default:
		return declared
	}
	return known[len(known)-1]
}

func (ps *Problems) checkTools(m *Manifest) {
	seen := map[string]bool{}
	for i, tool := range m.Tools {
		if seen[tool.Name] && tool.Name != "" {
			ps.warn(element("$.tools", i)+".name", "%q is listed twice", tool.Name)
		}
		seen[tool.Name] = true
	}
}

func readHead(open Opener, name string, limit int64) ([]byte, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
