package standard

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var (
	//go:embed data/glyphlist.txt
	glyphListFile string
	//go:embed data/extra.txt
	extraFile string
	//go:embed data/zapfdingbats.txt
	dingbatsFile string

	glyphList   = sync.OnceValue(func() map[string]string { return readGlyphLists(glyphListFile, extraFile) })
	dingbatList = sync.OnceValue(func() map[string]string { return readGlyphLists(dingbatsFile) })
)

// readGlyphLists maps each name to its code points, still in hexadecimal.
func readGlyphLists(files ...string) map[string]string {
	list := make(map[string]string, strings.Count(files[0], "\n"))
	for _, file := range files {
		for line := range strings.Lines(file) {
			if name, points, ok := strings.Cut(line, ";"); ok && line[0] != '#' {
				list[name] = points
			}
		}
	}
	return list
}

// Text returns what a glyph name stands for, or "". It follows the Adobe Glyph List Specification,
// except that small capitals, old-style figures and other variants which that list sends to the
// private use area give their plain letters, so that they can be searched.
func Text(name string) string {
	if text := componentText(name); text != "" {
		return text
	}
	name, _, _ = strings.Cut(name, ".")
	var text strings.Builder
	for component := range strings.SplitSeq(name, "_") {
		part := componentText(component)
		if part == "" {
			return ""
		}
		text.WriteString(part)
	}
	return text.String()
}

// DingbatText is [Text] for the names of ZapfDingbats.
func DingbatText(name string) string {
	if points, ok := dingbatList()[name]; ok {
		return hexText(strings.Fields(points))
	}
	return Text(name)
}

func componentText(name string) string {
	text := listedText(name)
	if r, _ := utf8.DecodeRuneInString(text); text != "" && !unicode.Is(unicode.Co, r) {
		return text
	}
	if plain := variantText(name); plain != "" {
		return plain
	}
	if text != "" {
		return text
	}
	return numberedText(name)
}

func listedText(name string) string { return hexText(strings.Fields(glyphList()[name])) }

// variantText reads a listed name followed by a word for its style or, in TeX's fonts, its size.
func variantText(name string) string {
	for _, suffix := range [...]string{
		"small", "oldstyle", "superior", "inferior", "fitted", "sans", "serif",
		"big", "Big", "bigg", "Bigg", "text", "display", "wide", "wider", "widest",
	} {
		base, ok := strings.CutSuffix(name, suffix)
		if !ok {
			continue
		}
		if suffix == "small" {
			return strings.ToLower(listedText(base))
		}
		return listedText(base)
	}
	return ""
}

// numberedText reads uniXXXX, with any number of groups, and uXXXX to uXXXXXX.
func numberedText(name string) string {
	if digits, ok := strings.CutPrefix(name, "uni"); ok && len(digits)%4 == 0 {
		var groups []string
		for group := range slices.Chunk([]byte(digits), 4) {
			groups = append(groups, string(group))
		}
		return hexText(groups)
	}
	if digits, ok := strings.CutPrefix(name, "u"); ok && len(digits) >= 4 && len(digits) <= 6 {
		return hexText([]string{digits})
	}
	return ""
}

func hexText(points []string) string {
	var text []byte
	for _, point := range points {
		n, err := strconv.ParseUint(point, 16, 24)
		if err != nil || !utf8.ValidRune(rune(n)) {
			return ""
		}
		text = utf8.AppendRune(text, rune(n))
	}
	return string(text)
}

// IsOrnament reports whether a glyph name has no text, and describes a bullet, a piece of a delimiter
// or the like.
func IsOrnament(name string) bool {
	return Text(name) == "" && containsAny(strings.ToLower(name),
		"arrow", "brace", "bracket", "paren", "bullet", "radical", "integral", "vextend", "ornament",
		"triangle", "square", "diamond", "check", "equal", "subset", "superset", "turnstile", "harpoon",
		"slur", "hatwide", "similar", "dingbat", "notehead", "clef")
}

// IsPictorial reports whether a font of this name holds pictures or drawing parts and no alphabet.
func IsPictorial(fontName string) bool {
	return containsAny(strings.ToLower(fontName),
		"dingbat", "wingding", "webding", "marlett", "fontawesome", "materialicons", "opensymbol", "starsymbol",
		"monotypesorts", "mt-extra", "mtextra", "cmex", "msam", "lasy", "wasy", "stmary", "lcircle",
		"line10", "linew10", "xyatip", "xybtip", "xydash", "xyline", "xycirc", "xybsql")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
