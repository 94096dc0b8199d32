// Package numfmt writes a number as a spreadsheet's format code shows it
// (ECMA-376 part 1, 18.8.31), with English names and separators.
package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Format is a parsed format code. The zero value is General.
type Format struct{ sections []section }

type section struct {
	tokens   []token
	operator string // of a condition such as [<=9999999]
	operand  float64
	date     bool
	white    bool
	general  bool // also stands in for fractions and exponents
}

// A token is literal text, or a code: one of "0#?.,%@", or a run of one date letter.
type token struct {
	text    string
	literal bool
}

// Builtin returns the code of a format that a workbook uses by number alone, or "" for General.
func Builtin(id int) string {
	codes := [...]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%",
		14: "m/d/yyyy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
		20: "h:mm", 21: "h:mm:ss", 22: "m/d/yyyy h:mm", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)",
		39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "h:mm:ss", 47: "mm:ss",
	}
	switch {
	case id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
		return "yyyy/m/d" // dates that vary with an East Asian locale
	case id >= 0 && id < len(codes):
		return codes[id]
	}
	return ""
}

// maxCode is the longest code that Excel accepts, in characters.
const maxCode = 255

// Parse reads a format code. What it does not understand, it takes as literal text.
func Parse(code string) Format {
	if code == "" || utf8.RuneCountInString(code) > maxCode {
		return Format{}
	}
	sections := make([]section, 1)
	for code != "" {
		if code[0] == ';' {
			sections, code = append(sections, section{}), code[1:]
			continue
		}
		code = sections[len(sections)-1].read(code)
	}
	return Format{sections}
}

// read takes one token from code and returns the rest.
func (s *section) read(code string) string {
	lower := strings.ToLower(code[:min(len(code), len("general"))])
	_, size := utf8.DecodeRuneInString(code)
	t := token{code[:size], true}
	switch c := lower[0]; {
	case c == '"':
		text, rest, _ := strings.Cut(code[1:], `"`)
		s.tokens = append(s.tokens, token{text, true})
		return rest
	case c == '[':
		text, rest, _ := strings.Cut(code[1:], "]")
		s.bracket(text)
		return rest
	case c == '\\' || c == '_' || c == '*':
		_, next := utf8.DecodeRuneInString(code[1:])
		size += next
		if c == '\\' {
			t.text = code[1:size]
		} else {
			t.text = "" // padding
		}
	case lower == "general":
		s.general, size = true, len(lower)
	case strings.HasPrefix(lower, "am/pm"):
		t, size = token{text: "am/pm"}, len("am/pm")
	case strings.HasPrefix(lower, "e+"), strings.HasPrefix(lower, "e-"), strings.HasPrefix(lower, "?/"), c == '@':
		s.general = true
	case strings.IndexByte("ymdhs", c) >= 0 && size == 1:
		size = len(code) - len(strings.TrimLeft(code, string([]byte{c, c - 'a' + 'A'})))
		t, s.date = token{text: strings.ToLower(code[:size])}, true
	case strings.IndexByte("0#?.,%", c) >= 0:
		t.literal = false
	}
	s.tokens = append(s.tokens, t)
	return code[size:]
}

func (s *section) bracket(text string) {
	if currency, ok := strings.CutPrefix(text, "$"); ok {
		symbol, _, _ := strings.Cut(currency, "-")
		s.tokens = append(s.tokens, token{symbol, true})
	} else if strings.EqualFold(text, "white") || strings.EqualFold(text, "color2") {
		s.white = true
	} else if operand := strings.TrimLeft(text, "<=>"); operand != text {
		s.operator = text[:len(text)-len(operand)]
		s.operand, _ = strconv.ParseFloat(operand, 64)
	}
}

func (s *section) admits(v float64) bool {
	sign := "="
	if v < s.operand {
		sign = "<"
	} else if v > s.operand {
		sign = ">"
	}
	return s.operator == "" || strings.Contains(s.operator, sign)
}

// IsDate reports whether the format shows a date or a time.
func (f Format) IsDate() bool { return len(f.sections) > 0 && f.sections[0].date }

// HidesText reports whether the format shows nothing for a text cell, as ";;;" does.
func (f Format) HidesText() bool {
	return len(f.sections) > 3 && !f.sections[3].general
}

// IsWhite reports whether the format writes everything in white.
func (f Format) IsWhite() bool {
	return len(f.sections) > 0 && !slices.ContainsFunc(f.sections, func(s section) bool { return !s.white })
}

// smallestSecret is the least number that a format could be there to hide.
const smallestSecret = 1000

// Masks reports whether the format shows fixed text, such as XXX-XX-XXXX, in
// place of v. Text for a small number, as in "Yes";;"No", is a label and hides nothing.
func (f Format) Masks(v float64) bool {
	if len(f.sections) == 0 || math.Abs(v) < smallestSecret {
		return false
	}
	s, _ := f.choose(v)
	return !s.general && !s.date && !slices.ContainsFunc(s.tokens, token.isDigit)
}

// Show returns v as the format shows it. Serial dates count from 1904 if from1904 is set.
func (f Format) Show(v float64, from1904 bool) string {
	if len(f.sections) == 0 || math.IsInf(v, 0) || math.IsNaN(v) {
		return General(v)
	}
	s, signed := f.choose(v)
	switch {
	case s.general:
		return General(v)
	case s.date:
		return s.showDate(v, from1904)
	case signed && v < 0 && len(s.tokens) > 0:
		return "-" + s.showNumber(-v)
	}
	return s.showNumber(math.Abs(v))
}

func (f Format) choose(v float64) (s *section, signed bool) {
	switch {
	case f.sections[0].operator != "":
		i := slices.IndexFunc(f.sections, func(s section) bool { return s.admits(v) })
		return &f.sections[max(i, 0)], true
	case v < 0 && len(f.sections) > 1:
		return &f.sections[1], false
	case v == 0 && len(f.sections) > 2:
		return &f.sections[2], false
	}
	return &f.sections[0], true
}

// General writes every digit of a whole number, since it may be an identifier,
// and otherwise the 15 significant digits that a spreadsheet keeps.
func General(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1e21 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'G', 15, 64)
}
