package main

import "fmt"

// An x86 writes AVX2 or AVX-512, which differ only in their vector registers.
type x86 struct {
	t    target
	bank string
}

func avx2() machine   { return &x86{target{name: "AVX2", lanes: 8, widest: 2}, "Y"} }
func avx512() machine { return &x86{target{name: "AVX512", lanes: 16, widest: 4}, "Z"} }

func (*x86) r(r register) string {
	return [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}[r]
}

func (m *x86) v(v vector) string { return fmt.Sprint(m.bank, int(v)) }

func (m *x86) target() *target { return &m.t }

func (m *x86) finish() {
	m.t.emit("VZEROUPPER")
	m.t.emit("RET")
}

func (m *x86) argument(dst register, name string) {
	m.t.emit("MOVQ %s, %s", m.t.address(name), m.r(dst))
}
func (m *x86) zero(dst register)          { m.t.emit("XORQ %s, %[1]s", m.r(dst)) }
func (m *x86) move(dst, src register)     { m.t.emit("MOVQ %s, %s", m.r(src), m.r(dst)) }
func (m *x86) count(r register)           { m.t.emit("INCQ %s", m.r(r)) }
func (m *x86) addCount(dst, src register) { m.t.emit("ADDQ %s, %s", m.r(src), m.r(dst)) }

func (m *x86) increase(pointer register, distance int) {
	m.t.emit("ADDQ $%d, %s", 4*distance, m.r(pointer))
}

func (m *x86) locate(dst, pointer, index register) {
	m.t.emit("LEAQ (%s)(%s*4), %s", m.r(pointer), m.r(index), m.r(dst))
}

func (m *x86) repeat(count register, label string) {
	m.t.emit("DECQ %s", m.r(count))
	m.t.emit("JNZ %s", label)
}

func (m *x86) load(dst vector, pointer register, offset int) {
	m.t.emit("VMOVUPS %d(%s), %s", 4*offset, m.r(pointer), m.v(dst))
}

func (m *x86) store(src vector, pointer register, offset int) {
	m.t.emit("VMOVUPS %s, %d(%s)", m.v(src), 4*offset, m.r(pointer))
}

func (m *x86) broadcast(dst vector, pointer register, offset int) {
	m.t.emit("VBROADCASTSS %d(%s), %s", 4*offset, m.r(pointer), m.v(dst))
}

func (m *x86) apply(op operation, dst, a, b vector) {
	name := map[operation]string{add: "VADDPS", multiply: "VMULPS", maximum: "VMAXPS", minimum: "VMINPS"}[op]
	m.t.emit("%s %s, %s, %s", name, m.v(b), m.v(a), m.v(dst))
}

func (m *x86) accumulate(sum, a, b vector) {
	m.t.emit("VFMADD231PS %s, %s, %s", m.v(b), m.v(a), m.v(sum))
}
func (m *x86) horner(p, x, c vector) { m.t.emit("VFMADD213PS %s, %s, %s", m.v(c), m.v(x), m.v(p)) }

func (m *x86) loadScalar(dst vector, pointer, index register) {
	m.t.emit("VBROADCASTSS (%s)(%s*4), %s", m.r(pointer), m.r(index), m.v(dst))
}

func (m *x86) accumulateScalar(sum, a, scalar vector) { m.accumulate(sum, a, scalar) }
