// Package standard holds the fixed tables that fonts refer to without containing them: what glyph
// names mean, the predefined encodings and glyph orders, and the widths of the 14 standard fonts.
// Each table is parsed on first use.
package standard

import (
	_ "embed"
	"strings"
	"sync"
)

// Names of the lists that [List] returns. The PDF base encodings go by their names in a PDF.
const (
	Encoding            = "StandardEncoding"
	WinAnsi             = "WinAnsiEncoding"
	MacRoman            = "MacRomanEncoding"
	Expert              = "ExpertEncoding"
	Symbol              = "Symbol"
	ZapfDingbats        = "ZapfDingbats"
	MacGlyphOrder       = "MacGlyphOrder"
	CFFStrings          = "CFFStrings"
	ExpertCharset       = "ExpertCharset"
	ExpertSubsetCharset = "ExpertSubsetCharset"
)

//go:embed data/lists.txt
var listsFile string

// Names is a list of glyph names indexed by code, glyph or string number.
type Names []string

// At returns the name at i, or "" if there is none.
func (n Names) At(i int) string {
	if i < 0 || i >= len(n) {
		return ""
	}
	return n[i]
}

var lists = sections(&listsFile, func(words []string) Names {
	for i, word := range words {
		if word == "-" {
			words[i] = ""
		}
	}
	return words
})

// List returns a predefined list, or nil for an unknown name. Callers must not change it.
func List(name string) Names { return lists(name) }

// sections looks up the paragraphs of a file by their first line, parsing each when first asked for.
func sections[T any](file *string, parse func(words []string) T) func(title string) T {
	index := sync.OnceValue(func() map[string]func() T {
		parsers := map[string]func() T{}
		for paragraph := range strings.SplitSeq(*file, "\n\n") {
			title, body, _ := strings.Cut(paragraph, "\n")
			parsers[title] = sync.OnceValue(func() T { return parse(strings.Fields(body)) })
		}
		return parsers
	})
	return func(title string) (section T) {
		if get := index()[title]; get != nil {
			section = get()
		}
		return section
	}
}
