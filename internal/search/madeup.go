package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// labelledConfidence is what the detector gives a value that has a label or a fitting word beside it.
const labelledConfidence = 0.9

// isMadeUp reports whether a rule has matched something that a program made up, such as the number
// in _Toc123456789, a GUID or a version. What is in plain sight is left to the detector.
func isMadeUp(part *doc.Part, h Hit, confidence float64) bool {
	block := part.Blocks[h.Block]
	switch {
	case IsLiteral(h.Kind):
		return false
	case block.Has(doc.Opaque):
		return true
	case h.IsShown(part) || h.Kind == detect.Secret || h.Kind == detect.Email || h.Kind == detect.IBAN:
		return false
	}
	m := match{
		kind: h.Kind, hiding: block.Hiding, label: strings.ToLower(part.Label(int(h.Block))),
		before: part.Text[block.Start:h.Start], value: part.Slice(h.Span), after: part.Text[h.End:block.End],
		isLabelled: confidence >= labelledConfidence,
	}
	return m.isInGeneratedRun() || m.isSlugLine() || m.isVersion() || m.isEquipment() || m.isCounter()
}

// A match is a hit out of sight, with the rest of its block.
type match struct {
	kind                        detect.Kind
	hiding                      doc.Hiding
	label, before, value, after string
	isLabelled                  bool
}

// runAround returns the value with the characters on each side of it that are letters, digits or among others.
func (m match) runAround(others string) string {
	const reach = 64 // enough to tell what a run is
	belongs := func(r rune) bool { return r < utf8.RuneSelf && doc.IsWordRune(r) || strings.ContainsRune(others, r) }
	before, after := m.before[max(len(m.before)-reach, 0):], m.after[:min(len(m.after), reach)]
	head := before[len(strings.TrimRightFunc(before, belongs)):]
	tail := after[:len(after)-len(strings.TrimLeftFunc(after, belongs))]
	return head + m.value + tail
}

// isInGeneratedRun reports whether the value is all or part of a GUID, or of a hexadecimal or Base64 run.
func (m match) isInGeneratedRun() bool {
	if holdsGUID(m.runAround("-"), m.value) || isHexRun(m.runAround("")) {
		return true
	}
	// A number between the slashes of an address is no part of the key beside it.
	standsAlone := isNumeral(m.value) && m.runAround("") == m.value
	return !standsAlone && isBase64Run(m.runAround("+/="))
}

const hexDigits = "0123456789abcdefABCDEF"

func holdsGUID(run, value string) bool {
	lengths := []int{8, 4, 4, 4, 12}
	isGroup := func(group string, length int) bool {
		return len(group) == length && strings.Trim(group, hexDigits) == ""
	}
	for groups := strings.Split(run, "-"); len(groups) >= len(lengths); groups = groups[1:] {
		if guid := groups[:len(lengths)]; slices.EqualFunc(guid, lengths, isGroup) {
			return strings.Contains(strings.Join(guid, "-"), value)
		}
	}
	return false
}

// isHexRun wants 96 bits, which is longer than any number that people are given, and letters among the digits.
func isHexRun(run string) bool {
	const shortest, fewestChanges = 24, 3
	run = strings.TrimPrefix(run, "0x")
	return len(run) >= shortest && strings.Trim(run, hexDigits) == "" && classChanges(run) >= fewestChanges
}

// isBase64Run wants 120 bits in both cases. Random Base64 changes between capitals, small letters
// and digits at three characters in five, and words joined in camel case at about one in three.
func isBase64Run(run string) bool {
	const shortest = 20
	hasBothCases := strings.ContainsFunc(run, unicode.IsUpper) && strings.ContainsFunc(run, unicode.IsLower)
	isOneRun := !strings.ContainsAny(run, " \t\n-")
	return len(run) >= shortest && hasBothCases && isOneRun && 5*classChanges(run) >= 2*len(run)
}

// classChanges counts where text changes between capitals, small letters and anything else.
func classChanges(text string) (changes int) {
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		if unicode.IsUpper(a) != unicode.IsUpper(b) || unicode.IsLower(a) != unicode.IsLower(b) {
			changes++
		}
	}
	return changes
}

// isSlugLine reports whether an id is only an operator's initials, as a typesetter prints beside the page.
func (m match) isSlugLine() bool {
	const mostInitials = 3
	initials := m.value[strings.LastIndexAny(m.value, " :")+1:]
	return m.kind == detect.ID && len(initials) <= mostInitials && !strings.ContainsFunc(m.value, unicode.IsDigit)
}

// isVersion reports whether what looks like an IP address is a program's version.
func (m match) isVersion() bool {
	if m.kind != detect.IP || !isNumeral(m.value) {
		return false
	}
	before := strings.TrimRight(m.before, ` .:=/("`)
	word := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	cue := strings.ToLower(word)
	switch {
	case slices.Contains([]string{"ip", "host", "server", "address", "client", "gateway", "printer", "scanner"}, cue):
		return false
	case slices.Contains([]string{"v", "ver", "build", "release", "rev"}, cue), strings.HasSuffix(cue, "version"):
		return true
	case containsAny(m.label, "producer", "creator", "software", "application", "generator", "version", "firmware"):
		return true
	}
	// Attributes and Exif have no labels. There a version follows its product's name.
	followsName := word != cue && !strings.HasPrefix(m.value, "192.168.")
	return m.isMetadata() && m.label == "" && followsName
}

func (m match) isMetadata() bool { return m.hiding == doc.Property || m.hiding == doc.PictureMetadata }

// isEquipment reports whether a value in metadata numbers a camera, a lens or a copy of the file.
func (m match) isEquipment() bool {
	if !m.isMetadata() || m.kind == detect.Card {
		return false
	}
	isBareExif := m.hiding == doc.PictureMetadata && m.before+m.after == "" && !m.isLabelled &&
		!strings.ContainsAny(m.value, " -+")
	return isBareExif || containsAny(m.label, "serialnumber", "lensid", "uniqueid", "documentid", "instanceid")
}

// isCounter reports whether a bare number is part of a name or address that a program made.
func (m match) isCounter() bool {
	isMachineText := m.hiding == doc.Markup || m.hiding == doc.Script || m.hiding == doc.Link ||
		m.hiding == doc.PictureMetadata
	if !isMachineText || !isNumeral(m.value) || m.isLabelled {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(m.before)
	isGlued := last == '_' || unicode.IsLetter(last)
	isBarePhone := m.kind == detect.Phone && m.before != "" && !strings.Contains(m.value, ".")
	return isGlued || isBarePhone && !strings.HasSuffix(m.before, "tel:")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func isNumeral(text string) bool { return strings.Trim(text, "0123456789.") == "" }
