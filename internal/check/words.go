package check

import (
	"iter"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// A wordList has the words of a document's pages and body, folded.
type wordList struct {
	document *doc.Document
	shown    map[string]bool
	hidden   map[string]bool // those that are laid out among the shown ones, and do not show
}

func (j *judgement) wordsOf(d *doc.Document) *wordList {
	if j.wordLists[d] == nil {
		j.wordLists[d] = newWordList(d)
	}
	return j.wordLists[d]
}

func newWordList(d *doc.Document) *wordList {
	list := &wordList{document: d, shown: map[string]bool{}, hidden: map[string]bool{}}
	spellings := map[string]bool{} // so that each is folded once
	for _, part := range d.Parts {
		for i, block := range part.Blocks {
			if block.Hiding != doc.Visible {
				continue
			}
			for word, at := range wordsIn(part, i) {
				if len(part.Hidden) > 0 && !part.Shows(at) {
					list.hidden[detect.Fold(word)] = true
				} else if !spellings[word] {
					spellings[word], list.shown[detect.Fold(word)] = true, true
				}
			}
		}
	}
	return list
}

// wordsIn yields the words of a block with their spans.
func wordsIn(part *doc.Part, block int) iter.Seq2[string, doc.Span] {
	return func(yield func(string, doc.Span) bool) {
		whole := part.SpanOf(block)
		at := doc.Span{Block: whole.Block, End: whole.Start}
		for word := range doc.Words(part.Slice(whole)) {
			at.Start = at.End + int32(strings.Index(part.Text[at.End:], word))
			at.End = at.Start + int32(len(word))
			if !yield(word, at) {
				return
			}
		}
	}
}

// countUnshown counts the words of a block that the document does not show. A word
// that the block itself hid, as an earlier revision's watermark, need only still be there.
func (l *wordList) countUnshown(part *doc.Part, block int) (count int) {
	for word, at := range wordsIn(part, block) {
		word = detect.Fold(word)
		isKnown := l.shown[word] || l.hidden[word] && len(part.HiddenIn(at)) > 0
		if !isKnown && doc.IsSubstantial(word) && !doc.IsPlaceholder(word) {
			count++
		}
	}
	return count
}

// tellsMore reports whether a stand-in for something blacked out gives away what no page does.
func (l *wordList) tellsMore(part *doc.Part, block int) bool {
	text := part.Slice(part.SpanOf(block))
	if text == "" { // a picture of it
		return true
	}
	if doc.OnlyPlaceholders(text) || l.countUnshown(part, block) == 0 {
		return false
	}
	// It may stand for a piece of a word, such as a ligature.
	return part.Page == 0 || !strings.Contains(foldShown(l.document.Parts[part.Page-1]), detect.Fold(text))
}

// foldShown returns a page's text, folded and without what is hidden.
func foldShown(page *doc.Part) string {
	var text strings.Builder
	done := int32(0)
	for _, hidden := range page.Hidden {
		if page.SaysSomething(hidden) {
			text.WriteString(page.Text[done:hidden.Start])
			done = hidden.End
		}
	}
	return detect.Fold(text.String() + page.Text[done:])
}

// isCopyOfPage reports whether the words of an undrawn picture are mostly those of the pages,
// as in a scan from before it was redacted. Other undrawn pictures are nearly always spare logos.
func (l *wordList) isCopyOfPage(part *doc.Part, block int) bool {
	const fewestOnAPage = 12
	words := 0
	for word := range wordsIn(part, block) {
		if doc.IsSubstantial(word) {
			words++
		}
	}
	return words >= fewestOnAPage && l.countUnshown(part, block) < words/2
}
