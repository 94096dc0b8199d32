package filename

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
)

var (
	extension = lazily(`\.[A-Za-z]{1,7}[0-9]?$`)
	// A picture's pixel density, as in "icon@2x.png", is no mail domain.
	density = lazily(`@[0-9.]+x$`)
)

// Identifiers returns the identifiers in the name of one file or folder, sorted and apart. They never
// include its extension, and a sidecar's name has the same ones as its file's.
func Identifiers(name string) []detect.Finding {
	if !strings.ContainsFunc(name, unicode.IsDigit) && !strings.Contains(name, "@") {
		return nil
	}
	name = withoutTags(strings.TrimSuffix(name, audit.SidecarPath("")))
	stem := decoded(strings.TrimSuffix(name, extension().FindString(name)))
	detector := detect.New(detect.IdentifierKinds())
	found := stem.inName(numbers(detector, stem.text))
	var searched []string
	for _, r := range []reading{stem, stem.inWords(' '), stem.inWords('-')} {
		if slices.Contains(searched, r.text) {
			continue
		}
		searched = append(searched, r.text)
		found = append(found, r.inName(slices.DeleteFunc(detector.Find(r.text), r.isOrdinary))...)
	}
	// What looked like an extension may be the end of an address, as in the folder "jane@acme.com".
	hasEmail := slices.ContainsFunc(found, func(f detect.Finding) bool { return f.Kind == detect.Email })
	if !hasEmail && strings.Contains(stem.text, "@") && !density().MatchString(stem.text) {
		whole := decoded(name)
		found = append(found, whole.inName(detect.New([]detect.Kind{detect.Email}).Find(whole.text))...)
	}
	return span.MergeFindings(found)
}

// withoutTags blanks out the tags that a name has already, and keeps its offsets.
func withoutTags(name string) string {
	return tagPattern().ReplaceAllStringFunc(name, func(tag string) string { return strings.Repeat("]", len(tag)) })
}

// A reading is a name, respelled as the running text that the detector expects.
type reading struct {
	text string
	at   []int // where in the name each byte of text starts, and then where the last one ends
}

// decoded undoes the %-escapes that a download leaves in a name.
func decoded(name string) reading {
	var text []byte
	var at []int
	for i := 0; i < len(name); i++ {
		text, at = append(text, name[i]), append(at, i)
		if name[i] != '%' || i+2 >= len(name) {
			continue
		}
		if b, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
			text[len(text)-1] = byte(b)
			i += 2
		}
	}
	return reading{string(text), append(at, len(name))}
}

// inWords puts spaces between the words of a name, and groupSeparator between its groups of digits.
func (r reading) inWords(groupSeparator byte) reading {
	var text []byte
	var at []int
	for i := range len(r.text) {
		c, before, after := r.text[i], r.text[:i], r.text[i+1:]
		isInNumber := endsWith(before, 1, isDigit) && startsWith(after, 1, isDigit)
		switch {
		case isInNumber && c == '_':
			c = groupSeparator
		case c == '_', !isInNumber && strings.IndexByte("-.+", c) >= 0 && groupSeparator != ' ':
			c = ' '
		case startsWord(before, r.text[i:]):
			text, at = append(text, ' '), append(at, r.at[i])
		}
		text, at = append(text, c), append(at, r.at[i])
	}
	return reading{string(text), append(at, r.at[len(r.text)])}
}

// shortestLabel is the length of "SSN". Fewer letters beside digits belong to the value, as in "AB123456C".
const shortestLabel = 3

// startsWord reports whether two words meet without a separator, as in "SSN219099999" and "smithMRN".
func startsWord(before, rest string) bool {
	labelEnds := endsWith(before, shortestLabel, isLetter) && startsWith(rest, 2, isDigit)
	numberEnds := endsWith(before, 4, isDigit) && startsWith(rest, shortestLabel, isLetter)
	capitalsStart := endsWith(before, shortestLabel, isLower) && startsWith(rest, shortestLabel, isUpper)
	return labelEnds || numberEnds || capitalsStart
}

// inName moves findings from the reading to the name.
func (r reading) inName(found []detect.Finding) []detect.Finding {
	for i, f := range found {
		found[i].Start, found[i].End = r.at[f.Start], r.at[f.End]
	}
	return found
}

func isDigit(c rune) bool  { return '0' <= c && c <= '9' }
func isLower(c rune) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c rune) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c rune) bool { return isLower(c) || isUpper(c) }

func startsWith(text string, count int, is func(rune) bool) bool {
	return len(text) >= count && strings.TrimLeftFunc(text[:count], is) == ""
}

func endsWith(text string, count int, is func(rune) bool) bool {
	return len(text) >= count && startsWith(text[len(text)-count:], count, is)
}
