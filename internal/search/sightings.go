package search

import (
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// A Sighting sums up the values of one kind in one place.
type Sighting struct {
	Source  string      `json:"source" help:"where the first is"`
	Kind    detect.Kind `json:"kind"`
	Preview string      `json:"preview" help:"of the first; masked"`
	Count   int         `json:"count"`
}

// Sightings groups hits by place and kind, in reading order.
func Sightings(parts []*doc.Part, hits Hits) (list []Sighting) {
	type key struct {
		document *doc.Document
		place    string
		kind     detect.Kind
	}
	indexes := map[key]int{}
	for i, h := range hits.All() {
		part := parts[i]
		k := key{part.Document, part.Place, h.Kind}
		index, known := indexes[k]
		if !known {
			index, indexes[k] = len(list), len(list)
			list = append(list, Sighting{Source: part.PlaceOf(h.Span), Kind: h.Kind, Preview: h.Preview(part)})
		}
		list[index].Count++
	}
	return list
}

// WithoutRepeats drops the hits that only find a value again in another reading of the same text.
func (hits Hits) WithoutRepeats(parts []*doc.Part) Hits {
	isRepeat := func(part int, h Hit) bool { return parts[part].Blocks[h.Block].Has(doc.Repeat) }
	// A number format may add leading zeros.
	keyOf := func(part int, h Hit) string { return strings.TrimLeft(detect.Fold(h.Text(parts[part])), "0") }
	hasOriginal := map[string]bool{}
	for part, h := range hits.All() {
		if isRepeat(part, h) {
			hasOriginal[keyOf(part, h)] = false
		}
	}
	if len(hasOriginal) == 0 {
		return hits
	}
	for part, h := range hits.All() {
		if isRepeat(part, h) {
			continue
		}
		key := keyOf(part, h)
		if _, isRepeated := hasOriginal[key]; isRepeated {
			hasOriginal[key] = true
		}
	}
	return hits.Keep(func(part int, h Hit) bool { return !isRepeat(part, h) || !hasOriginal[keyOf(part, h)] })
}
