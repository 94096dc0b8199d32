// Package internal has no code of its own. Its tests hold the packages below it to docs/architecture.md.
package internal

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "github.com/lacuna-mcp/lacuna/internal/"

// layers reads the page's table of folders, from the lowest up. A row is a layer, and may name several folders.
func layers(t *testing.T) map[string]int {
	t.Helper()
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "\n## Folders\n")
	table, _, _ = strings.Cut(table, "\n## ")
	ranks := map[string]int{}
	for rank, row := range regexp.MustCompile("(?m)^\\| (`[^|]+)\\|").FindAllStringSubmatch(table, -1) {
		for _, folder := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row[1], -1) {
			ranks[folder[1]] = rank
		}
	}
	return ranks
}

// imports returns, for each internal package that is not there for tests, the internal ones that it imports.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg, isBelow := strings.CutPrefix(fields[0], root)
		if !isBelow || strings.HasSuffix(pkg, "test") {
			continue
		}
		graph[pkg] = nil
		for _, imported := range fields[1:] {
			if name, isInternal := strings.CutPrefix(imported, root); isInternal {
				graph[pkg] = append(graph[pkg], name)
			}
		}
	}
	return graph
}

// folderOf returns the longest listed folder that holds a package, or "".
func folderOf(pkg string, ranks map[string]int) string {
	for ; pkg != "."; pkg = filepath.ToSlash(filepath.Dir(pkg)) {
		if _, listed := ranks[pkg]; listed {
			return pkg
		}
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	ranks, used := layers(t), map[string]bool{}
	for pkg, list := range imports(t) {
		own := folderOf(pkg, ranks)
		if own == "" {
			t.Errorf("%s is in no folder that docs/architecture.md lists", pkg)
			continue
		}
		used[own] = true
		for _, imported := range list {
			if other := folderOf(imported, ranks); other != own && ranks[other] >= ranks[own] {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
		}
	}
	for folder := range ranks {
		if !used[folder] {
			t.Errorf("docs/architecture.md lists %s, which has no package", folder)
		}
	}
}

func TestNoFormatImportsAnotherAndNoReaderAnEditor(t *testing.T) {
	formatOf := func(pkg string) string {
		rest, isFormat := strings.CutPrefix(pkg, "format/")
		name, _, _ := strings.Cut(rest, "/")
		if !isFormat {
			return ""
		}
		return name
	}
	isEditor := func(pkg string) bool { return strings.Contains(pkg+"/", "edit/") }
	for pkg, list := range imports(t) {
		for _, imported := range list {
			if formatOf(pkg) != "" && formatOf(imported) != "" && formatOf(pkg) != formatOf(imported) {
				t.Errorf("%s imports %s, which is another format's", pkg, imported)
			}
			if isEditor(imported) && !isEditor(pkg) {
				t.Errorf("%s imports the editor %s, which only a main may list", pkg, imported)
			}
		}
	}
}

func TestTheMiddleKnowsNoFormat(t *testing.T) {
	graph := imports(t)
	for _, pkg := range []string{"search", "check", "plan", "redact", "text/transcript"} {
		if slices.ContainsFunc(graph[pkg], func(imported string) bool { return strings.HasPrefix(imported, "format") }) || graph[pkg] == nil {
			t.Errorf("%s imports %v", pkg, graph[pkg])
		}
	}
}

func TestJobsAreDeclaredOnlyUnderTools(t *testing.T) {
	declaration, count := regexp.MustCompile(`job\.(Job|Command)\[[^]]*\]\{`), 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		if declaration.Match(source) {
			count++
			if !strings.HasPrefix(filepath.ToSlash(path), "tools/") {
				t.Errorf("%s declares a job", path)
			}
		}
		return err
	})
	if err != nil || count == 0 {
		t.Errorf("found %d files with declarations: %v", count, err)
	}
}
