package probe

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Probe reports on one file.
var Probe = job.Job[Request, Envelope]{
	Name: "probe", Title: "Probe a file", Toolset: settings.Probe, Worker: true, Run: probeOne,
	Description: "Facts about one PDF, Word, Excel, PowerPoint or iWork file without reading its text: real format, " +
		"page, slide and sheet counts, title, author, encryption, macros and active content. Quick at any size. " +
		"Identifiers in titles and names are masked. An unresolved target is unknown, not false.",
	Verb: &job.Verb{
		Name: "probe", Short: "Report format, counts, metadata and active content", EachFile: true, Raw: true, Config: true,
		Example: "lacuna probe deck.pptx\nlacuna probe -t @security --view values *.docm\nlacuna probe -t page_count --json report.pdf",
	},
}

// Many reports on several files.
var Many = job.Job[BatchRequest, Batch]{
	Name: "probe_batch", Title: "Probe several files", Toolset: settings.Probe, Worker: true, Run: probeBatch,
	Description: "probe for several files at once. Results keep the order of paths, a bad file gets its own error, and the view defaults to values.",
}

// ListFormats lists the drivers and their profiles.
var ListFormats = job.Job[struct{}, FormatList]{
	Name: "list_formats", Title: "List probe formats", Toolset: settings.Probe, Run: listFormats,
	Description: "The file formats that probe reads.",
	Verb:        &job.Verb{Name: "formats", Short: "List the formats that probe reads", Example: "lacuna formats"},
}

// ListTargets lists what can be asked of one format.
var ListTargets = job.Job[TargetsRequest, TargetList]{
	Name: "list_targets", Title: "List probe targets", Toolset: settings.Probe, Run: listTargets,
	Description: "The facts that probe can report for one format, and the level that each needs.",
	Verb:        &job.Verb{Name: "targets", Short: "List what probe can report for a format", Example: "lacuna targets pptx"},
}

// Schema offers the JSON Schema of an Envelope.
var Schema = job.Resource{
	URI: schemaURI, Name: "probe-schema", Description: "JSON Schema of probe's report, values and error results",
	MIMEType: "application/schema+json", Toolset: settings.Probe, Read: envelopeSchema,
}

// PrintSchema is Schema on the command line.
var PrintSchema = job.Command[struct{}]{
	Verb: job.Verb{Name: "schema", Short: "Print the JSON Schema of probe's results", Example: "lacuna schema"},
	Run: func(_ context.Context, _ *job.Env, _ struct{}, console *job.Console) error {
		encoded, err := envelopeSchema()
		if err == nil {
			_, err = fmt.Fprintf(console.Out, "%s\n", encoded)
		}
		return err
	},
}

// Request is the request of probe.
type Request struct {
	Path string `json:"path" arg:"FILE" help:"The file; its content decides the format."`
	Options

	// The command line has no nested arguments, so it spells Budget out.
	MaxBytes    int64 `json:"-" flag:"max-bytes" min:"1" help:"Read at most this many bytes of a file."`
	MaxExpanded int64 `json:"-" flag:"max-expanded" min:"1" help:"Decompress at most this many bytes of a file."`
	MaxEntries  int   `json:"-" flag:"max-entries" min:"1" help:"Refuse an archive with more entries."`
	TimeoutMS   int64 `json:"-" flag:"timeout-ms" min:"1" help:"Spend at most this long on a file."`
	Strict      bool  `json:"-" flag:"strict" help:"Exit with 3 if a result is partial."`
}

func probeOne(ctx context.Context, env *job.Env, in Request) (Envelope, error) {
	in.Budget = cmp.Or(in.Budget, Budget{in.MaxBytes, in.MaxExpanded, in.MaxEntries, in.TimeoutMS})
	envelope := probeFile(ctx, env, in.Path, in.Options)
	envelope.strict = in.Strict
	return envelope, cmp.Or(ctx.Err(), envelope.failure())
}

// BatchRequest is the request of probe_batch.
type BatchRequest struct {
	Paths []string `json:"paths" min:"1" help:"The files, without wildcards."`
	Options
}

// Batch is the result of probe_batch. It is partial unless every report is ok.
type Batch struct {
	Head
	Reports []Envelope `json:"reports" help:"One for each path, in order."`
}

func probeBatch(ctx context.Context, env *job.Env, in BatchRequest) (Batch, error) {
	if limit := env.Settings.MaxBatch; len(in.Paths) > limit {
		return Batch{}, errorEnvelope("", &Error{Code: "MCP_BATCH_TOO_LARGE", ExitCode: 1, Origin: "mcp-server",
			Message: fmt.Sprintf("a batch takes at most %d paths: split it", limit)}).failure()
	}
	in.View = cmp.Or(in.View, "values")
	batch := Batch{Head: head(statusOK), Reports: make([]Envelope, len(in.Paths))}
	var done atomic.Int64
	var group errgroup.Group
	// More than a file a core would only make each file's time budget run out sooner.
	group.SetLimit(min(env.Settings.MaxConcurrency, runtime.GOMAXPROCS(0)))
	for i, path := range in.Paths {
		group.Go(func() error {
			batch.Reports[i] = probeFile(ctx, env, path, in.Options)
			batch.Reports[i].Path = path
			env.Progress(int(done.Add(1)), len(in.Paths))
			return ctx.Err()
		})
	}
	err := group.Wait()
	for _, report := range batch.Reports {
		if report.Status != statusOK {
			batch.Status = statusPartial
		}
	}
	return batch, err
}
