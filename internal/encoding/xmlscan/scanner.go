// Package xmlscan is the one reader of XML: a scanner that keeps source offsets, and a tree built on it.
package xmlscan

import (
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
)

// MaxDepth is the deepest nesting of elements that a Scanner accepts.
const MaxDepth = 256

// maxAttrs bounds one tag, and with it the namespaces in scope.
const maxAttrs = 512

// TokenKind says what a Scanner stands on.
type TokenKind uint8

// The kinds of token.
const (
	StartTag    TokenKind = iota + 1
	EndTag                // also follows an empty-element tag, with Start == End
	CharData              // text or one CDATA section
	Comment               // <!-- -->
	Instruction           // <? ?>, the XML declaration included
)

// Attr is an attribute of a start tag. Namespace declarations are among them.
type Attr struct {
	Prefix, Local string
	Raw           string // the value as written
	Start         int    // offset of Raw in the source
}

// Value returns the attribute's value with its references resolved.
func (a Attr) Value() string { return Unescape(a.Raw) }

// Scanner walks the tokens of an XML document without allocating for them:
// every string is a slice of the source. It checks that tags balance, refuses
// a DTD and knows only the five predefined entities.
type Scanner struct {
	Kind          TokenKind
	Start, End    int    // the token's bytes in the source
	Prefix, Local string // of a tag
	Space         string // of a tag; a strict namespace is given as its transitional twin
	Attrs         []Attr // of a start tag; reused by Next

	src      string
	open     []element
	bindings []binding
	empty    bool // the last start tag closed itself
	err      error
}

type element struct {
	name, prefix, local, space string
	bindings                   int // in scope outside the element
}

type binding struct{ prefix, uri string }

// NewScanner returns a scanner that stands before the first token of src.
func NewScanner(src string) *Scanner { return &Scanner{src: src} }

// Failed returns a scanner that has no tokens, and err as its Err.
func Failed(err error) *Scanner { return &Scanner{err: err} }

// Err returns the error that stopped Next, if any: a *guard.LimitError, or one that wraps guard.ErrDamaged.
func (s *Scanner) Err() error { return s.err }

// Depth counts the open elements: 1 on the root's start tag, 0 on its end tag.
func (s *Scanner) Depth() int { return len(s.open) }

// Ancestor returns the local name of the nth open element from the inside, or "".
// On a start tag, 0 is that element.
func (s *Scanner) Ancestor(n int) string {
	if n >= len(s.open) {
		return ""
	}
	return s.open[len(s.open)-1-n].local
}

// Opens reports whether the token is a start tag with that local name.
func (s *Scanner) Opens(local string) bool { return s.Kind == StartTag && s.Local == local }

// Attr returns the value of the first attribute with that local name, whatever its prefix, or "".
func (s *Scanner) Attr(local string) string { return attrValue(s.Attrs, local) }

func attrValue(attrs []Attr, local string) string {
	for i := range attrs {
		if a := &attrs[i]; a.Local == local && a.Prefix != "xmlns" {
			return a.Value()
		}
	}
	return ""
}

// AttrIn returns the value of the attribute in that namespace ("" for no prefix), or "".
func (s *Scanner) AttrIn(space, local string) string {
	for _, a := range s.Attrs {
		if a.Local == local && s.SpaceOf(a) == space {
			return a.Value()
		}
	}
	return ""
}

// SpaceOf returns the namespace of an attribute of the current tag.
func (s *Scanner) SpaceOf(a Attr) string {
	if a.Prefix == "" {
		return ""
	}
	return s.lookup(a.Prefix)
}

// Text returns the content of character data, a comment or an instruction.
func (s *Scanner) Text() string {
	raw := s.src[s.Start:s.End]
	switch s.Kind {
	case Comment:
		return raw[len("<!--") : len(raw)-len("-->")]
	case Instruction:
		return raw[len("<?") : len(raw)-len("?>")]
	}
	return Unescape(raw)
}

// Content moves from a start tag to its end tag and returns the text between.
func (s *Scanner) Content() string {
	var first string
	var all strings.Builder
	for depth := s.Depth(); s.Next() && s.Depth() >= depth; {
		switch {
		case s.Kind != CharData:
		case first == "":
			first = s.Text()
		case all.Len() == 0:
			all.WriteString(first + s.Text())
		default:
			all.WriteString(s.Text())
		}
	}
	if all.Len() == 0 {
		return first
	}
	return all.String()
}

// Skip moves from a start tag to its end tag.
func (s *Scanner) Skip() {
	depth := s.Depth()
	for s.Depth() >= depth {
		if !s.Next() {
			return
		}
	}
}

// Next moves to the next token. It returns false at the end or after an error.
func (s *Scanner) Next() bool {
	if s.err != nil {
		return false
	}
	s.Start, s.Attrs = s.End, s.Attrs[:0]
	if s.empty {
		s.empty = false
		return s.pop()
	}
	rest := s.src[s.Start:]
	switch {
	case rest == "":
		return len(s.open) > 0 && s.fail("an element is not closed")
	case rest[0] != '<':
		n := strings.IndexByte(rest, '<')
		if n < 0 {
			n = len(rest)
		}
		s.Kind, s.End = CharData, s.Start+n
		return true
	case len(rest) < 2:
		return s.fail("a tag is not closed")
	case rest[1] == '/':
		return s.endTag()
	case rest[1] == '?':
		return s.delimited(Instruction, "<?", "?>")
	case rest[1] != '!':
		return s.startTag()
	case strings.HasPrefix(rest, "<!--"):
		return s.delimited(Comment, "<!--", "-->")
	case strings.HasPrefix(rest, "<![CDATA["):
		return s.delimited(CharData, "<![CDATA[", "]]>")
	}
	return s.fail("a document type declaration is not allowed")
}

func (s *Scanner) fail(why string) bool {
	s.err = fmt.Errorf("%w: bad XML at byte %d: %s", guard.ErrDamaged, s.Start, why)
	return false
}

func (s *Scanner) delimited(kind TokenKind, opener, closer string) bool {
	from := s.Start + len(opener)
	n := strings.Index(s.src[from:], closer)
	if n < 0 {
		return s.fail("a section is not closed")
	}
	s.Kind, s.End = kind, from+n+len(closer)
	return true
}
