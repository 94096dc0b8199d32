package vault

import (
	"errors"
	"slices"
	"strings"
)

// Restored is a text with values in place of its tokens.
type Restored struct {
	Text string
	// Count is how many distinct tokens were restored, and Unknown lists those that have no value.
	Count   int
	Unknown []string
}

// Restore puts back the values that are allowed, and leaves the others as tokens.
func (t *Table) Restore(text string, allowed func(value string) bool) Restored {
	valueOf := func(token string) (string, bool) {
		value, ok := t.value(token)
		return value, ok && allowed(value)
	}
	return restore(text, valueOf, func(token string) bool { return t.reserved[token] || t.byToken[token] != nil })
}

// Reinstate restores a text from a token map.
func Reinstate(text string, values map[string]string) (Restored, error) {
	for token := range values {
		if !isToken(token) {
			return Restored{}, errors.New("each key of the token map must be a token, such as [EMAIL_1]")
		}
	}
	valueOf := func(token string) (string, bool) {
		value, ok := values[token]
		return value, ok
	}
	return restore(text, valueOf, func(string) bool { return false }), nil
}

// restore makes one pass, so a value that looks like a token is never restored in its turn.
// A token without a value is unknown, unless it is expected.
func restore(text string, value func(token string) (string, bool), expected func(token string) bool) Restored {
	var r Restored
	var out strings.Builder
	out.Grow(len(text) + len(text)/4)
	seen, done := map[string]bool{}, 0
	for m := range markers(text) {
		v, known := value(m.token)
		if known {
			out.WriteString(text[done:m.start])
			out.WriteString(v)
			done = m.end
		} else if m.spaced || expected(m.token) {
			continue
		}
		seen[m.token] = known
	}
	out.WriteString(text[done:])
	for token, known := range seen {
		if known {
			r.Count++
		} else {
			r.Unknown = append(r.Unknown, token)
		}
	}
	slices.Sort(r.Unknown)
	r.Text = out.String()
	return r
}
