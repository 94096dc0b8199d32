package conformance

import (
	"fmt"
	"slices"
	"testing"
)

func TestTheSameHidingIsJudgedAlikeInEveryFormat(t *testing.T) {
	t.Parallel()
	formatsWith := map[way][]*format{}
	for _, f := range documentFormats {
		for _, w := range f.ways {
			formatsWith[w] = append(formatsWith[w], f)
		}
	}
	d := newDice(0)
	for _, v := range []value{ssn, email, card, passport, person, words, d.ssn(), d.email(), d.card(), d.passport()} {
		for w, formats := range formatsWith {
			t.Run(string(w)+"/"+v.kind, func(t *testing.T) {
				t.Parallel()
				outcomes, leaks := map[string]string{}, 0
				for _, f := range formats {
					outcomes[f.name] = check(t, document(f, plant{v, w})).Outcome
					if outcomes[f.name] == leak {
						leaks++
					}
				}
				if leaks != 0 && leaks != len(formats) {
					t.Errorf("the formats disagree: %v", outcomes)
				} else if leaks == 0 && (plant{v, w}).isLeak() {
					t.Errorf("no format calls it a leak: %v", outcomes)
				}
			})
		}
	}
}

// Formats that agreed on a wrong verdict would pass the other properties.
func TestTheVerdictFitsWhatWasPlanted(t *testing.T) {
	forEach(t, allFiles(), func(t *testing.T, f *file) {
		got := check(t, f)
		if hasGaps := len(got.gaps()) > 0; hasGaps != f.hasGap() {
			t.Errorf("the gaps are %q", got.gaps())
		}
		if best, worst := expectedOutcomes(f); isBetter(got.Outcome, best) || isBetter(worst, got.Outcome) {
			t.Errorf("the outcome is %s, and should be from %s to %s", got.Outcome, best, worst)
		}
	})
}

// mustLeak reports whether a plant makes a leak of f. Even one in plain sight does, if only
// an embedded object shows it. A PDF lists its attachments, and an archive its members.
func (f *file) mustLeak(p plant) bool {
	conceals := func(host *file) bool { return host.format != zipFormat && host.format != pdfFormat }
	return p.isLeak() || p.isIdentifier() && p.way == plainSight && slices.ContainsFunc(f.layers()[:f.depth()], conceals)
}

// redactedLine is a sign of redaction in any format.
var redactedLine = shown("the witness [REDACTED] attended")

func TestWhatAnEditLeavesLeaksOnlyWithSignsOfRedaction(t *testing.T) {
	t.Parallel()
	plants := []plant{
		{words, earlierRevision}, {words, orphanedPage}, {words, undrawn}, {words, trackedDeletion}, {words, unusedString},
		{person, comment}, {person, altText},
	}
	for _, f := range hidingFormats {
		for _, p := range plants {
			if !slices.Contains(f.ways, p.way) {
				continue
			}
			edited := document(f, p)
			redacted := newFile(edited.name+"/redacted", f, []line{redactedLine, p.line()}, edited.plants)
			if got := check(t, edited).Outcome; got != clean && got != review {
				t.Errorf("%s is %s", edited.name, got)
			}
			for _, signed := range []*file{redacted, edited.wrapped(pdfFormat, redactedLine)} {
				if got := check(t, signed).Outcome; got != leak {
					t.Errorf("with signs of redaction, %s is %s", signed.name, got)
				}
			}
		}
	}
}

func TestARedactedHostLeaksThroughWhatItsAttachmentShows(t *testing.T) {
	var files []*file
	for _, f := range documentFormats {
		for _, v := range []value{ssn, person} {
			files = append(files, document(f, plant{v, plainSight}).wrapped(pdfFormat, redactedLine))
		}
	}
	forEach(t, files, func(t *testing.T, f *file) {
		if got := check(t, f).Outcome; got != leak {
			t.Errorf("the outcome is %s", got)
		}
	})
}

func expectedOutcomes(f *file) (best, worst string) {
	hasHiddenWords := slices.ContainsFunc(f.plants, func(p plant) bool { return !p.isIdentifier() })
	hasIdentifier := slices.ContainsFunc(f.plants, func(p plant) bool { return p.isIdentifier() })
	switch {
	case slices.ContainsFunc(f.plants, f.mustLeak):
		return leak, leak
	case f.hasGap():
		best, worst = incomplete, incomplete
	case hasIdentifier:
		best, worst = review, review
	case f.depth() == 0 && len(f.plants) == 0:
		best, worst = clean, clean
	default:
		best, worst = clean, review
	}
	if hasHiddenWords { // whether these leak depends on the rest of the file
		worst = leak
	}
	return best, worst
}

func TestWrappingNeverImprovesTheVerdict(t *testing.T) {
	forEach(t, allFiles(), wantNoLayerImproves)
}

func wantNoLayerImproves(t *testing.T, f *file) {
	t.Helper()
	for ; f.inner != nil; f = f.inner {
		if outer, inner := check(t, f).Outcome, check(t, f.inner).Outcome; isBetter(outer, inner) {
			t.Errorf("%s is %s, but %s inside it is %s", f.name, outer, f.inner.name, inner)
		}
	}
}

func TestAHostThatShowsTheValueDoesNotExcuseItsAttachment(t *testing.T) {
	var files []*file
	for _, f := range everyCombination() {
		if f.inner != nil && f.format != zipFormat && len(f.plants) > 0 {
			files = append(files, f.inner.wrapped(f.format, plant{ssn, plainSight}.line()))
		}
	}
	forEach(t, files, wantNoLayerImproves)
}

func TestNestingIsFollowedToTheLimitAndIsAGapBeyondIt(t *testing.T) {
	const limit = 5
	var files []*file
	for seed := range 20 {
		d := newDice(seed)
		f := document(pick(d, hidingFormats), plant{ssn, sameColour})
		f.name += fmt.Sprintf("/seed-%d", seed)
		for range limit + 1 {
			f = f.wrapped(pick(d, containers))
		}
		files = append(files, f)
	}
	forEach(t, files, func(t *testing.T, f *file) {
		if got := check(t, f.inner); got.Outcome != leak || len(got.gaps()) > 0 {
			t.Errorf("at the limit the outcome is %s, with the gaps %q", got.Outcome, got.gaps())
		}
		if got := check(t, f); isBetter(got.Outcome, incomplete) {
			t.Errorf("past the limit the outcome is %s", got.Outcome)
		}
	})
}
