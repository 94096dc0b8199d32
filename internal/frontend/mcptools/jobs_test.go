package mcptools_test

import (
	"context"
	"sync/atomic"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/job/jobtest"
)

// program is the sample program, with the entries that only a server can show.
func program() *job.Program { return jobtest.Program(sweep, picture, resource) }

var resource = job.Resource{
	URI: "sample://schema", Name: "schema", MIMEType: "application/json", Toolset: settings.Probe,
	Read: func() ([]byte, error) { return []byte(`{"a":1}`), nil },
}

type sweepResult struct {
	Files int64 `json:"files"`
}

// sweep runs in the server and inspects each file of a folder in a worker.
var sweep = job.Job[jobtest.PathRequest, sweepResult]{
	Name: "sweep", Title: "Sweep", Toolset: settings.Office,
	Run: func(ctx context.Context, env *job.Env, in jobtest.PathRequest) (sweepResult, error) {
		var files atomic.Int64
		env.Partial(func() any { return sweepResult{files.Load()} })
		for path, err := range env.Files.Walk(in.Path) {
			if err == nil {
				_, err = jobtest.Inspect.Call(ctx, env, jobtest.PathRequest{Path: path, Pause: in.Pause})
			}
			if err != nil {
				return sweepResult{}, err
			}
			env.Progress(int(files.Add(1)), 0)
		}
		return sweepResult{files.Load()}, nil
	},
}

type pictureResult struct {
	PNG []byte `json:"-"`
}

func (p pictureResult) Images() []job.Image { return []job.Image{{MIMEType: "image/png", Data: p.PNG}} }

// picture is listed only when raw text is allowed.
var picture = job.Job[struct{}, pictureResult]{
	Name: "picture", Title: "Picture", Toolset: settings.PDF, Worker: true,
	When: func(env *job.Env) bool { return env.Raw },
	Run: func(context.Context, *job.Env, struct{}) (pictureResult, error) {
		return pictureResult{[]byte("\x89PNG")}, nil
	},
}
