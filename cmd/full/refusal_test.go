package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
)

func leakyPDF() []byte { return pdftest.Cases()[0].PDF }

func TestBadFilesAreRefusedByName(t *testing.T) {
	t.Parallel()
	d, outside := newDesk(t), filepath.Join(t.TempDir(), "outside.pdf")
	if err := os.WriteFile(outside, leakyPDF(), 0o600); err != nil {
		t.Fatal(err)
	}
	d.write("good.pdf", leakyPDF())
	d.write("words.pdf", []byte("only words"))
	d.write("empty.pdf", nil)
	d.write("half.pdf", leakyPDF()[:300])
	causes := map[string]string{"words.pdf": "not a PDF|something else", "empty.pdf": "is empty", "half.pdf": "truncated", outside: "outside the allowed", "god.pdf": "did you mean"}
	if _, err := exec.LookPath("qpdf"); err == nil {
		d.run(0, "qpdf", "--encrypt", "right", "right", "256", "--", "good.pdf", "locked.pdf")
		causes["locked.pdf"] = "password is wrong"
	}
	before := d.contents(d.dir)
	for _, binary := range []string{d.binary, freeBinary(t)} {
		c := newCaller(d.connect(d.command(binary, d.dir)))
		for _, tool := range c.names() {
			if c.arguments(tool, "good.pdf")["pdfPath"] == nil {
				continue
			}
			for file, cause := range causes {
				args := c.arguments(tool, file)
				args["password"] = "wrong"
				if result := c.Call(tool, args); !result.IsError || !regexp.MustCompile(cause).MatchString(result.Text) {
					t.Errorf("%s on %s: %.200s", tool, file, result.Text)
				}
			}
		}
		for _, tool := range c.names() {
			if args := c.arguments(tool, "good.pdf"); args["outputPath"] != nil {
				args["outputPath"] = "half.pdf"
				if result := c.Call(tool, args); !result.IsError || !strings.Contains(result.Text, "already exists") {
					t.Errorf("%s over a file: %.200s", tool, result.Text)
				}
			}
		}
		if result := c.Call("locate_text", c.arguments("locate_text", "good.pdf")); result.IsError {
			t.Error(result.Text)
		}
	}
	if !maps.Equal(d.contents(d.dir), before) || d.metered() != 0 {
		t.Error("a refused call changed a file, or was counted")
	}
}

// metered returns the count in the state folder.
func (d desk) metered() int {
	var saved struct{ Used int }
	if data, err := os.ReadFile(filepath.Join(d.private, "usage.json")); err == nil {
		if err := json.Unmarshal(data, &saved); err != nil {
			d.t.Errorf("usage.json is %q", data)
		}
	}
	return saved.Used
}

func TestTheFreeEditionsCap(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "LACUNA_FREE_CAP=3")
	var long pdftest.File
	for range 600 {
		long.Page(pdftest.Text(72, 720, "Write to ann@example.org"), "", "")
	}
	d.write("long.pdf", long.Bytes())
	d.write("a.pdf", leakyPDF())
	free, full := newCaller(d.connect(d.command(freeBinary(t), d.dir))), newCaller(d.connect(d.command(d.binary, d.dir)))
	parts := free.Parts("find_sensitive_regions", mcptest.Args{"pdfPath": "long.pdf"})
	if len(parts) < 2 || d.metered() != 1 {
		t.Errorf("%d parts cost %d", len(parts), d.metered())
	}
	for _, result := range append(parts, free.Call("check_redaction", mcptest.Args{"pdfPath": "a.pdf"})) {
		if banner, _ := result.Data["banner"].(string); result.Data["evaluation"] != true || !strings.Contains(banner, "of 3 free checks") {
			t.Errorf("no banner in %.200s", result.Text)
		}
	}
	last := free.Call("find_sensitive_regions", mcptest.Args{"pdfPath": "long.pdf"})
	if rest := free.Call("find_sensitive_regions", mcptest.Args{"cursor": last.Data["nextCursor"]}); last.IsError || rest.IsError {
		t.Errorf("the last free result is not whole: %.200s", rest.Text)
	}
	for tool, capped := range map[string]bool{"check_redaction": true, "find_sensitive_regions": true, "locate_text": false, "verify_redaction": false} {
		result := free.Call(tool, free.arguments(tool, "a.pdf"))
		if result.IsError != capped || (result.Data["reason"] == "free-cap") != capped || !json.Valid([]byte(result.Text)) || result.Data["banner"] != nil {
			t.Errorf("%s past the cap: %.200s", tool, result.Text)
		}
		if result := full.Call(tool, full.arguments(tool, "a.pdf")); result.IsError || result.Data["banner"] != nil {
			t.Errorf("%s in the full edition: %.200s", tool, result.Text)
		}
	}
	if d.read(filepath.Join(d.private, "usage.json")); d.metered() != 3 {
		t.Errorf("%d calls were counted", d.metered())
	}
}

func TestRegionsAreAcceptedAsGiven(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("covered.pdf", leakyPDF())
	d.write("a.pdf", pdftest.Lines("Taxpayer number "+pdftest.Secret))
	c := d.connect(d.command(d.binary, d.dir))
	locate := func(file string) mcptest.Result {
		return c.Call("locate_text", mcptest.Args{"pdfPath": file, "texts": []string{pdftest.Secret}})
	}
	for i, from := range []struct{ tool, file, list string }{
		{"find_sensitive_regions", "a.pdf", "regions"}, {"locate_text", "a.pdf", "regions"},
		{"check_redaction", "a.pdf", "regions"}, {"check_redaction", "covered.pdf", "survivors"},
	} {
		found, output := locate(from.file), fmt.Sprint(i, ".pdf")
		if from.tool != "locate_text" {
			found = c.Call(from.tool, mcptest.Args{"pdfPath": from.file})
		}
		result := c.Call("redact_pdf", mcptest.Args{"pdfPath": from.file, "outputPath": output, "regions": found.Data[from.list]})
		if left, ok := locate(output).Data["regions"].([]any); result.Data["verdict"] != "pass" || !ok || len(left) > 0 {
			t.Errorf("%v: %.300s", from, result.Text)
		}
	}
}
