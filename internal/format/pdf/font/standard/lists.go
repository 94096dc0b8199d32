// Package standard holds the fixed tables that fonts refer to without containing them: what glyph
// names mean, the predefined encodings and glyph orders, and the widths of the 14 standard fonts.
// Each table is parsed on first use.
package standard

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// Names of the lists that [List] returns. The PDF base encodings go by their names in a PDF.
const (
	Encoding            = "StandardEncoding"
	WinAnsi             = "WinAnsiEncoding"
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

//go:embed data/widths.txt
var widthsFile string

// Faces with widths of their own. Symbol and ZapfDingbats are faces too.
const (
	Helvetica = "Helvetica"
	Times     = "Times-Roman"
	Courier   = "Courier"
)

// widthsByText is keyed by what a name means, so that "Euro" and "uni20AC" find the same width.
var widthsByText = sections(&widthsFile, func(words []string) map[string]float64 {
	widths := make(map[string]float64, len(words))
	for _, word := range words {
		name, digits, _ := strings.Cut(word, "=")
		width, _ := strconv.Atoi(digits)
		widths[DingbatText(name)] = float64(width) / 1000
	}
	return widths
})

// Width returns the advance, in ems, of the glyph for text in one of the faces that [Face] returns.
func Width(face, text string) (float64, bool) {
	if face == Courier {
		return 0.6, text != ""
	}
	width, ok := widthsByText(face)[text]
	return width, ok
}

// Face returns the standard face whose widths a font of this name has, or that viewers put in its place.
func Face(fontName string, fixedPitch, serif bool) string {
	name := strings.ToLower(fontName)
	bold := containsAny(name, "bold", "black", "heavy", "demi")
	italic := containsAny(name, "italic", "oblique")
	sans := containsAny(name, "helv", "arial", "sans")
	switch {
	case strings.Contains(name, "dingbats") || name == "zadb":
		return ZapfDingbats
	case strings.HasPrefix(name, "symbol") || strings.HasPrefix(name, "standardsym"):
		return Symbol
	case strings.Contains(name, "cour") || fixedPitch && !sans && !strings.Contains(name, "times"):
		return Courier
	case sans || !serif && !strings.Contains(name, "times"):
		if bold {
			return "Helvetica-Bold"
		}
		return Helvetica
	case bold && italic:
		return "Times-BoldItalic"
	case bold:
		return "Times-Bold"
	case italic:
		return "Times-Italic"
	}
	return Times
}
