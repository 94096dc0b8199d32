package doc

import "sort"

// A Rereading is a word that was read from the pixels of a scan that has a text layer too.
type Rereading struct {
	Span
	// First is the text at the same place in the first reading. It may be empty.
	First Span
}

// Around returns the smallest span around two of one block, of which either may be empty.
func (s Span) Around(other Span) Span {
	switch {
	case s.Start >= s.End:
		return other
	case other.Start >= other.End:
		return s
	}
	return Span{s.Block, min(s.Start, other.Start), max(s.End, other.End)}
}

// FirstReadings returns the text that lies at the same place as a span of Rereadings, a span for each stretch.
func (p *Part) FirstReadings(s Span) (spans []Span) {
	const widestBreak = 2 // bytes between the words of a stretch
	first := sort.Search(len(p.Rereadings), func(i int) bool { return p.Rereadings[i].End > s.Start })
	for _, word := range p.Rereadings[first:] {
		last := len(spans) - 1
		switch {
		case word.Start >= s.End:
			return spans
		case word.First.Start >= word.First.End:
		case last >= 0 && word.First.Start >= spans[last].Start && word.First.Start <= spans[last].End+widestBreak:
			spans[last] = spans[last].Around(word.First)
		default:
			spans = append(spans, word.First)
		}
	}
	return spans
}
