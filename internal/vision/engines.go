package vision

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/vision/cores"
	"github.com/lacuna-mcp/lacuna/internal/vision/face"
	"github.com/lacuna-mcp/lacuna/internal/vision/models"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
	"github.com/lacuna-mcp/lacuna/internal/vision/ppocr"
)

// The networks are loaded when a picture first needs them. All Readers share them, and the cores.
var networks struct {
	pool  lazy[*cores.Pool]
	text  lazy[*ppocr.Engine]
	faces lazy[*face.Finder]
}

type lazy[T any] struct {
	once  sync.Once
	value T
	err   error
}

func (l *lazy[T]) get(load func() (T, error)) (T, error) {
	l.once.Do(func() { l.value, l.err = load() })
	return l.value, l.err
}

func sharedCores() *cores.Pool {
	pool, _ := networks.pool.get(func() (*cores.Pool, error) { return cores.NewPool(), nil })
	return pool
}

type builtIn struct{}

func (builtIn) Read(ctx context.Context, gray *image.Gray, hint ocr.Hint) (ocr.Reading, error) {
	engine, err := networks.text.get(func() (*ppocr.Engine, error) {
		return ppocr.Load(models.Read(models.Detector), models.Read(models.Recogniser),
			string(models.Read(models.Characters)), sharedCores())
	})
	if err != nil {
		return ocr.Reading{}, fmt.Errorf("this build's models cannot be loaded (%w): set LACUNA_OCR=tesseract", err)
	}
	return engine.Read(ctx, gray, hint)
}

type tesseract struct{ *ocr.Engine }

func (t tesseract) Read(ctx context.Context, gray *image.Gray, hint ocr.Hint) (ocr.Reading, error) {
	words, err := t.Engine.Read(ctx, gray, hint)
	return ocr.Reading{Words: words}, err
}

// Faces returns the boxes of the faces in a picture, in its own coordinates, whichever engine reads words.
// In a build without models its error is models.ErrAbsent.
func (r *Reader) Faces(ctx context.Context, picture image.Image) ([]image.Rectangle, error) {
	switch {
	case r == nil:
		return nil, errors.New("pictures are not read")
	case !models.Present():
		return nil, fmt.Errorf("a picture may show a face, and %w", models.ErrAbsent)
	}
	finder, err := networks.faces.get(func() (*face.Finder, error) {
		return face.Load(models.Read(models.Faces), sharedCores())
	})
	if err != nil {
		return nil, fmt.Errorf("this build's model of faces cannot be loaded: %w", err)
	}
	return finder.FindAll(ctx, picture)
}
