package conformance

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An edition is one of the two programs, with a server that stays up for the whole run.
type edition struct {
	binary  func() string
	start   sync.Once
	session *mcp.ClientSession
}

var (
	fullEdition = &edition{binary: build("lacuna", "full")}
	freeEdition = &edition{binary: build("lacuna-free", "free")}
)

func (e *edition) command(args ...string) *exec.Cmd {
	cmd := exec.Command(e.binary(), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "LACUNA_") })
	cmd.Env = append(cmd.Env,
		"LACUNA_STATE_DIR="+filepath.Join(privateDir, "state"),
		"LACUNA_CONFIG="+filepath.Join(privateDir, "policy.yaml"),
		"LACUNA_FREE_CAP=1000000")
	return cmd
}

func (e *edition) stop() {
	if e.session != nil {
		e.session.Close()
	}
}

type arguments = map[string]any

// call calls a tool, and fails the test if the answer quotes one of the file's secrets.
func (e *edition) call(t *testing.T, f *file, tool string, args arguments) answer {
	t.Helper()
	e.start.Do(func() {
		client := mcp.NewClient(&mcp.Implementation{Name: "conformance", Version: "1"}, nil)
		transport := &mcp.CommandTransport{Command: e.command(documentDir)}
		e.session = must(client.Connect(context.Background(), transport, nil))
	})
	result, err := e.session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	a := answer{failed: result.IsError, json: must(json.Marshal(result.StructuredContent))}
	mustDo(json.Unmarshal(a.json, &a))
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			a.printed += text.Text
		}
	}
	f.wantNotQuoted(t, tool, a.printed+string(a.json))
	return a
}

// run runs a verb with --json. Without --raw, it fails the test if the output quotes one of the file's secrets.
func run(t *testing.T, f *file, args ...string) answer {
	t.Helper()
	cmd := fullEdition.command(append(slices.Clone(args), "--json")...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	a := answer{json: stdout, printed: string(stdout) + stderr.String(), exit: cmd.ProcessState.ExitCode()}
	a.failed = a.exit == exitError || json.Unmarshal(stdout, &a) != nil
	if !slices.Contains(args, "--raw") {
		f.wantNotQuoted(t, args[0], a.printed)
	}
	return a
}

// check returns the verdict on a file, against which all else is compared.
func check(t *testing.T, f *file) answer {
	t.Helper()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.checked == nil {
		f.checked = new(fullEdition.call(t, f, "check_document", arguments{"path": f.path()}))
	}
	if f.checked.failed {
		t.Fatalf("%s cannot be checked: %s", f.name, f.checked.printed)
	}
	return *f.checked
}

// The exit codes.
const (
	exitFound      = 1
	exitError      = 2
	exitIncomplete = 3
)

// The outcomes of a check.
const (
	clean      = "clean"
	review     = "review"
	incomplete = "incomplete"
	leak       = "leak"
)

func isBetter(outcome, than string) bool {
	order := []string{clean, review, incomplete, leak}
	return slices.Index(order, outcome) < slices.Index(order, than)
}

// An answer has the fields of all results that the properties look at.
type answer struct {
	Outcome    string
	Verdict    string
	ByKind     map[string]int
	Count      int
	Violations []struct{}
	Output     string
	SessionID  string `json:"session_id"`
	NotScanned []gap
	Coverage   struct{ NotScanned []gap }

	TextsNotFound []int

	json    []byte
	printed string
	failed  bool
	exit    int // of a verb
}

type gap struct{ Source, Reason string }

// gaps returns what was not inspected, sorted.
func (a answer) gaps() []string {
	var gaps []string
	for _, g := range slices.Concat(a.NotScanned, a.Coverage.NotScanned) {
		gaps = append(gaps, g.Source+": "+g.Reason)
	}
	slices.Sort(gaps)
	return gaps
}
