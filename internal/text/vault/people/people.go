// Package people tells the clinicians in a text, whose names a clinical summary
// needs, from its patients and their relatives. In doubt, a person is no clinician.
package people

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/search"
)

// A Role is what a person is in a text.
type Role int

// The roles.
const (
	Other Role = iota
	Patient
	Relative
	Clinician
)

// A Mention is one occurrence of a name.
type Mention struct {
	Index int // of its finding
	Start int // of its titles, or else of the finding
	Role  Role

	spelt []string
	title word
	rule  string
	cue   cue
}

// Classify gives a role to each person among the findings, which are sorted and disjoint.
// known reports whether a folded word is in the name of someone already protected.
func Classify(text string, found []detect.Finding, setting Setting, known func(word string) bool) []Mention {
	persons, floor := 0, 0
	for _, f := range found {
		if f.Kind == detect.Person {
			persons++
		}
	}
	mentions := make([]Mention, 0, persons)
	for i, f := range found {
		if f.Kind == detect.Person {
			m := read(text, floor, f)
			if last := len(mentions) - 1; last >= 0 && mentions[last].title.lower == "drs" && strings.TrimSpace(text[floor:f.Start]) == "and" {
				m.cue = max(m.cue, mentions[last].cue)
			}
			m.Index, m.Role = i, m.roleIn(setting)
			mentions = append(mentions, m)
		}
		floor = f.End
	}
	inferred := inferClinicians(mentions)
	protected := map[string]Role{}
	for i, m := range mentions {
		if m.Role != Clinician && !inferred[i] {
			for _, w := range m.spelt {
				if role := protected[w]; role == Other || m.Role == Patient {
					protected[w] = m.Role
				}
			}
		}
	}
	for i := range mentions {
		mentions[i].settle(inferred[i], protected, known)
	}
	if setting == Clinical {
		presumePatients(mentions)
	}
	return mentions
}

// presumePatients takes the people of no role for patients. Once a text names its
// patient, that holds only for a Mr or Mrs, and not for the secretary.
func presumePatients(mentions []Mention) {
	named := slices.ContainsFunc(mentions, func(m Mention) bool { return m.Role == Patient })
	for i := range mentions {
		if m := &mentions[i]; m.Role == Other && (!named || m.title.is(courtesy)) {
			m.Role = Patient
		}
	}
}

// read looks at the words around a finding, but not before floor, where the last one ended.
func read(text string, floor int, f detect.Finding) Mention {
	start := f.Start
	for w := range wordsAfter(text[:f.End], f.Start) { // the name model may take "Nurse" for part of a name
		if start = w.start; w.end == f.End || !w.is(job|vagueJob|courtesy|academic) && w.lower != "sister" {
			break
		}
	}
	end := f.End
	for w := range wordsBefore(text[start:f.End], f.End-start) { // and "FRCS"
		if end = start + w.end; w.start == 0 || !w.is(credential) {
			break
		}
	}
	dotted := dottedCredential(text[start:min(len(text), f.End+len(", M.D"))])
	if dotted > 0 {
		end = min(end, start+dotted)
	}
	var room [2][reach]word
	left, right := wordsLeftOf(room[0][:0], text, floor, start), wordsRightOf(room[1][:0], text, end)
	m := Mention{Start: f.Start, spelt: search.ParseName(text[start:end]).Spelt(), rule: f.Rule}
	if dotted > 0 {
		m.cue = clinicianCue
	}
	if n := left.titles(); n > 0 {
		m.title, m.Start = left[0], min(f.Start, floor+left[n-1].start)
		if slices.ContainsFunc(left[:n], func(w word) bool { return w.is(academic) }) {
			m.title.class, m.cue = academic, clinicianCue
		}
		left = left[n:]
	}
	m.cue = max(m.cue, leftCue(left, m.title, len(right) == 0 || !isSpace(right[0].gap)), rightCue(right))
	return m
}

// dottedCredential returns where the likes of ", M.D." start after a name, or -1.
func dottedCredential(name string) int {
	at := strings.LastIndex(name, ", ")
	if at > 0 && strings.Contains(name[:at], " ") { // "Klein, M.D." may give initials
		for _, letters := range [...]string{"M.D", "D.O", "R.N", "N.P"} {
			if strings.HasPrefix(name[at+len(", "):], letters) {
				return at
			}
		}
	}
	return -1
}

func (m *Mention) roleIn(setting Setting) Role {
	isSister := m.cue == vagueCue && m.rule == detect.RuleRelative
	switch {
	case m.cue == relativeCue:
		return Relative
	case m.rule == detect.RulePatient, m.cue == patientCue && setting == Clinical:
		return Patient
	case m.rule == detect.RuleRelative && !isSister:
		return Relative
	case m.cue == clinicianCue && setting >= Possible, m.cue == vagueCue && setting == Clinical:
		return Clinician
	}
	return Other
}

// inferClinicians marks the mentions that say nothing of their own and repeat a
// clinician's surname, with no word or title that the clinician lacks.
func inferClinicians(mentions []Mention) []bool {
	const mostNamesakes = 8 // keeps the search linear
	bySurname := map[string][]*Mention{}
	for i, m := range mentions {
		if m.Role == Clinician && len(m.spelt) > 0 {
			surname := m.spelt[len(m.spelt)-1]
			isSame := func(c *Mention) bool { return c.title.lower == m.title.lower && slices.Equal(c.spelt, m.spelt) }
			if others := bySurname[surname]; len(others) < mostNamesakes && !slices.ContainsFunc(others, isSame) {
				bySurname[surname] = append(others, &mentions[i])
			}
		}
	}
	inferred := make([]bool, len(mentions))
	for i, m := range mentions {
		if m.cue != noCue || len(m.spelt) == 0 {
			continue
		}
		inferred[i] = slices.ContainsFunc(bySurname[m.spelt[len(m.spelt)-1]], func(c *Mention) bool {
			return (m.Role == Other || m.rule == c.rule) && (m.title.lower == "" || m.title.lower == c.title.lower) &&
				!slices.ContainsFunc(m.spelt, func(w string) bool { return !slices.Contains(c.spelt, w) })
		})
	}
	return inferred
}

// settle carries roles from one mention of a person to the others. "Dr Long" is no
// clinician in a letter about Mrs Long, but "Dr Ada Long" can be.
func (m *Mention) settle(inferred bool, protected map[string]Role, known func(string) bool) {
	shared, role := 0, Other
	for _, w := range m.spelt {
		r, ok := protected[w]
		if ok || known(w) {
			shared++
		}
		if role == Other {
			role = r
		}
	}
	switch {
	case inferred && shared == 0:
		m.Role = Clinician
	case inferred, m.Role == Other, m.Role == Clinician && shared > 0 && shared == len(m.spelt):
		m.Role = role
	}
}
