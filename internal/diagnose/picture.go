package diagnose

import (
	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/vision"
)

// PictureReader returns the process's reader of pictures.
func PictureReader(env *job.Env) *sight.Reader {
	return job.Shared(env, func() *sight.Reader { return &sight.Reader{Reader: vision.NewReader(env.Settings.OCRBin)} })
}

// InPicture is In for words that were read from a picture outside a PDF.
func (l *Literals) InPicture(text string) []detect.Finding {
	return l.In([]PageFacts{{Text: text, scanned: true}})[0]
}
