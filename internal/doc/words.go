package doc

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna-mcp/lacuna/detect"
)

// IsWordRune reports whether r can be part of a word or number.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// Words yields the runs of letters and digits in text.
func Words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !IsWordRune(r) })
}

// IsPlaceholder reports whether a folded word only says that something was taken out.
func IsPlaceholder(word string) bool {
	if strings.Trim(word, "x") == "" || strings.HasPrefix(word, "redact") {
		return true
	}
	return slices.Contains([]string{"confidential", "privileged", "privilege", "withheld", "removed", "deleted", "omitted", "sealed", "exempt"}, word)
}

// OnlyPlaceholders reports whether text is a label such as "[NAME REDACTED]" or "XXX-XX-XXXX".
func OnlyPlaceholders(text string) bool {
	labelled := false
	for word := range Words(text) {
		word = detect.Fold(word)
		if IsPlaceholder(word) {
			labelled = true
		} else if !slices.Contains([]string{"name", "address", "text", "information", "material", "and", "for", "under", "seal", "filed"}, word) {
			return false
		}
	}
	return labelled
}

// SaysNothing reports whether text has no words, or only placeholders.
func SaysNothing(text string) bool {
	return !strings.ContainsFunc(text, IsWordRune) || OnlyPlaceholders(text)
}
