package diagnose

import (
	"bytes"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf"
)

// Licensee is the class of the one free text in Lacuna's own report.
const Licensee Class = "licensee"

// sealing is the report and the seal that a redaction left in a file, so far as
// they hold nothing else. They are not searched, since their fixed words and
// random characters are no part of the document.
type sealing struct {
	report *pdf.Report
	line   []byte // of the seal, without its line feed
}

func (d *Document) sealing(residue [][]byte) (s sealing) {
	if slices.ContainsFunc(residue, func(line []byte) bool { return bytes.HasPrefix(line, []byte(audit.SealPrefix)) }) {
		// Text in place of a key or a signature would not verify.
		if seal := audit.LastSeal(d.data); seal != nil && seal.Signs(d.data) {
			s.line = d.data[seal.Start : seal.End-1]
		}
	}
	if report := pdf.FindReport(d.PDF); report != nil && (report.LicensedTo == nil || s.line != nil) {
		s.report = report
	}
	return s
}

// skip keeps a walk out of the report.
func (s sealing) skip(w *walker) {
	if s.report != nil {
		w.seen[s.report.Spec.Number()], w.seen[s.report.Stream.Number()] = true, true
	}
}

// isName reports whether c is the report's entry in the list of attachments.
func (s sealing) isName(c Carrier) bool {
	return s.report != nil && c.Class == Attachment && c.Key == "Names" && pdf.IsReportName(c.Value) &&
		c.Array.Index(c.Index+1).Identity() == s.report.Spec.Identity()
}

func (s sealing) isSeal(line []byte) bool { return s.line != nil && bytes.Equal(line, s.line) }

// licensee is searched like any other string.
func (s sealing) licensee() Holding {
	if s.report == nil || s.report.LicensedTo == nil {
		return Holding{}
	}
	return Holding{Carrier: Carrier{Class: Licensee, Page: -1}, Text: *s.report.LicensedTo}
}
