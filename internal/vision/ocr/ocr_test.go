package ocr

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

func installed(t *testing.T) *Engine {
	engine, err := Find("")
	if err != nil {
		t.Skip(err)
	}
	return engine
}

func wordIn(t *testing.T, words []Word, text string) Word {
	t.Helper()
	i := slices.IndexFunc(words, func(w Word) bool { return w.Text == text })
	if i < 0 {
		t.Fatalf("%q is not among %v", text, words)
	}
	return words[i]
}

func near(a, b image.Rectangle) bool { return a.In(b.Inset(-3)) && b.In(a.Inset(-3)) }

func TestEveryWayUp(t *testing.T) {
	engine := installed(t)
	page, boxes := pdftest.Scan(t, 560, 420, 28, "The tenant Maria Keller agrees to", "pay the rent on the first day", "of each month without delay")
	upright := orientation{image.Pt(1, 0), image.Pt(0, 1)}
	quarter, mirror := upright.turned(), orientation{image.Pt(1, 0), image.Pt(0, -1)}
	for name, c := range map[string]struct {
		store, reads orientation
		hinted       bool
	}{
		"upright": {upright, upright, false}, "upside down": {quarter.turned(), quarter.turned(), false},
		"left": {quarter, quarter.turned().turned(), false}, "right": {quarter.turned().turned(), quarter, false},
		"mirrored": {mirror, mirror, true},
	} {
		t.Run(name, func(t *testing.T) {
			hint := Hint{DPI: 200}
			if c.hinted {
				hint.Along, hint.Down = c.reads.along, c.reads.down
			}
			img := c.store.apply(page)
			words, err := engine.Read(t.Context(), img, hint)
			if err != nil {
				t.Fatal(err)
			}
			got, want := wordIn(t, words, "Keller"), c.reads.undo(boxes["Keller"], img.Rect.Size())
			if !near(got.Box, want) || got.Along != c.reads.along || got.Confidence < 0.8 || got.Confidence > 1 {
				t.Errorf("got %+v, want it at %v along %v", got, want, c.reads.along)
			}
			if wordIn(t, words, "Maria").Line != got.Line || wordIn(t, words, "rent").Line != got.Line+1 {
				t.Errorf("wrong lines: %v", words)
			}
		})
	}
}

func TestSmallTightCropOfWhiteOnBlack(t *testing.T) {
	img, boxes := pdftest.Scan(t, 200, 40, 12, "Maria Keller")
	for i := range img.Pix {
		img.Pix[i] ^= 0xFF
	}
	words, err := installed(t).Read(t.Context(), img.SubImage(boxes["Maria"].Union(boxes["Keller"])).(*image.Gray), Hint{DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	if got := wordIn(t, words, "Keller").Box; !near(got, boxes["Keller"]) {
		t.Errorf("got %v, want %v", got, boxes["Keller"])
	}
}

func TestHintAndQuad(t *testing.T) {
	// The rows of this image run up the page, and its first row is at the left.
	hint := HintFor(geom.Matrix{0, 0.25, 0.25, 0, 0, 0})
	if want := (Hint{288, image.Pt(0, 1), image.Pt(-1, 0), 1}); hint != want {
		t.Errorf("got %v, want %v", hint, want)
	}
	got := Word{Box: image.Rect(10, 20, 15, 50), Along: hint.Along, Down: hint.Down}.Quad()
	if want := (geom.Quad{{X: 10, Y: 20}, {X: 10, Y: 50}, {X: 15, Y: 50}, {X: 15, Y: 20}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFaultsSayWhatToDo(t *testing.T) {
	if _, err := Find(filepath.Join(t.TempDir(), "missing")); err == nil || !strings.Contains(err.Error(), "LACUNA_OCR_BIN") {
		t.Errorf("a missing program: %v", err)
	}
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	for script, want := range map[string]string{
		"echo Error opening eng.traineddata >&2; exit 1": "language data",
		"echo Keller >&2; exit 3":                        "exit status 3",
		"echo Keller":                                    "Tesseract 4",
		"exec sleep 60":                                  context.DeadlineExceeded.Error(),
	} {
		bin := filepath.Join(t.TempDir(), "tesseract")
		if err := os.WriteFile(bin, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		engine, err := Find(bin)
		if err != nil {
			t.Fatal(err)
		}
		patience := time.Minute
		if strings.Contains(script, "sleep") {
			patience = 100 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		_, err = engine.Read(ctx, image.NewGray(image.Rect(0, 0, 9, 9)), Hint{})
		cancel()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "Keller") {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

func FuzzParseWords(f *testing.F) {
	f.Add("level\tpage_num\r\n5\t1\t1\t1\t1\t1\t3\t4\t50\t12\t96.5\tKeller\r\n4\t1\t1\t1\t2\t0\t3\t4\t50\t12\t-1\t\n")
	f.Fuzz(func(t *testing.T, tsv string) {
		words, err := parseWords(tsv)
		if err != nil && !errors.Is(err, errNotTSV) || slices.ContainsFunc(words, func(w Word) bool { return w.Text == "" }) {
			t.Fatalf("got %v, %v", words, err)
		}
	})
}
