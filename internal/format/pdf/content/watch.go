package content

// What it takes for filled shapes to count as letters. Boxes, arrows and bullets are simpler or fewer.
const (
	LetterPoints = 8 // in the flattened outline of one letter
	LeastLetters = 3
)

// graphicsWatch notices, without building any path, that an AsNeeded page needs Graphics.
type graphicsWatch struct {
	on, tripped bool
	points      int // at most this many are in the current subpath
	pending     int // subpaths of the current path that may be letters
	letters     int // those of them that were filled
}

// needGraphics stops an AsNeeded page, so that it is interpreted again in full.
func (in *Interpreter) needGraphics() {
	if in.watch.on && in.budget >= 0 {
		in.watch.tripped, in.budget = true, -1
	}
}

// watchPath stands in for pathOperator where graphics are not recorded.
func (in *Interpreter) watchPath(name []byte) bool {
	w := &in.watch
	switch string(name) {
	case "m":
		w.beginSubpath(1)
	case "re":
		w.beginSubpath(5)
	case "l", "h":
		w.points++
	case "c", "v", "y":
		w.points += LetterPoints
	case "f", "F", "f*", "B", "B*", "b", "b*":
		if name[0] == 'b' { // it closes the subpath first
			w.points++
		}
		w.beginSubpath(0)
		w.letters, w.pending = w.letters+w.pending, 0
		if w.letters >= LeastLetters {
			in.needGraphics()
		}
	case "S", "s", "n":
		w.points, w.pending = 0, 0
	default:
		return false
	}
	return true
}

func (w *graphicsWatch) beginSubpath(points int) {
	if w.points >= LetterPoints {
		w.pending++
	}
	w.points = points
}
