package main

// An arm writes NEON. Go's assembler lacks most of its floating-point arithmetic, which is written as numbers.
type arm struct{ t target }

// armSpare is a vector that no kernel names.
const armSpare vector = 31

func neon() machine { return &arm{target{name: "NEON", lanes: 4, widest: 4}} }

func (m *arm) target() *target { return &m.t }
func (m *arm) finish()         { m.t.emit("RET") }

func (m *arm) argument(dst register, name string) { m.t.emit("MOVD %s, R%d", m.t.address(name), dst) }
func (m *arm) zero(dst register)                  { m.t.emit("MOVD ZR, R%d", dst) }
func (m *arm) move(dst, src register)             { m.t.emit("MOVD R%d, R%d", src, dst) }
func (m *arm) count(r register)                   { m.t.emit("ADD $1, R%d", r) }
func (m *arm) addCount(dst, src register)         { m.t.emit("ADD R%d, R%d", src, dst) }

func (m *arm) increase(pointer register, distance int) { m.t.emit("ADD $%d, R%d", 4*distance, pointer) }

func (m *arm) locate(dst, pointer, index register) {
	m.t.emit("ADD R%d<<2, R%d, R%d", index, pointer, dst)
}

func (m *arm) repeat(count register, label string) {
	m.t.emit("SUBS $1, R%d", count)
	m.t.emit("BNE %s", label)
}

func (m *arm) load(dst vector, pointer register, offset int) {
	m.t.emit("FMOVQ %d(R%d), F%d", 4*offset, pointer, dst)
}

func (m *arm) store(src vector, pointer register, offset int) {
	m.t.emit("FMOVQ F%d, %d(R%d)", src, 4*offset, pointer)
}

func (m *arm) broadcast(dst vector, pointer register, offset int) {
	m.t.emit("FMOVS %d(R%d), F%d", 4*offset, pointer, dst)
	m.t.emit("VDUP V%d.S[0], V%[1]d.S4", dst)
}

// encode writes an instruction on three vectors of four floats.
func (m *arm) encode(opcode uint32, name string, d, n, k vector) {
	word := opcode | uint32(k)<<16 | uint32(n)<<5 | uint32(d)
	m.t.emit("WORD $0x%08x // %s v%d, v%d, v%d", word, name, d, n, k)
}

func (m *arm) apply(op operation, dst, a, b vector) {
	opcodes := map[operation]uint32{add: 0x4e20d400, multiply: 0x6e20dc00, maximum: 0x4e20f400, minimum: 0x4ea0f400}
	names := map[operation]string{add: "fadd", multiply: "fmul", maximum: "fmax", minimum: "fmin"}
	m.encode(opcodes[op], names[op], dst, a, b)
}

func (m *arm) accumulate(sum, a, b vector) { m.t.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", b, a, sum) }

func (m *arm) horner(p, x, c vector) {
	m.t.emit("VMOV V%d.B16, V%d.B16", c, armSpare)
	m.accumulate(armSpare, p, x)
	m.t.emit("VMOV V%d.B16, V%d.B16", armSpare, p)
}

func (m *arm) loadScalar(dst vector, pointer, index register) {
	m.t.emit("FMOVS (R%d)(R%d<<2), F%d", pointer, index, dst)
}

func (m *arm) accumulateScalar(sum, a, scalar vector) {
	m.encode(0x4f801000, "fmla by lane 0", sum, a, scalar)
}
