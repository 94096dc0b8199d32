package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// askedTexts are the values that a caller typed. There are few, so they are
// also sought where OCR misread them, where they wrap round something else, and if dates, in other spellings.
type askedTexts struct {
	terms     *detect.Terms
	dates     *detect.Dates // nil if none is one
	indexes   []int32       // in the list of all values
	folded    [][]rune
	anyPhrase bool // one of them has several words
}

func newAskedTexts(values []Value) *askedTexts {
	a := &askedTexts{}
	var texts []string
	for i, value := range values {
		if value.Kind == detect.Text {
			texts, a.indexes = append(texts, value.Text), append(a.indexes, int32(i))
			a.folded = append(a.folded, []rune(WithoutAccents(detect.Fold(value.Text))))
			a.anyPhrase = a.anyPhrase || len(slices.Collect(doc.Words(value.Text))) > 1
		}
	}
	if len(texts) == 0 {
		return nil
	}
	a.terms, a.dates = detect.NewTerms(detect.Text, texts), detect.NewDates(texts)
	return a
}

// appendDates adds the dates that were asked for, however the part spells them.
func (a *askedTexts) appendDates(list []Hit, part *doc.Part) []Hit {
	if a.dates == nil {
		return list
	}
	for _, m := range a.dates.Matches(part.Text) {
		h := hitAt(detect.Text, m.Start, m.End)
		h.Value = a.indexes[m.Term]
		list = appendHits(list, part, h)
	}
	return list
}

const (
	// misreadEvery is how many characters of a text allow for one that OCR got wrong.
	misreadEvery = 8
	mostMisread  = 3
)

// A word is Text[start:end] of a part.
type word struct {
	start, end int
	folded     []rune
}

// appendMisread compares each text with the runs of whole scanned words of about its length.
func (a *askedTexts) appendMisread(list []Hit, part *doc.Part) []Hit {
	for _, block := range part.Blocks {
		if !block.Has(doc.Scanned) {
			continue
		}
		words := wordsOf(part, block)
		for i, want := range a.folded {
			for first := range words {
				if end, ok := misreadingEnd(words[first:], want); ok {
					h := hitAt(detect.Text, words[first].start, end)
					h.Value = a.indexes[i]
					list = appendHits(list, part, h)
				}
			}
		}
	}
	return list
}

func wordsOf(part *doc.Part, block doc.Block) (words []word) {
	at := int(block.Start)
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || r == ':' }
	for field := range strings.FieldsFuncSeq(part.Text[block.Start:block.End], isBreak) {
		start := at + strings.Index(part.Text[at:], field)
		at = start + len(field)
		if folded := WithoutAccents(detect.Fold(field)); folded != "" {
			words = append(words, word{start, start + len(strings.TrimRight(field, ".,;")), []rune(folded)})
		}
	}
	return words
}

// misreadingEnd returns where the first of the words that together are a misreading of want end.
func misreadingEnd(words []word, want []rune) (end int, ok bool) {
	allowed := min(len(want)/misreadEvery, mostMisread)
	var have []rune
	for _, w := range words {
		have = append(have, w.folded...)
		if allowed == 0 || len(have) > len(want)+allowed {
			break
		}
		if len(have) >= len(want)-allowed && isMisreading(have, want, allowed) {
			return w.end, true
		}
	}
	return 0, false
}

// isMisreading reports whether a is within some edits of b. One digit for
// another costs them all: that is another number, and OCR seldom does it.
func isMisreading(a, b []rune, allowed int) bool {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j, y := range b {
			cost := 1
			if x == y {
				cost = 0
			} else if unicode.IsDigit(x) && unicode.IsDigit(y) {
				cost = allowed + 1
			}
			diagonal, row[j+1] = row[j+1], min(diagonal+cost, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)] <= allowed
}
