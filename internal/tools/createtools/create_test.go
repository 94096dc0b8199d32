package createtools

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/create"
	"github.com/lacuna-mcp/lacuna/internal/create/browser"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
	"github.com/lacuna-mcp/lacuna/internal/tools/checktools"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/redacttools"
	"github.com/lacuna-mcp/lacuna/internal/tools/sealtools"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needBrowser(t *testing.T) {
	if _, err := browser.Find(""); err != nil {
		t.Skip(err)
	}
}

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// picture returns a PNG that can be told by its width.
func picture(width int) string {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 5)))
	return data.String()
}

func serverEnv(t *testing.T) (*job.Env, string) {
	config := mcptest.Settings(t)
	env, err := job.ServerEnv(config, config.AllowedDirs)
	must(t, err)
	env.Formats = tooltest.Formats()
	return env, config.AllowedDirs[0]
}

// printed is what a created file holds.
type printed struct {
	text, title, note string
	pictures          map[int]bool // by width
	data              []byte
}

func printOut(t *testing.T, env *job.Env, document create.Document) printed {
	t.Helper()
	in := Request{filepath.Join(env.Settings.AllowedDirs[0], "out.pdf"), document}
	created, err := PDF.Run(t.Context(), env, in)
	must(t, err)
	p := printed{note: created.Note, pictures: map[int]bool{}}
	p.data, err = os.ReadFile(in.OutputPath)
	must(t, errors.Join(err, os.Remove(in.OutputPath)))
	opened := tooltest.New(t).Open(p.data)
	for _, page := range opened.Parts[:opened.PageCount()] {
		p.text += page.Text + "\n"
	}
	p.title = opened.Title
	for v := range opened.Native.(*pdf.File).PDF.Objects() {
		if v.Key("Subtype").Name() == "Image" {
			p.pictures[v.Key("Width").Int()] = true
		}
	}
	return p
}

func (p printed) want(t *testing.T, present []string, absent ...string) {
	t.Helper()
	for _, text := range present {
		if !strings.Contains(p.text, text) {
			t.Errorf("no %q in %q", text, p.text)
		}
	}
	for _, text := range absent {
		if strings.Contains(p.text, text) {
			t.Errorf("%q is in %q", text, p.text)
		}
	}
}

func TestMarkdownIsTypesetAndTitleAndCSSStayText(t *testing.T) {
	needBrowser(t)
	env, dir := serverEnv(t)
	write(t, dir, "chart.png", picture(11))
	const title = `Q&A </title><h1>intruder</h1> "é"`
	p := printOut(t, env, create.Document{
		Source: "# Office café\n\n| Item | Cost |\n|---|--:|\n| tea | 12 |\n\n- [x] done\n\n```\na <b> c\n```\n\n![](chart.png) [next](other.md)",
		Title:  title, CSS: `h1::after { content: " styled" } </style><p>intruder</p>`,
	})
	p.want(t, []string{"Office café styled", "tea", "done", "a <b> c", "next"}, "|", "[x]", "```", "intruder")
	if p.title != title || !p.pictures[11] || p.note != "" || bytes.Contains(p.data, []byte("other.md")) {
		t.Errorf("title %q, pictures %v, note %q", p.title, p.pictures, p.note)
	}
}

func TestAPageLoadsOnlyFromTheAllowedFolders(t *testing.T) {
	needBrowser(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	var connections atomic.Int32
	go func() {
		for c, err := listener.Accept(); err == nil; c, err = listener.Accept() {
			connections.Add(1)
			c.Close()
		}
	}()
	env, dir := serverEnv(t)
	outside := t.TempDir()
	write(t, outside, "a.png", picture(21))
	write(t, outside, "a.css", `body::after { content: "outsider" }`)
	write(t, outside, "a.txt", "outsider")
	write(t, dir, "doc/my pic.png", picture(11))
	write(t, dir, "up.png", picture(12))
	write(t, dir, "absolute.png", picture(13))
	write(t, dir, "doc/css/back.png", picture(14))
	write(t, dir, "doc/css/a.css", `p::after { content: " insider"; background: url(back.png) }`)
	write(t, dir, "doc/a.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20"><text y="15">drawn</text></svg>`)
	if runtime.GOOS != "windows" {
		must(t, os.Symlink(outside, filepath.Join(dir, "doc", "link")))
	}
	relative, err := filepath.Rel(filepath.Join(dir, "doc"), outside)
	must(t, err)
	fileURL := func(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }
	page := `<link rel=stylesheet href="css/a.css"><p>body</p><img src="my pic.png" loading=lazy><img src="../up.png"><img src="a.svg">` +
		`<img src="` + fileURL(dir) + `/absolute.png"><script>document.write("scripted")</script><img src=none onerror="document.body.append('scripted')">`
	for _, place := range []string{"http://" + listener.Addr().String(), fileURL(outside), filepath.ToSlash(outside), filepath.ToSlash(relative), "link"} {
		page += strings.ReplaceAll(`<img src="@/a.png"><link rel=stylesheet href="@/a.css"><link rel=preconnect href="@"><iframe src="@/a.txt"></iframe>`+
			`<object data="@/a.txt"></object><video src="@/a.png" poster="@/a.png"></video><svg><image href="@/a.png"/></svg>`+
			`<meta http-equiv=refresh content="0;url=@/a.txt"><div style="height:9px;background:url(@/a.png)"></div>`, "@", place)
		page += `<style>@import "` + place + `/a.css";</style>`
	}
	in := create.Document{SourcePath: write(t, dir, "doc/page.HTML", page)}
	for _, env := range []*job.Env{env, job.CommandEnv(env.Settings, nil)} {
		p := printOut(t, env, in)
		p.want(t, []string{"body insider", "drawn"}, "outsider", "scripted")
		if !p.pictures[11] || !p.pictures[12] || !p.pictures[13] || !p.pictures[14] || p.pictures[21] || !strings.Contains(p.note, "left out") {
			t.Errorf("pictures %v, note %q", p.pictures, p.note)
		}
	}
	if connections.Load() > 0 {
		t.Error("the browser connected to the test's server")
	}
}

func TestCreateFindRedactAndVerifyAsOneChain(t *testing.T) {
	needBrowser(t)
	program := &job.Program{Name: "test", Formats: tooltest.Formats(), Entries: []job.Entry{PDF, checktools.Find, redacttools.ByRegion, checktools.Verify, sealtools.Verify}}
	client := mcptest.Serve(t, program, mcptest.Settings(t), mcptools.Options{InProcess: true})
	call := func(tool string, args mcptest.Args, key string, want any) map[string]any {
		t.Helper()
		result := client.Call(tool, args)
		if result.IsError || result.Data[key] != want {
			t.Fatalf("%s: want %s %v, got %s", tool, key, want, result.Text)
		}
		return result.Data
	}
	source := "# Claim\n\nWrite to claims.desk@example.com today.\n\n| Field | Value |\n|---|---|\n| SSN | 536-90-4399 |\n"
	call("create_pdf", mcptest.Args{"outputPath": "a.pdf", "source": source}, "output", "a.pdf")
	found := call("find_sensitive_regions", mcptest.Args{"pdfPath": "a.pdf"}, "count", 2.0)
	call("redact_pdf", mcptest.Args{"pdfPath": "a.pdf", "outputPath": "b.pdf", "regions": found["regions"]}, "verdict", "pass")
	call("verify_redaction", mcptest.Args{"pdfPath": "b.pdf"}, "outcome", "clean")
	if sealed := call("verify_seal", mcptest.Args{"pdfPath": "b.pdf"}, "verdict", "verified"); sealed["decisionChannel"] != "mcp-agent" {
		t.Errorf("the channel is %v", sealed["decisionChannel"])
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	needBrowser(t)
	env, dir := serverEnv(t)
	temporary, err := os.MkdirTemp("", "") // a short name, since the browser puts a socket there
	must(t, err)
	defer os.RemoveAll(temporary)
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	stale, longAgo := filepath.Dir(write(t, temporary, "lacuna-browser-1/Preferences", "")), time.Now().Add(-2*time.Hour)
	must(t, os.Chtimes(stale, longAgo, longAgo))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	whileLoading := env.Observed(job.Observer{Progress: func(int, int) { cancel() }})
	if _, err := PDF.Run(ctx, whileLoading, Request{"a.pdf", create.Document{Source: "![](a.png)"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}
	printOut(t, env, create.Document{Source: "text"})
	for _, folder := range []string{temporary, dir} {
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	env, dir := serverEnv(t)
	write(t, dir, "taken.pdf", "")
	env.Settings.BrowserBin = filepath.Join(dir, "no-browser")
	for want, in := range map[string]Request{
		"either source or sourcePath": {"a.pdf", create.Document{Source: "a", SourcePath: "a.md"}},
		"empty":                       {"a.pdf", create.Document{SourcePath: write(t, dir, "empty.md", "\n")}},
		"not text":                    {"a.pdf", create.Document{SourcePath: write(t, dir, "a.png", picture(1))}},
		"allowed":                     {"a.pdf", create.Document{SourcePath: write(t, t.TempDir(), "a.md", "a")}},
		"exists":                      {"taken.pdf", create.Document{Source: "a"}},
		"install Chrome, Chromium":    {"a.pdf", create.Document{Source: "a"}},
	} {
		if _, err := PDF.Run(t.Context(), env, in); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if runtime.GOOS != "windows" {
		env.Settings.BrowserBin = "false"
		if _, err := PDF.Run(t.Context(), env, Request{"a.pdf", create.Document{Source: "a"}}); err == nil || !strings.Contains(err.Error(), "check that") {
			t.Errorf("a program that is no browser gives %v", err)
		}
	}
}
