package createtools

import (
	"context"
	"errors"
	"regexp"

	"github.com/lacuna-mcp/lacuna/internal/create"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/guess"
	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// A model may read the PDF that it creates. If it could lay out a file's secrets, it could hide a value's label,
// set its digits one to a line, or crop a scan, and the detector would no longer know what to mask.

const askTheUser = "ask the user to run lacuna create"

var (
	errStyledSecrets = errors.New("the source holds identifiers or protected terms, so css may only name the paper, " +
		"as in @page { size: letter }: leave the rest out, redact the source first, or " + askTheUser)
	errPlacedSecrets = errors.New("a picture holds identifiers or protected terms, so only a sourcePath without css " +
		"may place it: leave it out, or " + askTheUser)
	errUnmasked = errors.New("an identifier in the source would no longer be masked in the PDF: " +
		"redact the source first, or " + askTheUser)
)

// onlyPaper matches css that is empty, or only names a size of paper.
const onlyPaper = `(?i)^\s*(@page\s*\{\s*size\s*:` +
	`(\s*(a[345]|b[45]|letter|legal|ledger|portrait|landscape))+\s*;?\s*\}\s*)?$`

// refuseUnmasking returns an error if a model could read in a new PDF what is masked in the files that it came from.
func refuseUnmasking(ctx context.Context, env *job.Env, in create.Document, printed create.Printed) error {
	isStyled := !regexp.MustCompile(onlyPaper).MatchString(in.CSS)
	if isStyled || in.SourcePath == "" {
		for _, path := range printed.Pictures {
			picture, err := input.Open(ctx, env, path, doc.Options{})
			if err != nil {
				return err
			}
			if secretsIn(env, picture).Values.Count() > 0 {
				return errPlacedSecrets
			}
		}
	}
	if in.SourcePath == "" {
		return nil
	}
	source, err := input.Open(ctx, env, in.SourcePath, doc.Options{})
	if err != nil {
		return err
	}
	secrets := secretsIn(env, source)
	switch {
	case secrets.Values.Count() == 0:
		return nil
	case isStyled:
		return errStyledSecrets
	case source.Kind != doc.Text: // such as a PDF in ASCII, whose operators would be printed
		return errUnmasked
	}
	output, err := input.Read(ctx, env, doc.FromBytes(printed.PDF), doc.Options{})
	if err != nil {
		return err
	}
	if secretsIn(env, output).Unmasks(secrets) {
		return errUnmasked
	}
	return nil
}

func secretsIn(env *job.Env, d *doc.Document) *guess.Secrets {
	return guess.SecretsIn(d.AllParts(), env.Providers)
}
