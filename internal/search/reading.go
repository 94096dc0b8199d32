package search

import (
	"slices"
	"sort"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// Invisible text can stand in the middle of a value, or between it and its label, and a reader
// still sees both. So a part with such text is searched twice: as it is, and as it shows.

// A reading is a part's text with some hidden spans left out.
type reading struct {
	text string
	// skips are the places in text where something was left out, in order.
	skips []skip
}

type skip struct {
	at    int32 // in the reading
	shift int32 // what to add to an offset from here on, to get the part's
}

// isUnnoticed reports whether a reader reads on over a span. A black box is noticed.
func isUnnoticed(part *doc.Part, h doc.HiddenSpan) bool {
	return !h.Hiding.Deliberate() && part.Blocks[h.Block].Hiding == doc.Visible
}

// shownReading returns a whole part as it shows, unless that is how it is.
func shownReading(part *doc.Part) (_ reading, differs bool) {
	if !slices.ContainsFunc(part.Hidden, func(h doc.HiddenSpan) bool { return isUnnoticed(part, h) }) {
		return reading{}, false
	}
	return shownText(part, doc.Span{End: int32(len(part.Text))}), true
}

func shownText(part *doc.Part, within doc.Span) (r reading) {
	var text strings.Builder
	done := within.Start
	for _, h := range part.HiddenIn(within) {
		if !isUnnoticed(part, h) {
			continue
		}
		text.WriteString(part.Text[done:max(h.Start, done)])
		done = min(h.End, within.End)
		if done < within.End && h.Start > 0 && isSpace(part.Text[h.Start-1]) && isSpace(part.Text[done]) {
			done++ // a hidden word or line leaves one break, not two
		}
		r.skips = append(r.skips, skip{at: int32(text.Len()), shift: done - int32(text.Len())})
	}
	text.WriteString(part.Text[done:within.End])
	r.text = text.String()
	return r
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// inPart turns a hit in the reading into one in the part.
func (r reading) inPart(h Hit) Hit {
	first, last := r.shiftAt(h.Start), r.shiftAt(h.End-1)
	h.Start, h.End, h.Interrupted = h.Start+first, h.End+last, first != last
	return h
}

func (r reading) shiftAt(offset int32) int32 {
	passed := sort.Search(len(r.skips), func(i int) bool { return r.skips[i].at > offset })
	if passed == 0 {
		return 0
	}
	return r.skips[passed-1].shift
}
