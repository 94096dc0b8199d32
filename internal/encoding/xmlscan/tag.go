package xmlscan

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
)

func (s *Scanner) startTag() bool {
	e := element{bindings: len(s.bindings)}
	var at int
	e.prefix, e.local, at = s.name(s.Start + 1)
	if e.name = s.src[s.Start+1 : at]; e.name == "" {
		return s.fail("a tag has no name")
	}
	for {
		at = s.skipSpace(at)
		if strings.HasPrefix(s.src[at:], ">") {
			s.End = at + 1
			break
		}
		if strings.HasPrefix(s.src[at:], "/>") {
			s.End, s.empty = at+2, true
			break
		}
		if at = s.attribute(at); at < 0 {
			return s.fail("a tag is not well formed")
		}
		if len(s.Attrs) > maxAttrs || len(s.bindings) > maxAttrs {
			s.err = &guard.LimitError{What: "attributes or namespaces on an XML element", Limit: maxAttrs}
			return false
		}
	}
	n := len(s.open)
	if n == MaxDepth {
		s.err = &guard.LimitError{What: "levels of XML nesting", Limit: MaxDepth}
		return false
	}
	if n > 0 && s.open[n-1].prefix == e.prefix && e.bindings == len(s.bindings) {
		e.space = s.open[n-1].space
	} else {
		e.space = s.lookup(e.prefix)
	}
	s.open = append(s.open, e)
	s.Kind, s.Prefix, s.Local, s.Space = StartTag, e.prefix, e.local, e.space
	return true
}

// attribute reads name="value" and returns the offset after it, or -1.
func (s *Scanner) attribute(at int) int {
	prefix, local, at := s.name(at)
	if at = s.skipSpace(at); local == "" || at == len(s.src) || s.src[at] != '=' {
		return -1
	}
	if at = s.skipSpace(at + 1); at == len(s.src) || s.src[at] != '"' && s.src[at] != '\'' {
		return -1
	}
	n := strings.IndexByte(s.src[at+1:], s.src[at])
	if n < 0 {
		return -1
	}
	a := Attr{prefix, local, s.src[at+1 : at+1+n], at + 1}
	s.Attrs = append(s.Attrs, a)
	if prefix == "xmlns" {
		s.bindings = append(s.bindings, binding{local, transitional(a.Value())})
	} else if prefix == "" && local == "xmlns" {
		s.bindings = append(s.bindings, binding{"", transitional(a.Value())})
	}
	return at + n + 2
}

func (s *Scanner) endTag() bool {
	if len(s.open) == 0 {
		return s.fail("an end tag has no start")
	}
	name := s.open[len(s.open)-1].name
	if strings.HasPrefix(s.src[s.Start+2:], name) {
		if at := s.skipSpace(s.Start + 2 + len(name)); at < len(s.src) && s.src[at] == '>' {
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

// name reads a qualified name and returns the offset after it.
func (s *Scanner) name(from int) (prefix, local string, end int) {
	src, colon := s.src, -1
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
