package people

import "strings"

// A cue is what the words beside one mention say of the person.
type cue int

// Of two cues, the later in this list wins.
const (
	noCue        cue = iota
	vagueCue         // a clinician, if the text is surely clinical
	clinicianCue     // a clinician, if it may be
	patientCue
	relativeCue
)

// reach is how many words on each side of a name are read.
const reach = 8

// wordsLeftOf appends the words before a name in its clause, or in its label on the line above.
func wordsLeftOf(left nearby, text string, floor, start int) nearby {
	for w := range wordsBefore(text[floor:], start-floor) {
		ends := strings.ContainsAny(w.gap, ".;!?") && w.lower != "pt" || lineBreaks(w.gap) > strings.Count(w.gap, ":")
		if w.is(courtesy|academic) && len(w.gap) <= 3 {
			ends = lineBreaks(w.gap) > 1
		}
		if ends || len(left) == reach {
			break
		}
		left = append(left, w)
	}
	return left
}

// wordsRightOf appends the words after a name in its clause, or on the next line of its signature.
func wordsRightOf(right nearby, text string, end int) nearby {
	for w := range wordsAfter(text, end) {
		breaks := lineBreaks(w.gap)
		if len(right) == reach || strings.ContainsAny(w.gap, ".;!?") || breaks > 1 || breaks == 1 && len(right) > 0 {
			break
		}
		right = append(right, w)
	}
	return right
}

// titles counts the titles just before a name, as in "Prof Dr".
func (left nearby) titles() (n int) {
	for left.at(n).isTitle() && strings.TrimSpace(strings.TrimPrefix(left.at(n).gap, ".")) == "" {
		n++
	}
	return n
}

// leftCue reads what stands before a name and its titles. closed says that punctuation follows the name.
func leftCue(left nearby, title word, closed bool) cue {
	i := 0
	for left.at(i).is(filler) {
		i++
	}
	w, outer := left.at(i), left.at(i+1)
	switch {
	case w.lower == "sister" && (outer.is(modifier) && outer.lower != "and" || w.capitalised && w.gap == " " && !outer.is(filler) && !isPossessive(outer)):
		return vagueCue
	case w.lower == "visitor" && outer.lower == "health":
		return clinicianCue
	case w.is(kin):
		return relativeCue
	case w.is(subject), w.isAnyOf("referring", "seeing") && outer.lower == "for",
		w.isAnyOf("saw", "reviewed", "examined", "assessed", "admitted", "discharged", "see") && outer.isAnyOf("i", "we", "please"),
		w.lower == "old" && outer.isAnyOf("year", "yr"), w.lower == "" && left.at(0).lower == "name" && !title.is(academic):
		return patientCue
	case w.is(job | vagueJob):
		if !title.is(academic) && !left.introduces(i, closed) {
			return noCue
		}
		return jobCue(w, left[i+1:])
	case w.lower == "by" && outer.isAnyOf("examined", "prescribed", "dictated", "triaged", "operated", "performed", "seen", "reviewed", "assessed"),
		w.lower == "of" && outer.lower == "care" && left.at(i+3).lower == "under":
		return vagueCue
	}
	return noCue
}

func isPossessive(w word) bool {
	return strings.HasSuffix(w.lower, "'s") || strings.HasSuffix(w.lower, "’s")
}

// introduces reports whether the job at i belongs to the name. It does in "her surgeon, Mr Khan, agreed",
// but not in "after seeing her GP, Mrs Long felt better", nor in the cell before a name.
func (left nearby) introduces(i int, closed bool) bool {
	switch gap := left[i].gap; {
	case gap == ", ":
		return closed
	case strings.ContainsAny(gap, ",|\t") && !strings.Contains(gap, ":"):
		return false
	}
	return i == 0 || left[i-1].isAnyOf("name", "is", "was", "called", "named")
}

// jobCue looks beyond a job for whose it is: "her son, a GP, Dr Long" is a relative.
func jobCue(w word, beyond nearby) cue {
	found := vagueCue
	if w.is(job) {
		found = clinicianCue
	}
	for _, outer := range beyond {
		switch {
		case outer.is(former), outer.is(subject) && outer.gap != " " && outer.gap != "_":
			return patientCue
		case outer.is(kin):
			return relativeCue
		case outer.is(business) && outer.gap == " ", outer.isAnyOf("management", "it", "tree", "veterinary"):
			return noCue
		case outer.lower == "and" || !outer.is(modifier|filler|job|vagueJob):
			return found
		}
	}
	return found
}

// rightCue reads what follows a name.
func rightCue(right nearby) cue {
	if len(right) == 0 {
		return noCue
	}
	if lineBreaks(right[0].gap) == 0 {
		if c := lifeCue(right); c != noCue {
			return c
		}
	}
	if strings.ContainsAny(right[0].gap, "|\t\"") || right[0].gap == "," {
		return noCue // the next cell may be anyone's occupation
	}
	found := noCue
	for i, w := range right {
		next := right.at(i + 1)
		endsPhrase := next.lower == "" || !isSpace(next.gap) && !strings.Contains(next.gap, ":") || next.isAnyOf("in", "at", "for", "of", "to")
		switch {
		case w.is(credential) && w.capitalised && (endsPhrase || next.capitalised && !next.isTitle()) && !next.isNumber():
			return clinicianCue
		case w.is(job):
			found = clinicianCue
		case w.is(vagueJob) || w.lower == "sister" && i > 0:
			found = max(found, vagueCue)
		case w.is(modifier), w.isAnyOf("the", "our", "her", "his", "your", "my", "phd", "bsc", "msc", "ma", "mb", "bs", "obe", "mbe"):
			continue
		default:
			return noCue
		}
		if endsPhrase && right[0].gap != " " && !next.isTitle() {
			return found
		}
	}
	return noCue
}

// lifeCue finds what is said of patients and relatives: an age, a record number, a kinship or an illness.
func lifeCue(right nearby) cue {
	isAside := !isSpace(right[0].gap)
	for i, w := range right {
		next := right.at(i + 1)
		switch {
		case w.is(kin) && (isAside || i > 0 && right[0].lower == "is") && !strings.Contains(next.gap, ":"):
			return relativeCue
		case w.is(subject) && isAside && !isSpace(next.gap) && !strings.Contains(next.gap, ":"),
			w.isAnyOf("dob", "born", "aged", "mrn", "complains", "complained", "died"), w.is(former),
			w.lower == "nhs" && (next.isNumber() || next.isAnyOf("no", "number")),
			w.isNumber() && (next.isAnyOf("year", "years", "yo", "y", "yr") || isAside && i == 0 && len(w.lower) == 2 && !isSpace(next.gap) && !next.isNumber()),
			w.isAnyOf("presented", "presents") && next.isAnyOf("with", "to"),
			i > 0 && right[i-1].isAnyOf("was", "been") && w.isAnyOf("admitted", "diagnosed", "discharged", "referred", "seen", "examined", "reviewed", "treated", "prescribed"):
			return patientCue
		case w.is(filler | job | vagueJob), isPossessive(w), w.isAnyOf("has", "been", "pleasant"):
		default:
			return noCue
		}
	}
	return noCue
}
