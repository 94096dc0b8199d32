package redact

import (
	"context"
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Region is an area to clear.
type Region struct {
	diagnose.Place
	Reason string `json:"reason,omitempty" help:"a short code for the audit, such as an exemption"`
}

// Output is the part of a request that both tools share.
type Output struct {
	diagnose.File
	OutputPath string `json:"outputPath" flag:"output,o,required" help:"a new file; its audit is written beside it"`
	KeepLayout bool   `json:"keepLayout,omitempty" flag:"keep-layout" help:"move no text; the gaps then show how wide each value was"`
}

// RegionsRequest asks for areas to be cleared.
type RegionsRequest struct {
	Output
	Regions []Region `json:"regions" min:"1" help:"as find_sensitive_regions and locate_text give them"`
}

// EntityRequest asks for values to be removed wherever they are.
type EntityRequest struct {
	Output
	diagnose.KindFilter
	Texts   []string `json:"texts,omitempty" flag:"text,t" help:"words or numbers to remove; without kinds, only these go"`
	DrawBox *bool    `json:"drawBox,omitempty" help:"true by default"`
}

// Redacted is the result of both tools.
type Redacted struct {
	Output         *string       `json:"output" help:"null if nothing was found, and no file written"`
	Verdict        *string       `json:"verdict" help:"pass, or incomplete if part of the file could not be searched"`
	RegionCount    int           `json:"regionCount"`
	RedactedCount  int           `json:"redactedCount" help:"values and leaks removed"`
	Redacted       []Hit         `json:"redacted" help:"the first 50"`
	StillVisibleOn []int         `json:"stillVisibleOn,omitempty" help:"pages, from 0, that still show text that a region removed"`
	NotScanned     []finding.Gap `json:"notScanned"`
	Note           string        `json:"note,omitempty"`
	Audit          *audit.Report `json:"audit"`
}

// maxListed is how many hits and regions a result lists. The sidecar has the detail.
const maxListed = 50

// ByRegion is the tool redact_pdf.
var ByRegion = job.Job[RegionsRequest, Redacted]{
	Name: "redact_pdf", Title: "Redact areas of a PDF", Toolset: settings.PDF, Worker: true, Writes: true,
	Description: "Write a copy of a PDF with everything in the given boxes deleted and blacked out, and verify it. " +
		"To remove a word or a kind of value everywhere, use redact_by_entity.",
	Run: func(ctx context.Context, env *job.Env, in RegionsRequest) (Redacted, error) {
		return in.write(ctx, env, Order{Regions: in.Regions})
	},
}

// ByEntity is the tool redact_by_entity.
var ByEntity = job.Job[EntityRequest, Redacted]{
	Name: "redact_by_entity", Title: "Redact values from a PDF", Toolset: settings.PDF, Worker: true, Writes: true,
	Description: "Write a copy of a PDF with the given texts and kinds of value deleted everywhere, and verify it. " +
		"With neither, every identifier and name goes. With kinds: [] it only repairs a failed redaction.",
	Run: func(ctx context.Context, env *job.Env, in EntityRequest) (Redacted, error) {
		order, err := in.Order()
		if err != nil {
			return Redacted{}, err
		}
		return in.write(ctx, env, order)
	},
}

// Order returns what the request asks to remove.
func (in EntityRequest) Order() (Order, error) {
	order := Order{Texts: in.Texts, NoBoxes: in.DrawBox != nil && !*in.DrawBox}
	if len(in.Kinds) > 0 || in.Kinds == nil && len(in.Texts) == 0 {
		var err error
		if order.Kinds, err = in.Resolve(detect.DefaultKinds()); err != nil {
			return Order{}, err
		}
		if len(order.Kinds) == 0 {
			return Order{}, fmt.Errorf("none of the kinds belongs to the regions %s: leave regions out", strings.Join(in.Regions, ", "))
		}
	}
	return order, nil
}

func (o Output) write(ctx context.Context, env *job.Env, order Order) (Redacted, error) {
	sidecarPath := audit.SidecarPath(o.OutputPath)
	if err := env.Files.CheckNew(o.OutputPath, sidecarPath); err != nil {
		return Redacted{}, err
	}
	data, err := env.Files.ReadFile(o.PDFPath)
	if err != nil {
		return Redacted{}, err
	}
	order.Password, order.KeepLayout = o.Password, o.KeepLayout
	sourceHash := audit.Hash(data) // now, so that a large source can be freed after the first round
	result, err := Redact(ctx, env, data, order)
	if err != nil {
		return Redacted{}, err
	}
	out := Redacted{NotScanned: result.Gaps, StillVisibleOn: result.StillVisibleOn, Note: strings.Join(result.Notes, " ")}
	if result.PDF == nil {
		out.Note = strings.TrimSpace("Nothing was found to remove, so no file was written. " + out.Note)
		return out, nil
	}
	sidecar, err := result.Report.Sidecar(result.PDF)
	if err == nil {
		err = env.Files.Write(files.Output{Path: o.OutputPath, Data: result.PDF}, files.Output{Path: sidecarPath, Data: sidecar})
	}
	if err != nil {
		return Redacted{}, err
	}
	out.Note = strings.TrimSpace(out.Note + " " + o.written(env, sourceHash, result))
	report := result.Report
	report.Regions = report.Regions[:min(len(report.Regions), maxListed)]
	out.Output, out.Verdict, out.Audit, out.RegionCount = &o.OutputPath, &report.Verdict, &report, report.RegionCount
	out.RedactedCount, out.Redacted = len(result.Hits), result.Hits[:min(len(result.Hits), maxListed)]
	return out, nil
}

// ExitCode implements job.ExitCoder.
func (r Redacted) ExitCode() int {
	if r.Verdict != nil && *r.Verdict == audit.Pass {
		return job.ExitOK
	}
	return diagnose.GapExit(r.NotScanned)
}

// Text implements job.Texter.
func (r Redacted) Text() string {
	var text strings.Builder
	if r.Output != nil {
		fmt.Fprintf(&text, "Wrote %s and its audit: %s removed, %s cleared. Verdict: %s.\n",
			*r.Output, diagnose.Count(r.RedactedCount, "value"), diagnose.Count(r.RegionCount, "region"), *r.Verdict)
		var removed []string
		for _, removal := range r.Audit.Removed {
			removed = append(removed, fmt.Sprintf("%s (%d)", removal.What, removal.Count))
		}
		if len(removed) > 0 {
			text.WriteString("Also removed: " + strings.Join(removed, ", ") + ".\n")
		}
		for _, warning := range r.Audit.Warnings {
			text.WriteString("Warning: " + warning + ".\n")
		}
	}
	if r.Note != "" {
		text.WriteString(r.Note + "\n")
	}
	diagnose.WriteGaps(&text, r.NotScanned)
	return text.String()
}
