package vision

import (
	"errors"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/vision/models"
)

func TestTheSettingChoosesTheEngine(t *testing.T) {
	if err := Choose(settings.OCRTesseract, "no-such-program").Ready(); err == nil || errors.Is(err, models.ErrAbsent) {
		t.Errorf("a missing Tesseract: %v", err)
	}
	err := Choose(settings.OCRBuiltIn, "no-such-program").Ready()
	if models.Present() && err != nil || !models.Present() && !errors.Is(err, models.ErrAbsent) {
		t.Errorf("the built-in engine: %v", err)
	}
}
