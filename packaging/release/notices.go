package release

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var legalName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(\w+-)?((un)?licen[cs]e|copying|notice|patents)([-._].*)?$`)
})

func isLegalFile(entry fs.DirEntry) bool {
	return !entry.IsDir() && legalName().MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go"
}

// Notices returns the licences and notices of all that the project's programs link.
func (p *Project) Notices(ctx context.Context) ([]byte, error) {
	return p.notices(ctx, allTargets(), slices.Sorted(maps.Keys(p.Programs))...)
}

func (p *Project) notices(ctx context.Context, targets []target, programs ...string) ([]byte, error) {
	modules, err := p.linkedModules(ctx, targets, programs...)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "Third-party notices for %s\n", strings.Join(programs, ", "))
	for _, m := range modules {
		files, err := m.legalFiles()
		if err != nil {
			return nil, err
		}
		if extra := p.ModuleNotices[m.Path]; extra != "" {
			files["embedded code"] = extra
		}
		if len(files) == 0 && !m.Main {
			return nil, fmt.Errorf("the module %s has no licence file; name one under module_notices", m.Path)
		}
		for _, label := range slices.Sorted(maps.Keys(files)) {
			text, err := os.ReadFile(files[label])
			if err != nil {
				return nil, err
			}
			rule := strings.Repeat("=", 78)
			fmt.Fprintf(&out, "\n%s\n%s: %s\n%[1]s\n\n%[4]s\n", rule, strings.TrimSpace(m.Path+" "+m.Version), label, bytes.TrimSpace(text))
		}
	}
	return out.Bytes(), nil
}

// legalFiles returns paths by their name in the module.
func (m *module) legalFiles() (map[string]string, error) {
	files := map[string]string{}
	err := filepath.WalkDir(m.Dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, err := filepath.Rel(m.Dir, path)
		switch {
		case entry.IsDir() && name != "." && !m.mayCredit(path):
			return fs.SkipDir
		case isLegalFile(entry) && (!m.Main || creditsOthers(name)):
			files[filepath.ToSlash(name)] = path
		}
		return err
	})
	return files, err
}

// mayCredit picks the folders to search: a dependency's linked packages, and
// all of the project's own, since embedded data need not sit beside its notice.
func (m *module) mayCredit(dir string) bool {
	if !m.Main {
		return m.folders[dir]
	}
	name := filepath.Base(dir)
	return name[0] != '.' && name != "node_modules" && name != "testdata"
}

// creditsOthers leaves out the project's own licence, and pages such as docs/license.md.
func creditsOthers(name string) bool {
	base := filepath.Base(name)
	return strings.HasPrefix(base, "NOTICE") || base != name && base[:4] == strings.ToUpper(base[:4])
}

// module is a Go module that a program links.
type module struct {
	Path, Version, Dir string
	Main               bool
	folders            map[string]bool // of its linked packages, and those above them
}

// linkedModules lists, in order, the modules that the programs link on any of
// the targets. The standard library is the module "std".
func (p *Project) linkedModules(ctx context.Context, targets []target, programs ...string) ([]*module, error) {
	toolchain, err := runGo(ctx, thisMachine(), "env", "GOROOT", "GOVERSION")
	if err != nil {
		return nil, err
	}
	root, version, _ := strings.Cut(strings.TrimSpace(string(toolchain)), "\n")
	modules := map[string]*module{"std": {Path: "std", Version: version, Dir: root, folders: map[string]bool{root: true}}}
	args := []string{"list", "-deps", "-json=Dir,Module"}
	for _, program := range programs {
		args = append(args, p.Programs[program])
	}
	for _, t := range targets {
		listing, err := runGo(ctx, t, args...)
		if err != nil {
			return nil, err
		}
		if err := addModules(modules, listing); err != nil {
			return nil, err
		}
	}
	return slices.SortedFunc(maps.Values(modules), func(a, b *module) int { return cmp.Compare(a.Path, b.Path) }), nil
}

func addModules(modules map[string]*module, listing []byte) error {
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module *module
		}
		if err := decoder.Decode(&pkg); err != nil {
			return err
		}
		if pkg.Module == nil {
			continue
		}
		m := modules[pkg.Module.Path]
		if m == nil {
			m = pkg.Module
			m.folders = map[string]bool{m.Dir: true}
			modules[m.Path] = m
		}
		for dir := pkg.Dir; !m.folders[dir]; dir = filepath.Dir(dir) {
			m.folders[dir] = true
		}
	}
	return nil
}

func runGo(ctx context.Context, t target, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}
