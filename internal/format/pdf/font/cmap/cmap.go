// Package cmap reads CMaps, which split a string into codes and map those to CIDs or to text
// (ISO 32000-2, 9.7.5 and 9.10.3), and holds Adobe's predefined ones.
package cmap

import (
	"cmp"
	"unicode/utf8"
)

// CMap is immutable once built.
type CMap struct {
	Vertical bool
	Ordering string // the character collection, such as "Japan1"
	Use      string // the predefined CMap that this one extends
	Parent   *CMap

	Spaces []Space
	CIDs   Ranges[int]    // the value is the first code's CID
	Texts  Ranges[string] // the value is the first code's text; later codes count up its last character

	sizes    [256]uint8 // a code's length by its first byte; 0 where later bytes decide
	inherits []Space    // Spaces, with those of the parents
}

// Space is a codespace range: each byte of a code lies between those of Low and High.
type Space struct{ Low, High string }

// matches counts how many bytes at the start of s lie in the range.
func (r Space) matches(s []byte) int {
	n := 0
	for n < len(r.Low) && n < len(s) && r.Low[n] <= s[n] && s[n] <= r.High[n] {
		n++
	}
	return n
}

// link attaches the parent and prepares Split.
func (m *CMap) link(parent *CMap) {
	if parent == nil && m.Use != "" {
		parent = Predefined(m.Use)
	}
	m.Parent, m.inherits = parent, m.Spaces
	if parent != nil {
		m.inherits = append(m.inherits, parent.inherits...)
		m.Ordering = cmp.Or(m.Ordering, parent.Ordering)
	}
	shortest := 2
	if len(m.CIDs) > 0 {
		shortest = m.CIDs[0].First.Size()
	}
	var mixed [256]bool
	for i, space := range m.inherits {
		size := len(space.Low)
		if i == 0 || size < shortest {
			shortest = size
		}
		for b := int(space.Low[0]); b <= int(space.High[0]); b++ {
			mixed[b] = mixed[b] || m.sizes[b] != 0 && int(m.sizes[b]) != size
			m.sizes[b] = uint8(size)
		}
	}
	for b := range m.sizes {
		m.sizes[b] = cmp.Or(m.sizes[b], uint8(shortest))
		if mixed[b] {
			m.sizes[b] = 0
		}
	}
}

// Split returns the length of the first code of s, which must not be empty.
func (m *CMap) Split(s []byte) int {
	if size := m.sizes[s[0]]; size != 0 {
		return min(int(size), len(s))
	}
	return m.splitMixed(s)
}

// splitMixed takes the shortest range that matches, or else the one that matches longest (9.7.6.3).
func (m *CMap) splitMixed(s []byte) int {
	size, best := 1, 0
	for _, space := range m.inherits {
		score := space.matches(s)
		if score == len(space.Low) {
			score = 2*maxCodeSize - score
		}
		if score > best || score == best && len(space.Low) < size {
			size, best = len(space.Low), score
		}
	}
	return min(size, len(s))
}

// CID returns the CID of a code.
func (m *CMap) CID(code Code) (int, bool) {
	for ; m != nil; m = m.Parent {
		if first, offset, ok := m.CIDs.Lookup(code); ok {
			return first + offset, true
		}
	}
	return 0, false
}

// Text returns the text of a code. Many writers give the codes of a ToUnicode map the wrong length,
// so a row with the same value serves if none has the same length.
func (m *CMap) Text(code Code) (string, bool) {
	for ; m != nil; m = m.Parent {
		for _, spelling := range Spellings(code) {
			if first, offset, ok := m.Texts.Lookup(spelling); ok {
				return Advance(first, offset), true
			}
		}
	}
	return "", false
}

// Spellings returns a code, followed by its value at every length.
func Spellings(code Code) [1 + maxCodeSize]Code {
	v := code.Value()
	return [...]Code{code, NewCode(v, 1), NewCode(v, 2), NewCode(v, 3), NewCode(v, 4)}
}

// Advance returns the text of the code at an offset in a range that starts with the text first.
func Advance(first string, offset int) string {
	if offset == 0 || first == "" {
		return first
	}
	last, size := utf8.DecodeLastRuneInString(first)
	return first[:len(first)-size] + string(rune(min(int(last)+offset, utf8.MaxRune+1)))
}
