package ppocr

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

func charactersOf(text string) (characters []character) {
	for _, r := range text {
		characters = append(characters, character{rune: r})
	}
	return characters
}

func TestDigitsAreRestoredOnlyInNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"in 175O, 536–22-8l47": "in 1750, 536-22-8147", "4111 llll 1111 l1ll": "4111 1111 1111 1111",
		"Chicago, Ill. 60601": "", "12 I 14": "", "10oz": "", "5l of oil": "", "O12345678": "",
	} {
		characters := charactersOf(text)
		restoreDigits(characters)
		if got := textOf(characters); got != want && (want != "" || got != text) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestDecodeJoinsRepeatsUnlessABlankPartsThem(t *testing.T) {
	alphabet, classes, all := alphabetOf("a\n王\nb\n")
	if string(alphabet) != "\x00ab " || classes[2] != 3 || classes[3] != 4 || all != 5 {
		t.Fatalf("got %q, %v of %d", alphabet, classes, all)
	}
	var logits []float32
	for _, class := range []int{1, 1, 0, 1, 3, 2} {
		row := make([]float32, len(alphabet))
		row[class] = 20
		logits = append(logits, row...)
	}
	got := decode(logits, alphabet)
	if textOf(got) != "aa b" || got[0].end-got[0].start != 2*stepWidth || meanConfidence(got) < 0.99 {
		t.Errorf("got %v", got)
	}
}

func TestSmallestBoxFindsATurnedRectangle(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		sin, cos := math.Sincos(r.Float64()*3 - 0.7)
		want := box{geom.Point{X: 50, Y: 70}, geom.Point{X: cos, Y: sin}, 40 + 100*r.Float64(), 5 + 20*r.Float64()}
		quad := want.quad()
		points := quad[:]
		for range 30 {
			points = append(points, want.quad().At(r.Float64(), r.Float64()))
		}
		got := smallestBox(convexHull(points))
		if got.centre.Sub(want.centre).Len()+got.along.Sub(want.along).Len()+math.Abs(got.height-want.height) > 1e-6 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestBlobsJoinAtCorners(t *testing.T) {
	img := &image.Gray{Pix: []byte("#.#..#" + "#.#..." + ".#..##"), Stride: 6, Rect: image.Rect(0, 0, 6, 3)}
	blobs := new(blobFinder).find(img, '#', '#')
	if len(blobs) != 3 || blobs[0].bounds != image.Rect(0, 0, 3, 3) || blobs[0].area() != 5 || blobs[2].area() != 2 {
		t.Errorf("got %v", blobs)
	}
}

func TestProseIsReadByColumnsAndTablesByRows(t *testing.T) {
	for words, want := range map[int]string{8: "a b c A B C", 1: "aA bB cC"} {
		var lines []*line
		for i, name := range "cbaCBA" {
			centre := geom.Point{X: float64(i / 3 * 400), Y: float64(-30 * (i % 3))}
			l := &line{characters: []character{{rune: name}}, words: make([]word, words)}
			l.box = box{centre, geom.Point{X: 1}, float64(40 * words), 25}
			lines = append(lines, l)
		}
		var rows []string
		for _, row := range inReadingOrder(lines) {
			rows = append(rows, "")
			for _, l := range row {
				rows[len(rows)-1] += textOf(l.characters)
			}
		}
		if got := strings.Join(rows, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
