package diagnose

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Verified is the result of verifying a redacted file.
type Verified struct {
	Outcome       finding.Outcome   `json:"outcome" enum:"leak,incomplete,review,clean"`
	Clean         bool              `json:"clean" help:"true only if the outcome is clean"`
	Mode          string            `json:"mode" enum:"sidecar,rescan" help:"sidecar if the file's own audit sidecar was found"`
	Verdict       string            `json:"verdict,omitempty" enum:"pass,fail,incomplete" help:"in sidecar mode"`
	Summary       string            `json:"summary"`
	TotalFindings int               `json:"totalFindings"`
	Findings      []VerifiedFinding `json:"findings"`
	NotScanned    []finding.Gap     `json:"notScanned"`
	Note          string            `json:"note,omitempty"`
}

// VerifiedFinding is anything that verifying found.
type VerifiedFinding struct {
	Page    *int            `json:"page,omitempty" help:"from 0"`
	Kind    string          `json:"kind,omitempty"`
	Class   string          `json:"class"`
	Reason  finding.Outcome `json:"reason" enum:"leak,review"`
	Detail  string          `json:"detail"`
	Preview string          `json:"preview,omitempty"`
}

// Verify is the tool verify_redaction.
var Verify = job.Job[File, Verified]{
	Name: "verify_redaction", Title: "Verify a redacted PDF", Toolset: settings.PDF, Worker: true,
	Description: "Confirm that a PDF that Lacuna redacted is sound: the full check, and that every region in its audit sidecar is empty.",
	Verb:        &job.Verb{Name: "verify-redaction", Example: "lacuna verify-redaction filing-redacted.pdf", EachFile: true},
	Run:         verify,
}

func verify(ctx context.Context, env *job.Env, in File) (Verified, error) {
	data, err := env.Files.ReadFile(in.PDFPath)
	if err != nil {
		return Verified{}, err
	}
	s, err := Surveyed(ctx, env, data, in.Password, "", Pictures)
	if err != nil {
		return Verified{}, err
	}
	checked, err := s.Check(ctx, env, nil)
	if err != nil {
		return Verified{}, err
	}
	result := Verified{Outcome: checked.Outcome, Mode: "rescan", Findings: verifiedFindings(checked), NotScanned: checked.Coverage.NotScanned}
	report, err := readSidecar(env, in.PDFPath, data)
	if err != nil {
		result.Note = fmt.Sprintf("Only the full check was run: %v.", err)
	}
	if report != nil {
		if err := result.addRegions(ctx, env, s, report); err != nil {
			return Verified{}, err
		}
	}
	result.Clean, result.Summary, result.TotalFindings = result.Outcome == finding.Clean, DescribeOutcome(result.Outcome), len(result.Findings)
	return result, nil
}

// readSidecar returns neither a report nor an error if there is no sidecar.
func readSidecar(env *job.Env, path string, data []byte) (*audit.Report, error) {
	sidecar, err := env.Files.ReadFile(audit.SidecarPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return audit.ReadSidecar(sidecar, data)
}

func (v *Verified) addRegions(ctx context.Context, env *job.Env, s *Survey, report *audit.Report) error {
	failed, err := s.Occupied(ctx, env, report.Regions)
	for _, region := range slices.Backward(failed) {
		v.Outcome = finding.Leak
		v.Findings = slices.Insert(v.Findings, 0, VerifiedFinding{
			Page: &region.Page, Class: "region", Reason: finding.Leak, Detail: "a region that the audit calls redacted is not empty",
		})
	}
	switch v.Mode = "sidecar"; {
	case v.Outcome == finding.Leak:
		v.Verdict = audit.Fail
	case v.Outcome == finding.Incomplete || report.Verdict != audit.Pass:
		v.Verdict, v.Outcome = audit.Incomplete, finding.Incomplete
	default:
		v.Verdict = audit.Pass
	}
	if report.Verdict != audit.Pass {
		v.NotScanned = append(v.NotScanned, finding.Gap{Source: "the source file", Reason: "the audit says that part of it could not be searched"})
	}
	return err
}

// Occupied returns those of the regions that still hold a glyph or picture detail.
func (s *Survey) Occupied(ctx context.Context, env *job.Env, regions []audit.Region) ([]audit.Region, error) {
	byPage, failed := map[int][]audit.Region{}, make([][]audit.Region, len(s.Pages)+1)
	for _, region := range regions {
		if region.Page < 0 || region.Page >= len(s.Pages) {
			failed[len(s.Pages)] = append(failed[len(s.Pages)], region)
		} else if region.ReasonCode != audit.Unmarked {
			byPage[region.Page] = append(byPage[region.Page], region)
		}
	}
	err := s.Each(ctx, env, slices.Sorted(maps.Keys(byPage)), func(int) Depth { return Sight }, func(page *Page) error {
		for _, region := range byPage[page.Index] {
			if s.occupies(page, region.BBox.Shape()) {
				failed[page.Index] = append(failed[page.Index], region)
			}
		}
		return nil
	})
	return slices.Concat(failed...), err
}

func (s *Survey) occupies(page *Page, area geom.Quad) bool {
	for _, i := range page.Scene.PaintsNear(area.Bounds()) {
		if p := &page.Scene.Paints[i]; p.Kind == content.Image && !page.Scene.Streams[p.Stream].Aside() {
			if image, err := s.Pictures.Image(p.Image.Value); err == nil && image.Patch(area.Transform(p.Image.Inverse)).Detail {
				return true
			}
		}
	}
	return slices.ContainsFunc(page.Scene.GlyphsIn(area), func(i int32) bool { return !page.Scene.Glyphs[i].Space })
}

func verifiedFindings(c Checked) []VerifiedFinding {
	var findings []VerifiedFinding
	for _, s := range slices.Concat(c.Survivors, c.Hidden) {
		findings = append(findings, VerifiedFinding{&s.Page, s.Kind, s.Class, s.Severity, s.How, s.Preview})
	}
	for _, held := range c.OffPage {
		findings = append(findings, VerifiedFinding{nil, held.Kind, held.Class, held.Severity, held.How, held.Preview})
	}
	for _, r := range c.Regions {
		findings = append(findings, VerifiedFinding{&r.Page, r.Kind, "visible", finding.Review, "an identifier is in plain sight", r.Preview})
	}
	slices.SortStableFunc(findings, func(a, b VerifiedFinding) int { return b.Reason.Rank() - a.Reason.Rank() })
	return findings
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
			place = PageList([]int{*f.Page})
		}
		lines = append(lines, fmt.Sprintf("  %-6s  %-16s %-9s %s\n", f.Reason, place, f.Kind, f.Detail))
	}
	writeList(&text, "Findings", lines)
	WriteGaps(&text, v.NotScanned)
	return text.String()
}
