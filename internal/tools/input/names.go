package input

import (
	"path/filepath"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

const tagStart = "[withheld-"

// Withhold returns a path or message as a model may see it: without the policy's
// terms, if those must not reach it. Open takes such a path back, so each spelling
// gets its own tag. That confirms a guess no better than opening the guessed path.
func Withhold(env *job.Env, text string) string {
	if env.Withheld == nil || env.CLI {
		return text
	}
	return span.Replace(text, span.MergeFindings(env.Withheld.Detect(text)), func(_ detect.Finding, term string) string {
		return tagStart + audit.Hash([]byte(term))[:4] + "]"
	})
}

// Unmask returns the one file that Withhold shows as path, or else path.
func Unmask(env *job.Env, path string) string {
	if !strings.Contains(path, tagStart) {
		return path
	}
	dir := filepath.Dir(path)
	for !env.Files.IsDir(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	var matches []string
	for candidate, err := range env.Files.Walk(dir) {
		if err == nil && Withhold(env, candidate) == filepath.Clean(path) {
			matches = append(matches, candidate)
		}
	}
	if len(matches) == 1 {
		return matches[0]
	}
	return path
}
