package redacttools

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/audit/seal"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/guess"
	"github.com/lacuna-mcp/lacuna/internal/license"
	"github.com/lacuna-mcp/lacuna/internal/plan"
	"github.com/lacuna-mcp/lacuna/internal/redact"
	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// An order is what any of the tools asks for.
type order struct {
	path, outputPath string
	request          plan.Request
	reading          doc.Options
	options          redact.Options
}

// run proposes a plan, carries all of it out, and writes the result.
func (o order) run(ctx context.Context, env *job.Env) (RedactedFile, error) {
	if err := env.Files.CheckNew(o.outputPath, audit.SidecarPath(o.outputPath)); err != nil {
		return RedactedFile{}, err
	}
	o.reading.Faces = slices.Contains(o.request.Kinds, detect.Face)
	p, err := o.propose(ctx, env)
	if err != nil {
		return RedactedFile{}, err
	}
	grant, err := license.Authorize(env.Settings)
	if err != nil {
		return RedactedFile{}, err
	}
	source, err := chargeGuesses(env, p)
	if err != nil {
		return RedactedFile{}, err
	}
	kind := p.Document.Kind
	origin := o.originOf(p.Document, grant)                       // now, so that a large source can be freed after the first round
	o.options.Sidecar, _ = input.Sidecar(env, o.path, p.Document) // one for other bytes says nothing of these
	result, err := redact.Apply(ctx, p, Options(env, o.options, o.reading, grant))
	if err != nil {
		return RedactedFile{}, err
	}
	if result.File != nil {
		if !env.CLI {
			// A ledger that cannot be written answers no guess at the output either.
			_ = input.Ledger(env).Link(audit.Hash(result.File), source)
		}
		if err := result.Write(env.Files, o.outputPath); err != nil {
			return RedactedFile{}, err
		}
		grant.Used()
		result.Notes = append(result.Notes, grant.Notice)
	}
	origin.SourceFilename = env.Files.RealName(o.path) // verify_seal tags it again for a model
	if result.Sealed && origin.Keep(env.Settings.StateDir, audit.Hash(result.File)) != nil {
		result.Notes = append(result.Notes, "The state folder cannot be written, so verify_seal will not name this file's source.")
	}
	notes := slices.DeleteFunc(result.Notes, func(note string) bool { return note == "" })
	return resultOf(o, kind, result, strings.Join(notes, " ")), nil
}

func (o order) propose(ctx context.Context, env *job.Env) (*plan.Plan, error) {
	d, err := input.OpenToEdit(ctx, env, o.path, o.reading)
	if err != nil {
		return nil, err
	}
	named := env.Formats.KindNamedBy(o.outputPath)
	isMisnamed := named != "" && named != d.Kind && named != env.Formats.KindNamedBy(o.path)
	if isMisnamed && !d.Unread {
		return nil, fmt.Errorf("the output is a %s file like its source, not a %s: give it a name that says so", d.Kind, named)
	}
	o.request.Terms, o.request.FromModel = env.Providers, !env.CLI
	return plan.Propose(ctx, d, o.request)
}

// chargeGuesses counts a model's texts against the document, and returns the ledger's name for it.
func chargeGuesses(env *job.Env, p *plan.Plan) (source string, err error) {
	if env.CLI || p.Document.Unread {
		return "", nil
	}
	source, err = input.Hash(p.Document)
	asked, missed := p.Guesses()
	if err != nil || asked == (guess.Count{}) {
		return source, err
	}
	return source, input.Ledger(env).Charge(source, asked, missed)
}

// Options completes a redaction's options from the Env and the licence.
func Options(env *job.Env, options redact.Options, reading doc.Options, grant license.Grant) redact.Options {
	options.Open = func(ctx context.Context, file []byte) (*doc.Document, error) {
		return input.Read(ctx, env, doc.FromBytes(file), reading)
	}
	options.Stamp = redact.Stamp{License: grant.Label, LicensedTo: grant.LicensedTo, Via: audit.ViaMCP, StateDir: env.Settings.StateDir}
	if env.CLI {
		options.Stamp.Via = audit.ViaCLI
	}
	return options
}

// originOf hashes only a source whose result will be sealed.
func (o order) originOf(d *doc.Document, grant license.Grant) seal.Origin {
	origin := seal.Origin{SourceFilename: filepath.Base(o.path), OutputFilename: filepath.Base(o.outputPath), LicenseID: grant.LicenseID}
	if d.Kind == doc.PDF {
		data, _ := d.Source.Bytes() // opening it has read them
		origin.InputSHA256 = audit.Hash(data)
	}
	return origin
}
