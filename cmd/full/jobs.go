package main

import (
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doctext"
	"github.com/lacuna-mcp/lacuna/internal/document"
	"github.com/lacuna-mcp/lacuna/internal/folder"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/render"
	"github.com/lacuna-mcp/lacuna/internal/policytools"
	"github.com/lacuna-mcp/lacuna/internal/preview"
	redact "github.com/lacuna-mcp/lacuna/internal/redactpdf"
	"github.com/lacuna-mcp/lacuna/internal/report"
	"github.com/lacuna-mcp/lacuna/internal/text/sanitize"
	"github.com/lacuna-mcp/lacuna/internal/text/vault"
	"github.com/lacuna-mcp/lacuna/internal/tools/createtools"
	"github.com/lacuna-mcp/lacuna/internal/tools/detecttools"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/licensetools"
	"github.com/lacuna-mcp/lacuna/internal/tools/probetools"
	"github.com/lacuna-mcp/lacuna/internal/tools/sealtools"
)

// entries lists all that the full edition offers. After changing it, run
// "go test ./cmd/full -update".
func entries() []job.Entry {
	return []job.Entry{
		// pdf
		report.CheckRedaction(), diagnose.Find, diagnose.Locate, diagnose.Extract, redact.ByEntity, redact.ByRegion, diagnose.Verify,
		sealtools.Verify, sealtools.VerifyDocument, createtools.PDF, licensetools.Check, licensetools.Device,
		preview.Page,

		// office
		report.CheckDocument, document.Redact, folder.Check, document.Check, report.Describe,
		folder.CheckVerb, document.Find, document.Text, folder.RedactVerb,

		// text and tokenmap
		vault.Protect, vault.ReleaseToFile, vault.ReleaseToClient, vault.CheckOutput, vault.DiscardSession, sanitize.Text,
		vault.Redact, vault.Reinstate, vault.SelfCheck,
		vault.ProtectVerb, vault.ReinstateVerb, sanitize.Verb, doctext.Read,
		detecttools.Detect,

		// policy
		policytools.ReadClean, policytools.VerifyOutput, policytools.VerifyFile, policytools.Verify,

		// probe
		probetools.Probe, probetools.Many, probetools.ListFormats, probetools.ListTargets,
		probetools.Schema, probetools.PrintSchema,
	}
}

// setup gives jobs what only the full edition links.
func setup(env *job.Env) error {
	job.Provide[raster.Codec](env, render.Codec{})
	return policytools.Setup(env)
}
