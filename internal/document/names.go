package document

import (
	"path/filepath"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/policytools"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Withhold returns a path or message as a model may see it: without the policy's
// terms, if those must not reach it. Open takes such a path back, so each spelling
// gets its own tag. That confirms a guess no better than opening the guessed path.
func Withhold(env *job.Env, text string) string {
	policy := policytools.Withheld(env)
	if policy == nil || env.CLI {
		return text
	}
	return span.Replace(text, diagnose.Merge(policy.Detect(text)), func(_ detect.Finding, term string) string {
		return "[withheld-" + audit.Hash([]byte(term))[:4] + "]"
	})
}

// findMasked returns the one file that Withhold shows as path, or else path.
func findMasked(env *job.Env, path string) string {
	if !strings.Contains(path, "[withheld-") {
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
