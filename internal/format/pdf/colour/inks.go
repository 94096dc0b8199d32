package colour

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// inks is a Separation or DeviceN space, shown through its alternate.
type inks struct {
	full      []float64
	tint      function
	alternate Space
}

func loadInks(v cos.Value, alternate Space) Space {
	names := v.Index(1).List()
	if len(names) == 0 || len(names) > maxColorants {
		return colourless(0)
	}
	if !slices.ContainsFunc(names, func(name cos.Value) bool { return name.Name() != "None" }) {
		return None{colourless(len(names))}
	}
	s := &inks{slices.Repeat([]float64{1}, len(names)), loadFunction(v.Index(3)), alternate}
	if v.Index(1).Name() == "All" { // every ink at once, whatever the alternate says
		s.tint, s.alternate = func(in []float64) []float64 { return []float64{1 - in[0]} }, Gray
	}
	if s.tint == nil {
		return colourless(len(names))
	}
	return s
}

func (s *inks) Components() int    { return len(s.full) }
func (s *inks) Initial() []float64 { return s.full }

func (s *inks) RGB(c []float64) (RGB, bool) {
	if len(c) < len(s.full) {
		return RGB{}, false
	}
	return s.alternate.RGB(s.tint(c[:len(s.full)]))
}
