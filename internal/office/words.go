package office

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	_ "image/gif" // the formats of pictures
	_ "image/jpeg"
	"slices"
	"strings"

	_ "golang.org/x/image/bmp" // more of them
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/encoding/metafile"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// A pictureUse is one place where a document shows a picture, or would if it were not hidden.
type pictureUse struct {
	window geom.Rect // what cropping leaves, in fractions from the top left
	hide   hiding
}

// A word is read from a picture.
type word struct {
	text   string
	line   int
	centre geom.Point // in fractions from the top left
}

var (
	errPictureFormat = errors.New("a picture is damaged, or in a format that is not read; replace it with a PNG or JPEG")
	errNoOCR         = errors.New("pictures are not read")
)

// readPictures adds the words in a pack's pictures. It comes last, when every use of each is known.
func (k *pack) readPictures() {
	words, failures := make([][]word, len(k.pictures)), make([]error, len(k.pictures))
	notes := make([]photo.Notes, len(k.pictures))
	failure := inParallel(len(k.pictures), func(i int) error {
		p := k.pictures[i]
		data, err := readBinary(p.Part)
		if err != nil {
			failures[i] = errPictureFormat
			return nil //nolint:nilerr // the other pictures are still read
		}
		bare, metadata := photo.Split(data)
		notes[i], p.annotated = photo.Read(data), bare != nil && len(metadata) > 0
		words[i], failures[i] = p.readWords(data)
		return nil
	})
	for i, p := range k.pictures {
		if err := cmp.Or(failures[i], failure); err != nil {
			p.gap(finding.Incomplete, err.Error())
		}
		if p.flagged == plainSight {
			p.flagged = p.unseenPart()
		}
		r := &reader{part: p}
		r.addWords(words[i])
		if r.addNotes(notes[i]); notes[i].Located {
			r.note(pictureLocation, isOpaque, "", run{text: "GPS", source: source{form: asLost}})
		}
	}
}

func (p *part) readWords(data []byte) ([]word, error) {
	if drawing, err := metafile.Read(data); !errors.Is(err, metafile.ErrNotMetafile) {
		words, failure := p.wordsInDrawing(drawing)
		return words, cmp.Or(err, failure)
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && size.Width*size.Height > raster.MaxPixels/4 {
		return nil, errors.New("a picture is too large to be read; compress pictures")
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, errPictureFormat
	}
	return p.wordsIn(picture)
}

func (p *part) wordsIn(picture image.Image) ([]word, error) {
	read := p.pack.doc.options.Picture
	if read == nil {
		return nil, errNoOCR
	}
	found, err := read(picture)
	return placeWords(found, picture.Bounds().Size()), err
}

// wordsInDrawing does not know where words fall, so in a cropped drawing all count as cut off.
func (p *part) wordsInDrawing(drawing metafile.Content) (words []word, err error) {
	words = []word{{text: strings.TrimSpace(drawing.Text), line: -1}}
	for _, bitmap := range drawing.Bitmaps {
		more, failure := p.wordsIn(bitmap)
		words, err = append(words, more...), cmp.Or(err, failure)
	}
	centre := geom.Point{X: 0.5, Y: 0.5}
	if p.unseenPart() != plainSight {
		centre = geom.Point{X: -1, Y: -1}
	}
	for i := range words {
		words[i].centre = centre
	}
	return slices.DeleteFunc(words, func(w word) bool { return w.text == "" }), err
}

func placeWords(found []ocr.Word, size image.Point) []word {
	words := make([]word, len(found))
	for i, w := range found {
		centre := w.Box.Min.Add(w.Box.Max).Div(2)
		words[i] = word{w.Text, w.Line, geom.Point{X: float64(centre.X) / float64(size.X), Y: float64(centre.Y) / float64(size.Y)}}
	}
	return words
}

// unseenPart says why much of a picture is shown nowhere, or returns plainSight.
func (p *part) unseenPart() hiding {
	const mostOfIt = 0.9
	if len(p.uses) == 0 || slices.ContainsFunc(p.uses, func(u pictureUse) bool { return u.hide == plainSight && u.window.Area() > mostOfIt }) {
		return plainSight
	}
	return cmp.Or(p.uses[0].hide, cropped)
}

// hidingAt says whether any use of a picture shows a point of it.
func (p *part) hidingAt(point geom.Point) hiding {
	switch {
	case p.flagged.covering(): // which words the bar is on is not known
		return behindObject
	case len(p.uses) == 0:
		return p.hide
	case slices.ContainsFunc(p.uses, func(u pictureUse) bool { return u.hide == plainSight && u.window.Contains(point) }):
		if p.hide.concealed() { // a hidden slide led here first, but another shows it too
			return plainSight
		}
		return p.hide
	}
	return cmp.Or(p.uses[0].hide, cropped)
}

// addWords adds a unit for each stretch of words that are hidden alike. None
// can be edited, so a value in one removes the picture.
func (r *reader) addWords(words []word) {
	for len(words) > 0 {
		var text strings.Builder
		hide, n := r.hidingAt(words[0].centre), 0
		for ; n < len(words) && r.hidingAt(words[n].centre) == hide; n++ {
			if n > 0 && words[n].line != words[n-1].line {
				text.WriteByte('\n')
			} else if n > 0 {
				text.WriteByte(' ')
			}
			text.WriteString(words[n].text)
		}
		r.flow(&r.body, true).add(unit{hide: hide}, labels{}, run{text: text.String(), source: source{form: asPart}})
		words = words[n:]
	}
}
