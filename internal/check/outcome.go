package check

import "slices"

// Outcome is a check's overall answer, or the severity of one finding.
type Outcome string

// The outcomes, from best to worst.
const (
	Clean      Outcome = "clean"      // none of the others
	Review     Outcome = "review"     // identifiers in plain sight, author metadata or other hidden text
	Incomplete Outcome = "incomplete" // something could not be inspected
	Leak       Outcome = "leak"       // content meant to be gone or hidden can be recovered
)

// Rank orders outcomes: the worse, the higher.
func (o Outcome) Rank() int { return slices.Index([]Outcome{Clean, Review, Incomplete, Leak}, o) }

// ExitCode returns the command line's exit status for o.
func (o Outcome) ExitCode() int {
	switch o {
	case Leak:
		return 1
	case Incomplete:
		return 3
	}
	return 0
}

// Worst returns the worse of two outcomes.
func Worst(a, b Outcome) Outcome {
	if b.Rank() > a.Rank() {
		return b
	}
	return a
}
