package policy

import (
	"context"
	"fmt"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/doctext"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// An IncompleteError says that part of a file could not be read. The result that
// comes with it holds for the rest.
type IncompleteError struct {
	Path, Part, Reason string // of the first such part
}

func (e *IncompleteError) Error() string {
	return fmt.Sprintf("%s: %s was not read: %s", e.Path, e.Part, e.Reason)
}

// VerifyFile is Verify for the text of a plain text, PDF or Office file, hidden text included.
func (p *Policy) VerifyFile(ctx context.Context, path string) ([]Violation, error) {
	doc, err := read(ctx, p.env(), doctext.Request{Path: path, OffPage: true})
	return p.Verify(doc.Text), err
}

// ObfuscateFile is Obfuscate for the text of a file. It also replaces identifiers
// and hidden text, with labels such as "[EMAIL]" and "[HIDDEN]".
func (p *Policy) ObfuscateFile(ctx context.Context, path string) (string, error) {
	env := p.env()
	doc, err := read(ctx, env, doctext.Request{Path: path})
	return span.Replace(doc.Text, doc.Find(env, detect.IdentifierKinds()), p.Replacement), err
}

func (p *Policy) env() *job.Env {
	env := job.CommandEnv(settings.Default(), nil)
	env.Providers = []detect.Provider{p}
	return env
}

func read(ctx context.Context, env *job.Env, in doctext.Request) (doctext.Document, error) {
	doc, err := doctext.Read.Call(ctx, env, in)
	if err == nil && len(doc.Gaps) > 0 {
		err = &IncompleteError{in.Path, doc.Gaps[0].Source, doc.Gaps[0].Reason}
	}
	return doc, err
}
