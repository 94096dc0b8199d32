// Package inert spells out the characters by which a file's name could give orders to a
// terminal, start a line of its own, or reorder the text around it.
package inert

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isActive is true of the C0 and C1 controls, the direction marks, and the line and paragraph separators.
func isActive(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line returns a name, or a message that quotes one, with escapes such as \n and \u202e in
// place of its active characters, and of any bytes that are not UTF-8.
func Line(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if isInvalid := r == utf8.RuneError && size == 1; isInvalid || isActive(r) {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// JSON returns encoded JSON with the same meaning, and the active characters in its strings escaped.
func JSON(encoded []byte) string {
	var out strings.Builder
	out.Grow(len(encoded))
	for _, r := range string(encoded) {
		if r >= ' ' && isActive(r) { // an encoder has escaped the lower ones, so those that remain are layout
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
