// Package probe reports facts about PDF, Office and iWork files from the few
// bytes that hold them. Nothing is rendered, run or followed.
//
// Package target declares the facts, each driver declares the paths that
// answer them, and this package picks the paths that a request needs.
package probe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/iwork"
	"github.com/lacuna-mcp/lacuna/internal/probe/legacy"
	"github.com/lacuna-mcp/lacuna/internal/probe/ooxmlprobe"
	"github.com/lacuna-mcp/lacuna/internal/probe/pdfprobe"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
)

// A Prober probes files. Unless Raw is set, it masks identifiers and Terms in what it reports.
type Prober struct {
	Files    *files.Scope
	HasStdin bool // whether Files reads standard input for "-"
	Terms    []detect.Provider
	Raw      bool
}

// Batch is the result of probe_batch. It is partial unless every report is ok.
type Batch struct {
	Head
	Reports []Envelope `json:"reports" help:"One for each path, in order."`
}

// Batch probes files, at most limit at a time.
func (p Prober) Batch(ctx context.Context, paths []string, o Options, limit int, step func(int, int)) (Batch, error) {
	batch := Batch{Head: head(StatusOK), Reports: make([]Envelope, len(paths))}
	var done atomic.Int64
	var group errgroup.Group
	// More than a file a core would only make each file's time budget run out sooner.
	group.SetLimit(min(limit, runtime.GOMAXPROCS(0)))
	for i, path := range paths {
		group.Go(func() error {
			batch.Reports[i] = p.File(ctx, path, o)
			batch.Reports[i].Path = path
			step(int(done.Add(1)), len(paths))
			return ctx.Err()
		})
	}
	err := group.Wait()
	if slices.ContainsFunc(batch.Reports, func(e Envelope) bool { return e.Status != StatusOK }) {
		batch.Status = StatusPartial
	}
	return batch, err
}

// File answers a request for one file. Whatever goes wrong is in the envelope.
func (p Prober) File(ctx context.Context, path string, o Options) Envelope {
	file, err := p.Files.Open(path)
	if err != nil {
		return ErrorEnvelope(path, &Error{Code: "SOURCE_IO", ExitCode: 2, Message: err.Error()})
	}
	defer file.Close()
	input := InputInfo{DisplayName: filepath.Base(path), SourceKind: "local_file", FileSize: file.Size()}
	if path == "-" && p.HasStdin {
		input.SourceKind = "stdin"
	}
	var report Envelope
	parseErr := func() (panicked error) {
		defer parallel.Recover(&panicked)
		report, err = inspect(ctx, file, input, o)
		return nil
	}()
	if parseErr != nil {
		err = &Error{Code: "PARSER_FAILURE", ExitCode: 6, Message: parseErr.Error()}
	}
	if err != nil {
		return ErrorEnvelope(path, err)
	}
	p.maskResults(report.Results)
	if o.View == "values" {
		return report.valuesView()
	}
	return report
}

// run is one probe under way.
type run struct {
	driver.Input
	*plan
	profile *profile
	state   any // the driver's open document
	report  Envelope
}

// inspect returns the full, unmasked report on a file.
func inspect(ctx context.Context, file io.ReaderAt, input InputInfo, o Options) (Envelope, error) {
	started := time.Now()
	r := &run{Input: driver.Input{
		Source:    driver.NewSource(ctx, file, input.FileSize, o.Budget.at(o.level())),
		Extension: strings.ToLower(strings.TrimPrefix(filepath.Ext(input.DisplayName), ".")),
		Password:  o.Password,
	}}
	err := r.Cause(r.open())
	if err != nil {
		return Envelope{}, err
	}
	if r.plan, err = newPlan(r.profile, o); err != nil {
		return Envelope{}, err
	}
	r.report = Envelope{
		Input: &input, Driver: &DriverInfo{r.profile.Driver, r.profile.Name}, Results: map[string]Evidence{}, Diagnostics: []Diagnostic{},
		Execution: &Execution{Level: r.level.String(), Paths: []string{}, Unresolved: []string{}},
	}
	for _, path := range r.profile.Paths {
		if err := r.follow(path, o.PlanOnly); err != nil {
			return Envelope{}, err
		}
	}
	r.conclude()
	if o.Telemetry {
		r.report.Execution.ActualCost.ElapsedMS = new(float64(time.Since(started).Microseconds()) / 1000)
	}
	return r.report, nil
}

// open lets the content choose the driver.
func (r *run) open() (err error) {
	if r.File, err = container.Identify(r.Source, r.Size(), r.Limits()); err != nil {
		return err
	}
	if r.Kind == doc.Other && r.Package == nil && r.Compound == nil && r.hasPDFHeader() {
		r.Kind, r.Profile = doc.PDF, "pdf"
	}
	switch r.Kind {
	case doc.PDF:
		r.state, err = pdfprobe.Open(r.Input)
	case doc.Word, doc.Excel, doc.PowerPoint:
		r.state, err = ooxmlprobe.Open(r.Input)
	case doc.Legacy, doc.Encrypted:
		r.Profile = cmp.Or(r.Profile, legacy.EncryptedProfile)
		r.state, err = legacy.Open(r.Input)
	case doc.IWork:
		r.state, r.Profile, err = iwork.Open(r.Input)
	default:
		return r.unidentified()
	}
	r.profile = theCatalog().profile(r.Profile)
	return err
}

func (r *run) hasPDFHeader() bool {
	const window = 1024 // readers accept this much before the header
	head := make([]byte, min(r.Size(), window))
	n, _ := r.ReadAt(head, 0) // a failed read leaves the file unidentified
	return bytes.Contains(head[:n], []byte("%PDF-"))
}

func (r *run) unidentified() error {
	switch {
	case r.Size() == 0:
		return errors.New("the file is empty")
	case theCatalog().profile(r.Extension) != nil:
		return fmt.Errorf("the file is named .%s, but its content is not PDF, Office or iWork", r.Extension)
	}
	return fmt.Errorf("%w: the content is not PDF, Office or iWork", driver.ErrUnsupported)
}

const identityPathName = "file.identity"

// identityPath is every format's first path. It alone reads the run, not the driver's document.
func identityPath() driver.Path {
	return driver.NewPath(identityPathName, func(r *run, facts *driver.Facts) error {
		facts.Exact(target.Format, r.profile.Family, "content")
		facts.Exact(target.FormatProfile, r.profile.Name, "content")
		facts.Exact(target.MIMEType, r.profile.MIME, "content")
		facts.Exact(target.FileSize, int(r.Size()), "file system")
		facts.Exact(target.Extension, r.Extension, "file name")
		facts.Exact(target.ExtensionMatches, r.profile.hasExtension(r.Extension), "file name against content")
		return nil
	}, target.Format, target.FormatProfile, target.MIMEType, target.FileSize, target.Extension, target.ExtensionMatches)
}

// follow runs a path, if a required target needs it, and records its evidence.
func (r *run) follow(path driver.Path, planOnly bool) error {
	facts := &driver.Facts{Level: r.level, Wanted: map[*target.Target]target.Confidence{}, Found: map[*target.Target]driver.Fact{}}
	level := target.Header
	for _, t := range path.Targets {
		if r.requires(t) && t.Level <= r.level {
			facts.Wanted[t], level = r.required[t], max(level, t.Level)
		}
	}
	if len(facts.Wanted) == 0 {
		return nil
	}
	for _, t := range r.optional {
		if slices.Contains(path.Targets, t) {
			facts.Wanted[t] = target.None
		}
	}
	r.report.Execution.Paths = append(r.report.Execution.Paths, path.Name)
	r.report.Execution.EstimatedCost += [...]int{1, 10, 100}[level]
	absent := Evidence{Status: Planned, Source: "not read"}
	if !planOnly {
		var err error
		if absent, err = r.read(path, facts); err != nil {
			return err
		}
	}
	for t := range facts.Wanted {
		r.record(t, path.Name, facts.Found[t], absent)
	}
	return nil
}

// read runs a path. It returns the status and reason for the targets that get no value.
func (r *run) read(path driver.Path, facts *driver.Facts) (absent Evidence, err error) {
	state := r.state
	if path.Name == identityPathName {
		state = r
	}
	spent := r.Err() // by an earlier walk
	if spent == nil || !path.Walks {
		err = path.Read(state, facts)
	}
	if spent == nil || path.Walks {
		err = r.Cause(err)
	}
	if reason, ok := errors.AsType[driver.Unavailable](err); ok {
		return Evidence{Status: unknown, Source: reason.Error()}, nil
	}
	if path.Walks && errors.Is(err, driver.ErrBudget) {
		clear(facts.Found)
		return Evidence{Status: budgetExceeded, Source: err.Error() + budgetAdvice}, nil
	}
	return Evidence{Status: unknown, Source: "the file does not state it"}, err
}

func (r *run) record(t *target.Target, path string, fact driver.Fact, absent Evidence) {
	evidence := Evidence{t.ID, resolved, fact.Value, fact.Confidence.String(), fact.Confidence.Score(), path, cmp.Or(fact.Source, absent.Source)}
	switch {
	case fact.Value == nil && !r.requires(t):
		return
	case fact.Value == nil:
		evidence.Status = absent.Status
	case fact.Confidence < target.High:
		evidence.Status = estimated
	}
	r.report.Results[t.ID] = evidence
}

// conclude accounts for every required target, and sets the report's status.
func (r *run) conclude() {
	execution := r.report.Execution
	warn := func(name, code, reason string) {
		execution.Unresolved = append(execution.Unresolved, name)
		r.report.Diagnostics = append(r.report.Diagnostics, Diagnostic{"warning", code, name + ": " + reason})
	}
	for _, t := range target.Sorted(slices.Collect(maps.Keys(r.required))) {
		code := "UNRESOLVED_TARGET"
		if !r.profile.answers(t) {
			r.record(t, "none", driver.Fact{}, Evidence{Status: unsupported, Source: "not read from this format"})
		} else if t.Level > r.level {
			code = "UNSUPPORTED_TARGET_AT_REQUESTED_LEVEL"
			r.record(t, "none", driver.Fact{}, Evidence{Status: unsupported, Source: "needs level " + t.Level.String()})
		}
		switch evidence := r.report.Results[t.ID]; {
		case evidence.Status == Planned:
		case evidence.Value == nil:
			warn(t.ID, code, evidence.Source)
		case evidence.Score < r.required[t].Score():
			warn(t.ID, "INSUFFICIENT_CONFIDENCE", fmt.Sprintf("confidence is %s, not %s (%s)", evidence.Confidence, r.required[t], evidence.Source))
		}
	}
	for _, name := range r.foreign {
		warn(name, "UNRESOLVED_TARGET", "not a target of this format")
	}
	execution.Piggyback = target.IDs(filter(r.optional, func(t *target.Target) bool { return r.report.Results[t.ID].Value != nil }))
	execution.ActualCost.Cost = r.Cost()
	if r.report.Head = head(StatusOK); len(execution.Unresolved) > 0 {
		r.report.Status = StatusPartial
	}
}
