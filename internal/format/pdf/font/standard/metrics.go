package standard

import (
	_ "embed"
	"strconv"
	"strings"
)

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
