package redact

import (
	"slices"
	"time"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/audit/seal"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/search"
)

// A Stamp says under whose name a redaction is done.
type Stamp struct {
	License    string // as audit.Report has it
	LicensedTo *string
	Via        string // audit.ViaCLI or audit.ViaMCP
	// StateDir holds the key that seals files.
	StateDir string
}

// sealing is what a redaction knows of its seal.
type sealing struct {
	timestamp string
	isUsed    bool         // the format carries a report and a seal
	signer    *seal.Signer // nil until there is something to sign
	withheld  bool         // the licensee is left out
}

func newSealing() sealing { return sealing{timestamp: time.Now().UTC().Format(time.RFC3339)} }

// A sealer serves one round's editor, so that the bytes that pass the last check are those that the caller gets.
type sealer struct {
	*redaction
	round *editing
}

// Report implements doc.Sealer.
func (s sealer) Report(receipt doc.Receipt) []byte {
	s.seal.isUsed = true
	return s.embeddedReport(join(s.receipt, join(receipt, s.round.inner)))
}

// Sign implements doc.Sealer.
func (s sealer) Sign(file []byte) []byte {
	if s.seal.signer == nil {
		s.seal.signer = seal.NewSigner(s.Stamp.StateDir)
	}
	return s.seal.signer.Sign(file, s.Stamp.License == audit.Evaluation)
}

func (r *redaction) embeddedReport(receipt doc.Receipt) []byte {
	return r.report(receipt).Embed(r.Stamp.Via)
}

// licensee returns the name for the report: none if that is an identifier, or has a word in common with what went.
func (r *redaction) licensee(receipt doc.Receipt) *string {
	name := r.Stamp.LicensedTo
	if name == nil || r.seal.withheld {
		return nil
	}
	isIdentifier := len(detect.New(detect.IdentifierKinds(), r.plan.Terms...).Find(*name)) > 0
	words := search.WordsOf(*name)
	wasCleared := slices.ContainsFunc(receipt.Text, func(line string) bool { return len(words.In(line)) > 0 })
	if !audit.IsLicensee(*name) || isIdentifier || wasCleared || r.plan.Mentions(*name) {
		r.seal.withheld = true
		return nil
	}
	return name
}

// notes returns what the caller should know about the seal.
func (s *sealing) notes() (notes []string) {
	if s.signer != nil && s.signer.Notice != "" {
		notes = append(notes, s.signer.Notice)
	}
	if s.withheld {
		notes = append(notes, "The audit does not name the licensee, since that name is among what was removed, or is an identifier.")
	}
	return notes
}
