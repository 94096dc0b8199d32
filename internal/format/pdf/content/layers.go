package content

import "github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"

// layers is the set of optional content groups that are off when the file is
// opened (ISO 32000-2, 8.11).
type layers map[int]bool

func readLayers(properties cos.Value) layers {
	off, config := layers{}, properties.Key("D")
	for _, group := range properties.Key("OCGs").Items() {
		off[group.Number()] = config.Key("BaseState").Name() == "OFF"
	}
	for _, group := range config.Key("ON").Items() {
		off[group.Number()] = false
	}
	for _, group := range config.Key("OFF").Items() {
		off[group.Number()] = true
	}
	for _, group := range properties.Key("OCGs").Items() {
		if group.Key("Usage").Key("View").Key("ViewState").Name() == "OFF" {
			off[group.Number()] = true
		}
	}
	delete(off, 0)
	return off
}

// hide reports whether a group or membership dictionary switches its content off.
func (l layers) hide(oc cos.Value) bool {
	if oc.Key("Type").Name() != "OCMD" {
		return l[oc.Number()]
	}
	if expression := oc.Key("VE"); expression.Kind() == cos.KindArray {
		budget := 1000
		return !l.holds(expression, &budget)
	}
	var on, off bool
	for _, group := range oc.Key("OCGs").List() {
		if !group.IsNull() {
			on, off = on || !l[group.Number()], off || l[group.Number()]
		}
	}
	switch oc.Key("P").Name() {
	case "AllOn":
		return off
	case "AnyOff":
		return on && !off
	case "AllOff":
		return on
	}
	return off && !on
}

func (l layers) holds(expression cos.Value, budget *int) bool {
	if *budget--; expression.Kind() != cos.KindArray || *budget < 0 {
		return !l[expression.Number()]
	}
	all, some := true, false
	for i := 1; i < expression.Len(); i++ {
		holds := l.holds(expression.Index(i), budget)
		all, some = all && holds, some || holds
	}
	switch expression.Index(0).Name() {
	case "And":
		return all
	case "Not":
		return !some
	}
	return some
}
