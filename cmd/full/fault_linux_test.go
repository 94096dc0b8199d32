package main

import (
	"context"
	"fmt"
	"image"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
)

// under returns a command that runs inside a wrapper, or skips the test where the wrapper cannot run.
func (d desk) under(wrapper []string, command ...string) *exec.Cmd {
	if out, err := d.command(wrapper[0], append(slices.Clip(wrapper[1:]), "true")...).CombinedOutput(); err != nil {
		d.t.Skipf("%s: %v: %s", wrapper[0], err, out)
	}
	return d.command(wrapper[0], slices.Concat(wrapper[1:], command)...)
}

func strace(log string, options ...string) []string {
	return append([]string{"strace", "-f", "-o", log}, options...)
}

// attempt makes a call that may get no answer.
func (c caller) attempt(ctx context.Context, tool string, args mcptest.Args) (worked bool) {
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	return err == nil && !result.IsError
}

func TestNoToolOpensAConnection(t *testing.T) {
	t.Parallel()
	d, files := newDesk(t), plantedFiles(false)
	d.write("protected.yaml", []byte(clientsPolicy))
	for name, data := range files {
		d.write(name, data)
	}
	for _, binary := range []string{d.binary, freeBinary(t)} {
		// Any attempt is recorded, and made to fail.
		log := filepath.Join(t.TempDir(), "log")
		watch := strace(log, "--seccomp-bpf", "-e", "trace=execve,connect,sendto,sendmsg,sendmmsg", "-e", "inject=connect:error=ENETUNREACH", "-s", "0")
		c := newCaller(d.connect(d.under(watch, binary, d.dir)))
		c.callAll(t, []string{"a.pdf", "a.docx"}, func(string, mcptest.Result) {})
		c.Close()
		trace, err := os.ReadFile(log)
		if err != nil || strings.Count(string(trace), "execve(") < 2 {
			t.Fatalf("no worker was watched: %v", err)
		}
		for _, line := range regexp.MustCompile(`.*sa_family=AF_INET.*`).FindAll(trace, 5) {
			t.Errorf("%s", line)
		}
	}
}

func TestKilledInMidWrite(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("a.pdf", leakyPDF())
	d.run(0, d.binary, "redact", "-o", "first.pdf", "a.pdf") // so that the key is not what is being written
	before := d.contents(d.dir)
	// The data has then been written, but is not yet sure to be whole.
	killer := strace(os.DevNull, "-e", "trace=fsync", "-e", "inject=fsync:signal=KILL")

	c := newCaller(d.connect(d.under(killer, d.binary, d.dir)))
	if result := c.Call("redact_by_entity", c.arguments("redact_by_entity", "a.pdf")); !strings.Contains(result.Text, "crashed") {
		t.Errorf("the worker was not killed: %.200s", result.Text)
	}
	if result := c.Call("check_redaction", mcptest.Args{"pdfPath": "a.pdf"}); result.Data["outcome"] != "leak" {
		t.Errorf("the next call: %.200s", result.Text)
	}
	kept := slices.Sorted(maps.Keys(d.contents(d.private)))
	if c.attempt(t.Context(), "release_to_file", c.arguments("release_to_file", "")) || c.attempt(t.Context(), "list_formats", nil) {
		t.Error("the server was not killed")
	}
	if d.under(killer, d.binary, "redact", "-o", "out.pdf", "a.pdf").Run() == nil {
		t.Error("the command was not killed")
	}
	if !maps.Equal(d.contents(d.dir), before) || !slices.Equal(slices.Sorted(maps.Keys(d.contents(d.private))), kept) {
		t.Error("a file was changed or left behind")
	}

	for i, server := range []*exec.Cmd{d.command(freeBinary(t)), d.under(killer, freeBinary(t)), d.command(freeBinary(t))} {
		answered := newCaller(d.connect(server)).attempt(t.Context(), "check_redaction", mcptest.Args{"pdfPath": "a.pdf"})
		if answered == (i == 1) || d.metered() != 1+i/2 {
			t.Errorf("server %d: answered is %t, with %d counted", i, answered, d.metered())
		}
	}
	d.awaitProcesses("none", func(names []string) bool { return !slices.Contains(names, "lacuna") })
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	d, disk := newDesk(t), t.TempDir()
	d.write("a.pdf", leakyPDF())
	d.write("a.docx", letters()["letter.docx"])
	// One block is room for an audit, but not for the document beside it.
	small := []string{"unshare", "-Urm", "sh", "-c", `mount -t tmpfs -o nr_blocks=1 none "$0" && exec "$@"`, disk}
	server := d.under(small, d.binary, d.dir, disk)
	c := d.connect(server)
	for _, file := range []string{"a.pdf", "a.docx"} {
		result := c.Call("redact_document", mcptest.Args{"path": file, "outputPath": filepath.Join(disk, file)})
		if !result.IsError || !strings.Contains(result.Text, "no space left") {
			t.Errorf("%s: %.200s", file, result.Text)
		}
	}
	if left := d.contents(fmt.Sprintf("/proc/%d/root%s", server.Process.Pid, disk)); len(left) > 0 {
		t.Errorf("%d files were left", len(left))
	}
}

func TestAReadOnlyStateFolder(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "LACUNA_FREE_CAP=2", "LACUNA_AUDIT_LOG=")
	d.write("a.pdf", leakyPDF())
	if err := os.Chmod(d.private, 0o500); err != nil {
		t.Fatal(err)
	}
	plainUser := []string{"unshare", "--map-user=1000"}
	full := newCaller(d.connect(d.under(plainUser, d.binary)))
	if result := full.Call("redact_by_entity", full.arguments("redact_by_entity", "a.pdf")); result.Data["verdict"] != "pass" || !strings.Contains(result.Text, "state folder") {
		t.Errorf("%.600s", result.Text)
	}
	free := d.connect(d.under(plainUser, freeBinary(t)))
	for call := range 3 {
		if result := free.Call("check_redaction", mcptest.Args{"pdfPath": "a.pdf"}); result.IsError != (call == 2) {
			t.Errorf("call %d: %.200s", call, result.Text)
		}
	}
	if len(d.contents(d.private)) > 0 {
		t.Error("the folder was not read-only")
	}
}

func (d desk) awaitProcesses(wanted string, found func(names []string) bool) {
	d.t.Helper()
	for deadline := time.Now().Add(hopeless); ; time.Sleep(5 * time.Millisecond) {
		if names := slices.Collect(maps.Values(d.processes())); found(names) {
			return
		} else if time.Now().After(deadline) {
			d.t.Fatalf("waited for %s, and %v are running", wanted, names)
		}
	}
}

func TestInterruptedCallsLeaveNothing(t *testing.T) {
	t.Parallel()
	bare := func(*image.Gray, map[string]geom.Rect) string { return "" }
	scan := pdftest.ScannedPage(t, bare, slices.Repeat([]string{"Write to ann@example.org about the quarterly notice"}, 8)...)
	for _, c := range []struct {
		binary        func(*testing.T) string
		tool, program string
	}{
		{fullBinary, "redact_by_entity", "tesseract"}, {freeBinary, "check_redaction", "tesseract"}, {fullBinary, "create_pdf", "chromium"},
	} {
		for _, how := range []string{"cancelled", "killed"} {
			t.Run(c.tool+" "+how, func(t *testing.T) {
				pdftest.Needs(t, c.program)
				d := newDesk(t)
				d.write("a.pdf", scan)
				server := d.command(c.binary(t))
				server.Env = append(server.Env, "LACUNA_OCR=tesseract")
				client := newCaller(d.connect(server))
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				go client.attempt(ctx, c.tool, client.arguments(c.tool, "a.pdf"))
				d.awaitProcesses(c.program, func(names []string) bool { return slices.Contains(names, c.program) })
				survivors := 0
				if how == "killed" {
					_ = server.Process.Kill()
				} else {
					cancel()
					survivors = 1
				}
				d.awaitProcesses("the end", func(names []string) bool { return len(names) == survivors })
				if !maps.Equal(d.contents(d.dir), map[string]string{"a.pdf": string(scan)}) || d.metered() != 0 {
					t.Error("a file was written, or the call was counted")
				}
				if left := d.contents(d.temporary); len(left) > 0 {
					t.Errorf("temporary files were left: %v", slices.Collect(maps.Keys(left)))
				}
				if how == "cancelled" && !strings.Contains(client.Call("verify_redaction", mcptest.Args{"pdfPath": "b.pdf"}).Text, "not found") {
					t.Error("the next call failed")
				}
			})
		}
	}
}
