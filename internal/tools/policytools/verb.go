package policytools

import (
	"context"
	"errors"

	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type verifyRequest struct {
	Paths          []string `json:"paths" arg:"FILE" min:"1"`
	Password       string   `json:"password,omitempty" flag:"password" help:"The password of an encrypted PDF."`
	ShowSuspicious bool     `json:"showSuspicious,omitempty" flag:"show-suspicious" help:"Also list other names, if the policy has a concept."`
	Quiet          bool     `json:"quiet,omitempty" flag:"quiet,q" help:"Print nothing for clean files."`
}

// Verify is the verb that the pre-commit hook runs.
var Verify = job.Command[verifyRequest]{
	Verb: job.Verb{
		Name:  "verify",
		Short: "Check files for the policy's protected names",
		Long: "Check text, PDF and Office files for the policy's protected names.\n\n" +
			"Exits with 0 if all are clean, 1 on a violation, 2 if the policy or a file cannot\n" +
			"be read, and 3 if part of a file cannot. With preverification enabled, the names\n" +
			"themselves are printed only with --raw.",
		Example: "lacuna verify report.md slides.pptx\ngit log -5 | lacuna verify --config ~/protected.yaml -",
		Raw:     true,
		Config:  true,
	},
	Run: func(ctx context.Context, env *job.Env, in verifyRequest, console *job.Console) error {
		if !hasPolicy(env) {
			return errors.New("no policy: give --config, set LACUNA_CONFIG, or put protected.yaml in this folder")
		}
		named := env.Raw || env.Withheld == nil // an agent may be reading the hook's output
		show := detail{entity: named, match: named, suspects: in.ShowSuspicious}
		for _, path := range in.Paths {
			switch r, err := verifyFile(ctx, env, input.TextFile{Path: path, Password: in.Password}, show); {
			case ctx.Err() != nil:
				return ctx.Err()
			case err != nil:
				console.Fail(path, err)
			case !in.Quiet || !r.Clean || len(r.Suspects) > 0:
				console.Print(r)
			}
		}
		return nil
	},
}
