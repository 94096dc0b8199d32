package colour

import (
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// Limits on a type 4 function. It has no loops, so its length bounds its time.
const (
	maxProgramBytes = 64 << 10
	maxStack        = 1000
)

// An operand is a number, or a boolean held as 0 or 1.
type operand struct {
	value  float64
	isBool bool
}

// An instruction is an operator, or a number if that is empty. The operators if
// and ifelse own the procedures that precede them.
type instruction struct {
	operator string
	number   float64
	branches [2][]instruction
}

func loadCalculator(v cos.Value, outputs int) function {
	source, err := v.Data()
	lexer := &cos.Lexer{Data: source}
	if err != nil || len(source) > maxProgramBytes || string(lexer.Source(lexer.Next())) != "{" {
		return nil
	}
	program, ok := parseProcedure(lexer, 0)
	if !ok {
		return nil
	}
	return func(in []float64) []float64 {
		c := calculator{stack: make([]operand, 0, 16)}
		for _, x := range in {
			c.push(x)
		}
		c.run(program)
		out := make([]float64, outputs)
		for i := range slices.Backward(out) {
			out[i] = c.pop().value
		}
		if c.failed {
			return nil
		}
		return out
	}
}

// parseProcedure reads up to the closing brace.
func parseProcedure(lexer *cos.Lexer, depth int) (program []instruction, ok bool) {
	var pending [][]instruction
	for depth < cos.MaxDepth {
		token := lexer.Next()
		switch word := string(lexer.Source(token)); {
		case token.Kind == cos.TokenNumber:
			program = append(program, instruction{number: token.Number})
		case token.Kind != cos.TokenKeyword:
			return nil, false
		case word == "}":
			return program, true
		case word == "{":
			branch, ok := parseProcedure(lexer, depth+1)
			if !ok {
				return nil, false
			}
			pending = append(pending, branch)
		default:
			next := instruction{operator: word}
			copy(next.branches[:], pending)
			program, pending = append(program, next), nil
		}
	}
	return nil, false
}

// A calculator runs the operators of ISO 32000-1, table 42.
type calculator struct {
	stack  []operand
	failed bool
}

func (c *calculator) push(x float64) { c.stack = append(c.stack, operand{value: x}) }

func (c *calculator) pushBool(b bool) {
	result := operand{isBool: true}
	if b {
		result.value = 1
	}
	c.stack = append(c.stack, result)
}

// top returns the last n operands in place, or fails and returns none.
func (c *calculator) top(n int) []operand {
	if n < 0 || n > len(c.stack) {
		c.failed = true
		return nil
	}
	return c.stack[len(c.stack)-n:]
}

func (c *calculator) pop() operand {
	last := c.top(1)
	if last == nil {
		return operand{}
	}
	c.stack = c.stack[:len(c.stack)-1]
	return last[0]
}

func (c *calculator) run(program []instruction) {
	for i := 0; i < len(program) && !c.failed; i++ {
		switch step := &program[i]; step.operator {
		case "":
			c.push(step.number)
		case "true", "false":
			c.pushBool(step.operator == "true")
		case "if", "ifelse":
			if c.pop().value != 0 {
				c.run(step.branches[0])
			} else {
				c.run(step.branches[1])
			}
		case "pop", "dup", "exch", "copy", "index", "roll":
			c.shuffle(step.operator)
		default:
			c.unary(step.operator, c.pop())
		}
		c.failed = c.failed || len(c.stack) > maxStack
	}
}

func (c *calculator) shuffle(operator string) {
	switch operator {
	case "pop":
		c.pop()
	case "dup":
		c.stack = append(c.stack, c.top(1)...)
	case "exch":
		slices.Reverse(c.top(2))
	case "copy":
		copied := c.top(int(c.pop().value))
		c.stack = append(c.stack, copied...)
	case "index":
		if from := c.top(int(c.pop().value) + 1); len(from) > 0 {
			c.stack = append(c.stack, from[0])
		}
	case "roll":
		steps := int(c.pop().value)
		if part := c.top(int(c.pop().value)); len(part) > 0 {
			steps = (steps%len(part) + len(part)) % len(part)
			slices.Reverse(part)
			slices.Reverse(part[:steps])
			slices.Reverse(part[steps:])
		}
	}
}

const degree = math.Pi / 180

// unary applies an operator to x, and passes on those that need a second operand.
func (c *calculator) unary(operator string, x operand) {
	switch a := x.value; operator {
	case "abs":
		c.push(math.Abs(a))
	case "neg":
		c.push(-a)
	case "ceiling":
		c.push(math.Ceil(a))
	case "floor":
		c.push(math.Floor(a))
	case "round":
		c.push(math.Floor(a + 0.5))
	case "truncate", "cvi":
		c.push(math.Trunc(a))
	case "cvr":
		c.push(a)
	case "sqrt":
		c.push(math.Sqrt(a))
	case "sin":
		c.push(math.Sin(a * degree))
	case "cos":
		c.push(math.Cos(a * degree))
	case "ln":
		c.push(math.Log(a))
	case "log":
		c.push(math.Log10(a))
	case "not":
		if x.isBool {
			c.pushBool(a == 0)
		} else {
			c.push(float64(^int32(a)))
		}
	default:
		c.arithmetic(operator, c.pop().value, x)
	}
}

func (c *calculator) arithmetic(operator string, a float64, y operand) {
	switch b := y.value; operator {
	case "add":
		c.push(a + b)
	case "sub":
		c.push(a - b)
	case "mul":
		c.push(a * b)
	case "div":
		c.push(a / b)
	case "idiv":
		c.push(math.Trunc(a / b))
	case "mod":
		c.push(math.Mod(a, b))
	case "exp":
		c.push(math.Pow(a, b))
	case "atan":
		c.push(math.Mod(math.Atan2(a, b)/degree+360, 360))
	default:
		c.logic(operator, a, y)
	}
}

func (c *calculator) logic(operator string, a float64, y operand) {
	pushBits := func(bits int32) { c.stack = append(c.stack, operand{float64(bits), y.isBool}) }
	switch b := y.value; operator {
	case "eq", "ne":
		c.pushBool((a == b) == (operator == "eq"))
	case "gt", "le":
		c.pushBool((a > b) == (operator == "gt"))
	case "lt", "ge":
		c.pushBool((a < b) == (operator == "lt"))
	case "and":
		pushBits(int32(a) & int32(b))
	case "or":
		pushBits(int32(a) | int32(b))
	case "xor":
		pushBits(int32(a) ^ int32(b))
	case "bitshift":
		pushBits(int32(a) << int(clamp(b, 0, 32)) >> int(clamp(-b, 0, 32)))
	default:
		c.failed = true
	}
}
