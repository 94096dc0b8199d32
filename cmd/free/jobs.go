package main

import (
	"github.com/lacuna-mcp/lacuna/internal/tools/checktools"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// entries lists all that the free edition offers. After changing it, run
// "go test ./cmd/full -update".
func entries() []job.Entry {
	return []job.Entry{checktools.Redaction, checktools.Find, checktools.Locate, checktools.Verify}
}
