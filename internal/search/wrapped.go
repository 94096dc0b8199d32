package search

import (
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/search/structure"
)

// addWrapped adds the two halves of each text that wraps round something else on the pages.
func (a *askedTexts) addWrapped(parts []*doc.Part, hits Hits) {
	for b := range structure.Breaks(parts) {
		a.across(parts, b.Upper, b.Lower, hits)
	}
	for i := range hits {
		hits[i] = sorted(hits[i])
	}
}

func (a *askedTexts) across(parts []*doc.Part, upper, lower structure.Piece, hits Hits) {
	first, second := parts[upper.Part].Slice(upper.Span), parts[lower.Part].Slice(lower.Span)
	if !a.mayBreakAfter(first) {
		return
	}
	add := func(m detect.Match, in structure.Piece, start, end int) {
		at := doc.Span{Block: in.Block, Start: in.Start + int32(start), End: in.Start + int32(end)}
		hits[in.Part] = append(hits[in.Part], Hit{Span: at, Kind: detect.Text, Value: a.indexes[m.Term], Partial: true})
	}
	for _, m := range a.terms.Matches(first + "\n" + second) {
		if inSecond := m.End - len(first) - 1; m.Start < len(first) && inSecond > 0 {
			add(m, upper, m.Start, len(first))
			add(m, lower, 0, inSecond)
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
