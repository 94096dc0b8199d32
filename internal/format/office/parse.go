package office

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/encoding/percent"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

func isTrue(value string) bool  { return value == "1" || value == "true" || value == "on" }
func isFalse(value string) bool { return value == "0" || value == "false" || value == "off" }

func isBlank(text string) bool {
	startsWithPrint := text != "" && text[0] > ' ' && text[0] < utf8.RuneSelf
	return !startsWithPrint && strings.TrimSpace(text) == ""
}

// isNumeral reports whether a word has nothing but digits and points.
func isNumeral(word string) bool {
	for _, c := range []byte(word) {
		if !isDigit(c) && c != '.' {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// number reads an integer attribute; an absent or bad one is 0.
func number(value string) int {
	if value == "" {
		return 0
	}
	n, _ := strconv.Atoi(value)
	return n
}

// decimal reads a number attribute; an absent or bad one is 0.
func decimal(value string) float64 {
	if value == "" {
		return 0
	}
	v, _ := strconv.ParseFloat(value, 64)
	return v
}

// fraction reads a percentage, in thousandths or, as strict files write it, with a sign.
func fraction(value string) float64 {
	if digits, ok := strings.CutSuffix(value, "%"); ok {
		return decimal(digits) / 100
	}
	return decimal(value) / 100_000
}

// relationshipID returns an element's r:id, which may stand beside a plain id.
func relationshipID(n *xmlscan.Node) string {
	for _, a := range n.Attrs {
		if a.Local == "id" && a.Prefix != "" {
			return a.Value()
		}
	}
	return ""
}

// firstAttr returns the attribute from the first node that has it.
func firstAttr(nodes []*xmlscan.Node, name, fallback string) string {
	for _, n := range nodes {
		if value := n.Attr(name); value != "" {
			return value
		}
	}
	return fallback
}

// decodeURL resolves %HH escapes. The result has the offsets that percent.Offsets gives.
func decodeURL(url string) string { return asValidUTF8(percent.Decode(url)) }

// asValidUTF8 puts a question mark for each byte that is not UTF-8, which keeps offsets.
func asValidUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	valid := []byte(text)
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			valid[i] = '?'
		}
	}
	return string(valid)
}

// at returns list[i], or the zero value if there is none.
func at[T any](list []T, i int) (item T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return item
}
