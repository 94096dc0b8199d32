package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/lacuna-mcp/lacuna/"

func dependencies(t *testing.T, goos, pkg string) []string {
	t.Helper()
	list := exec.Command("go", "list", "-deps", pkg)
	list.Env = append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}

// fullOnly reports whether a package belongs to the full edition alone.
func fullOnly(pkg string) bool {
	return slices.ContainsFunc([]string{
		module + "internal/redactpdf", module + "internal/format/pdf/pdfedit", module + "internal/license",
		module + "internal/audit/seal", module + "internal/create", module + "internal/text/vault",
		module + "internal/office",
		module + "internal/probe", module + "internal/format/pdf/render", module + "policy",
		module + "internal/frontend/cli", module + "internal/frontend/mcptools/mcphttp",
		"github.com/spf13/cobra", "github.com/klippa-app/go-pdfium", "github.com/tetratelabs/wazero", "github.com/chromedp",
	}, func(root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") })
}

func TestLinksNothingOfTheFullEdition(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, pkg := range dependencies(t, goos, ".") {
			if fullOnly(pkg) {
				t.Errorf("the free edition links %s on %s", pkg, goos)
			}
		}
	}
	if !slices.ContainsFunc(dependencies(t, "linux", "../full"), fullOnly) {
		t.Error("the same check finds nothing in the full edition, so it proves nothing")
	}
}
