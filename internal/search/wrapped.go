package search

import (
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// A value that wraps is usually next to itself in a page's text. It is not
// when something else reads in between: the other cells of a table row, a line
// number, or a footer and header. So texts are also sought across those.

// A cell is part of a line between tabs: Text[start:end] of a part.
type cell struct{ part, start, end int }

const (
	// pageEdge is how many lines at the top and bottom of a page may be its first or last of text.
	pageEdge = 3
	// wrapContext is how many bytes on each side of a break can be part of one value.
	wrapContext = 200
	// lineNumberDigits is the most digits that a number in the margin has.
	lineNumberDigits = 4
)

func linesOf(part int, text string) (lines [][]cell) {
	at := 0
	for line := range strings.Lines(text) {
		var cells []cell
		start := at
		digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
		if 0 < digits && digits <= lineNumberDigits && strings.HasPrefix(line[digits:], " ") {
			cells, start = append(cells, cell{part, at, at + digits}), at+digits+1
		}
		for field := range strings.SplitSeq(strings.TrimSuffix(line[start-at:], "\n"), "\t") {
			cells, start = append(cells, cell{part, start, start + len(field)}), start+len(field)+1
		}
		lines, at = append(lines, cells), at+len(line)
	}
	return lines
}

// addWrapped adds the two halves of each text that wraps round something else on the pages.
func (a *askedTexts) addWrapped(parts []*doc.Part, hits Hits) {
	var before [][]cell
	for i, part := range parts {
		if !part.IsPage() {
			before = nil
			continue
		}
		lines := linesOf(i, part.Text)
		for n := 1; n < len(lines); n++ {
			a.downColumns(parts, lines[n-1], lines[n], hits)
		}
		for _, upper := range before[max(len(before)-pageEdge, 0):] {
			for _, lower := range lines[:min(pageEdge, len(lines))] {
				a.across(parts, upper[len(upper)-1], lower[len(lower)-1], hits)
			}
		}
		before = lines
	}
	for i := range hits {
		hits[i] = sorted(hits[i])
	}
}

func (a *askedTexts) downColumns(parts []*doc.Part, upper, lower []cell, hits Hits) {
	if len(upper) == 1 && len(lower) == 1 { // nothing reads in between
		return
	}
	for column := range min(len(upper), len(lower)) {
		a.across(parts, upper[column], lower[column], hits)
		if len(upper) != len(lower) { // some cells are empty, so count from the right too
			a.across(parts, upper[len(upper)-1-column], lower[len(lower)-1-column], hits)
		}
	}
}

func (a *askedTexts) across(parts []*doc.Part, upper, lower cell, hits Hits) {
	upper.start, lower.end = max(upper.start, upper.end-wrapContext), min(lower.end, lower.start+wrapContext)
	first, second := parts[upper.part].Text[upper.start:upper.end], parts[lower.part].Text[lower.start:lower.end]
	if !a.mayBreakAfter(first) {
		return
	}
	add := func(m detect.Match, part, start, end int) {
		h := hitAt(detect.Text, start, end)
		h.Value, h.Partial = a.indexes[m.Term], true
		hits[part] = append(hits[part], h)
	}
	for _, m := range a.terms.Matches(first + "\n" + second) {
		if inSecond := m.End - len(first) - 1; m.Start < len(first) && inSecond > 0 {
			add(m, upper.part, upper.start+m.Start, upper.end)
			add(m, lower.part, lower.start, lower.start+inSecond)
		}
	}
}

// mayBreakAfter reports whether a value could go on after text: a line breaks
// at a hyphen or the like, or between the words of a text that has several.
func (a *askedTexts) mayBreakAfter(text string) bool {
	const longestHyphen = len("‐")
	end := text[max(len(text)-longestHyphen, 0):]
	return text != "" && (a.anyPhrase || strings.ContainsAny(end, "-‐‑–\u00ad"))
}
