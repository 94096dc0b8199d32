// Package folder checks and redacts every file in a tree, and holds the verbs
// that take a file or a folder. Every file gets a result or an error: none is
// passed over in silence.
package folder

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Filter is the part of a request that leaves files out.
type Filter struct {
	Exclude []string `json:"exclude,omitempty" flag:"exclude" help:"names of files and folders to leave out, such as .git or *.png; they are counted"`
}

// A tree is the files to go through.
type tree struct {
	env   *job.Env
	roots []string
	Filter
	// skip, if set, names files that are no part of the tree, and so are not counted as excluded.
	skip func(path string) bool
}

var errFolderLink = errors.New("a link to a folder is not followed: name that folder itself")

// entries yields each root that is a file, and the files in each that is a folder.
func (t tree) entries(excluded *int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, root := range t.roots {
			if !t.env.Files.IsDir(root) {
				if !yield(root, nil) {
					return
				}
				continue
			}
			for path, err := range t.env.Files.Walk(root) {
				switch {
				case t.skip != nil && t.skip(path):
				case t.excludes(root, path):
					*excluded++
				case !yield(path, err):
					return
				}
			}
		}
	}
}

func (f Filter) excludes(root, path string) bool {
	if len(f.Exclude) == 0 {
		return false
	}
	below, _ := filepath.Rel(root, path) // path starts with root
	names := append(strings.Split(below, string(filepath.Separator)), below)
	return slices.ContainsFunc(f.Exclude, func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			matched, _ := filepath.Match(pattern, name) // count has checked the pattern
			return matched
		})
	})
}

// count returns how many files there are to do, and how many are excluded. Having none is an error.
func (t tree) count() (total, excluded int, err error) {
	for _, pattern := range t.Exclude {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return 0, 0, fmt.Errorf("exclude holds %q, which is no pattern: use *, ? and [a-z]", pattern)
		}
	}
	for range t.entries(&excluded) { //nolint:errcheck // sweep reports each
		total++
	}
	if total == 0 {
		err = fmt.Errorf("there are no files in %s to look at", strings.Join(t.roots, ", "))
	}
	return total, excluded, err
}

// window is how many results may wait for a slow file before them. It bounds memory.
const window = 64

// sweep calls work on every file in parallel, and take with each result, in order.
func sweep[T any](ctx context.Context, t tree, work func(path string) (T, error), take func(path string, result T, err error)) error {
	type task struct {
		path   string
		result T
		err    error
		done   chan struct{}
	}
	// One more than there are cores, since some wait for the disk or for a worker's pipe.
	slots, tasks := make(chan struct{}, min(t.env.Settings.MaxConcurrency, runtime.GOMAXPROCS(0)+1)), make(chan *task, window)
	go func() {
		defer close(tasks)
		for path, err := range t.entries(new(int)) {
			if slots <- struct{}{}; ctx.Err() != nil {
				return
			}
			next := &task{path: path, err: err, done: make(chan struct{})}
			go func() {
				defer func() { <-slots; close(next.done) }()
				defer parallel.Recover(&next.err)
				if next.err == nil {
					next.result, next.err = work(path)
				}
				if err == nil && next.err != nil && t.env.Files.IsDir(path) {
					next.err = errFolderLink
				}
			}()
			tasks <- next
		}
	}()
	for next := range tasks {
		if <-next.done; ctx.Err() == nil {
			take(next.path, next.result, next.err)
		}
	}
	return ctx.Err()
}
