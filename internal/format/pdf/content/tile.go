package content

import (
	"math"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// Tile is a pattern's cell or a soft mask's group: Paints[First:Last].
type Tile struct {
	First, Last int32
	Text        bool // it also draws glyphs
	Used        bool // something is painted with it, or through it
	Repeats     bool // the page has room for several copies
	// A pattern repeats by Step, from Origin, in the space that Matrix takes to the page.
	Matrix, Inverse geom.Matrix
	Origin, Step    geom.Point
	Luminosity      bool // a mask's opacity is its lightness

	bounds geom.Rect // of the copy that was interpreted
	inline bool      // a fill has shown just that copy, so it counts as drawn like a form
}

// Aside reports whether the stream shows only through what is painted with its Tile.
func (s *Stream) Aside() bool { return s.Tile != nil && !s.Tile.inline }

type tileKey struct {
	stream cos.Identity
	matrix geom.Matrix
	ink    Ink
}

// patternTile interprets a pattern's cell. Of its copies it takes the one at the
// middle of the page, so that a cell as large as the page is where it shows.
func (in *Interpreter) patternTile(pattern cos.Value, ink Ink) *Tile {
	matrix := pattern.Key("Matrix").Matrix().Then(in.scene.Streams[in.stream].Matrix)
	inverse, _ := matrix.Invert()
	box := pattern.Key("BBox").Rect()
	tile := Tile{Matrix: matrix, Inverse: inverse, Step: geom.Point{X: pattern.Key("XStep").Float(), Y: pattern.Key("YStep").Float()}}
	target := in.scene.Page.CropBox
	if clip := in.gs.style.Clip; clip != nil && !clip.Limit.Intersect(target).Empty() {
		target = clip.Limit.Intersect(target)
	}
	away := inverse.Apply(target.Centre()).Sub(box.Centre())
	shift := geom.Point{X: nearestMultiple(away.X, tile.Step.X), Y: nearestMultiple(away.Y, tile.Step.Y)}
	tile.Origin = geom.Point{X: box.X0, Y: box.Y0}.Add(shift)
	cell := initialState(geom.Translate(shift.X, shift.Y).Then(matrix))
	tile.bounds = box.Quad().Transform(cell.ctm).Bounds()
	tile.Repeats = math.Abs(tile.Step.X*tile.Step.Y*matrix.Det()) < in.scene.Page.CropBox.Area()/2
	if pattern.Key("PaintType").Int() == 2 {
		cell.style.Fill.Colour, cell.style.Stroke.Colour = ink.Colour, ink.Colour
	}
	return in.tile(pattern, cell, tile)
}

func (in *Interpreter) maskTile(mask cos.Value) *Tile {
	group := mask.Key("G")
	if group.Kind() != cos.KindStream {
		return nil
	}
	cell := initialState(group.Key("Matrix").Matrix().Then(in.gs.ctm))
	return in.tile(group, cell, Tile{Luminosity: mask.Key("S").Name() == "Luminosity"})
}

func (in *Interpreter) tile(stream cos.Value, cell state, tile Tile) *Tile {
	key := tileKey{stream.Identity(), cell.ctm, cell.style.Fill}
	if known, ok := in.tiles[key]; ok {
		return known
	}
	if in.tiles == nil {
		in.tiles = map[tileKey]*Tile{}
	}
	in.tiles[key] = nil // a cell that paints with itself gets no pattern
	outer, runs := in.gs, len(in.scene.Runs)
	in.gs, tile.First = cell, int32(len(in.scene.Paints))
	in.runObject(Stream{Role: Cell, Object: stream, Tile: &tile})
	in.gs, tile.Last, tile.Text = outer, int32(len(in.scene.Paints)), len(in.scene.Runs) > runs
	in.tiles[key] = &tile
	if tile.Text { // which copy of it is read depends on the clipping path
		in.needGraphics()
	}
	return &tile
}

func nearestMultiple(x, step float64) float64 {
	if step == 0 {
		return 0
	}
	return math.Round(x/step) * step
}

// fillsWithOneCell reports whether filling shape only shows the cell that was just
// interpreted, whole and once. Some producers draw pictures and whole pages that way.
func (in *Interpreter) fillsWithOneCell(shape Shape) bool {
	style, tile := &in.gs.style, in.gs.style.Fill.Tile
	if tile == nil || tile.Used || int(tile.Last) != len(in.scene.Paints) || in.off || in.scene.Streams[in.stream].Aside() ||
		!shape.IsRect || style.Fill.Alpha*style.GroupAlpha < 1 || style.Blend != "" || style.Mask != nil {
		return false
	}
	filled, cell := shape.Bounds.Intersect(in.scene.Page.CropBox), tile.bounds.Intersect(in.scene.Page.CropBox)
	if style.Clip != nil {
		filled = filled.Intersect(style.Clip.Limit)
	}
	return (style.Clip == nil || style.Clip.Plain) && filled.Grow(1).Encloses(cell) && cell.Grow(1).Encloses(filled)
}

func (s *Style) useTiles() {
	for _, tile := range [...]*Tile{s.Fill.Tile, s.Stroke.Tile, s.Mask} {
		if tile != nil {
			tile.Used = true
		}
	}
}
