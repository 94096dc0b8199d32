package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
)

const (
	refusalTime   = 2 * time.Second
	refusalMemory = 1 << 30
	hopeless      = 2 * time.Minute
)

// A route is a verb and the tool that does the same.
type route struct{ verb, tool, argument string }

var (
	viaCheck   = route{"check", "check_document", "path"}
	viaText    = route{"text", "extract_pdf_text", "pdfPath"}
	viaProbe   = route{"probe", "probe", "path"}
	viaProtect = route{"protect", "protect", "path"}
)

// An excess is a file past a limit, with what the answer must say of it.
type excess struct {
	name   string
	data   func() []byte
	want   string
	routes []route
}

func TestLimits(t *testing.T) {
	slow(t)
	for _, e := range append(pdfExcesses(), otherExcesses()...) {
		t.Run(e.name, func(t *testing.T) {
			d := newDesk(t, "LACUNA_MAX_MEMORY_MB=1024")
			d.write(e.name, e.data())
			d.expectRefusals(e)
		})
	}
	for _, e := range []excess{
		{name: "large.pdf", want: "limit of 1024 MiB", routes: []route{viaCheck, viaText}},
		{name: "large.txt", want: "64 MiB|limit of", routes: []route{viaCheck, viaProtect}},
	} {
		t.Run(e.name, func(t *testing.T) {
			d := newDesk(t)
			d.write(e.name, map[string][]byte{".pdf": titledPDF(), ".txt": bytes.Repeat([]byte("words "), 1<<16)}[filepath.Ext(e.name)])
			if err := os.Truncate(filepath.Join(d.dir, e.name), 1<<30+1); err != nil {
				t.Fatal(err)
			}
			d.expectRefusals(e)
		})
	}
	t.Run("policy", func(t *testing.T) {
		d := newDesk(t)
		d.write("protected.yaml", bytes.Repeat([]byte("# a comment\n"), 2<<20))
		d.expectVerbRefusal("16 MiB", "verify", "-")
		d.expectVerbRefusal("16 MiB", "serve")
	})
	t.Run("request", func(t *testing.T) {
		newDesk(t).expectToolRefusal("limit of 16 MiB", "protect", mcptest.Args{"text": strings.Repeat("a", mcptools.MaxArguments)})
	})
}

func (d desk) expectRefusals(e excess) {
	for _, r := range e.routes {
		d.expectVerbRefusal(e.want, r.verb, e.name)
		d.expectToolRefusal(e.want, r.tool, mcptest.Args{r.argument: e.name})
	}
}

func (d desk) expectVerbRefusal(want string, args ...string) {
	var out bytes.Buffer
	cmd := d.command(d.binary, args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	forgetPeakMemory()
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	defer time.AfterFunc(hopeless, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	d.judgeRefusal(args[0], cmd, out.String(), want)
}

func (d desk) expectToolRefusal(want, tool string, args mcptest.Args) {
	server := d.command(d.binary, "serve")
	forgetPeakMemory()
	client := d.connect(server)
	answer := client.Call(tool, args).Text
	if next := client.Call("list_formats", nil); next.IsError {
		d.t.Errorf("after %s: %s", tool, next.Text)
	}
	client.Close()
	d.judgeRefusal(tool, server, answer, want)
}

// judgeRefusal goes by CPU time, which a busy machine does not stretch. The
// figures of a process include the workers that it has waited for.
func (d desk) judgeRefusal(name string, cmd *exec.Cmd, answer, want string) {
	spent, peak := cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss<<10
	d.t.Logf("%s: %.2f s, %d MiB", name, spent.Seconds(), peak>>20)
	if !regexp.MustCompile(want).MatchString(answer) || strings.Contains(answer, "stopped at") {
		d.t.Errorf("%s does not say %q: %.400s", name, want, answer)
	}
	if spent > refusalTime || peak > refusalMemory {
		d.t.Errorf("%s took too much", name)
	}
}

// forgetPeakMemory keeps what building a file took out of a child's peak, which starts from its parent's.
func forgetPeakMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}
