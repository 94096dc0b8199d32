package check

import (
	"slices"
	"unicode"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/search"
)

// A caption is unseen text that describes or accompanies what a document shows.
type caption struct {
	Finding
	viewer *doc.Document // whose readers do not see it
}

// mayNameRedacted reports whether a way of hiding is one in which a redacted person's name tends to survive.
func mayNameRedacted(h doc.Hiding) bool {
	return h == doc.Bookmark || h == doc.AltText || h == doc.Comment || h == doc.Attachment
}

// addCaption keeps a block for judgeNames, if its document has signs of redaction.
func (j *judgement) addCaption(f Finding, viewer *doc.Document) {
	isWords := f.Start < f.End && !j.parts[f.Part].Blocks[f.Block].Has(doc.Opaque)
	if isWords && j.hasSigns(viewer) {
		j.captions = append(j.captions, caption{f, viewer})
	}
}

// judgeNames: in a redacted document, a name in a caption is a leak unless the document shows it.
// The name model reads only the captions, so a document without any does not pay for it.
func (j *judgement) judgeNames() {
	if len(j.captions) == 0 {
		return
	}
	digest := doc.NewBuilder(&doc.Part{})
	for _, c := range j.captions {
		part := j.parts[c.Part]
		digest.Add(doc.Block{}, doc.Labels{Heading: part.Label(int(c.Block))}, part.Slice(c.Span))
	}
	var named []caption
	for _, h := range search.Detect([]*doc.Part{digest.Part}, search.Query{Kinds: []detect.Kind{detect.Person}})[0] {
		c := j.captions[h.Block]
		shift := c.Start - digest.Blocks[h.Block].Start
		c.Start, c.End = h.Start+shift, h.End+shift
		named = append(named, c)
	}
	sightings := j.findNames(named)
	for _, c := range named {
		part := j.parts[c.Part]
		name, isNamed := nameIn(part.Slice(c.Span))
		isKnown := sightings[nameSighting{c.viewer, name}] ||
			c.Hiding == doc.Comment && sightings[nameSighting{nil, name}] // reviewers sign, and address each other
		isReported := c.Hidden == nil && isInJudgedSpan(part, search.Hit{Span: c.Span})
		if isNamed && !isKnown && !isReported {
			c.Kind, c.Severity, c.Reason = detect.Person, Leak, UnshownName
			j.add(c.Finding)
		}
	}
}

// A personName is the first and last words of a name, folded. They are the same if it has only one.
type personName struct{ first, last string }

// A nameSighting is a name that a document shows, or with a nil document that an author has.
type nameSighting struct {
	document *doc.Document
	name     personName
}

// nameIn passes over initials and placeholders, and a lone word in lower case, which the model only guesses at.
func nameIn(text string) (name personName, ok bool) {
	for word := range doc.Words(text) {
		folded := detect.Fold(word)
		if isInitial(word) || doc.IsPlaceholder(folded) {
			continue
		}
		if name.first == "" {
			name.first = folded
		}
		name.last = folded
		ok = ok || name.first != name.last || !unicode.IsLower([]rune(word)[0])
	}
	return name, ok
}

func isInitial(word string) bool { return len([]rune(word)) == 1 }

// findNames looks for the captions' names in any order, with or without a middle name or initial.
func (j *judgement) findNames(named []caption) map[nameSighting]bool {
	wanted := map[string]bool{}
	for _, c := range named {
		if name, ok := nameIn(j.parts[c.Part].Slice(c.Span)); ok {
			wanted[name.first], wanted[name.last] = true, true
		}
	}
	sightings := map[nameSighting]bool{}
	for _, part := range j.parts {
		for i, block := range part.Blocks {
			switch {
			case len(wanted) == 0:
			case block.Hiding == doc.Visible:
				sightNames(sightings, part.Document, part, i, wanted)
			case block.Hiding == doc.Author:
				sightNames(sightings, nil, part, i, wanted)
			}
		}
	}
	return sightings
}

// sightNames notes each wanted word of a block, alone and with the wanted words just before it.
func sightNames(sightings map[nameSighting]bool, by *doc.Document, part *doc.Part, block int, wanted map[string]bool) {
	const mostWords = 4 // in one name
	var recent []string // the wanted words since the last that can be no part of a name
	for word, at := range wordsIn(part, block) {
		folded := detect.Fold(word)
		switch {
		case by != nil && !part.Shows(at):
			recent = recent[:0]
		case wanted[folded]:
			recent = append(recent, folded)
			for _, earlier := range recent {
				sightings[nameSighting{by, personName{earlier, folded}}] = true
				sightings[nameSighting{by, personName{folded, earlier}}] = true
			}
		case len(recent) == 0 || isInitial(word):
		case detect.IsCommonWord(folded) && !isParticle(folded):
			recent = recent[:0]
		default: // a middle name
			recent = append(recent, "")
		}
		if len(recent) == mostWords {
			recent = slices.Delete(recent, 0, 1)
		}
	}
}

func isParticle(word string) bool {
	return slices.Contains([]string{"de", "del", "la", "le", "van", "von", "der", "den", "da", "di", "bin", "al"}, word)
}
