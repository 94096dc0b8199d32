package office

import (
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/finding"
)

// largeXML is the size from which memory matters more than a little time.
const largeXML = 16 << 20

// The detector gets a workbook's text at once up to wholeText bytes, and beyond that about batchText
// at a time. Its memory grows with the values found, and its speed falls once they outgrow the cache.
const wholeText, batchText = 6 << 20, 512 << 10

// isBulk reports whether a flow is of the kind of which a workbook can have any amount.
func (f *flow) isBulk() bool {
	return f.part.pack.book != nil && (f.part.kind == "worksheet" || f.part.Size() > batchText)
}

// batches divides the flows, by index. Those that are not bulk, such as comments and
// charts, join every batch, so that a value known from a cell is found in them.
func (d *Document) batches() [][]int {
	var bulk, common []int
	bulkSize, commonSize := 0, 0
	for i, f := range d.flows {
		if f.isBulk() {
			bulk, bulkSize = append(bulk, i), bulkSize+f.text.Len()
		} else {
			common, commonSize = append(common, i), commonSize+f.text.Len()
		}
	}
	batches, size := [][]int{slices.Clone(common)}, 0
	for _, i := range bulk {
		if bulkSize > wholeText && size > max(batchText, 8*commonSize) {
			batches, size = append(batches, slices.Clone(common)), 0
		}
		batches[len(batches)-1], size = append(batches[len(batches)-1], i), size+d.flows[i].text.Len()
	}
	for _, batch := range batches {
		slices.Sort(batch)
	}
	return batches
}

// find runs a detector over the flows that include accepts.
func (d *Document) find(detector *detect.Detector, include func(*flow) bool) hits {
	return d.inBatches(include, func(flows []*flow) hits { return findAtOnce(detector, flows) })
}

func (d *Document) inBatches(include func(*flow) bool, find func([]*flow) hits) hits {
	all, batches := make(hits, len(d.flows)), d.batches()
	var mu sync.Mutex
	eachInParallel(len(batches), func(b int) {
		indexes := slices.DeleteFunc(batches[b], func(i int) bool { return !include(d.flows[i]) })
		flows := make([]*flow, len(indexes))
		for j, i := range indexes {
			flows[j] = d.flows[i]
		}
		found := find(flows)
		mu.Lock()
		defer mu.Unlock()
		for j, i := range indexes {
			all.add(i, found[j])
		}
	})
	return all
}

// addNameParts adds the words of a name that are no ordinary words. Within one
// batch, the detector finds those again by itself.
func (n *needles) addNameParts(name string) {
	const shortest = 3
	for word := range finding.Words(name) {
		if len(word) >= shortest && !n.seen[word] && !detect.IsCommonWord(word) && !finding.IsPlaceholder(detect.Fold(word)) {
			n.add(detect.Person, word)
		}
	}
}

// releaseSheet lets go of a large sheet's XML, which only a redaction needs again.
func (p *part) releaseSheet() {
	if p.kind == "worksheet" && p.Size() >= largeXML && int64(len(p.src)) == p.Size() && strings.HasPrefix(p.src, "<") {
		p.src, p.released = "", true
	}
}

// loadSources gives the plan the XML of every part.
func (p *plan) loadSources() error {
	p.sources = make(map[*part]string, len(p.doc.parts))
	for _, part := range p.doc.parts {
		if p.sources[part] = part.src; !part.released {
			continue
		}
		debug.FreeOSMemory() // the search left its memory in scraps, none of which would hold the sheet
		var src strings.Builder
		src.Grow(int(part.Size()))
		r, err := part.File.Open()
		if err == nil {
			_, err = io.Copy(&src, r)
			r.Close()
		}
		if err != nil {
			return fmt.Errorf("%w: %w", guard.ErrDamaged, err)
		}
		p.sources[part] = src.String()
	}
	return nil
}
