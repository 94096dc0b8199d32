package content

import (
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

func (in *Interpreter) stateOperator(name []byte) bool {
	switch string(name) {
	case "q":
		if in.saved = append(in.saved, in.gs); len(in.saved) > maxSaves {
			in.exceed(fmt.Sprintf("%d nested graphics states", maxSaves))
		}
	case "Q":
		in.restore()
	case "cm":
		in.shift = openShift{Shift{Source: in.op, First: int32(len(in.scene.Runs)), Matrix: in.matrix(), Outer: in.gs.ctm}, in.progress()}
		in.gs.ctm = in.shift.Matrix.Then(in.gs.ctm)
	case "gs":
		in.applyParameters(in.resource("ExtGState", in.name(1)))
	case "scn":
		in.setColour(false)
	case "SCN":
		in.setColour(true)
	default:
		return in.graphics && in.lookOperator(name)
	}
	return true
}

// lookOperator handles what changes nothing but colours and strokes.
func (in *Interpreter) lookOperator(name []byte) bool {
	stroking := len(name) > 0 && name[0] < 'a'
	switch string(name) {
	case "g", "G":
		in.setDeviceColour(stroking, colour.Gray)
	case "rg", "RG":
		in.setDeviceColour(stroking, colour.DeviceRGB)
	case "k", "K":
		in.setDeviceColour(stroking, colour.CMYK)
	case "sc", "SC":
		in.setColour(stroking)
	case "cs", "CS":
		space := in.library.space(in.colourSpace(in.name(1)))
		*in.space(stroking) = space
		in.setInk(stroking, space, space.Initial())
	case "w":
		in.restyle().Pen.Width = in.number(1)
	case "J":
		in.restyle().Pen.Capped = in.number(1) != 0
	case "d":
		in.restyle().Pen.Sparse = isSparse(in.numbers(nil, max(len(in.operands)-1, 0)))
	default:
		return false
	}
	return true
}

func (in *Interpreter) restore() {
	if len(in.saved) == in.floor {
		stream := &in.scene.Streams[in.stream]
		stream.StrayRestores = append(stream.StrayRestores, in.op)
		return
	}
	if in.shift.since.saves == len(in.saved) {
		if in.shift.Last = int32(len(in.scene.Runs)); in.graphics && in.shift.since == in.progress() {
			in.scene.Shifts = append(in.scene.Shifts, in.shift.Shift)
		}
		in.shift = openShift{}
	}
	in.gs, in.saved = in.saved[len(in.saved)-1], in.saved[:len(in.saved)-1]
}

// openShift is the last cm operator. It is a Shift if Q undoes it before anything but text is drawn.
type openShift struct {
	Shift
	since progress
}

type progress struct{ saves, paints, subpaths, streams int }

func (in *Interpreter) progress() progress {
	return progress{len(in.saved), len(in.scene.Paints), len(in.scene.Subpaths), len(in.scene.Streams)}
}

// numbers appends the numbers among the first n operands.
func (in *Interpreter) numbers(out []float64, n int) []float64 {
	for _, t := range in.operands[:n] {
		if t.Kind == cos.TokenNumber {
			out = append(out, t.Number)
		}
	}
	return out
}

// isSparse reports whether a dash pattern leaves too much bare to hide anything.
func isSparse(dashes []float64) bool {
	var on, off float64
	for i := range 2 * len(dashes) {
		if i%2 == 0 {
			on += dashes[i%len(dashes)]
		} else {
			off += dashes[i%len(dashes)]
		}
	}
	return off > on/2
}

func (in *Interpreter) colourSpace(name []byte) cos.Value {
	if named := in.resource("ColorSpace", name); !named.IsNull() {
		return named
	}
	return in.scene.Page.Doc().New(cos.Name(name))
}

func (in *Interpreter) space(stroking bool) *colour.Space {
	if stroking {
		return &in.gs.strokeSpace
	}
	return &in.gs.fillSpace
}

func (in *Interpreter) ink(stroking bool) *Ink {
	if stroking {
		return &in.gs.style.Stroke
	}
	return &in.gs.style.Fill
}

func (in *Interpreter) setDeviceColour(stroking bool, space colour.Device) {
	*in.space(stroking) = space
	in.setColour(stroking)
}

func (in *Interpreter) setColour(stroking bool) {
	space := *in.space(stroking)
	in.components = in.numbers(in.components[:0], len(in.operands))
	name := in.name(1)
	if patterns, ok := space.(colour.Pattern); ok && patterns.Base != nil {
		space = patterns.Base
	}
	if in.graphics {
		in.setInk(stroking, space, in.components)
	}
	if name != nil {
		in.setPattern(stroking, in.resource("Pattern", name))
	}
}

func (in *Interpreter) setInk(stroking bool, space colour.Space, components []float64) {
	rgb, known := space.RGB(components)
	_, none := space.(colour.None)
	ink := in.ink(stroking)
	if next := (Ink{Colour: rgb, Alpha: ink.Alpha, Varied: !known, None: none}); next != *ink {
		in.restyle()
		*ink = next
	}
}

func (in *Interpreter) setPattern(stroking bool, pattern cos.Value) {
	ink := *in.ink(stroking)
	if pattern.Kind() == cos.KindStream {
		ink.Tile, ink.Varied = in.patternTile(pattern, ink), false
	} else if in.graphics {
		ink = shadingInk(pattern.Key("Shading"), ink.Alpha)
	}
	in.restyle()
	*in.ink(stroking) = ink
}

func shadingInk(shading cos.Value, alpha float32) Ink {
	mean, uniform, ok := colour.Shading(shading)
	return Ink{Colour: mean, Alpha: alpha, Varied: !ok || !uniform}
}

// applyParameters applies a graphics state parameter dictionary.
func (in *Interpreter) applyParameters(parameters cos.Value) {
	if face := parameters.Key("Font"); face.Len() == 2 {
		in.gs.face, in.gs.size = in.library.font(face.Index(0)), face.Index(1).Float()
	}
	if mask := parameters.Key("SMask"); !mask.IsNull() {
		tile := in.maskTile(mask)
		in.restyle().Mask = tile
	}
	if !in.graphics {
		return
	}
	style := in.restyle()
	style.Fill.Alpha = opacity(parameters.Key("ca"), style.Fill.Alpha)
	style.Stroke.Alpha = opacity(parameters.Key("CA"), style.Stroke.Alpha)
	style.Pen.Width = parameters.Key("LW").FloatOr(style.Pen.Width)
	if lineCap := parameters.Key("LC"); lineCap.IsNumber() {
		style.Pen.Capped = lineCap.Int() != 0
	}
	if dash := parameters.Key("D"); !dash.IsNull() {
		style.Pen.Sparse = isSparse(dash.Index(0).Floats())
	}
	if modes := parameters.Key("BM").List(); len(modes) > 0 {
		style.Blend = blendMode(modes[0])
	}
}

func opacity(v cos.Value, fallback float32) float32 {
	return float32(min(max(v.FloatOr(float64(fallback)), 0), 1))
}

func blendMode(v cos.Value) string {
	if name := v.Name(); !strings.EqualFold(name, "Normal") && name != "Compatible" {
		return name
	}
	return ""
}
