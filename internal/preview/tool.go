package preview

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/document"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type request struct {
	diagnose.File
	Page    int              `json:"page,omitempty" min:"0" help:"from 0, as in other results; 0 by default"`
	Regions []diagnose.Place `json:"regions,omitempty" help:"boxes to outline in red, as redact_pdf takes them"`
	Kinds   []detect.Kind    `json:"kinds,omitempty" help:"further kinds to blank, such as org"`
}

type result struct {
	Page      int               `json:"page"`
	PageCount int               `json:"pageCount"`
	Width     int               `json:"width" help:"in pixels"`
	Height    int               `json:"height"`
	ToPixels  []float64         `json:"toPixels" help:"the matrix [a b c d e f] from the page's points to pixels from the top left"`
	Blanked   []diagnose.Region `json:"blanked" help:"values that are painted out of the picture, and still in the file"`
	Picture   job.Image         `json:"-"`
}

// Images implements job.Illustrated.
func (r result) Images() []job.Image { return []job.Image{r.Picture} }

// Page is the tool preview_page.
var Page = job.Job[request, result]{
	Name: "preview_page", Title: "Look at a PDF page with its secrets blanked", Toolset: settings.PDF, Worker: true,
	Description: "See a PDF page as an image, to check where a box landed or would land. Identifiers, names and protected terms " +
		"are painted out with grey stripes; black boxes are the file's own. A page that could not be inspected is refused.",
	Run: previewPage,
}

func previewPage(ctx context.Context, env *job.Env, in request) (result, error) {
	f, err := document.Selection{Path: in.PDFPath, Password: in.Password}.Open(ctx, env)
	if err != nil {
		return result{}, err
	}
	if f.Format != doc.PDF {
		return result{}, errors.New("only the pages of a PDF can be drawn: export the file as one")
	}
	survey, err := surveyFor(ctx, env, f, in)
	if err != nil {
		return result{}, err
	}
	drawer, err := NewDrawer(ctx, env, survey, f.Data, in.Password, []int{in.Page}, in.Kinds)
	if err != nil {
		return result{}, err
	}
	defer drawer.Close()
	p, err := drawer.Draw(in.Page)
	if err != nil {
		return result{}, err
	}
	for _, region := range in.Regions {
		if region.Page == in.Page {
			p.outline(region.Shape())
		}
	}
	return result{in.Page, len(survey.Pages), p.Rect.Dx(), p.Rect.Dy(), rounded(p.ToPixels), p.Blanked, p.Encode()}, nil
}

// surveyFor reads the pictures of the page asked for alone, unless the document is short.
func surveyFor(ctx context.Context, env *job.Env, f *document.File, in request) (*diagnose.Survey, error) {
	const short = 20
	doc, err := diagnose.Open(env, f.Data, in.Password)
	if err != nil {
		return nil, err
	}
	if in.Page >= len(doc.Pages) {
		return nil, fmt.Errorf("page counts from 0, and the PDF has pages 0 to %d", len(doc.Pages)-1)
	}
	selection := ""
	if len(doc.Pages) > short {
		selection = fmt.Sprint(in.Page + 1)
	}
	survey, err := diagnose.Surveyed(ctx, env, f.Data, in.Password, selection, diagnose.Pictures)
	if err != nil {
		return nil, err
	}
	return survey, Inspected(survey, in.Page)
}

func rounded(m geom.Matrix) []float64 {
	for i := range m {
		m[i] = math.Round(m[i]*1e4) / 1e4
	}
	return m[:]
}
