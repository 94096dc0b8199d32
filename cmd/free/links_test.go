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

// fullOnly reports whether a package belongs to the full edition alone. Every editor's name ends in "edit".
func fullOnly(pkg string) bool {
	if strings.HasPrefix(pkg, module+"internal/format/") && strings.Contains(pkg+"/", "edit/") {
		return true
	}
	return slices.ContainsFunc([]string{
		module + "internal/plan", module + "internal/redact", module + "internal/audit/seal", module + "internal/license",
		module + "internal/create", module + "internal/probe", module + "internal/text/vault", module + "policy",
		module + "internal/frontend/cli", module + "internal/frontend/mcptools/mcphttp", "github.com/spf13/cobra",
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
	full := dependencies(t, "linux", "../full")
	for _, editor := range []string{"pdf/pdfedit", "pdf/pdfedit/rewrite", "office/officeedit", "text/textedit"} {
		if pkg := module + "internal/format/" + editor; !slices.Contains(full, pkg) || !fullOnly(pkg) {
			t.Errorf("the same check does not find %s in the full edition, so it proves nothing", editor)
		}
	}
}

func TestLinksEveryReaderOfTheFullEdition(t *testing.T) {
	free := dependencies(t, "linux", ".")
	for _, pkg := range dependencies(t, "linux", "../full") {
		isShared := strings.HasPrefix(pkg, module+"internal/format/") || pkg == module+"internal/check"
		if isShared && !fullOnly(pkg) && !slices.Contains(free, pkg) {
			t.Errorf("the free edition lacks %s", pkg)
		}
	}
}
