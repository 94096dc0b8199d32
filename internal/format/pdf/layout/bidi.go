package layout

import (
	"slices"

	"golang.org/x/text/unicode/bidi"
)

func classOf(text string) bidi.Class {
	if text == "" {
		return bidi.ON
	}
	properties, _ := bidi.LookupString(text)
	return properties.Class()
}

func isRightToLeft(text string) bool {
	if text[0] < 0xD6 || text[0] == 0xE2 { // before Hebrew, or punctuation and symbols
		return false
	}
	class := classOf(text)
	return class == bidi.R || class == bidi.AL
}

// cluster is text that moves as one, with the items that gave it.
type cluster struct {
	text  string
	items []Item
	class bidi.Class
}

// toLogicalOrder rewrites the line that starts at item first and byte start
// from the order on the page to the order in which it is read.
func (b *Builder) toLogicalOrder(first, start int) {
	clusters, balance := b.clusters(first, start), 0
	for _, c := range clusters {
		switch c.class {
		case bidi.R, bidi.AL:
			balance++
		case bidi.L:
			balance--
		}
	}
	if balance > 0 {
		slices.Reverse(clusters)
		reverseStretches(clusters, []bidi.Class{bidi.L}, []bidi.Class{bidi.R, bidi.AL})
	} else {
		reverseStretches(clusters, []bidi.Class{bidi.R, bidi.AL}, []bidi.Class{bidi.L})
	}
	b.text, b.page.Items = b.text[:start], b.page.Items[:first]
	for _, c := range clusters {
		from := int32(len(b.text))
		if len(b.text) > start || c.text != " " {
			b.text = append(b.text, c.text...)
		}
		for _, item := range c.items {
			b.page.Items = append(b.page.Items, Item{item.Glyph, from, int32(len(b.text))})
		}
	}
}

// reverseStretches reverses each stretch that runs from a cluster of the given
// classes to the last such one before a stop. A number keeps its own order.
func reverseStretches(clusters []cluster, classes, stops []bidi.Class) {
	isDigit := func(i int) bool {
		return 0 <= i && i < len(clusters) && (clusters[i].class == bidi.EN || clusters[i].class == bidi.AN)
	}
	inNumber := func(i int) bool {
		return isDigit(i) || isDigit(i-1) && isDigit(i+1) && clusters[i].class != bidi.R && clusters[i].class != bidi.AL
	}
	wholeLineReversed := classes[0] == bidi.L
	inside := func(i int) bool {
		return slices.Contains(classes, clusters[i].class) || wholeLineReversed && isDigit(i)
	}
	for i := 0; i < len(clusters); i++ {
		if !inside(i) {
			continue
		}
		last := i
		for j := i + 1; j < len(clusters) && !slices.Contains(stops, clusters[j].class); j++ {
			if inside(j) {
				last = j
			}
		}
		slices.Reverse(clusters[i : last+1])
		for ; i < last && !wholeLineReversed; i++ {
			from := i
			for i < last && inNumber(i) {
				i++
			}
			slices.Reverse(clusters[from:i])
		}
		i = last
	}
}

func (b *Builder) clusters(first, start int) []cluster {
	var clusters []cluster
	add := func(text []byte) {
		clusters = append(clusters, cluster{text: string(text), class: classOf(string(text))})
	}
	at := int32(start)
	for _, item := range b.page.Items[first:] {
		if item.Start > at {
			add(b.text[at:item.Start])
		}
		if item.Start >= at {
			add(b.text[item.Start:item.End])
		} else if len(clusters) == 0 {
			add(nil)
		}
		last := &clusters[len(clusters)-1]
		last.items, at = append(last.items, item), max(at, item.End)
	}
	return clusters
}
