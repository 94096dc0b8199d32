package markup

import (
	"bytes"
	"html"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// A Range is source[Start:End].
type Range struct{ Start, End int }

// A piece is a stretch of a field's text, and the source that it came from.
type piece struct {
	text, source Range
	isReference  bool // such as "&amp;", which cannot be divided
}

// Sources returns the ranges of the source that Text[start:end] came from. They hold no tags.
func (f Field) Sources(start, end int) []Range {
	var ranges []Range
	first := sort.Search(len(f.pieces), func(i int) bool { return f.pieces[i].text.End > start })
	for _, p := range f.pieces[first:] {
		if p.text.Start >= end {
			break
		}
		if !p.isReference {
			p.source.Start += max(start-p.text.Start, 0)
			p.source.End -= max(p.text.End-end, 0)
		}
		ranges = append(ranges, p.source)
	}
	return ranges
}

// A decoder gathers the text of one field.
type decoder struct {
	text   []byte
	pieces []piece
}

// write adds source[start:end]. Unless that is literal, it resolves the references of XML and HTML.
func (d *decoder) write(source string, start, end int, literal bool) {
	for start < end {
		raw := source[start:end]
		text := raw
		if !literal {
			raw = raw[:pieceLength(raw)]
			text = html.UnescapeString(raw)
		}
		written := Range{len(d.text), len(d.text) + len(text)}
		d.pieces = append(d.pieces, piece{written, Range{start, start + len(raw)}, text != raw})
		d.text = append(d.text, text...)
		start += len(raw)
	}
}

// pieceLength measures what may be a reference at the start of raw, or else the text before the next one.
func pieceLength(raw string) int {
	if raw[0] != '&' {
		before, _, _ := strings.Cut(raw, "&")
		return len(before)
	}
	inName := func(r rune) bool { return r == '#' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	rest := strings.TrimLeftFunc(strings.TrimPrefix(raw, "&"), inName)
	return len(raw) - len(strings.TrimPrefix(rest, ";"))
}

// trimmed returns the text without the space around it, and its pieces with offsets to match.
func (d *decoder) trimmed() (string, []piece) {
	text := bytes.TrimLeftFunc(d.text, unicode.IsSpace)
	if len(text) == 0 {
		return "", nil
	}
	pieces, indent := slices.Clone(d.pieces), len(d.text)-len(text)
	for i, p := range pieces {
		pieces[i].text = Range{p.text.Start - indent, p.text.End - indent}
	}
	return string(bytes.TrimRightFunc(text, unicode.IsSpace)), pieces
}
