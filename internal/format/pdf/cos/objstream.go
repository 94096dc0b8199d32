package cos

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/sync/errgroup"
)

// unpack parses the object streams in parallel. In file order, it stores each
// member that is current and keeps the others for History.
func (d *Document) unpack(isCurrent func(number, container int) bool) {
	numbers := slices.SortedFunc(maps.Keys(d.containers), func(a, b int) int { return cmp.Compare(d.at(a).offset, d.at(b).offset) })
	members := make([][]member, len(numbers))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, number := range numbers {
		group.Go(func() error {
			members[i] = membersOf(d.value(d.containers[number]))
			return nil
		})
	}
	_ = group.Wait()
	for i, container := range numbers {
		for _, m := range members[i] {
			if !isCurrent(m.number, container) {
				d.superseded = append(d.superseded, version{m, d.at(container).offset})
				continue
			}
			if old := d.at(m.number); old.obj != nil {
				d.superseded = append(d.superseded, version{member{m.number, old.obj}, old.offset})
			}
			*d.slot(m.number) = slot{m.obj, d.at(container).offset}
		}
	}
	d.containers = nil
}

type member struct {
	number int
	obj    types.Object
}

// membersOf parses an object stream (ISO 32000-2, 7.5.7), leaving out what it cannot read.
func membersOf(container Value) []member {
	data, _ := container.Data()
	first := container.Key("First").Int()
	if first < 0 || first > len(data) {
		return nil
	}
	index := Lexer{Data: data[:first]}
	p := parser{Lexer: &Lexer{Data: data}, names: map[string]types.Object{}}
	var members []member
	for budget := 2 * len(data); budget > 0; { // overlapping members must not cost quadratic time
		number, offset := index.Next(), index.Next()
		if offset.Kind != TokenNumber {
			break
		}
		if number.Number < 1 || number.Number > MaxObjects || offset.Number < 0 || offset.Number >= float64(len(data)-first) {
			continue
		}
		start := first + int(offset.Number)
		p.Pos = start
		if obj, err := p.object(p.Next(), 0); err == nil {
			members = append(members, member{int(number.Number), obj})
		}
		budget -= p.Pos - start
	}
	return members
}
