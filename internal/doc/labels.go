package doc

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
)

// What people and programs write where they have taken something out.

// IsPlaceholder reports whether a folded word only says that something was taken out.
func IsPlaceholder(word string) bool {
	if strings.Trim(word, "x") == "" || strings.HasPrefix(word, "redact") {
		return true
	}
	return slices.Contains(placeholderWords, word)
}

var (
	placeholderWords = []string{
		"confidential", "privileged", "privilege", "withheld", "removed", "deleted", "omitted", "sealed", "exempt",
	}
	// labelWords may stand beside a placeholder or an exemption code.
	labelWords = []string{
		"name", "address", "text", "information", "material", "and", "for", "under", "seal", "filed",
		"foia", "exemption", "personal", "data", "attorney", "client",
	}
)

// foiaCode is an exemption of the US Freedom of Information Act or Privacy Act, such as (b)(7)(C).
const foiaCode = `(?:5 U\.?S\.?C\.? ?§? ?552a? ?)?\([bjk]\) ?\([1-9]\)(?: ?\([A-Fa-f]\))?`

var (
	foiaCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(foiaCode) })
	// shortCodes could be ordinary text too: b6, b7C, Ex. 4, s.40(2), s 47F, Reg 13, PII.
	shortCodes = sync.OnceValue(func() *regexp.Regexp {
		const prefix = `(?:b|ex|exemption|s|section|reg|regulation|art|article)`
		const code = prefix + `\.? ?\d{1,2}[a-f]?(?: ?\(\w{1,3}\))*|PII|PHI`
		return regexp.MustCompile(`(?i)^(?:(?:FOIA? )?(?:` + code + `)[,;/ ]*)+$`)
	})
	numericDates = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\d\d?[/.-]\d\d?[/.-](?:\d\d)?\d\d|\d{4}-\d\d-\d\d)$`)
	})
)

// OnlyPlaceholders reports whether text is a label such as "[NAME REDACTED]", "XXX-XX-XXXX" or "(b)(6)".
func OnlyPlaceholders(text string) bool {
	labelled := false
	if strings.Contains(text, ")(") || strings.Contains(text, ") (") {
		rest := foiaCodes().ReplaceAllString(text, " ")
		text, labelled = rest, rest != text
	}
	for word := range Words(text) {
		word = detect.Fold(word)
		if IsPlaceholder(word) {
			labelled = true
		} else if !slices.Contains(labelWords, word) {
			return false
		}
	}
	return labelled
}

// SaysNothing reports whether text has no words, or only placeholders.
func SaysNothing(text string) bool {
	return !strings.ContainsFunc(text, IsWordRune) || OnlyPlaceholders(text)
}

// IsShortCode reports whether text has the form of an exemption code, such as b6 or s.40(2).
// Only its place on a box tells it from ordinary text.
func IsShortCode(text string) bool { return shortCodes().MatchString(strings.TrimSpace(text)) }

// IsNumericDate reports whether text is one date in figures, as some tools stamp on each box.
func IsNumericDate(text string) bool { return numericDates().MatchString(text) }

// HoldsPlaceholder reports whether running text shows that something was taken out of it.
// Unlike IsPlaceholder it is not satisfied by an ordinary word such as "confidential".
func HoldsPlaceholder(text string) bool {
	for _, mask := range []string{Placeholder, "Redacted", "█", "■■■", "***-**-", "XXX-XX", "xxx-xx"} {
		if strings.Contains(text, mask) {
			return true
		}
	}
	return holdsCrosses(text) || holdsBracketedLabel(text) || holdsFOIACode(text)
}

// holdsCrosses looks for a word of four or more X. Three are a Roman numeral.
func holdsCrosses(text string) bool {
	if !strings.Contains(text, "XXXX") && !strings.Contains(text, "xxxx") {
		return false
	}
	for word := range Words(text) {
		if len(word) >= len("XXXX") && strings.Trim(word, "Xx") == "" {
			return true
		}
	}
	return false
}

// holdsBracketedLabel looks for the likes of [name withheld], <redacted>, [***] and [PERSON_3].
func holdsBracketedLabel(text string) bool {
	const longest = 48
	for {
		open := strings.IndexAny(text, "[<")
		if open < 0 {
			return false
		}
		text = text[open+1:]
		end := strings.IndexAny(text[:min(len(text), longest)], "]>")
		if end > 0 && isBracketedLabel(text[:end]) {
			return true
		}
	}
}

func isBracketedLabel(label string) bool {
	kind, number, isNumbered := strings.Cut(label, "_")
	isToken := isNumbered && number != "" && strings.Trim(number, "0123456789") == "" &&
		slices.Contains(detect.DefaultKinds(), detect.Kind(strings.ToLower(kind)))
	// [x] is a ticked box, and [Confidential] tags the subject of a message.
	isOrdinary := len(label) < len("XXX") || strings.EqualFold(label, "confidential")
	return isToken || label == "***" || !isOrdinary && OnlyPlaceholders(label)
}

// holdsFOIACode passes over citations, such as "Rule 12(b)(6)" and "paragraph (b)(2)".
func holdsFOIACode(text string) bool {
	const reach = 16 // takes in the word before, and the longest code
	for from := 0; ; {
		found := strings.Index(text[from:], "(b)")
		if found < 0 {
			return false
		}
		at := from + found
		from = at + 1
		code := foiaCodes().FindStringIndex(text[at:min(at+reach, len(text))])
		if code != nil && code[0] == 0 && !endsInCitation(text[max(at-reach, 0):at]) {
			return true
		}
	}
}

func endsInCitation(before string) bool {
	if strings.TrimRight(before, "0123456789)") != before {
		return true
	}
	before = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(before)), "s")
	isLast := func(word string) bool { return strings.HasSuffix(before, word) }
	citing := []string{"paragraph", "section", "division", "clause", "§", ") and", ") or", "),"}
	return slices.ContainsFunc(citing, isLast)
}
