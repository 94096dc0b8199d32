package sight

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/vision"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// maxSeparate is how many pictures on a page are read one by one. More are
// the bands or letters of one picture, and are read together.
const maxSeparate = 4

// Reader reads the words in a PDF's pictures.
type Reader struct{ *vision.Reader }

// AddWords adds to a scene the words in its pictures and outlines that have no
// text layer. It returns what it could not read.
func (r *Reader) AddWords(ctx context.Context, scene *content.Scene, pictures *Pictures) (problems []string) {
	report := func(err error) {
		if err != nil && !slices.Contains(problems, err.Error()) {
			problems = append(problems, err.Error())
		}
	}
	outlines := findLettering(scene).outlines
	if len(outlines) == 0 && !slices.ContainsFunc(scene.Paints, isImage) {
		return nil
	}
	layer := textLayer(scene)
	var images []int32
	for i := range scene.Paints {
		p := &scene.Paints[i]
		if p.Kind != content.Image {
			continue
		}
		if !layer.explains(p, int32(i)) || isBuried(scene, i) {
			images = append(images, int32(i))
		}
		report(r.readMasked(ctx, scene, pictures, int32(i)))
	}
	if len(images) > maxSeparate || areBands(scene, images) {
		report(r.readSheet(ctx, scene, pictureSheet(scene, pictures, images, report)))
	} else {
		for _, i := range images {
			report(r.readImage(ctx, scene, pictures, i))
		}
	}
	outlines = slices.DeleteFunc(outlines, func(o outline) bool { return layer.shadows(o.bounds) })
	report(r.readSheet(ctx, scene, outlineSheet(scene, outlines)))
	return problems
}

// Text returns the words in an image that no page shows.
func (r *Reader) Text(ctx context.Context, v cos.Value, pictures *Pictures) (string, error) {
	found, err := pictures.decode(v)
	if err != nil || !found.looksLikeText() {
		return "", err
	}
	return r.TextOf(ctx, found.Gray())
}

// TextOf returns the words in a picture, a line of it to a line.
func (r *Reader) TextOf(ctx context.Context, gray *image.Gray) (string, error) {
	words, err := r.Read(ctx, gray, ocr.Hint{})
	var text strings.Builder
	for i, word := range words {
		if i > 0 && word.Line != words[i-1].Line {
			text.WriteByte('\n')
		} else if i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(word.Text)
	}
	return text.String(), err
}

func (r *Reader) readImage(ctx context.Context, scene *content.Scene, pictures *Pictures, paint int32) error {
	placed := scene.Paints[paint].Image
	if min(placed.Key("Width").Int(), placed.Key("Height").Int()) < 5 && !placed.Has("SMask") && !placed.Has("Mask") {
		return nil
	}
	found, err := pictures.decode(placed.Value)
	if err != nil || !found.looksLikeText() {
		return err
	}
	return r.readSheet(ctx, scene, imageSheet(found.Image, placed, paint))
}

// readMasked reads the words that are in a picture's colours where its mask is clear.
func (r *Reader) readMasked(ctx context.Context, scene *content.Scene, pictures *Pictures, paint int32) error {
	placed := scene.Paints[paint].Image
	if !placed.Has("SMask") && placed.Key("Mask").Kind() != cos.KindStream {
		return nil
	}
	found, err := pictures.decode(placed.Value)
	if err != nil || found.maskedText() == nil {
		return err
	}
	s := imageSheet(found.maskedText(), placed, paint)
	s.masked = true
	return r.readSheet(ctx, scene, s)
}

func (r *Reader) readSheet(ctx context.Context, scene *content.Scene, s *sheet) error {
	if s == nil {
		return nil
	}
	if err := r.Ready(); err != nil {
		return err
	}
	sin, cos := math.Sincos(-float64(scene.Page.Rotate) * math.Pi / 180)
	words, err := r.Read(ctx, s.draw(), ocr.HintFor(s.toPage.Then(geom.Matrix{cos, sin, -sin, cos, 0, 0})))
	for _, line := range linesOf(words) {
		for _, word := range line {
			box := word.Quad().Transform(s.toPage)
			scene.AddWord(int(s.paintAt(box.At(0.5, 0.5))), word.Text, box, s.masked)
		}
	}
	return err
}

// linesOf gives the words of each line one height, so that they lie on one baseline.
func linesOf(words []ocr.Word) [][]ocr.Word {
	var lines [][]ocr.Word
	for i, word := range words {
		if i == 0 || word.Line != words[i-1].Line {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], word)
	}
	for _, line := range lines {
		inked := slices.Clone(line)
		for i := range line {
			around := line[i].Box // its neighbours only, since a scan may be askew
			for _, other := range inked[max(i-2, 0):min(i+3, len(line))] {
				if union := around.Union(other.Box); thickness(union, line[i]) < 2*max(thickness(other.Box, other), thickness(line[i].Box, line[i])) {
					around = union
				}
			}
			if line[i].Along.X != 0 {
				line[i].Box.Min.Y, line[i].Box.Max.Y = around.Min.Y, around.Max.Y
			} else {
				line[i].Box.Min.X, line[i].Box.Max.X = around.Min.X, around.Max.X
			}
		}
	}
	return lines
}

func thickness(box image.Rectangle, word ocr.Word) int {
	if word.Along.X != 0 {
		return box.Dy()
	}
	return box.Dx()
}
