package cos

import (
	"bytes"
	"iter"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// carved is an object found by its "N G obj" header, whatever the index says.
type carved struct {
	number, generation int
	start, body        int // of its header, and of what follows that
	end                int // after endobj, or where the next header begins if it has none
}

// nextHeader finds the first object header at or after from.
func nextHeader(data []byte, from int) (carved, bool) {
	for at := from; ; {
		n := bytes.Index(data[at:], []byte("obj"))
		if n < 0 {
			return carved{}, false
		}
		at += n + len("obj")
		generation, rest, ok := cutLastNumber(data[from : at-len("obj")])
		if !ok || at < len(data) && byteClass[data[at]] == regular && data[at]-'0' > 9 {
			continue
		}
		if number, rest, ok := cutLastNumber(rest); ok && number > 0 && number <= MaxObjects {
			return carved{number: number, generation: generation, start: from + len(rest), body: at}, true
		}
	}
}

func cutLastNumber(data []byte) (number int, rest []byte, ok bool) {
	end := len(data)
	for end > 0 && len(data)-end < 8 && IsSpace(data[end-1]) {
		end--
	}
	start := end
	for scale := 1; start > 0 && end-start < 10 && data[start-1]-'0' <= 9; start, scale = start-1, scale*10 {
		number += int(data[start-1]-'0') * scale
	}
	return number, data[:start], start < end
}

// carve yields the objects in data, in order. Of a stream it also gives the data.
func carve(data []byte) iter.Seq2[carved, []byte] {
	return func(yield func(carved, []byte) bool) {
		lastEnd := bytes.LastIndex(data, []byte("endstream"))
		for c, found := nextHeader(data, 0); found; {
			next, more := nextHeader(data, c.body)
			if c.end = len(data); more {
				c.end = next.start
			}
			var payload []byte
			tail := c.body
			if start := streamStart(data[:c.end], c.body); start > 0 {
				if tail = len(data); start <= lastEnd {
					tail = start + streamSize(data[c.body:start], data[start:])
				}
				payload = data[start:tail:tail]
				if next, more = nextHeader(data, tail); more {
					c.end = next.start
				} else {
					c.end = len(data)
				}
			}
			if n := bytes.Index(data[tail:c.end], []byte("endobj")); n >= 0 {
				c.end = tail + n + len("endobj")
			}
			if !yield(c, payload) {
				return
			}
			c, found = next, more
		}
	}
}

// streamStart returns where the data begins of the object whose body is at from, or 0.
func streamStart(data []byte, from int) int {
	if !bytes.Contains(data[from:], []byte("stream")) {
		return 0
	}
	l := Lexer{Data: data, Pos: from}
	for t := l.Next(); t.Kind != TokenEOF && string(l.Source(t)) != "endobj"; t = l.Next() {
		if t.Kind == TokenKeyword && bytes.HasPrefix(l.Source(t), []byte("stream")) {
			rest := bytes.TrimPrefix(bytes.TrimPrefix(data[t.Start+len("stream"):], []byte("\r")), []byte("\n"))
			return len(data) - len(rest)
		}
	}
	return 0
}

// streamSize believes a direct /Length if endstream follows, which rest must contain.
func streamSize(dict, rest []byte) int {
	obj, _ := parseObject(dict)
	if entries, ok := obj.(types.Dict); ok {
		if size, ok := entries["Length"].(types.Integer); ok && size >= 0 && int(size) <= len(rest) {
			if bytes.Contains(rest[size:min(int(size)+len("\r\nendstream"), len(rest))], []byte("endstream")) {
				return int(size)
			}
		}
	}
	return len(bytes.TrimSuffix(bytes.TrimSuffix(rest[:bytes.Index(rest, []byte("endstream"))], []byte("\n")), []byte("\r")))
}

func parseObject(data []byte) (types.Object, error) {
	p := parser{Lexer: &Lexer{Data: data}}
	return p.object(p.Next(), 0)
}
