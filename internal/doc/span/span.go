// Package span merges, replaces and compares stretches of text.
package span

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
)

// Merge sorts spans of any type, the longer first among those that start together, and
// folds each that overlaps an earlier one into it. join must extend into to the given end.
// The list's memory is reused.
func Merge[T any](spans []T, bounds func(T) (start, end int), join func(into *T, next T, end int)) []T {
	slices.SortStableFunc(spans, func(a, b T) int {
		aStart, aEnd := bounds(a)
		bStart, bEnd := bounds(b)
		return cmp.Or(aStart-bStart, bEnd-aEnd)
	})
	merged, lastEnd := spans[:0], 0
	for _, next := range spans {
		start, end := bounds(next)
		if len(merged) > 0 && start < lastEnd {
			lastEnd = max(lastEnd, end)
			join(&merged[len(merged)-1], next, lastEnd)
		} else {
			merged, lastEnd = append(merged, next), end
		}
	}
	return merged
}

// MergeFindings is Merge for findings. The first one's kind stays, unless hidden
// text is among them: whatever touches that becomes part of it.
func MergeFindings(findings []detect.Finding) []detect.Finding {
	bounds := func(f detect.Finding) (int, int) { return f.Start, f.End }
	return Merge(findings, bounds, func(into *detect.Finding, next detect.Finding, end int) {
		into.End = end
		if next.Kind == detect.Hidden {
			into.Kind, into.Rule = next.Kind, next.Rule
		}
	})
}

// Overlaps reports whether any of the spans, which are sorted and apart, shares a byte with f.
func Overlaps(spans []detect.Finding, f detect.Finding) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > f.Start })
	return i < len(spans) && spans[i].Start < f.End
}

// Replace returns text with each finding replaced by what with makes of it, in
// order. The findings must be sorted and apart.
func Replace(text string, found []detect.Finding, with func(f detect.Finding, value string) string) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, f := range found {
		out.WriteString(text[done:f.Start])
		out.WriteString(with(f, text[f.Start:f.End]))
		done = f.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// Label returns the unnumbered stand-in for a kind, such as "[EMAIL]".
func Label(kind detect.Kind) string { return "[" + strings.ToUpper(string(kind)) + "]" }
