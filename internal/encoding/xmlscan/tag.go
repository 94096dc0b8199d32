package xmlscan

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
)

func (s *Scanner) startTag() bool {
	src, outer := s.src, len(s.bindings)
	prefix, local, at := readName(src, s.Start+1)
	if local == "" {
		return s.fail("a tag has no name")
	}
	name := src[s.Start+1 : at]
	if at == len(src) || src[at] != '>' {
		at = s.attributes(at)
	}
	if at < 0 {
		return false
	}
	depth := len(s.open)
	if depth == MaxDepth {
		s.err = &guard.LimitError{What: "levels of XML nesting", Limit: MaxDepth}
		return false
	}
	if depth > 0 && outer == len(s.bindings) && s.open[depth-1].prefix == prefix {
		s.Space = s.open[depth-1].space
	} else {
		s.Space = s.lookup(prefix)
	}
	s.Kind, s.End, s.Prefix, s.Local = StartTag, at+1, prefix, local
	// Filled in place: building an element and copying it costs a tenth of all scanning.
	s.open = slices.Grow(s.open, 1)[:depth+1]
	e := &s.open[depth]
	e.name, e.prefix, e.local, e.space, e.bindings = name, prefix, local, s.Space, outer
	return true
}

// attributes reads the rest of a start tag, and returns the offset of its ">", or -1 after an error.
func (s *Scanner) attributes(at int) int {
	for at >= 0 {
		at = s.skipSpace(at)
		switch rest := s.src[at:]; {
		case len(s.Attrs) > maxAttrs || len(s.bindings) > maxAttrs:
			s.err = &guard.LimitError{What: "attributes or namespaces on an XML element", Limit: maxAttrs}
			return -1
		case strings.HasPrefix(rest, ">"):
			return at
		case strings.HasPrefix(rest, "/>"):
			s.empty = true
			return at + 1
		}
		at = s.attribute(at)
	}
	s.fail("a tag is not well formed")
	return -1
}

// attribute reads name="value" and returns the offset after it, or -1.
func (s *Scanner) attribute(at int) int {
	src := s.src
	prefix, local, at := readName(src, at)
	at = s.skipSpace(at)
	if local == "" || at == len(src) || src[at] != '=' {
		return -1
	}
	at = s.skipSpace(at + 1)
	if at == len(src) || (src[at] != '"' && src[at] != '\'') {
		return -1
	}
	start := at + 1
	length := strings.IndexByte(src[start:], src[at])
	if length < 0 {
		return -1
	}
	s.Attrs = slices.Grow(s.Attrs, 1)[:len(s.Attrs)+1]
	a := &s.Attrs[len(s.Attrs)-1]
	a.Prefix, a.Local, a.Raw, a.Start = prefix, local, src[start:start+length], start
	if prefix == "xmlns" {
		s.bindings = append(s.bindings, binding{local, transitional(a.Value())})
	} else if prefix == "" && local == "xmlns" {
		s.bindings = append(s.bindings, binding{"", transitional(a.Value())})
	}
	return start + length + 1
}

func (s *Scanner) endTag() bool {
	if len(s.open) == 0 {
		return s.fail("an end tag has no start")
	}
	name, rest := s.open[len(s.open)-1].name, s.src[s.Start+len("</"):]
	matches := len(rest) > len(name)
	for i := 0; matches && i < len(name); i++ { // for names this short, quicker than a call
		matches = rest[i] == name[i]
	}
	if matches {
		at := s.skipSpace(s.Start + len("</") + len(name))
		if at < len(s.src) && s.src[at] == '>' {
			s.End = at + 1
			return s.pop()
		}
	}
	return s.fail("an end tag does not match its start")
}

func (s *Scanner) pop() bool {
	e := &s.open[len(s.open)-1]
	s.Kind, s.Prefix, s.Local, s.Space = EndTag, e.prefix, e.local, e.space
	s.open, s.bindings = s.open[:len(s.open)-1], s.bindings[:e.bindings]
	return true
}

// readName reads a qualified name and returns the offset after it.
func readName(src string, from int) (prefix, local string, end int) {
	colon := -1
	for end = from; end < len(src); end++ {
		c := src[end]
		if c > '>' {
			continue
		}
		if c <= ' ' || c == '/' || c >= '<' {
			break
		}
		if c == ':' {
			colon = end
		}
	}
	if colon <= from || colon == end-1 {
		return "", src[from:end], end
	}
	return src[from:colon], src[colon+1 : end], end
}

func (s *Scanner) skipSpace(at int) int {
	for at < len(s.src) && s.src[at] <= ' ' {
		at++
	}
	return at
}

// lookup returns the namespace bound to prefix, or the prefix itself if there is none.
func (s *Scanner) lookup(prefix string) string {
	if prefix == "xml" {
		return xmlNamespace
	}
	for i := len(s.bindings) - 1; i >= 0; i-- {
		if s.bindings[i].prefix == prefix {
			return s.bindings[i].uri
		}
	}
	return prefix
}

// Unescape returns the text that character data or an attribute value stands
// for. It leaves line ends, and entities that are not predefined, as they are.
func Unescape(raw string) string {
	if section, ok := strings.CutPrefix(raw, "<![CDATA["); ok {
		return strings.TrimSuffix(section, "]]>")
	}
	if strings.IndexByte(raw, '&') < 0 {
		return raw
	}
	var b strings.Builder
	for i, piece := range strings.Split(raw, "&") {
		if i > 0 {
			name, rest, closed := strings.Cut(piece, ";")
			r, known := reference(name)
			if closed && known {
				piece = rest
			} else {
				r = '&'
			}
			b.WriteRune(r)
		}
		b.WriteString(piece)
	}
	return b.String()
}

func reference(name string) (rune, bool) {
	switch name {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 32)
	return rune(n), numeric && err == nil && n <= utf8.MaxRune
}
