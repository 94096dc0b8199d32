package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/doc"
)

// Verified is the result of verifying a redacted file.
type Verified struct {
	Outcome       check.Outcome     `json:"outcome" enum:"leak,incomplete,review,clean"`
	Clean         bool              `json:"clean" help:"true only if the outcome is clean"`
	Mode          string            `json:"mode" enum:"sidecar,rescan" help:"sidecar if the file's own audit sidecar was found"`
	Verdict       string            `json:"verdict,omitempty" enum:"pass,fail,incomplete" help:"in sidecar mode"`
	Summary       string            `json:"summary"`
	TotalFindings int               `json:"totalFindings"`
	Findings      []VerifiedFinding `json:"findings"`
	NotScanned    []doc.Gap         `json:"notScanned"`
	Note          string            `json:"note,omitempty"`
}

// VerifiedFinding is anything that verifying found.
type VerifiedFinding struct {
	Page    *int          `json:"page,omitempty" help:"from 0"`
	Kind    string        `json:"kind,omitempty"`
	Class   string        `json:"class"`
	Reason  check.Outcome `json:"reason" enum:"leak,review"`
	Detail  string        `json:"detail"`
	Preview string        `json:"preview,omitempty"`
}

// OfVerification joins a check with the file's own audit, which may be nil,
// and those of the audit's regions that are not empty.
func OfVerification(c Checked, report *audit.Report, occupied []audit.Region) Verified {
	v := Verified{Outcome: c.Outcome, Mode: "rescan", NotScanned: c.Coverage.NotScanned}
	for _, region := range occupied {
		v.Outcome = check.Leak
		v.Findings = append(v.Findings, VerifiedFinding{
			Page: &region.Page, Class: "region", Reason: check.Leak, Detail: "a region that the audit calls redacted is not empty",
		})
	}
	v.addFindings(c)
	if report != nil {
		v.addVerdict(report)
	}
	v.Clean, v.Summary, v.TotalFindings = v.Outcome == check.Clean, DescribeOutcome(v.Outcome), len(v.Findings)
	return v
}

func (v *Verified) addFindings(c Checked) {
	for _, s := range slices.Concat(c.Survivors, c.Hidden) {
		v.Findings = append(v.Findings, VerifiedFinding{&s.Page, s.Kind, s.Class, s.Severity, s.How, s.Preview})
	}
	for _, entry := range c.OffPage {
		v.Findings = append(v.Findings, VerifiedFinding{nil, entry.Kind, entry.Class, entry.Severity, entry.How, entry.Preview})
	}
	for _, r := range c.Regions {
		v.Findings = append(v.Findings, VerifiedFinding{&r.Page, r.Kind, "visible", check.Review, "an identifier is in plain sight", r.Preview})
	}
	slices.SortStableFunc(v.Findings, func(a, b VerifiedFinding) int { return b.Reason.Rank() - a.Reason.Rank() })
}

func (v *Verified) addVerdict(report *audit.Report) {
	if report.Verdict != audit.Pass {
		v.Outcome = check.Worst(v.Outcome, check.Incomplete)
		v.NotScanned = append(v.NotScanned, doc.Gap{Source: "the source file", Reason: "the audit says that part of it could not be searched"})
	}
	v.Mode = "sidecar"
	switch v.Outcome {
	case check.Leak:
		v.Verdict = audit.Fail
	case check.Incomplete:
		v.Verdict = audit.Incomplete
	default:
		v.Verdict = audit.Pass
	}
}

// ExitCode implements job.ExitCoder.
func (v Verified) ExitCode() int { return v.Outcome.ExitCode() }

// Text implements job.Texter.
func (v Verified) Text() string {
	var text strings.Builder
	if v.Mode == "sidecar" {
		fmt.Fprintf(&text, "Redaction: %s, against its audit sidecar.\n", v.Verdict)
	}
	text.WriteString(strings.TrimSpace(v.Summary+"\n"+v.Note) + "\n")
	var lines []string
	for _, f := range v.Findings {
		place := f.Class
		if f.Page != nil {
			place = doc.PageList([]int{*f.Page})
		}
		lines = append(lines, fmt.Sprintf("  %-6s  %-16s %-9s %s\n", f.Reason, place, f.Kind, f.Detail))
	}
	WriteList(&text, "Findings", lines)
	WriteGaps(&text, v.NotScanned)
	return text.String()
}
