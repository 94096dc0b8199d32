package fontprune

import (
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/program"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/standard"
)

// Charstring operators (Adobe Technical Note 5177; Adobe Type 1 Font Format, chapter 6). Those of two
// bytes are 1200 plus the second.
const (
	opHStem         = 1
	opVStem         = 3
	opCallSubr      = 10
	opReturn        = 11
	opEscape        = 12
	opEndChar       = 14
	opHStemHM       = 18
	opHintMask      = 19
	opCounterMask   = 20
	opVStemHM       = 23
	opCallGSubr     = 29
	opDotSection    = 1200
	opSeac          = 1206
	opDiv           = 1212
	opCallOtherSubr = 1216
	opPop           = 1217
	opFirstFlex     = 1234
)

const (
	maxCallDepth = 16
	maxSteps     = 1 << 25 // in one program; the largest CJK fonts take less
)

// subroutines records which of a set are called.
type subroutines struct {
	code [][]byte
	bias int
	used map[int]bool
}

func type2Subroutines(code [][]byte) *subroutines {
	s := &subroutines{code: code, bias: 32768, used: map[int]bool{}}
	if len(code) < 1240 {
		s.bias = 107
	} else if len(code) < 33900 {
		s.bias = 1131
	}
	return s
}

// pruned returns the set with each uncalled subroutine made a bare return, so that numbers stand.
func (s *subroutines) pruned() [][]byte {
	code := make([][]byte, len(s.code))
	for i := range code {
		if code[i] = s.code[i]; !s.used[i] {
			code[i] = []byte{opReturn}
		}
	}
	return code
}

// tracer follows charstrings far enough to learn which subroutines and other glyphs they draw with.
type tracer struct {
	type1         bool
	local, global *subroutines
	steps         int

	stack, results []int // results are those of a Type 1 OtherSubr
	stems          int
	ended          bool
	parts          []string
}

// trace returns the names of the base and accent, if the glyph is built from two others.
func (t *tracer) trace(code []byte) ([]string, error) {
	t.stack, t.results, t.stems, t.ended, t.parts = t.stack[:0], nil, 0, false, nil
	err := t.run(code, 0)
	return t.parts, err
}

func (t *tracer) run(code []byte, depth int) error {
	for len(code) > 0 && !t.ended {
		if t.steps++; t.steps > maxSteps || depth > maxCallDepth {
			return program.ErrDamaged
		}
		if n, size := program.CharStringNumber(code); size > 0 {
			if t.type1 && code[0] == 255 {
				n = int(int32(program.U32(code, 1)))
			}
			t.stack, code = append(t.stack, n), code[size:]
			continue
		}
		op := int(code[0])
		if code = code[1:]; op == opEscape && len(code) > 0 {
			op, code = 1200+int(code[0]), code[1:]
		}
		if op == opReturn {
			return nil
		}
		if err := t.operate(op, depth); err != nil {
			return err
		}
		if !t.type1 && (op == opHintMask || op == opCounterMask) {
			code = code[min(len(code), (t.stems+7)/8):]
		}
	}
	return nil
}

func (t *tracer) operate(op, depth int) error {
	switch {
	case op == opCallSubr:
		return t.call(t.local, depth)
	case op == opCallGSubr && !t.type1:
		return t.call(t.global, depth)
	case op == opDiv:
		if divisor, dividend := t.pop(), t.pop(); divisor != 0 {
			t.stack = append(t.stack, dividend/divisor)
		} else {
			t.stack = append(t.stack, 0)
		}
		return nil
	case op == opCallOtherSubr && t.type1:
		t.pop()
		t.results = nil
		for range min(t.pop(), len(t.stack)) {
			t.results = append(t.results, t.pop())
		}
		return nil
	case op == opPop && t.type1:
		t.stack = append(t.stack, pop(&t.results))
		return nil
	case op == opSeac && t.type1, op == opEndChar && !t.type1 && len(t.stack) >= 4:
		names := standard.List(standard.Encoding)
		t.parts, t.ended = []string{names.At(t.pop()), names.At(t.pop())}, true
	case op == opEndChar:
		t.ended = true
	case op == opHStem, op == opVStem, op == opHStemHM, op == opVStemHM, op == opHintMask, op == opCounterMask:
		t.stems += len(t.stack) / 2
	case op > opDotSection && op < opFirstFlex && !t.type1:
		return errUnsupported // arithmetic, which could compute a subroutine's number
	}
	t.stack = t.stack[:0]
	return nil
}

func (t *tracer) call(set *subroutines, depth int) error {
	i := t.pop() + set.bias
	if i < 0 || i >= len(set.code) {
		return program.ErrDamaged
	}
	set.used[i] = true
	return t.run(set.code[i], depth+1)
}

func (t *tracer) pop() int { return pop(&t.stack) }

func pop(stack *[]int) (n int) {
	if last := len(*stack) - 1; last >= 0 {
		n, *stack = (*stack)[last], (*stack)[:last]
	}
	return n
}
