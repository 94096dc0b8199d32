package mcptools

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// These are costs, in bytes on the wire.
const (
	// partBudget leaves room, under 60 KB, for the envelope and a continuation.
	partBudget = 56_000
	// Strings and objects up to repeatable appear whole in every part.
	repeatable = 1500
	// An object whose short members cost more than maxFrame is taken for a map.
	maxFrame = 6000
	// A slot starts in the next part when less than minRoom is left in this one.
	minRoom = 2 * maxFrame
)

// pages is a result cut into parts of the result's own shape.
//
// Numbers, flags, short strings and small objects repeat in every part. Lists,
// maps and long strings are slots: each part holds the next piece of a slot, or
// an empty one. An item too large for a part, such as a page with much text, is
// cut the same way, and becomes several items.
type pages struct {
	parts  [][]byte
	totals map[string]int // the items of each list and map, by dotted path
	notice any            // more members for every part
}

func paginate(result any) (*pages, error) {
	value, err := job.Encode(result)
	if err != nil || value[0] != '{' {
		return nil, errors.New("internal error: the result is not a JSON object; please report this")
	}
	if len(value) <= partBudget/2 && cost(value) <= partBudget {
		return &pages{parts: [][]byte{value}}, nil
	}
	f := newFrame(value, "", partBudget/4)
	p := &pages{totals: map[string]int{}}
	for _, s := range f.slots {
		if len(s.items) > 0 && s.path != "" {
			p.totals[s.path] = len(s.items)
		}
	}
	totals, _ := job.Encode(p.totals)
	budget := partBudget - cost(totals)
	p.parts = f.cut(budget, budget)
	return p, nil
}

func (p *pages) size() (n int) {
	for _, part := range p.parts {
		n += len(part)
	}
	return n
}

// cost returns the most that JSON can weigh in a response, where it appears once
// as it is and once inside a string.
func cost(json []byte) (n int) {
	for _, b := range json {
		switch b {
		case '"', '\\':
			n += 3
		case '<', '>', '&':
			n += 2 * len(`\u003c`)
		default:
			n += 2
		}
	}
	return n
}

// A frame is what all parts of a value share: text[0], the first slot, text[1],
// and so on. The brackets or quotes around a slot are in the text.
type frame struct {
	text  [][]byte
	slots []*slot
}

type slot struct {
	path   string
	value  []byte
	items  []item   // of a list or map
	pieces [][]byte // by part; parts past its end have none
}

// An item is an element of a list, or a member of an object with its `"name":`.
type item struct{ name, value []byte }

func items(container []byte) (all []item) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(container), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	next := func() []byte {
		value, _ := dec.ReadValue() // it was encoded a moment ago
		end := int(dec.InputOffset())
		return container[end-len(value) : end]
	}
	_, _ = dec.ReadToken()
	for kind := dec.PeekKind(); kind != ']' && kind != '}' && kind != 0; kind = dec.PeekKind() {
		var it item
		if container[0] == '{' {
			name := next()
			it.name = name[:len(name)+1] // compact JSON has the colon next
		}
		it.value = next()
		all = append(all, it)
	}
	return all
}

// newFrame finds the slots of a value, in a frame that costs at most limit.
func newFrame(value []byte, path string, limit int) *frame {
	s := &slot{path: path, value: value}
	if value[0] != '"' {
		s.items = items(value)
	}
	if value[0] == '{' {
		if f := structFrame(s, limit); f != nil {
			return f
		}
	}
	return &frame{text: [][]byte{{value[0]}, {value[len(value)-1]}}, slots: []*slot{s}}
}

// structFrame frames an object member by member, or returns nil if that costs
// more than limit.
func structFrame(object *slot, limit int) *frame {
	f := &frame{text: [][]byte{[]byte("{")}}
	spent := 0
	write := func(text []byte) {
		f.text[len(f.text)-1] = append(f.text[len(f.text)-1], text...)
		spent += cost(text)
	}
	for i, member := range object.items {
		if i > 0 {
			write([]byte(","))
		}
		write(member.name)
		if kind := member.value[0]; kind == '[' || (kind == '"' || kind == '{') && cost(member.value) > repeatable {
			path := string(member.name[1 : len(member.name)-2])
			if object.path != "" {
				path = object.path + "." + path
			}
			inner := newFrame(member.value, path, min(limit, maxFrame))
			for j, s := range inner.slots {
				write(inner.text[j])
				f.text, f.slots = append(f.text, nil), append(f.slots, s)
			}
			write(inner.text[len(inner.slots)])
		} else {
			write(member.value)
		}
		if spent > limit {
			return nil
		}
	}
	write([]byte("}"))
	return f
}

// cut returns the parts: the first costs at most room, the others at most budget.
// Small slots go first, so that the first part shows as many of them as it can.
func (f *frame) cut(room, budget int) [][]byte {
	shared := cost(slices.Concat(f.text...))
	p := &packer{room: room - shared, budget: budget - shared}
	bySize := func(a, b *slot) int { return cmp.Compare(len(a.value), len(b.value)) }
	for _, s := range slices.SortedStableFunc(slices.Values(f.slots), bySize) {
		if s.value[0] == '"' {
			p.packText(s)
		} else {
			p.packItems(s)
		}
	}
	parts := make([][]byte, p.part+1)
	for i := range parts {
		for j, s := range f.slots {
			parts[i] = append(parts[i], f.text[j]...)
			if i < len(s.pieces) {
				parts[i] = append(parts[i], s.pieces[i]...)
			}
		}
		parts[i] = append(parts[i], f.text[len(f.slots)]...)
	}
	return parts
}

// A packer fills parts, one after another.
type packer struct {
	part         int
	room, budget int // left in this part; in an empty one
}

func (p *packer) nextPart() { p.part, p.room = p.part+1, p.budget }

func (p *packer) add(s *slot, separator string, texts ...[]byte) {
	for len(s.pieces) <= p.part {
		s.pieces = append(s.pieces, nil)
	}
	if len(s.pieces[p.part]) > 0 {
		texts = slices.Insert(texts, 0, []byte(separator))
	}
	for _, text := range texts {
		s.pieces[p.part] = append(s.pieces[p.part], text...)
		p.room -= cost(text)
	}
}

func (p *packer) packItems(s *slot) {
	for _, it := range s.items {
		overhead := cost(it.name) + cost([]byte(","))
		need := overhead + cost(it.value)
		divisible := need > p.budget && p.budget-overhead >= minRoom && bytes.ContainsAny(it.value[:1], `"[{`)
		if need > p.room && p.room < p.budget && (!divisible || p.room-overhead < minRoom) {
			p.nextPart()
		}
		if !divisible {
			p.add(s, ",", it.name, it.value)
			continue
		}
		for i, piece := range newFrame(it.value, "", maxFrame).cut(p.room-overhead, p.budget-overhead) {
			if i > 0 {
				p.nextPart()
			}
			p.add(s, ",", it.name, piece)
		}
	}
}

func (p *packer) packText(s *slot) {
	for text := s.value[1 : len(s.value)-1]; ; p.nextPart() {
		n := fittingText(text, p.room)
		p.add(s, "", text[:n])
		if text = text[n:]; len(text) == 0 {
			return
		}
	}
}

// fittingText returns how much of a JSON string's inside fits in room. It ends
// at a line end or a space if one is near, so that words and tokens stay whole.
func fittingText(text []byte, room int) int {
	var end, afterLine, afterSpace int
	for end < len(text) {
		_, n := utf8.DecodeRune(text[end:])
		if bytes.HasPrefix(text[end:], []byte(`\u`)) {
			n = len(`\u0000`)
		} else if text[end] == '\\' {
			n = len(`\n`)
		}
		if room -= cost(text[end : end+n]); room < 0 {
			for _, boundary := range []int{afterLine, afterSpace} {
				if boundary > end/4*3 {
					return boundary
				}
			}
			break
		}
		switch string(text[end : end+n]) {
		case `\n`:
			afterLine = end + n
		case " ":
			afterSpace = end + n
		}
		end += n
	}
	return end
}
