package redact

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/finding"
)

// learned is the text that has gone, and so must also go from wherever it is
// kept off the page.
type learned struct {
	always      map[string]bool
	unlessShown map[string]bool // these go only once no page shows them
	byRegion    map[string]bool
}

func put(set *map[string]bool, text string, leastLength int) {
	if utf8.RuneCountInString(detect.Fold(text)) < leastLength {
		return
	}
	if *set == nil {
		*set = map[string]bool{}
	}
	(*set)[text] = true
}

func (l *learned) add(text string) { put(&l.always, text, 1) }

// addValue learns a finding, unless it is so short that it would match by chance.
func (l *learned) addValue(kind detect.Kind, value string) {
	if kind.IsIdentifier() || strings.ContainsAny(value, " \n") {
		put(&l.always, value, 5)
	}
}

func (l *learned) addUnlessShown(text string) {
	put(&l.unlessShown, text, 4)
	for word := range finding.Words(text) {
		put(&l.unlessShown, word, 4)
	}
}

func (l *learned) fromPage(p *plan) {
	detector := detect.New(detect.DefaultKinds())
	for _, phrase := range p.phrases {
		l.addUnlessShown(phrase)
		put(&l.always, phrase, 4)
		put(&l.byRegion, phrase, 4)
		for _, f := range detector.Find(phrase) {
			put(&l.always, phrase[f.Start:f.End], 3)
			put(&l.byRegion, phrase[f.Start:f.End], 3)
		}
	}
}

// stillVisible returns the pages that show text that a region removed elsewhere.
func (l *learned) stillVisible(survey *diagnose.Survey) []int {
	var pages []int
	phrases := detect.NewTerms(detect.Text, slices.Collect(maps.Keys(l.byRegion)))
	for page := 0; page < len(survey.Facts) && len(l.byRegion) > 0; page++ {
		if len(phrases.Matches(survey.Facts[page].Text)) > 0 {
			pages = append(pages, page)
		}
	}
	return pages
}

// terms finds text that must go from strings, names and embedded data.
type terms struct{ words, anywhere *detect.Terms }

// leastAnywhere is the length from which a term is no accident even inside a
// longer word, as in a file name or link.
const leastAnywhere = 6

func (l *learned) terms(survey *diagnose.Survey, texts []string) *terms {
	var words, anywhere []string
	for _, text := range slices.AppendSeq(slices.Clone(texts), maps.Keys(l.always)) {
		if len(detect.Fold(text)) >= leastAnywhere {
			anywhere = append(anywhere, text)
		} else {
			words = append(words, text)
		}
	}
	candidates := slices.Collect(maps.Keys(l.unlessShown))
	shown := survey.ShownAmong(candidates)
	words = append(words, slices.DeleteFunc(candidates, func(text string) bool { return shown[detect.Fold(text)] })...)
	return &terms{detect.NewTerms(detect.Text, words), detect.NewTerms(detect.Text, anywhere).InsideWords()}
}

func (t *terms) find(text string) []detect.Finding {
	return diagnose.Merge(append(t.words.Detect(text), t.anywhere.Detect(text)...))
}

// blank is what stands in a string where a value was. It has no letters, so it
// cannot itself be a term, and one length, so it tells none.
const blank = "[***]"

func without(text string, parts []detect.Finding) string {
	var out strings.Builder
	at := 0
	for _, part := range parts {
		out.WriteString(text[at:part.Start] + blank)
		at = part.End
	}
	return out.String() + text[at:]
}

// removedText finds any word of what has gone.
func (l *learned) removedText() *detect.Terms {
	return detect.NewTerms(detect.Text, slices.AppendSeq(slices.Collect(maps.Keys(l.always)), maps.Keys(l.unlessShown)))
}
