package job_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type countRequest struct {
	Path  string   `json:"path" arg:"FILE" help:"The file to read."`
	Words []string `json:"words" min:"1" flag:"word,w,required" help:"The words to count."`
}

type countResult struct {
	Count int `json:"count" help:"How often they occur."`
}

func (r countResult) Text() string { return fmt.Sprintf("%d found\n", r.Count) }

func (r countResult) ExitCode() int { return min(r.Count, job.ExitFound) }

var countWords = job.Job[countRequest, countResult]{
	Name:        "count_words",
	Title:       "Count words",
	Description: "Counts how often the given words occur in a file.",
	Toolset:     settings.Text,
	Worker:      true,
	Verb:        &job.Verb{Name: "count", EachFile: true, Example: "lacuna count -w secret notes.txt"},
	Run: func(_ context.Context, env *job.Env, in countRequest) (out countResult, err error) {
		data, err := env.Files.ReadFile(in.Path)
		if err != nil {
			return out, err
		}
		for i, word := range in.Words {
			out.Count += strings.Count(string(data), word)
			env.Progress(i+1, len(in.Words))
		}
		return out, nil
	},
}

// The job above is the tool count_words and the verb "lacuna count" once it is
// in a Program's entries. A test, or another job, calls it directly.
func Example() {
	env := job.CommandEnv(settings.Default(), strings.NewReader("to be or not to be"))
	out, err := countWords.Call(context.Background(), env, countRequest{Path: "-", Words: []string{"be", "or"}})
	fmt.Print(out.Text(), err)
	// Output:
	// 3 found
	// <nil>
}
