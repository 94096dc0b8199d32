package ooxml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// UnescapeString resolves the _xHHHH_ escapes of a spreadsheet string.
func UnescapeString(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var units []uint16
	for text != "" {
		if unit, ok := leadingEscape(text); ok {
			units, text = append(units, unit), text[len("_xHHHH_"):]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		units, text = utf16.AppendRune(units, r), text[size:]
	}
	return string(utf16.Decode(units))
}

func leadingEscape(text string) (uint16, bool) {
	if len(text) < len("_xHHHH_") || text[:2] != "_x" || text[6] != '_' {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return uint16(unit), err == nil
}

// EscapeString is the inverse of UnescapeString.
func EscapeString(text string) string {
	if !strings.Contains(text, "_x") && !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var b strings.Builder
	for i, r := range text {
		if _, ambiguous := leadingEscape(text[i:]); ambiguous || needsEscape(r) {
			fmt.Fprintf(&b, "_x%04X_", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func needsEscape(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }
