package font

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// typicalWidth is that of a letter, in ems.
const typicalWidth = 0.55

// A reading is a convention for what codes mean. It gives "" for a code outside it.
type reading func(code int) string

func codeAsLatin(code int) string { return standard.Text(standard.List(standard.WinAnsi).At(code)) }

func codeAsUnicode(code int) string { return usable(string(rune(code))) }

// asciiFrom reads glyphs that are numbered in ASCII's order, with the space at this number.
func asciiFrom(space int) reading {
	return func(code int) string {
		if r := code - space + ' '; ' ' <= r && r <= '~' {
			return string(rune(r))
		}
		return ""
	}
}

// macGlyphOrder reads glyph numbers in the order with which most TrueType fonts begin. From its
// no-break space onwards, fonts differ.
func macGlyphOrder(gid int) string {
	const space, noBreakSpace = 3, 172
	if gid < space || gid >= noBreakSpace {
		return ""
	}
	return standard.Text(standard.List(standard.MacGlyphOrder).At(gid))
}

// texReading reads the bitmap fonts of TeX, whose two text encodings keep ligatures, accents and
// dashes among the control codes.
func texReading(e evidence) reading {
	uses := func(low, high int) bool {
		return slices.ContainsFunc(e, func(at sample) bool { return low <= at.code && at.code <= high })
	}
	low := []rune("ΓΔΘΛΞΠΣΥΦΨΩﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ")
	cork := !uses(11, 15) && (uses(27, 31) || uses(16, 17) && !uses(18, 19) || uses(21, 21) || uses(128, 255))
	if cork {
		low = []rune("`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—\u200c0ıȷﬀﬁﬂﬃﬄ")
	}
	fixedPitch := !slices.ContainsFunc(e, func(at sample) bool { return at.width != e[0].width })
	return func(code int) string {
		if code < len(low) {
			return string(low[code])
		}
		if i := strings.IndexRune(`"\{|`, rune(code)); i >= 0 && !cork && !fixedPitch {
			return string([]rune("”“–—")[i])
		}
		return codeAsLatin(code)
	}
}

// trailingNumber reads the number in a glyph name such as a65, G41 or C0065, or returns -1.
func trailingNumber(name string, base int) int {
	digits := name[len(strings.TrimRight(name, "0123456789")):]
	if base == 16 {
		if len(name) > len("G41") {
			return -1
		}
		digits = name[max(0, len(name)-2):]
	}
	n, err := strconv.ParseUint(digits, base, 16)
	if err != nil {
		return -1
	}
	return int(n)
}

// evidence is the widths of the codes that a font uses, in code order. In nearly every Latin face
// the same letters are narrow and wide, so widths can confirm or refute a reading.
type evidence []sample

type sample struct {
	code  int
	width float64
}

type verdict int

const (
	refuted verdict = iota
	undecided
	confirmed
)

func (e evidence) first() int {
	if len(e) == 0 {
		return -1
	}
	return e[0].code
}

// sequential reports whether the codes look like serial numbers, given out as glyphs were first used.
func (e evidence) sequential() bool {
	const wholeAlphabet = 90
	if len(e) == 0 || e.first() > '!' || e.first() >= ' ' && len(e) >= wholeAlphabet {
		return false
	}
	gaps := e[len(e)-1].code - e.first() + 1 - len(e)
	return gaps <= 1+len(e)/10
}

// best returns the first reading that the widths confirm, or nil.
func (e evidence) best(readings ...reading) reading {
	for _, read := range readings {
		if e.check(read) == confirmed {
			return read
		}
	}
	return nil
}

// check correlates the widths with those that the reading's letters have in a serif and a sans face.
func (e evidence) check(read reading) verdict {
	var actual, expected []float64
	for _, at := range e {
		text := read(at.code)
		sans, ok := standard.Width(standard.Helvetica, text)
		if serif, _ := standard.Width(standard.Times, text); ok && (text <= "z" || "À" <= text && text <= "ÿ") {
			actual, expected = append(actual, math.Abs(at.width)), append(expected, sans+serif)
		}
	}
	const fewest, alphabet = 5, 52
	if len(actual) < min((len(e)+1)/2, alphabet) {
		return refuted
	}
	r := correlation(actual, expected)
	if len(actual) < fewest || math.IsNaN(r) {
		return undecided
	}
	// Student's t: with few letters, only a very close fit is more than chance.
	const closeFit, poorFit, significantT = 0.75, 0.5, 4.5
	switch t := r * math.Sqrt(float64(len(actual)-2)/max(1-r*r, 1e-9)); {
	case r >= closeFit && t >= significantT:
		return confirmed
	case r < poorFit:
		return refuted
	}
	return undecided
}

// correlation is Pearson's r. It is NaN if either side is constant.
func correlation(xs, ys []float64) float64 {
	var sx, sy, sxx, syy, sxy float64
	for i := range xs {
		x, y := xs[i]-xs[0], ys[i]-ys[0]
		sx, sy, sxx, syy, sxy = sx+x, sy+y, sxx+x*x, syy+y*y, sxy+x*y
	}
	n := float64(len(xs))
	return (n*sxy - sx*sy) / math.Sqrt((n*sxx-sx*sx)*(n*syy-sy*sy))
}
