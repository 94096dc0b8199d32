package diagnose

import (
	"context"
	"slices"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// File is the part of a request that names a PDF.
type File struct {
	PDFPath  string `json:"pdfPath" arg:"FILE" help:"the PDF"`
	Password string `json:"password,omitempty" flag:"password" help:"if the file needs one"`
}

// Selection is File for the tools that only read.
type Selection struct {
	File
	Pages string `json:"pages,omitempty" flag:"pages" help:"such as \"1-3,7\", counting from 1; all by default"`
}

func (s Selection) survey(ctx context.Context, env *job.Env, depth Depth) (*Survey, error) {
	data, err := env.Files.ReadFile(s.PDFPath)
	if err != nil {
		return nil, err
	}
	return Surveyed(ctx, env, data, s.Password, s.Pages, depth)
}

// KindFilter is the part of a request that says what to detect.
type KindFilter struct {
	Kinds   []detect.Kind `json:"kinds,omitzero" flag:"kinds,comma" help:"what to detect; by default every identifier, and person"`
	Regions []string      `json:"regions,omitempty" flag:"regions,comma" enum:"generic,us,au,uk" help:"keep only these countries' national kinds"`
}

// Resolve returns the kinds asked for, which are fallback if none are named.
func (f KindFilter) Resolve(fallback []detect.Kind) ([]detect.Kind, error) {
	names := make([]string, len(f.Kinds))
	for i, kind := range f.Kinds {
		names[i] = string(kind)
	}
	kinds, err := detect.ParseKinds(names)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		kinds = fallback
	}
	allowed, err := detect.PackKinds(f.Regions)
	return slices.DeleteFunc(kinds, func(kind detect.Kind) bool { return !slices.Contains(allowed, kind) }), err
}
