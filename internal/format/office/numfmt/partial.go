package numfmt

import (
	"math"
	"slices"
	"strings"
)

// maskMarks are what people type in a format in place of the digits that are not to show.
const maskMarks = "Xx*•●#"

// Partial returns the whole of a value of which the format shows only a part, such as the last four
// digits, the month and year, or the millions. It returns "" for any other. A date is left to the caller.
//
// A mask gives the whole its shape: under "XXX-XX-"0000, 78051120 is 078-05-1120 and shows as XXX-XX-1120.
func (f Format) Partial(v float64) (shown, whole string) {
	if len(f.sections) == 0 || v != math.Trunc(v) || v < smallestSecret {
		return "", ""
	}
	s, _ := f.choose(v)
	if s.general || s.date {
		return "", ""
	}
	if shown, whole = s.unmask(General(v)); whole != "" {
		return shown, whole
	}
	if s.scalesDown() {
		return s.showNumber(v), General(v)
	}
	return "", ""
}

// unmask fills a section's marks and placeholders with digits, from the right.
func (s *section) unmask(digits string) (shown, whole string) {
	const fewestMarks = 3 // "x" alone may mean times
	marks := 0
	for _, t := range slices.Backward(s.tokens) {
		for _, r := range slices.Backward([]rune(t.text)) {
			isMark := t.literal && strings.ContainsRune(maskMarks, r)
			seen, stored := string(r), string(r)
			if isMark || t.isDigit() {
				rest := max(len(digits)-1, 0)
				digits, stored = digits[:rest], max(digits[rest:], "0")
			}
			if isMark {
				marks++
			} else {
				seen = stored
			}
			shown, whole = seen+shown, stored+whole
		}
	}
	if marks < fewestMarks {
		return "", ""
	}
	return shown, digits + whole
}

// scalesDown reports whether a comma after the digits shows the number in thousands or millions.
func (s *section) scalesDown() bool {
	for _, t := range slices.Backward(s.tokens) {
		if t.is(",") || t.isDigit() {
			return t.is(",")
		}
	}
	return false
}

// HidesPartOfDate reports whether a date format leaves out the day, the month or the year.
func (f Format) HidesPartOfDate() bool {
	if !f.IsDate() {
		return false
	}
	has := func(codes ...string) bool {
		return slices.ContainsFunc(f.sections[0].tokens, func(t token) bool { return slices.ContainsFunc(codes, t.is) })
	}
	return !has("d", "dd") || !has("m", "mm", "mmm", "mmmm") || !has("y", "yy", "yyy", "yyyy")
}
