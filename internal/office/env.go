package office

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// Read opens a file as jobs do: with its pictures and PDFs read, and with the
// policy's terms. A server does not read the same bytes twice.
func Read(ctx context.Context, env *job.Env, data []byte) (*Document, error) {
	_, noOCR := ocr.Find(env.Settings.OCRBin) // installing it must take effect at once
	return job.Cached(env, data, fmt.Sprint(noOCR != nil), func() (*Document, int, error) {
		d, err := Open(bytes.NewReader(data), int64(len(data)), Options{
			Terms: env.Providers,
			PDF:   func(data []byte) (string, finding.Outcome, error) { return readPDF(ctx, env, data) },
			Picture: func(picture image.Image) ([]ocr.Word, error) {
				defer env.Progress(0, 0)
				return diagnose.PictureReader(env).Words(ctx, picture)
			},
		})
		if err != nil {
			return nil, 0, err
		}
		return d, len(data) + 3*int(d.expanded), ctx.Err() // what was cancelled looks like a gap
	})
}

func readPDF(ctx context.Context, env *job.Env, data []byte) (string, finding.Outcome, error) {
	doc, err := diagnose.Open(env, data, "")
	if err != nil {
		return "", "", err
	}
	survey, err := doc.Survey(ctx, env, "", diagnose.Pictures)
	if err != nil {
		return "", "", err
	}
	inspection, err := survey.Inspect(ctx, env, nil)
	if err != nil {
		return "", "", err
	}
	texts := survey.Texts()
	for i := range inspection.Holdings {
		texts = append(texts, inspection.Holdings[i].Labelled())
	}
	if len(inspection.Gaps) > 0 {
		err = errors.New(inspection.Gaps[0].Reason)
	}
	return strings.Join(texts, "\n"), inspection.Outcome, err
}
