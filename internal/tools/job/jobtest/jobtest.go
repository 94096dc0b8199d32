// Package jobtest is a program of small jobs for testing the front ends and the
// worker. Between them they take every sort of argument, and misbehave in
// every way that a parser can.
package jobtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Secret stands for a document's content in panics and stray prints.
const Secret = "078-05-1120"

// Program returns the program, with any entries that only one package's tests need.
func Program(more ...job.Entry) *job.Program {
	return &job.Program{
		Name: "sample", Title: "Sample", Instructions: "Sample jobs.",
		Entries: append([]job.Entry{Echo, Inspect, Misbehave, lines}, more...),
		Setup: func(env *job.Env) error {
			if strings.HasSuffix(env.Settings.Config, "bad.yaml") {
				return errors.New("the policy is bad")
			}
			env.Providers = append(env.Providers, detect.NewTerms(detect.Term, []string{"Bluebird"}))
			return nil
		},
	}
}

// Point is a nested object.
type Point struct {
	X int `json:"x" min:"0"`
}

// Options is embedded in a request.
type Options struct {
	Password string `json:"password,omitempty" flag:"password" help:"The password."`
}

// EchoRequest has an argument of each sort.
type EchoRequest struct {
	Options
	Text   string            `json:"text" arg:"TEXT" help:"Any text."`
	Texts  []string          `json:"texts,omitempty" min:"1" flag:"text,t" help:"More texts."`
	Kinds  []detect.Kind     `json:"kinds,omitempty" flag:"kinds,k,comma"`
	Level  string            `json:"level,omitempty" enum:"low,high" flag:"level,l"`
	Count  int               `json:"count,omitempty" min:"1" flag:"count"`
	Masked *bool             `json:"masked,omitempty" flag:"masked"`
	Rules  map[string]string `json:"rules,omitempty" enum:"MASK,HASH" flag:"rule"`
	Points []Point           `json:"points,omitempty"`
	Repair bool              `json:"-" flag:"repair"`
}

// EchoResult is what Echo saw.
type EchoResult struct {
	EchoRequest
	KindsAbsent bool           `json:"kindsAbsent"`
	Repairing   bool           `json:"repairing"`
	Raw         bool           `json:"raw"`
	Terms       []Point        `json:"terms"`
	Nothing     map[string]int `json:"nothing"`
	Null        *string        `json:"null"`
}

// Echo returns its request, and where the program's provider matched.
var Echo = job.Job[EchoRequest, EchoResult]{
	Name: "echo", Title: "Echo", Description: "Echoes.", Toolset: settings.Text, Worker: true,
	Verb: &job.Verb{Name: "echo", Example: "sample echo hello", Raw: true, Config: true},
	Run: func(_ context.Context, env *job.Env, in EchoRequest) (EchoResult, error) {
		out := EchoResult{EchoRequest: in, KindsAbsent: in.Kinds == nil, Repairing: in.Repair, Raw: env.Raw}
		for _, found := range env.Detector(nil).Find(in.Text) {
			out.Terms = append(out.Terms, Point{found.Start})
		}
		return out, nil
	},
}

// PathRequest names a file.
type PathRequest struct {
	Path  string `json:"path" arg:"FILE"`
	Pause int    `json:"pause,omitempty" help:"Milliseconds to take."`
}

// Inspection is a file's first word, and who read it.
type Inspection struct {
	Word   string `json:"word"`
	PID    int    `json:"pid"`
	Parsed bool   `json:"parsed" help:"It was not in the cache."`
}

// Text implements job.Texter.
func (i Inspection) Text() string { return i.Word + "\n" }

// ExitCode implements job.ExitCoder.
func (i Inspection) ExitCode() int {
	return map[string]int{"leak": job.ExitFound, "incomplete": job.ExitIncomplete}[i.Word]
}

// Inspect reads a file's first word through the cache. The word "refuse" makes a Failure.
var Inspect = job.Job[PathRequest, Inspection]{
	Name: "inspect", Title: "Inspect a file", Toolset: settings.PDF, Worker: true, Metered: true,
	Verb: &job.Verb{Name: "inspect", EachFile: true},
	Run: func(_ context.Context, env *job.Env, in PathRequest) (Inspection, error) {
		time.Sleep(time.Duration(in.Pause) * time.Millisecond)
		out := Inspection{PID: os.Getpid()}
		data, err := env.Files.ReadFile(in.Path)
		if err != nil {
			return out, err
		}
		out.Word, err = job.Cached(env, data, "", func() (string, int, error) {
			out.Parsed = true
			return strings.Fields(string(data))[0], len(data), nil // panics on an empty file
		})
		if out.Word == "refuse" {
			err = &job.Failure{Message: "try another file", Result: map[string]string{"status": "error"}, Exit: 4}
		}
		return out, err
	},
}

// Misdeed is Misbehave's request.
type Misdeed struct {
	How string `json:"how" arg:"HOW" enum:"panic,crash,print,hang,plod,hoard,spawn"`
}

// Misbehave does what it is told. "spawn" starts sleep(1), reports its own and
// that process's id as progress, and hangs.
var Misbehave = job.Job[Misdeed, struct{}]{
	Name: "misbehave", Title: "Misbehave", Toolset: settings.PDF, Worker: true, Writes: true,
	Verb: &job.Verb{Name: "misbehave"},
	Run: func(_ context.Context, env *job.Env, in Misdeed) (out struct{}, err error) {
		switch in.How {
		case "panic":
			panic(Secret)
		case "crash":
			go panic(Secret)
		case "print":
			fmt.Println(Secret)
			return out, nil
		case "plod":
			for i := range 30 {
				env.Progress(i+1, 30)
				time.Sleep(25 * time.Millisecond)
			}
			return out, nil
		case "hoard":
			job.Provide(env, make([]byte, 2*env.Settings.MaxMemory))
		case "spawn":
			sleep := exec.Command("sleep", "60")
			if err := sleep.Start(); err != nil {
				return out, err
			}
			env.Progress(os.Getpid(), sleep.Process.Pid)
		}
		time.Sleep(time.Minute)
		return out, nil
	},
}

type linesRequest struct {
	Count int    `json:"count"`
	Line  string `json:"line"`
}

type page struct {
	Page int    `json:"page"`
	Text string `json:"text"`
}

type linesResult struct {
	Runs  int64    `json:"runs"`
	Lines []string `json:"lines"`
	Pages []page   `json:"pages"`
}

// lines returns a long list and a long page, and counts its runs.
var lines = job.Job[linesRequest, linesResult]{
	Name: "lines", Title: "Lines", Toolset: settings.Text, Metered: true,
	Run: func(_ context.Context, env *job.Env, in linesRequest) (out linesResult, _ error) {
		out.Runs = job.Shared(env, func() *atomic.Int64 { return &atomic.Int64{} }).Add(1)
		for i := range in.Count {
			out.Lines = append(out.Lines, fmt.Sprint(i, " ", in.Line))
		}
		out.Pages = []page{{0, strings.Join(out.Lines, "\n")}, {1, "end"}}
		return out, nil
	},
}
