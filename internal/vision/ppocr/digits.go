package ppocr

import "unicode"

// digitLike returns the digit that a character is or looks like, or 0.
func digitLike(r rune) rune {
	switch {
	case r == 'O', r == 'o':
		return '0'
	case r == 'I', r == 'l':
		return '1'
	case unicode.IsDigit(r):
		return r
	}
	return 0
}

// A group is a run of letters and digits.
type group struct {
	characters     []character
	digits, others int // the rest look like digits
}

func (g group) isNumber() bool {
	return g.others == 0 && g.digits >= 2 && 2*g.digits >= len(g.characters)
}

// restoreDigits reads O, o, I and l as digits within numbers: old-style figures and faxes give "175O" and "41l1".
func restoreDigits(characters []character) {
	const longestPlain = 4 // a longer number may be a code that starts with a letter, such as a passport's
	restoreHyphens(characters)
	groups := groupsOf(characters)
	isNumber := func(i int) bool { return i >= 0 && i < len(groups) && groups[i].isNumber() }
	for i, g := range groups {
		before, after := isNumber(i-1), isNumber(i+1)
		between := before && after && len(g.characters) > 1
		beside := (before || after) && g.digits > 0 && len(g.characters) > 2
		if !g.isNumber() && (g.others > 0 || !between && !beside) {
			continue
		}
		for j := range g.characters {
			c := &g.characters[j]
			startsCode := j == 0 && unicode.IsUpper(c.rune) && len(g.characters) > longestPlain
			if !startsCode {
				c.rune = digitLike(c.rune)
			}
		}
	}
}

// restoreHyphens reads a dash between digits as a hyphen. Only the font tells them apart, and numbers use hyphens.
func restoreHyphens(characters []character) {
	for i := 1; i+1 < len(characters); i++ {
		isBetweenDigits := digitLike(characters[i-1].rune) != 0 && digitLike(characters[i+1].rune) != 0
		if characters[i].rune == '–' && isBetweenDigits {
			characters[i].rune = '-'
		}
	}
}

func groupsOf(characters []character) (groups []group) {
	for start := 0; start < len(characters); start++ {
		var g group
		for end := start; end < len(characters) && characters[end].isAlphanumeric(); end++ {
			g.characters = characters[start : end+1]
			switch r := characters[end].rune; {
			case unicode.IsDigit(r):
				g.digits++
			case digitLike(r) == 0:
				g.others++
			}
		}
		if len(g.characters) > 0 {
			groups, start = append(groups, g), start+len(g.characters)
		}
	}
	return groups
}

// roomForDigits returns how much wider a line must be read again, or 1. CTC needs a blank step between two equal
// characters, so where digits are cramped, "1111" comes out as "111", and a card number is no longer one.
func roomForDigits(characters []character) float64 {
	const (
		leastDigits     = 7         // of a number that identifies someone
		cramped, enough = 2.35, 2.9 // steps for each digit
		mostRoom        = 1.5
	)
	digits, pairs, columns, repeats := 0, 0, 0, false
	for i, c := range characters {
		if !unicode.IsDigit(c.rune) {
			continue
		}
		digits++
		if i > 0 && unicode.IsDigit(characters[i-1].rune) {
			pairs, columns = pairs+1, columns+c.start-characters[i-1].start
			repeats = repeats || c.rune == characters[i-1].rune
		}
	}
	steps := float64(columns) / float64(stepWidth*max(pairs, 1))
	if digits < leastDigits || !repeats || steps >= cramped {
		return 1
	}
	return min(enough/steps, mostRoom)
}
