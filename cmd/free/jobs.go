package main

import (
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// entries lists all that the free edition offers. After changing it, run
// "go test ./cmd/full -update".
func entries() []job.Entry {
	return []job.Entry{diagnose.Check, diagnose.Find, diagnose.Locate, diagnose.Verify}
}
