package worker_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/frontend/worker"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/job/jobtest"
)

func TestMain(m *testing.M) {
	worker.RunIfChild(jobtest.Program())
	os.Exit(m.Run())
}

// newEnv returns a server's Env, on a folder with the files a, b and refuse.
func newEnv(t *testing.T, change func(*settings.Settings)) *job.Env {
	dir, s := t.TempDir(), settings.Default()
	for _, name := range []string{"a", "b", "refuse"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if change != nil {
		change(s)
	}
	env, err := job.ServerEnv(s, []string{dir})
	if err != nil {
		t.Fatal(err)
	}
	pool := worker.NewPool(env)
	t.Cleanup(pool.Close)
	env.Workers = pool
	return env
}

func inspect(t *testing.T, env *job.Env, path string, pause int) jobtest.Inspection {
	t.Helper()
	out, err := jobtest.Inspect.Call(t.Context(), env, jobtest.PathRequest{Path: path, Pause: pause})
	if err != nil || out.Word != path || out.PID == os.Getpid() {
		t.Errorf("inspecting %s gave %+v, %v", path, out, err)
	}
	return out
}

func TestValuesCrossUnchanged(t *testing.T) {
	env := newEnv(t, nil)
	for _, in := range []jobtest.EchoRequest{
		{},
		{Kinds: []detect.Kind{}, Masked: new(false), Repair: true, Rules: map[string]string{}},
		{Options: jobtest.Options{Password: "p"}, Text: strings.Repeat("é\n\x00", 100_000), Points: []jobtest.Point{{X: 1 << 60}}},
	} {
		out, err := jobtest.Echo.Call(t.Context(), env, in)
		if diff := cmp.Diff(in, out.EchoRequest); err != nil || diff != "" {
			t.Errorf("%v %.500s", err, diff)
		}
	}
	_, err := jobtest.Inspect.Call(t.Context(), env, jobtest.PathRequest{Path: "refuse"})
	if failure, ok := errors.AsType[*job.Failure](err); !ok || failure.Exit != 4 || failure.Result == nil {
		t.Errorf("a failure came back as %#v", err)
	}
}

func TestABadJobFailsOneCall(t *testing.T) {
	for how, want := range map[string]string{
		"panic": "internal error in jobtest.",
		"crash": "crashed (exit status 2)",
		"hang":  "without progress",
		"hoard": "memory limit of 64 MiB",
		"plod":  "", // takes longer than the timeout, but reports progress
		"print": "",
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			env := newEnv(t, func(s *settings.Settings) { s.MaxMemory, s.MaxConcurrency = 64<<20, 1 })
			inspect(t, env, "a", 0)
			patient := env.Settings.Timeout
			if how == "hang" || how == "plod" {
				env.Settings.Timeout = 600 * time.Millisecond
			}
			_, err := jobtest.Misbehave.Call(t.Context(), env, jobtest.Misdeed{How: how})
			if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), jobtest.Secret)) {
				t.Errorf("got %v, want %q", err, want)
			}
			env.Settings.Timeout = patient
			inspect(t, env, "a", 0)
		})
	}
}

func TestAFileGoesBackToTheWorkerThatParsedIt(t *testing.T) {
	env := newEnv(t, func(s *settings.Settings) { s.MaxConcurrency = 2 })
	var a, b jobtest.Inspection
	var calls sync.WaitGroup
	calls.Go(func() { a = inspect(t, env, "a", 200) })
	calls.Go(func() { b = inspect(t, env, "b", 200) })
	calls.Wait()
	for _, first := range []jobtest.Inspection{a, b, a} {
		if again := inspect(t, env, first.Word, 0); !first.Parsed || again.Parsed || again.PID != first.PID || a.PID == b.PID {
			t.Errorf("first %+v, then %+v", first, again)
		}
	}
	for range 8 {
		calls.Go(func() {
			if pid := inspect(t, env, "a", 10).PID; pid != a.PID && pid != b.PID {
				t.Error("a third worker was started")
			}
		})
	}
	calls.Wait()
}

func TestWaitingForAWorkerCanBeCancelled(t *testing.T) {
	env := newEnv(t, func(s *settings.Settings) { s.MaxConcurrency = 1 })
	busy := make(chan struct{})
	var calls sync.WaitGroup
	defer calls.Wait()
	plodding, stop := context.WithCancel(t.Context())
	defer stop()
	calls.Go(func() {
		started := sync.OnceFunc(func() { close(busy) })
		_, _ = jobtest.Misbehave.Call(plodding, env.Observed(job.Observer{Progress: func(int, int) { started() }}), jobtest.Misdeed{How: "plod"})
	})
	<-busy
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := jobtest.Echo.Call(ctx, env, jobtest.EchoRequest{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestSetupErrorsAndUnknownJobsAreReported(t *testing.T) {
	env := newEnv(t, func(s *settings.Settings) { s.Config = "bad.yaml" })
	if _, err := jobtest.Echo.Call(t.Context(), env, jobtest.EchoRequest{}); err == nil || err.Error() != "the policy is bad" {
		t.Error(err)
	}
	stranger := jobtest.Echo
	stranger.Name = "stranger"
	if _, err := stranger.Call(t.Context(), newEnv(t, nil), jobtest.EchoRequest{}); err == nil || !strings.Contains(err.Error(), "not among the program's entries") {
		t.Error(err)
	}
}
