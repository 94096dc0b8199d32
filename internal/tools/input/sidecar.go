package input

import (
	"errors"
	"io/fs"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Sidecar returns the audit beside the file that a document was read from. It returns neither
// a report nor an error if there is none.
func Sidecar(env *job.Env, path string, d *doc.Document) (*audit.Report, error) {
	sidecar, err := env.Files.ReadFile(audit.SidecarPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	data, err := d.Source.Bytes()
	if err != nil {
		return nil, err
	}
	return audit.ReadSidecar(sidecar, data)
}
