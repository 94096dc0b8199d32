package doctext

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/office"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

func parsePDF(ctx context.Context, env *job.Env, data []byte, in Request) (Document, error) {
	survey, err := diagnose.Surveyed(ctx, env, data, in.Password, "", diagnose.Pictures)
	if err != nil {
		return Document{}, err
	}
	var b builder
	for i, page := range survey.PageTexts() {
		b.add(fmt.Sprintf("page %d", i+1), page.Text, page.Hidden, page.Problems...)
	}
	if in.OffPage {
		held, err := survey.OffPageTexts(ctx, env)
		if err != nil {
			return Document{}, err
		}
		for _, h := range held {
			b.add(h.Source, h.Text, []detect.Finding{{Kind: detect.Hidden, End: len(h.Text)}}, h.Problem)
		}
	}
	b.Text, b.Gaps = strings.TrimSuffix(b.text.String(), "\n"), slices.Compact(b.Gaps)
	return b.Document, nil
}

// A builder joins the parts of a document, with a blank line between them.
type builder struct {
	Document
	text strings.Builder
}

func (b *builder) add(place, text string, hidden []detect.Finding, problems ...string) {
	for _, problem := range problems {
		if problem != "" {
			b.Gaps = append(b.Gaps, finding.Gap{Source: place, Reason: problem})
		}
	}
	if text == "" {
		return
	}
	start := b.text.Len()
	b.Places = append(b.Places, Place{start, place})
	for _, h := range hidden {
		h.Start, h.End = start+h.Start, start+h.End
		b.Hidden = append(b.Hidden, h)
	}
	b.text.WriteString(strings.TrimSuffix(text, "\n") + "\n\n")
}

func parseOffice(ctx context.Context, env *job.Env, data []byte) (Document, error) {
	file, err := office.Read(ctx, env, data)
	if err != nil {
		return Document{}, err
	}
	text := file.Text(env.Detector(detect.IdentifierKinds()))
	doc := Document{Text: text.Content, Hidden: text.Hidden, Known: text.Findings, Gaps: file.Gaps()}
	for i, f := range doc.Known {
		doc.Known[i].Confidence = 0.5 // yields to the same value found in the text, whose rule says more
		doc.Places = append(doc.Places, Place{f.Start, text.Place(f.Start)})
	}
	return doc, nil
}
