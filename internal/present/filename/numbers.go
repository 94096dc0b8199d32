package filename

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
)

const (
	year = `(199\d|20[0-3]\d)`
	date = year + `[-_. ]?(0[1-9]|1[0-2])[-_. ]?(0[1-9]|[12]\d|3[01])`
	// clock is the time, or a counter, after a date.
	clock = `([-_ T]?\d{1,6}|[-_ T]\d\d[-_. ]\d\d[-_. ]\d\d)`
)

var (
	digitRun = lazily(`\d+`)
	// A name has no room for a label, so the length of an SSN, or of a phone or NHS number, is enough.
	// Ten digits that start with 1 are a Unix time.
	bareNumber = lazily(`^(\d{9}|[2-9]\d{9}|1[2-9]\d{9}|0[1-9]\d{8,9})$`)
	// groupedNumber has the shapes of an SSN, a phone number and two of cards.
	groupedNumber = lazily(`^(\d{3}[-_. ]\d{2,3}[-_. ]\d{4}|\d{4}([-_. ]\d{4}){3}|\d{4}[-_. ]\d{6}[-_. ]\d{5})`)
	timestamp     = lazily(`^(` + year + `([- ]` + year + `)?|` + date + clock + `?)$`)
	// Cameras write the time to the millisecond, in nine digits.
	cameraTime  = lazily(date + `[-_]([01]\d|2[0-3])[0-5]\d[0-5]\d{4}$`)
	batesNumber = lazily(`([A-Z][-_ ]?00\d{7}|000\d{6})$`)
	version     = lazily(`^\d{1,2}(\.\d{1,2}){3}$`)
)

// numbers finds the unlabelled numbers that the detector passes over in running text: those
// without separators, and those that a date or counter follows or precedes.
func numbers(detector *detect.Detector, text string) (found []detect.Finding) {
	for _, run := range digitRun().FindAllStringIndex(text, -1) {
		start, end := run[0], run[1]
		if isBareNumber(text, start, end) {
			found = append(found, detect.Finding{Kind: detect.ID, Start: start, End: end})
		}
		grouped := groupedNumber().FindString(text[start:])
		if grouped == "" || startsWith(text[start+len(grouped):], 1, isDigit) {
			continue
		}
		hyphenated := strings.Join(digitRun().FindAllString(grouped, -1), "-")
		for _, f := range detector.Find(hyphenated) {
			found = append(found, detect.Finding{Kind: f.Kind, Start: start, End: start + len(grouped)})
		}
	}
	return found
}

func isBareNumber(text string, start, end int) bool {
	if !bareNumber().MatchString(text[start:end]) {
		return false
	}
	// Digits that touch any word but a person's name are part of a hash, a Bates number or a temporary name.
	before := text[len(strings.TrimRightFunc(text[:start], isLetter)):start]
	after := text[end : len(text)-len(strings.TrimLeftFunc(text[end:], isLetter))]
	if before+after != "" && !isPersonsName(before) && !isPersonsName(after) {
		return false
	}
	isTime := timestamp().MatchString(text[start:end]) || cameraTime().MatchString(text[:end])
	return !isTime && !batesNumber().MatchString(text[:end])
}

func isPersonsName(word string) bool {
	word = strings.ToLower(word)
	isHex := strings.Trim(word, "abcdef") == ""
	return !isHex && (detect.IsSurname(word) || detect.IsGivenName(word))
}

// isOrdinary reports whether a finding is only the date or version of the file, as in "account_2024".
func (r reading) isOrdinary(f detect.Finding) bool {
	value := r.text[f.Start:f.End]
	if f.Kind == detect.IP {
		return version().MatchString(value) && !strings.HasPrefix(value, "10.")
	}
	// After these labels a number is the value, whatever it looks like.
	hasExactLabel := slices.Contains([]detect.Kind{detect.DOB, detect.MRN, detect.SSN}, f.Kind)
	return !hasExactLabel && timestamp().MatchString(value)
}
