package main

import (
	"fmt"
	"strings"
)

type (
	register int // holds a pointer or a count; every machine has 14
	vector   int // holds floats; every machine has at least 16
)

// An operation combines two vectors lane by lane.
type operation string

const (
	add      operation = "add"
	multiply operation = "multiply"
	maximum  operation = "maximum"
	minimum  operation = "minimum"
)

// A machine writes the instructions of one instruction set. Offsets and distances count floats, not bytes.
type machine interface {
	target() *target
	finish()

	argument(dst register, name string)
	zero(dst register)
	move(dst, src register)
	count(r register) // adds one
	addCount(dst, src register)
	increase(pointer register, distance int)
	// locate sets dst to the address of pointer[index].
	locate(dst, pointer, index register)
	// repeat counts down, and jumps to the label until the count is zero.
	repeat(count register, label string)

	load(dst vector, pointer register, offset int)
	store(src vector, pointer register, offset int)
	broadcast(dst vector, pointer register, offset int)
	apply(op operation, dst, a, b vector)
	// accumulate adds a×b to sum.
	accumulate(sum, a, b vector)
	// horner sets p to p×x + c.
	horner(p, x, c vector)
	// loadScalar reads pointer[index] in whatever form accumulateScalar takes fastest.
	loadScalar(dst vector, pointer, index register)
	accumulateScalar(sum, a, scalar vector)
}

// A target is what all machines have in common.
type target struct {
	name    string
	lanes   int // floats in a vector
	widest  int // vectors across a tile, as many as the registers hold
	text    strings.Builder
	offsets map[string]int // of the current kernel's arguments
}

func (t *target) emit(format string, args ...any) { fmt.Fprintf(&t.text, "\t"+format+"\n", args...) }

func (t *target) label(name string) { fmt.Fprintf(&t.text, "\n%s:\n", name) }

// A signature is a kernel's parameters, and the name of each of their words as the assembler knows it.
type signature struct{ parameters, words string }

func slice(name string) string { return fmt.Sprintf("%s_base %[1]s_len %[1]s_cap ", name) }

func (t *target) begin(name string, s signature) {
	t.offsets = map[string]int{}
	for i, word := range strings.Fields(s.words) {
		t.offsets[word] = 8 * i
	}
	fmt.Fprintf(&t.text, "\n// func %s(%s)\n", name, s.parameters)
	fmt.Fprintf(&t.text, "TEXT ·%s(SB), NOSPLIT, $0-%d\n", name, 8*len(t.offsets))
}

func (t *target) address(argument string) string {
	offset, known := t.offsets[argument]
	if !known {
		panic("no argument " + argument)
	}
	return fmt.Sprintf("%s+%d(FP)", argument, offset)
}
