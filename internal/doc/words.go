package doc

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsWordRune reports whether r can be part of a word or number.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// Words yields the runs of letters and digits in text.
func Words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !IsWordRune(r) })
}

// IsSubstantial reports whether a word says something on its own.
func IsSubstantial(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	length := utf8.RuneCountInString(word)
	isDense := unicode.IsDigit(first) || unicode.Is(unicode.Lo, first) // as Chinese is
	return length >= 3 || length == 2 && isDense
}

// SaysSomething reports whether a hidden span holds a picture, a word or a number, rather than
// punctuation, a placeholder, or the edge of a word that a mark on a page happens to reach.
func (p *Part) SaysSomething(h HiddenSpan) bool {
	text := p.Slice(h.Span)
	switch {
	case text == "" || strings.Count(text, "\uFFFD") >= 2: // a picture, or glyphs of unknown meaning
		return true
	case SaysNothing(text):
		return false
	case h.Area == nil:
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(p.Text[:h.Start])
	after, _ := utf8.DecodeRuneInString(p.Text[h.End:])
	for word := range Words(text) {
		isTail := IsWordRune(before) && strings.HasPrefix(text, word)
		isHead := IsWordRune(after) && strings.HasSuffix(text, word)
		if IsSubstantial(word) || !isTail && !isHead {
			return true
		}
	}
	return false
}

// Shows reports whether a reader of the part's own document sees a span.
func (p *Part) Shows(s Span) bool {
	return p.Blocks[s.Block].Hiding == Visible && !slices.ContainsFunc(p.HiddenIn(s), p.SaysSomething)
}
