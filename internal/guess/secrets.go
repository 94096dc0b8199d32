// Package guess keeps a model from working a value out, a piece or a candidate at a time.
//
// [Secrets] says what a model's texts and boxes may take only whole. A [Ledger] counts the texts that match nothing.
package guess

import (
	"slices"
	"sort"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/search"
)

// OnlyWhole tells a model, whose text was not found, why it may be there all the same.
const OnlyWhole = "An identifier or hidden text matches only whole."

// Secrets are the identifiers, policy terms and hidden text in a document's parts.
type Secrets struct {
	parts []*doc.Part
	// Values are the identifiers and terms.
	Values search.Hits
	// shown has the values as a reader sees them. Hidden letters that adjoin one make a longer one in Values.
	shown map[place]bool
	// names are the people in hidden text. A whole name matches there, as a whole identifier does.
	names search.Hits
}

type place struct {
	part int
	doc.Span
}

// SecretsIn finds them. Its work does not depend on any guess, so its time tells nothing of one.
func SecretsIn(parts []*doc.Part, terms []detect.Provider) *Secrets {
	hidesText := func(part *doc.Part) bool {
		return len(part.Hidden) > 0 || slices.ContainsFunc(part.Blocks, func(b doc.Block) bool { return isConcealed(part, b) })
	}
	s := &Secrets{parts: parts, names: make(search.Hits, len(parts)), shown: map[place]bool{}}
	values := search.Detect(parts, search.Query{Kinds: detect.IdentifierKinds(), Terms: terms})
	for i, h := range values.All() {
		if len(parts[i].Hidden) > 0 && !h.Partial && h.IsShown(parts[i]) {
			s.shown[place{i, h.Span}] = true
		}
	}
	s.Values = values.Merged()
	if slices.ContainsFunc(parts, hidesText) {
		s.names = search.Detect(parts, search.Query{Kinds: []detect.Kind{detect.Person}, Only: hidesText}).Merged()
	}
	return s
}

// Whole drops the hits of texts that take only part of a secret, and returns the same lists.
func (s *Secrets) Whole(hits search.Hits, texts []search.Value) search.Hits {
	return hits.Keep(func(part int, h search.Hit) bool {
		text := texts[h.Value].Text
		cutsValue := slices.ContainsFunc(s.ValuesAt(part, h.Span), func(value search.Hit) bool {
			return !s.holds(part, h.Span, value.Span) || value.Partial && !value.IsPartOf(text)
		})
		return s.shown[place{part, h.Span}] || !cutsValue && !s.CutsHidden(part, h.Span)
	})
}

// Unmasks reports whether the parts show, as ordinary text, a value that is one of another document's secrets.
func (s *Secrets) Unmasks(source *Secrets) bool {
	var values []search.Value
	for part, h := range source.Values.All() {
		values = append(values, search.Value{Kind: h.Kind, Text: h.Text(source.parts[part])})
	}
	for part, h := range search.NewValues(values).Find(s.parts, nil).All() {
		masks := func(value search.Hit) bool { return s.holds(part, value.Span, h.Span) }
		if !h.Coincidence && !slices.ContainsFunc(s.ValuesAt(part, h.Span), masks) {
			return true
		}
	}
	return false
}

// ValuesAt returns the values that overlap a span.
func (s *Secrets) ValuesAt(part int, at doc.Span) []search.Hit {
	return overlapping(s.Values[part], at)
}

// CutsHidden reports whether a span takes some of a hidden text, and neither all of it nor just one value in it.
func (s *Secrets) CutsHidden(part int, at doc.Span) bool {
	for _, hidden := range hiddenAt(s.parts[part], at) {
		taken := doc.Span{Start: max(at.Start, hidden.Start), End: min(at.End, hidden.End)}
		isTaken := func(value search.Hit) bool {
			return s.holds(part, value.Span, taken) && s.holds(part, at, value.Span)
		}
		isOneValue := slices.ContainsFunc(s.ValuesAt(part, taken), isTaken) ||
			slices.ContainsFunc(overlapping(s.names[part], taken), isTaken)
		if !isOneValue && !s.holds(part, at, hidden) {
			return true
		}
	}
	return false
}

// hiddenAt returns the runs of text, withheld whole from a model, that overlap a span.
func hiddenAt(part *doc.Part, at doc.Span) (runs []doc.Span) {
	if isConcealed(part, part.Blocks[at.Block]) {
		return []doc.Span{part.SpanOf(int(at.Block))}
	}
	for _, hidden := range part.HiddenIn(at) {
		runs = append(runs, hidden.Span)
	}
	return runs
}

func isConcealed(part *doc.Part, block doc.Block) bool {
	host := part.Document.HiddenIn()
	return block.Hiding.Concealed() || host != nil && host.Hiding.Concealed()
}

// holds reports whether outer has every letter and digit of inner.
func (s *Secrets) holds(part int, outer, inner doc.Span) bool {
	text := s.parts[part].Text
	before, after := text[inner.Start:max(inner.Start, outer.Start)], text[min(outer.End, inner.End):inner.End]
	return !strings.ContainsFunc(before, doc.IsWordRune) && !strings.ContainsFunc(after, doc.IsWordRune)
}

// overlapping needs a list that is sorted and merged.
func overlapping(list []search.Hit, at doc.Span) []search.Hit {
	first := sort.Search(len(list), func(i int) bool { return list[i].End > at.Start })
	last := first
	for last < len(list) && list[last].Start < at.End {
		last++
	}
	return list[first:last]
}
