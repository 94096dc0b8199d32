// Package policy keeps listed names out of text. It reads protected.yaml, finds
// its entities in any spelling, and replaces them with placeholders.
//
// Offsets are bytes into the text as it was given. docs/policy.md describes the file.
package policy

import (
	"cmp"
	"slices"
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
)

// An Entry is one protected entity.
type Entry struct {
	Entity string
	// Concept is true for "granularity: concept", which turns on Suspects.
	Concept bool
	// OutputMode says how a writer should mend a leak: "anonymize" or "omit".
	OutputMode string
	// Placeholder is the entry's own, or else the policy's default.
	Placeholder string
}

// A Policy is a checked protected.yaml. It is safe for concurrent use.
type Policy struct {
	// OnViolation is "reprompt" or "report".
	OnViolation string
	// Preverification is true if the entities must never reach a model.
	Preverification bool

	entries            []Entry
	defaultPlaceholder string
	placeholders       func() map[string]string // by folded entity
	terms              *detect.Terms
	allowlist          []string
}

// A Violation is an entry's entity, in some spelling, at text[Start:End].
type Violation struct {
	Entry
	Start, End int
}

func (p *Policy) index() {
	entities := make([]string, len(p.entries))
	for i := range p.entries {
		e := &p.entries[i]
		entities[i], e.Placeholder = e.Entity, cmp.Or(e.Placeholder, p.defaultPlaceholder)
	}
	p.terms = detect.NewTerms(detect.Term, entities)
	p.placeholders = sync.OnceValue(func() map[string]string {
		byEntity := make(map[string]string, len(p.entries))
		for _, e := range slices.Backward(p.entries) {
			byEntity[detect.Fold(e.Entity)] = e.Placeholder
		}
		return byEntity
	})
}

// Detect makes the policy a detect.Provider, whose findings are of kind detect.Term.
func (p *Policy) Detect(text string) []detect.Finding {
	var found []detect.Finding
	for _, m := range p.matches(text) {
		found = append(found, detect.Finding{Kind: detect.Term, Start: m.Start, End: m.End, Confidence: 1, Rule: string(detect.Term)})
	}
	return found
}

// matches searches the text both as written and unescaped, since `C:\new` holds no line break.
func (p *Policy) matches(text string) []detect.Match {
	matches := p.terms.Matches(text)
	if u := unescape(text); len(u.shifts) > 0 {
		for _, m := range p.terms.Matches(u.text) {
			matches = append(matches, detect.Match{Term: m.Term, Start: u.original(m.Start), End: u.original(m.End)})
		}
		slices.SortStableFunc(matches, func(a, b detect.Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	}
	return matches
}

// Verify returns the violations in text, in order and never overlapping. Letter
// case, escapes and the separators between words do not matter, but a match never
// starts or ends inside a word. Of entities that start together, the longest counts.
func (p *Policy) Verify(text string) []Violation {
	var violations []Violation
	done := 0
	for _, m := range p.matches(text) {
		if m.End > done {
			violations = append(violations, Violation{p.entries[m.Term], max(m.Start, done), m.End})
			done = m.End
		}
	}
	return violations
}

// Obfuscate returns text with every entity replaced by its placeholder.
func (p *Policy) Obfuscate(text string) string {
	return span.Replace(text, detect.New(nil, p).Find(text), p.Replacement)
}

// Replacement returns what stands for a finding with the given value: an entity's
// placeholder, or a label such as "[EMAIL]".
func (p *Policy) Replacement(f detect.Finding, value string) string {
	if f.Kind != detect.Term {
		return span.Label(f.Kind)
	}
	// The default is for what another finding left of an entity.
	return cmp.Or(p.placeholders()[detect.Fold(value)], p.placeholders()[detect.Fold(unescape(value).text)], p.defaultPlaceholder)
}
