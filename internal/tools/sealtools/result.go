package sealtools

import (
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/present/results"
	"github.com/lacuna-mcp/lacuna/internal/system/inert"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// The verdicts.
const (
	verified           = "verified"
	noReport           = "no_report"
	sealInvalid        = "seal_invalid"
	incomplete         = "incomplete"
	unsupportedVersion = "seal_unsupported_version"
)

const warningEvaluation = "evaluation: the file was made during a trial, without a licence"

// Result is the verdict on a seal. What the report says is given only if the seal holds.
type Result struct {
	Verdict            string  `json:"verdict" enum:"verified,no_report,seal_invalid,incomplete,seal_unsupported_version"`
	Summary            string  `json:"summary"`
	SealValid          *bool   `json:"sealValid" help:"null if there is no seal, or its version is unknown"`
	SealVersion        *int    `json:"sealVersion"`
	SealFingerprint    *string `json:"sealFingerprint" help:"names the install that sealed the file"`
	FingerprintMatches *bool   `json:"fingerprintMatches" help:"null without expectedFingerprint"`

	CarriesAuditReport *bool       `json:"carriesAuditReport"`
	AllPassed          *bool       `json:"allPassed"`
	MetadataScrubbed   *bool       `json:"metadataScrubbed"`
	DecisionChannel    *string     `json:"decisionChannel" help:"mcp-agent or command-line"`
	RegionCount        *int        `json:"regionCount"`
	PageCount          *int        `json:"pageCount"`
	Warnings           []string    `json:"warnings"`
	License            *string     `json:"license" help:"standard, licensed or evaluation"`
	LicenseProvenance  *Provenance `json:"licenseProvenance"`

	OutputSHA256   *string `json:"outputSha256" help:"of this file"`
	InputSHA256    *string `json:"inputSha256" help:"this and the two names only on the machine that made the file"`
	SourceFilename *string `json:"sourceFilename"`
	OutputFilename *string `json:"outputFilename"`
}

// Provenance is the licence that a file was made under.
type Provenance struct {
	Valid      bool    `json:"valid" help:"true only if this machine's own records confirm it"`
	LicenseID  *string `json:"licenseId"`
	LicensedTo *string `json:"licensedTo"`
	Product    string  `json:"product"`
	Reason     *string `json:"reason"`
}

// ExitCode implements job.ExitCoder.
func (r Result) ExitCode() int {
	switch r.Verdict {
	case verified:
		return job.ExitOK
	case incomplete, unsupportedVersion:
		return job.ExitIncomplete
	}
	return job.ExitFound
}

// Text implements job.Texter.
func (r Result) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", strings.ToUpper(strings.ReplaceAll(r.Verdict, "_", " ")), r.Summary)
	row := func(label string, value *string) {
		if value != nil {
			fmt.Fprintf(&text, "  %-12s %s\n", label, inert.Line(*value))
		}
	}
	row("Fingerprint", r.SealFingerprint)
	if r.RegionCount != nil {
		row("Cleared", new(results.Count(*r.RegionCount, "region")+" in "+results.Count(*r.PageCount, "page")))
	}
	if p := r.LicenseProvenance; p != nil {
		row("Licensee", p.LicensedTo)
		row("Note", p.Reason)
	}
	row("Made from", r.SourceFilename)
	for _, warning := range r.Warnings {
		row("Warning", &warning)
	}
	return text.String()
}
