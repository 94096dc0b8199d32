package office

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
)

// A hit is a value at text[start:end] of a flow, inside one unit.
type hit struct {
	unit, start, end int32
	whole            bool // the value does not go on in another unit
	kind             detect.Kind
}

// hits holds the hits of each of a document's flows.
type hits [][]hit

// each calls visit for every hit.
func (d *Document) each(all hits, visit func(f *flow, u unit, h hit)) {
	for i, list := range all {
		for _, h := range list {
			visit(d.flows[i], d.flows[i].units[h.unit], h)
		}
	}
}

func (f *flow) value(h hit) string { return f.slice(h.start, h.end) }

// findAtOnce runs a detector over flows as one document.
func findAtOnce(detector *detect.Detector, flows []*flow) hits {
	texts := make([]string, len(flows))
	for i, f := range flows {
		texts[i] = f.text.String()
	}
	all := make(hits, len(flows))
	byFlow := detector.FindAll(texts)
	for i, findings := range byFlow {
		byFlow[i] = nil // frees each list as it is converted
		f := flows[i]
		all[i] = make([]hit, 0, len(findings))
		for _, found := range findings {
			all[i] = f.appendHits(all[i], found.Kind, int32(found.Start), int32(found.End))
		}
		all[i] = merged(slices.DeleteFunc(all[i], f.isCoincidence))
	}
	return all
}

// isCoincidence reports whether a rule has matched something that a program
// made up, such as the number in _Toc123456789 or in a web address.
func (f *flow) isCoincidence(h hit) bool {
	u := f.units[h.unit]
	switch {
	case isLiteral(h.kind):
		return false
	case u.traits&isOpaque != 0:
		return true
	case u.hide != markup && u.hide != code && u.hide != linkTarget && u.hide != pictureNotes, !isNumeral(f.value(h)):
		return false
	}
	before := f.slice(u.start, h.start)
	last, _ := utf8.DecodeLastRuneInString(before)
	glued := last == '_' || unicode.IsLetter(last)
	bare := h.kind == detect.Phone && before != "" && !strings.Contains(f.value(h), ".") && !strings.HasSuffix(before, "tel:")
	return glued || bare
}

func everyFlow(*flow) bool { return true }

// isLiteral reports whether a kind's values were named by somebody rather than found by a rule.
func isLiteral(kind detect.Kind) bool {
	return kind == detect.Text || kind == detect.Term || kind == detect.Hidden
}

// appendHits cuts a range to the units that it touches, leaving labels out.
func (f *flow) appendHits(list []hit, kind detect.Kind, start, end int32) []hit {
	for i := f.unitAt(start); i < len(f.units) && f.units[i].start < end; i++ {
		u := f.units[i]
		h := hit{int32(i), max(start, u.start), min(end, u.end), start >= u.start && end <= u.end, kind}
		if u.traits&isEcho != 0 {
			shift := u.start - f.units[i-1].start
			h.unit, h.start, h.end = h.unit-1, h.start-shift, h.end-shift
		}
		list = append(list, h)
	}
	return list
}

// merged sorts hits and joins those that overlap.
func merged(list []hit) []hit {
	slices.SortStableFunc(list, func(a, b hit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	kept := list[:0]
	for _, h := range list {
		if n := len(kept) - 1; n >= 0 && h.start < kept[n].end {
			kept[n].end = max(kept[n].end, h.end)
		} else {
			kept = append(kept, h)
		}
	}
	return kept
}

// inParallel calls work for each index below n, and returns the first error.
func inParallel(n int, work func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() (err error) {
			defer parallel.Recover(&err)
			return work(i)
		})
	}
	return group.Wait()
}

// eachInParallel is inParallel for work that only a panic can fail. The job recovers from that.
func eachInParallel(n int, work func(i int)) {
	if err := inParallel(n, func(i int) error { work(i); return nil }); err != nil {
		panic(err)
	}
}

// needles are values to look for wherever they occur, without the context that revealed them.
type needles struct {
	values []string
	kinds  []detect.Kind
	seen   map[string]bool
	terms  *detect.Terms
}

func (n *needles) add(kind detect.Kind, value string) (isNew bool) {
	if n.seen == nil {
		n.seen = map[string]bool{}
	}
	if n.seen[value] = true; len(n.seen) == len(n.values) {
		return false
	}
	n.values, n.kinds = append(n.values, value), append(n.kinds, kind)
	return true
}

// reserve makes room for that many more values, since growing to a million costs more than adding them.
func (n *needles) reserve(count int) {
	seen := make(map[string]bool, len(n.seen)+count)
	maps.Copy(seen, n.seen)
	n.seen, n.values, n.kinds = seen, slices.Grow(n.values, count), slices.Grow(n.kinds, count)
}

// prepare must follow the last add.
func (n *needles) prepare() *needles {
	n.terms, n.seen = detect.NewTerms(detect.Text, n.values), nil
	return n
}

// in returns the matches in text, less the numbers that share a needle's digits by chance.
func (n *needles) in(text string) []detect.Match {
	if len(n.values) == 0 {
		return nil
	}
	return slices.DeleteFunc(n.terms.Matches(text), func(m detect.Match) bool {
		found, kind := text[m.Start:m.End], n.kinds[m.Term]
		if found == n.values[m.Term] || kind == detect.Text || kind == detect.Term {
			return false
		}
		folded := detect.Fold(found)
		return isNumeral(folded) && (len(folded) < longNumber || strings.Count(found, ".") == 1)
	})
}

// longNumber is how many digits make a coincidence unlikely.
const longNumber = 9

// sweep finds needles in every flow, less the cells that taken, if not nil, has as a whole.
func (d *Document) sweep(n *needles, taken hits) hits {
	all := make(hits, len(d.flows))
	if len(n.values) == 0 {
		return all
	}
	eachInParallel(len(d.flows), func(i int) {
		f := d.flows[i]
		if !f.prose {
			all[i] = f.sweepUnits(n, at(taken, i))
			return
		}
		for _, m := range n.in(f.text.String()) {
			all[i] = f.appendHits(all[i], n.kinds[m.Term], int32(m.Start), int32(m.End))
		}
	})
	return all
}

// sweepUnits searches units that no value runs across. Without their labels,
// and the cells that are values already, little of a table of people is left.
func (f *flow) sweepUnits(n *needles, taken []hit) (found []hit) {
	type stretch struct{ unit, end int32 }
	var text strings.Builder
	text.Grow(f.text.Len())
	stretches := make([]stretch, 0, len(f.units))
	for i, u := range f.unitsLeft(taken) {
		if u.traits&isEcho == 0 {
			text.WriteString(f.slice(u.start, u.end))
			stretches = append(stretches, stretch{int32(i), int32(text.Len())})
			text.WriteString(barrier)
		}
	}
	for _, m := range n.in(text.String()) {
		for len(stretches) > 0 && int(stretches[0].end) <= m.Start {
			stretches = stretches[1:]
		}
		if len(stretches) == 0 {
			break
		}
		s, u := stretches[0], f.units[stretches[0].unit]
		if start, end := int32(m.Start)+u.end-s.end, int32(m.End)+u.end-s.end; start >= u.start && end <= u.end {
			found = append(found, hit{s.unit, start, end, true, n.kinds[m.Term]})
		}
	}
	return found
}

// isDistinctive reports whether a value is the same secret wherever it turns up.
// A lone first name or a short number is not; the detector judges those in context.
func isDistinctive(kind detect.Kind, value string) bool {
	const shortest = 6
	switch {
	case strings.EqualFold(value, anonymous), strings.EqualFold(value, redacted):
		return false
	case isLiteral(kind):
		return true
	case kind == detect.Person, kind == detect.Org:
		return strings.Contains(value, " ") && len(value) >= shortest
	case !kind.IsIdentifier() && kind != detect.URL:
		return false
	}
	count := 0
	for _, r := range value {
		if isAlphanumeric(r) {
			count++
		}
	}
	return count >= shortest
}

// withoutRepeats returns the hits less those that only find a value again in another reading of the text.
func (d *Document) withoutRepeats(all hits) hits {
	repeated := map[string]bool{} // true if some other unit has the value too
	d.each(all, func(f *flow, u unit, h hit) {
		if u.traits&isRepeat != 0 {
			repeated[digitsAndLetters(f.value(h))] = false
		}
	})
	if len(repeated) == 0 {
		return all
	}
	d.each(all, func(f *flow, u unit, h hit) {
		if u.traits&isRepeat == 0 {
			key := digitsAndLetters(f.value(h))
			if _, ok := repeated[key]; ok {
				repeated[key] = true
			}
		}
	})
	kept := make(hits, len(all))
	for i, f := range d.flows {
		kept[i] = slices.DeleteFunc(slices.Clone(all[i]), func(h hit) bool {
			return f.units[h.unit].traits&isRepeat != 0 && repeated[digitsAndLetters(f.value(h))]
		})
	}
	return kept
}

// digitsAndLetters folds a value, less the leading zeros that a number format adds.
func digitsAndLetters(value string) string { return strings.TrimLeft(detect.Fold(value), "0") }
