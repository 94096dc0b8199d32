package face

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/vision/cores"
	"github.com/lacuna-mcp/lacuna/internal/vision/infer"
	"github.com/lacuna-mcp/lacuna/internal/vision/models"
)

func TestNeighbouringCellsGiveOneFace(t *testing.T) {
	results := map[string]infer.Result{}
	for stride, cells := range map[string]int{"8": 16, "16": 4, "32": 1} {
		for name, size := range map[string]int{"cls_": 1, "obj_": 1, "bbox_": 4} {
			results[name+stride] = infer.Result{Values: make([]float32, size*cells)}
		}
	}
	for cell, score := range map[int]float32{5: 0.9, 6: 0.7, 15: 0.5} {
		results["cls_8"].Values[cell], results["obj_8"].Values[cell] = score, score
		copy(results["bbox_8"].Values[4*cell:], []float32{1, 1, 2 * math.Ln2, math.Ln2})
	}
	candidates, err := decode(results, 32, 32)
	faces := suppress(candidates)
	if err != nil || len(candidates) != 2 || len(faces) != 1 {
		t.Fatalf("got %v of %v, %v", faces, candidates, err)
	}
	if b := faces[0].box; math.Abs(b.X0)+math.Abs(b.X1-32)+math.Abs(b.Y0-8) > 0.01 {
		t.Errorf("the face is at %v", b)
	}
}

func TestReduceGivesBlueFirstOnWhite(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(5, 5, 7, 6))
	picture.Set(5, 5, color.NRGBA{R: 255, G: 1, B: 55, A: 255})
	values := slices.Repeat([]float32{9}, 6)
	reduce(values, 2, picture, 2)
	if want := []float32{155, 128, 255, 0, 0, 0}; !slices.Equal(values, want) {
		t.Errorf("got %v, want %v", values, want)
	}
}

func TestWithModelsAPlainPictureHasNoFace(t *testing.T) {
	if !models.Present() {
		t.Skip(models.ErrAbsent)
	}
	finder, err := Load(models.Read(models.Faces), cores.NewPool())
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []image.Point{{1, 1}, {641, 3}, {700, 1001}} {
		faces, err := finder.Find(t.Context(), image.NewGray(image.Rectangle{Max: size}))
		if err != nil || faces != nil {
			t.Errorf("%v: got %v, %v", size, faces, err)
		}
	}
}
