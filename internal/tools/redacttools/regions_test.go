package redacttools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/redacttools"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
)

func TestARegionsUnknownMembersAreNamed(t *testing.T) {
	s := mcptest.Settings(t)
	if err := os.WriteFile(filepath.Join(s.AllowedDirs[0], "in.pdf"), pdftest.Lines("The orchard"), 0o600); err != nil {
		t.Fatal(err)
	}
	program := &job.Program{Name: "lacuna", Formats: tooltest.Formats(), Entries: []job.Entry{redacttools.ByRegion}}
	region := mcptest.Args{"page": 0, "x": 70, "y": 715, "width": 90, "height": 20, "kind": "text", "how": "", "label": "B6"}
	r := mcptest.Serve(t, program, s, mcptools.Options{InProcess: true}).
		Call("redact_pdf", mcptest.Args{"pdfPath": "in.pdf", "outputPath": "out.pdf", "regions": []any{region}})
	if note, _ := r.Data["note"].(string); r.Data["verdict"] != "pass" || !strings.HasSuffix(note, `Ignored: "label".`) {
		t.Error(r.Text)
	}
}
