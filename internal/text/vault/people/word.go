package people

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is one met on a walk away from a name.
type word struct {
	lower       string
	start, end  int
	gap         string // between it and the word before it on the walk
	capitalised bool
	class       class
}

func (w word) is(c class) bool { return w.class&c != 0 }

func (w word) isNumber() bool { return w.lower != "" && w.lower[0]-'0' < 10 }

func (w word) isAnyOf(words ...string) bool {
	return slices.Contains(words, w.lower)
}

func (w word) isTitle() bool { return w.is(courtesy|academic) && w.capitalised }

// A possessive, as in "the patient's GP", is one word, and so of no class.
func inWord(r rune) bool {
	return !inGap(r) || isApostrophe(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func inGap(r rune) bool {
	if r < utf8.RuneSelf {
		return (byte(r)|0x20)-'a' >= 26 && byte(r)-'0' >= 10
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

func plainSpace(r rune) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return r
}

func newWord(text string, start, end int, gap string) word {
	first, _ := utf8.DecodeRuneInString(text[start:end])
	lower := strings.ToLower(strings.TrimFunc(text[start:end], isApostrophe))
	if len(gap) > 1 {
		gap = strings.Map(plainSpace, gap)
	}
	return word{lower, start, end, gap, unicode.IsUpper(first), lexicon()[lower]}
}

func wordsAfter(text string, at int) iter.Seq[word] {
	return func(yield func(word) bool) {
		for {
			start := len(text) - len(strings.TrimLeftFunc(text[at:], inGap))
			end := len(text) - len(strings.TrimLeftFunc(text[start:], inWord))
			if start == end || !yield(newWord(text, start, end, text[at:start])) {
				return
			}
			at = end
		}
	}
}

func wordsBefore(text string, at int) iter.Seq[word] {
	return func(yield func(word) bool) {
		for {
			end := len(strings.TrimRightFunc(text[:at], inGap))
			start := len(strings.TrimRightFunc(text[:end], inWord))
			if start == end || !yield(newWord(text, start, end, text[end:at])) {
				return
			}
			at = start
		}
	}
}

// nearby holds the words on one side of a name, nearest first.
type nearby []word

// at returns an empty word past the last.
func (n nearby) at(i int) word {
	if i < len(n) {
		return n[i]
	}
	return word{}
}

func lineBreaks(gap string) int { return max(strings.Count(gap, "\n"), strings.Count(gap, "\r")) }

func isSpace(gap string) bool { return gap != "" && strings.TrimSpace(gap) == "" }
