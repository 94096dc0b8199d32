package sight

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
)

// canvas answers what each paint of a scene does at a point.
type canvas struct {
	scene    *content.Scene
	pictures *Pictures
	problems *[]string
	shapes
	grid

	focus   geom.Quad // the word in hand, over which images are examined as a whole
	patches map[*content.Placement]raster.Patch
	decoded map[*content.Placement]*picture
	depth   int // of patterns and masks
}

func newCanvas(scene *content.Scene, pictures *Pictures, problems *[]string) canvas {
	c := canvas{scene: scene, pictures: pictures, problems: problems, shapes: shapes{scene: scene}}
	c.grid = newGrid(scene)
	return c
}

func (c *canvas) problem(text string) {
	if !slices.Contains(*c.problems, text) {
		*c.problems = append(*c.problems, text)
	}
}

func (c *canvas) lookAt(area geom.Quad) {
	c.focus = area
	clear(c.patches)
}

// picture returns a decoded image, or reports why it cannot and returns nil.
func (c *canvas) picture(image *content.Placement) *picture {
	found, ok := c.decoded[image]
	if !ok {
		var err error
		if found, err = c.pictures.decode(image.Value); err != nil {
			c.problem(err.Error())
		}
		if c.decoded == nil {
			c.decoded, c.patches = map[*content.Placement]*picture{}, map[*content.Placement]raster.Patch{}
		}
		c.decoded[image] = found
	}
	return found
}

// patch examines an area of the page in one image. An image that cannot be
// decoded, which is reported, passes for a picture of something.
func (c *canvas) patch(image *content.Placement, area geom.Quad) raster.Patch {
	if found := c.picture(image); found != nil {
		return found.Patch(area.Transform(image.Inverse))
	}
	return raster.Patch{Mean: white, Opaque: !raster.HasMask(image.Value)}
}

// coat is a layer of paint at one point.
type coat struct {
	colour          colour.RGB
	alpha, ownAlpha float32 // with and without that of its transparency group
	blend           string
	varied          bool
}

func (c *canvas) coatOf(ink *content.Ink, style *content.Style, at geom.Point) coat {
	result := coat{colour: ink.Colour, ownAlpha: ink.Alpha, blend: style.Blend, varied: ink.Varied}
	if ink.None {
		return coat{}
	}
	if ink.Tile != nil {
		cell := c.tileAt(ink.Tile, wrap(ink.Tile, at))
		result.colour, result.varied, result.ownAlpha = cell.colour, cell.varied, ink.Alpha*cell.alpha
	}
	if mask := style.Mask; mask != nil {
		through := c.tileAt(mask, at)
		if mask.Luminosity {
			through.alpha *= through.colour.Luminance()
		}
		if mask.Text || through.varied { // it lets something through somewhere
			through.alpha = 0.5
		}
		result.ownAlpha *= through.alpha
	}
	if result.alpha = result.ownAlpha * style.GroupAlpha; result.blend == "" {
		result.blend = style.GroupBlend
	}
	return result
}

// coatAt returns what a paint puts on a point in the given core of a glyph.
func (c *canvas) coatAt(p *content.Paint, core geom.Quad, at geom.Point) coat {
	clip := p.Style.Clip
	if c.work++; !p.Bounds.Contains(at) || clip != nil && clip.Text || !c.touches(p, at) || !c.insideClip(clip, at) {
		return coat{}
	}
	if p.Kind != content.Image {
		return c.coatOf(p.Ink(), p.Style, at)
	}
	patch, known := c.patches[p.Image]
	if c.depth > 0 || !known {
		patch = c.patch(p.Image, c.focus)
		c.patches[p.Image] = patch
	}
	if !patch.Solid && patch.Mean.Luminance() < 0.55 && !patch.Clear { // a box may cover part of the word
		if part := c.patch(p.Image, core.Part(geom.Rect{X0: -0.4, X1: 1.4, Y1: 1})); isBlot(part) {
			patch = part
		}
	}
	return c.imageCoat(p, patch, at)
}

func (c *canvas) imageCoat(p *content.Paint, patch raster.Patch, at geom.Point) coat {
	ink := content.Ink{Colour: patch.Mean, Alpha: p.Style.Fill.Alpha, Varied: !patch.Solid && !patch.Clear}
	if p.Image.Key("ImageMask").Bool() {
		ink.Colour = p.Style.Fill.Colour
	}
	if patch.Clear {
		ink.Alpha = 0
	} else if !patch.Opaque {
		ink.Alpha, ink.Varied = ink.Alpha/4, true
	}
	return c.coatOf(&ink, p.Style, at)
}

// wrap moves a point into the copy of a pattern's cell that was interpreted.
func wrap(tile *content.Tile, at geom.Point) geom.Point {
	within := func(x, step float64) float64 {
		if step = math.Abs(step); step == 0 {
			return x
		}
		return x - step*math.Floor(x/step)
	}
	p := tile.Inverse.Apply(at).Sub(tile.Origin)
	return tile.Matrix.Apply(tile.Origin.Add(geom.Point{X: within(p.X, tile.Step.X), Y: within(p.Y, tile.Step.Y)}))
}

// tileAt composes the paints of a pattern cell or soft mask at a point.
func (c *canvas) tileAt(tile *content.Tile, at geom.Point) coat {
	var result coat
	if c.depth >= 3 {
		return coat{varied: true, alpha: 0.5}
	}
	c.depth++
	defer func() { c.depth-- }()
	c.work += int(tile.Last - tile.First)
	for i := tile.First; i < tile.Last && !c.exhausted(); i++ {
		if layer := c.coatAt(&c.scene.Paints[i], c.focus, at); layer.alpha > 0 {
			result.alpha += layer.alpha * (1 - result.alpha)
			layer.alpha /= result.alpha
			result.colour, result.varied = layer.over(result.colour), result.varied || layer.varied
		}
	}
	return result
}

// over paints the coat on a backdrop (ISO 32000-2, 11.3.5).
func (c coat) over(backdrop colour.RGB) colour.RGB {
	for i, under := range backdrop {
		backdrop[i] += c.alpha * (blend(c.blend, under, c.colour[i]) - under)
	}
	return backdrop
}

// hides reports whether nothing can be made out through the coat.
func (c coat) hides() bool { return c.over(black).Distance(c.over(white)) < darkContrast }

func blend(mode string, under, over float32) float32 {
	switch mode {
	case "Multiply":
		return under * over
	case "Screen":
		return under + over - under*over
	case "Darken":
		return min(under, over)
	case "Lighten":
		return max(under, over)
	case "Difference", "Exclusion":
		return under + over - 2*under*over
	case "HardLight":
		if over <= 0.5 {
			return under * 2 * over
		}
		return blend("Screen", under, 2*over-1)
	case "Overlay", "SoftLight", "ColorDodge", "ColorBurn", "Hue", "Saturation", "Color":
		return under // these leave black and white as they are
	}
	return over
}
