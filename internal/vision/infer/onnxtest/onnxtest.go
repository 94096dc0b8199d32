// Package onnxtest writes small ONNX files for tests.
package onnxtest

import (
	"encoding/binary"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Input is the name of every model's input.
const Input = "x"

// A Model is a graph under construction. Its methods return the names of the values that they add.
type Model struct {
	graph  []byte
	values int
}

// Attributes hold an int, []int, float32 or string by name.
type Attributes map[string]any

func message(to []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(to, field, protowire.BytesType), value)
}

func number(to []byte, field protowire.Number, values ...int) []byte {
	for _, value := range values {
		to = protowire.AppendVarint(protowire.AppendTag(to, field, protowire.VarintType), uint64(value))
	}
	return to
}

func (m *Model) newName() string {
	m.values++
	return fmt.Sprint("v", m.values)
}

// Raw adds a constant with one of ONNX's element types.
func (m *Model) Raw(elementType int, data []byte, shape ...int) string {
	name := m.newName()
	tensor := number(number(nil, 1, shape...), 2, elementType)
	m.graph = message(m.graph, 5, message(message(tensor, 8, []byte(name)), 9, data))
	return name
}

// Floats adds a constant of float32.
func (m *Model) Floats(values []float32, shape ...int) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // their size is fixed
	return m.Raw(1, data, shape...)
}

// Ints adds a list of int64.
func (m *Model) Ints(values ...int64) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // their size is fixed
	return m.Raw(7, data, len(values))
}

// Node adds a node.
func (m *Model) Node(operator string, attributes Attributes, inputs ...string) string {
	var node []byte
	for _, input := range inputs {
		node = message(node, 1, []byte(input))
	}
	name := m.newName()
	node = message(message(node, 2, []byte(name)), 4, []byte(operator))
	for key, value := range attributes {
		attribute := message(nil, 1, []byte(key))
		switch v := value.(type) {
		case float32:
			attribute = protowire.AppendTag(attribute, 2, protowire.Fixed32Type)
			attribute = protowire.AppendFixed32(attribute, math.Float32bits(v))
		case int:
			attribute = number(attribute, 3, v)
		case string:
			attribute = message(attribute, 4, []byte(v))
		case []int:
			attribute = number(attribute, 8, v...)
		}
		node = message(node, 5, attribute)
	}
	m.graph = message(m.graph, 1, node)
	return name
}

// Bytes returns the file of a model with these outputs.
func (m *Model) Bytes(outputs ...string) []byte {
	graph := message(append([]byte(nil), m.graph...), 11, message(nil, 1, []byte(Input)))
	for _, output := range outputs {
		graph = message(graph, 12, message(nil, 1, []byte(output)))
	}
	return message(nil, 7, graph)
}
