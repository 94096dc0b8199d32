package xmlscan

import "strings"

// A Lenient scanner takes HTML, fragments and damaged XML, and never fails. Tags need not
// balance, and attribute values need no quotes. Whatever else is not a token, such as a DTD
// or a stray "<", is CharData, so that every byte belongs to a token. It resolves no namespaces.
type Lenient struct {
	Kind          TokenKind
	Start, End    int    // the token's bytes in the source; without delimiters for a comment, instruction or CDATA
	Prefix, Local string // of a tag
	Attrs         []Attr // of a start tag; reused by Next
	Empty         bool   // the start tag closes itself; no EndTag follows
	Literal       bool   // "&" stands for itself

	strict   Scanner // for its source, and its reading of names
	next     int
	unclosed [len(sections)]bool // the rest of the source has no closer, so it is not searched again
}

var sections = [...]struct {
	kind           TokenKind
	opener, closer string
}{{Comment, "<!--", "-->"}, {CharData, "<![CDATA[", "]]>"}, {Instruction, "<?", "?>"}}

// NewLenient returns a lenient scanner that stands before the first token of src.
func NewLenient(src string) *Lenient { return &Lenient{strict: Scanner{src: src}} }

// Next moves to the next token. It returns false at the end.
func (l *Lenient) Next() bool {
	src := l.strict.src
	if l.next == len(src) {
		return false
	}
	l.Start, l.End, l.Attrs, l.Empty, l.Literal = l.next, l.next+1, l.Attrs[:0], false, false
	if src[l.Start] == '<' && (l.section() || l.tag()) {
		return true
	}
	// After a faulty tag, End is at the fault. Going on from there keeps the work linear.
	l.Kind, l.End = CharData, l.indexFrom(l.End, "<")
	l.next = l.End
	return true
}

// indexFrom returns the offset of the next of some characters, or the end of the source.
func (l *Lenient) indexFrom(at int, chars string) int {
	if n := strings.IndexAny(l.strict.src[at:], chars); n >= 0 {
		return at + n
	}
	return len(l.strict.src)
}

func (l *Lenient) section() bool {
	for i, section := range sections {
		rest, opens := strings.CutPrefix(l.strict.src[l.Start:], section.opener)
		if !opens || l.unclosed[i] {
			continue
		}
		length := strings.Index(rest, section.closer)
		if length < 0 {
			l.unclosed[i] = true
			continue
		}
		l.Kind, l.Literal = section.kind, true
		l.Start += len(section.opener)
		l.End = l.Start + length
		l.next = l.End + len(section.closer)
		return true
	}
	return false
}

func (l *Lenient) tag() bool {
	src := l.strict.src
	l.Kind = StartTag
	if strings.HasPrefix(src[l.End:], "/") {
		l.Kind = EndTag
		l.End++
	}
	if !l.name(&l.Prefix, &l.Local) {
		return false
	}
	for {
		l.End = l.strict.skipSpace(l.End)
		l.Empty = strings.HasPrefix(src[l.End:], "/>")
		if l.Empty || strings.HasPrefix(src[l.End:], ">") {
			l.End = l.indexFrom(l.End, ">") + 1
			l.next = l.End
			return true
		}
		if l.Kind == EndTag || !l.attribute() {
			return false
		}
	}
}

// name reads the name at End. It refuses what is more likely text, such as <ana@example.com> or <5.
func (l *Lenient) name(prefix, local *string) bool {
	start := l.End
	*prefix, *local, l.End = readName(l.strict.src, start)
	for i, c := range []byte(l.strict.src[start:l.End]) {
		isLetter := c|' ' >= 'a' && c|' ' <= 'z' || c == '_' || c >= 0x80
		mayFollow := c >= '0' && c <= '9' || c == '-' || c == '.' || c == ':'
		if !isLetter && (i == 0 || !mayFollow) {
			return false
		}
	}
	return l.End > start
}

// attribute reads the name and value at End. A bare word is a fault, since it may be prose.
func (l *Lenient) attribute() bool {
	var a Attr
	src := l.strict.src
	if !l.name(&a.Prefix, &a.Local) {
		return false
	}
	equals := l.strict.skipSpace(l.End)
	if !strings.HasPrefix(src[equals:], "=") {
		return false
	}
	a.Start = l.strict.skipSpace(equals + 1)
	if a.Start < len(src) && (src[a.Start] == '"' || src[a.Start] == '\'') {
		closer := l.indexFrom(a.Start+1, src[a.Start:a.Start+1])
		if closer == len(src) {
			return false
		}
		a.Start++
		a.Raw, l.End = src[a.Start:closer], closer+1
	} else {
		l.End = l.indexFrom(a.Start, " \t\r\n<>")
		a.Raw = src[a.Start:l.End]
	}
	l.Attrs = append(l.Attrs, a)
	return true
}
