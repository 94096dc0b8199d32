package sight

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
	"github.com/lacuna-mcp/lacuna/internal/vision/ocr"
)

// A Drawing is a page as a viewer shows it, and the map from the page to its pixels.
type Drawing func() (*image.RGBA, geom.Matrix, error)

// Respell reads the glyphs of suspect fonts from a drawing of their page, and gives each the character that most of
// its uses look like. They stay the page's own glyphs, so they are judged and removed as any others are.
// Those that remain in doubt become unreadable.
func (r *Reader) Respell(ctx context.Context, scene *content.Scene, fonts []*font.Font, drawing Drawing) {
	s := speller{scene: scene, fonts: map[*font.Font]*fontVotes{}}
	for _, f := range fonts {
		s.fonts[f] = &fontVotes{votes: map[*font.Glyph]map[string]int{}}
	}
	err := s.look(ctx, r, drawing)
	for _, f := range s.fonts {
		f.decide(err == nil)
	}
	respelt := map[*font.Glyph]*font.Glyph{}
	for i := range scene.Glyphs {
		g := &scene.Glyphs[i]
		if f := s.votesOf(g); f != nil {
			if respelt[g.Glyph] == nil {
				respelt[g.Glyph] = f.respell(g, scene.Runs[g.Run].Font)
			}
			g.Glyph = respelt[g.Glyph]
		}
	}
}

type speller struct {
	scene *content.Scene
	fonts map[*font.Font]*fontVotes
}

// fontVotes is what the glyphs of one font were read as.
type fontVotes struct {
	votes        map[*font.Glyph]map[string]int
	read, unread int // glyphs in words, and in writing that could not be read

	isLegible bool // the votes can be believed
	isWrong   bool // the font's own map cannot be
}

func (s *speller) votesOf(g *content.Glyph) *fontVotes {
	if run := &s.scene.Runs[g.Run]; run.Mode != content.InvisibleMode {
		return s.fonts[run.Font]
	}
	return nil
}

func (s *speller) look(ctx context.Context, r *Reader, drawing Drawing) error {
	const leastConfidence = 0.8
	if err := r.Ready(); err != nil {
		return err
	}
	page, toPixels, err := drawing()
	if err != nil {
		return err
	}
	toPage, _ := toPixels.Invert()
	reading, err := r.scan(ctx, s.cutOut(page, toPixels), toPage, s.scene.Page)
	if err != nil {
		return err
	}
	for _, area := range reading.Unread {
		for _, g := range s.glyphsIn(area.Quad.Transform(toPage)) {
			s.votesOf(g).unread++
		}
	}
	var unevenWords []ocr.Word
	for _, word := range reading.Words {
		glyphs, letters := s.glyphsIn(word.Quad().Transform(toPage)), strings.Split(word.Text, "")
		switch {
		case word.Confidence < leastConfidence:
		case len(glyphs) != len(letters):
			unevenWords = append(unevenWords, word)
		default:
			for i, g := range glyphs {
				s.votesOf(g).add(g.Glyph, letters[i])
			}
		}
	}
	for _, word := range unevenWords {
		s.solve(s.glyphsIn(word.Quad().Transform(toPage)), word.Text)
	}
	return nil
}

// cutOut returns the drawing with all but the suspect glyphs left white.
func (s *speller) cutOut(page *image.RGBA, toPixels geom.Matrix) *image.Gray {
	const overhang = 0.15 // ems
	sheet := image.NewGray(page.Rect)
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	whole := geom.Rect{X1: float64(page.Rect.Dx()), Y1: float64(page.Rect.Dy())}
	for i := range s.scene.Runs {
		run, box := &s.scene.Runs[i], geom.Nowhere()
		for n := run.First; n < run.Last && s.votesOf(&s.scene.Glyphs[n]) != nil; n++ {
			box = box.Union(s.scene.Quad(&s.scene.Glyphs[n]).Bounds())
		}
		if box.Empty() {
			continue
		}
		b := box.Grow(overhang * run.Size).Quad().Transform(toPixels).Bounds().Intersect(whole)
		for y := int(b.Y0); !b.Empty() && y < int(math.Ceil(b.Y1)); y++ {
			for x := int(b.X0); x < int(math.Ceil(b.X1)); x++ {
				rgb := page.Pix[page.PixOffset(x, y):]
				sheet.Pix[y*sheet.Stride+x] = uint8((77*int(rgb[0]) + 150*int(rgb[1]) + 29*int(rgb[2])) >> 8)
			}
		}
	}
	return sheet
}

// glyphsIn returns the suspect glyphs that put ink in the box of a word, in the order in which it reads.
func (s *speller) glyphsIn(box geom.Quad) (glyphs []*content.Glyph) {
	const slack = 0.15 // of its height: a full stop has its ink at one side of its advance
	along := box[1].Sub(box[0])
	margin := slack * heightOf(box) / along.Len()
	for _, i := range s.scene.GlyphsIn(box.Part(geom.Rect{X0: -margin, Y0: -slack, X1: 1 + margin, Y1: 1 + slack})) {
		g := &s.scene.Glyphs[i]
		if s.votesOf(g) != nil && !s.scene.Runs[g.Run].Font.IsBlank(g.Glyph) {
			glyphs = append(glyphs, g)
		}
	}
	slices.SortStableFunc(glyphs, func(a, b *content.Glyph) int {
		return cmp.Compare(a.Origin.Dot(along), b.Origin.Dot(along))
	})
	return glyphs
}

// solve learns the one glyph of a word that is not yet known, such as a ligature.
func (s *speller) solve(glyphs []*content.Glyph, text string) {
	const longestLigature = 3
	var known [2]string // before it and after it
	var unknown []*content.Glyph
	for _, g := range glyphs {
		letter, _ := s.votesOf(g).winner(g.Glyph)
		if letter == "" {
			unknown = append(unknown, g)
		}
		known[min(len(unknown), 1)] += letter
	}
	rest, starts := strings.CutPrefix(text, known[0])
	rest, ends := strings.CutSuffix(rest, known[1])
	if len(unknown) == 1 && starts && ends && rest != "" && len(rest) <= longestLigature {
		s.votesOf(unknown[0]).add(unknown[0].Glyph, rest)
	}
}

func (f *fontVotes) add(g *font.Glyph, letter string) {
	if f.votes[g] == nil {
		f.votes[g] = map[string]int{}
	}
	f.votes[g][letter]++
	f.read++
}

func (f *fontVotes) winner(g *font.Glyph) (letter string, votes int) {
	for _, other := range slices.Sorted(maps.Keys(f.votes[g])) {
		if f.votes[g][other] > votes {
			letter, votes = other, f.votes[g][other]
		}
	}
	return letter, votes
}

// decide weighs the votes. Another script is read as now one Latin letter and now another, or not at all.
func (f *fontVotes) decide(wasDrawn bool) {
	const leastUnanimity, mostUnread = 0.9, 0.2
	won, mapped, confirmed := 0, 0, 0
	for g, votes := range f.votes {
		_, most := f.winner(g)
		won += most
		if !g.Unreadable {
			mapped, confirmed = mapped+most, confirmed+votes[g.Text]
		}
	}
	isUnread := !wasDrawn || float64(f.unread) > mostUnread*float64(f.read)
	f.isLegible = !isUnread && float64(won) >= leastUnanimity*float64(f.read)
	f.isWrong = 2*confirmed < mapped || isUnread && confirmed == 0
}

// respell returns a glyph with the text that it was read as.
func (f *fontVotes) respell(g *content.Glyph, face *font.Font) *font.Glyph {
	letter, _ := f.winner(g.Glyph)
	isInDoubt := f.isWrong || g.Unreadable || isPrivate(g) && letter != ""
	respelt := *g.Glyph
	switch {
	case !isInDoubt:
		return g.Glyph
	case face.IsBlank(g.Glyph):
		respelt.Text, respelt.Space, respelt.Unreadable = " ", true, false
	case f.isLegible && letter != "":
		respelt.Text, respelt.Space, respelt.Unreadable = letter, false, false
	default:
		respelt.Text, respelt.Space, respelt.Unreadable = "", false, true
	}
	return &respelt
}
