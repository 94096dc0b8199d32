// Package onnx reads the graph in an ONNX file. The field numbers are those of onnx.proto.
package onnx

import (
	"errors"
)

// maxItems bounds the nodes, attributes, names and tensors of a file, each of which takes more memory than file.
const maxItems = 100_000

var (
	errDamaged = errors.New("the file is not ONNX, or is damaged")
	errTooMany = errors.New("the graph has too many parts")
)

// A Graph is a list of nodes, each of which uses only what comes before it.
type Graph struct {
	Nodes           []*Node
	Constants       map[string]*Tensor
	Inputs, Outputs []string
}

// A Node applies an operator. An input that is left out has an empty name.
type Node struct {
	Operator        string
	Inputs, Outputs []string
	Attributes      map[string]Attribute
}

// An Attribute is a parameter of a node. A single number is a list of one.
type Attribute struct {
	Ints   []int
	Floats []float32
	Text   string
	Tensor *Tensor
}

// Ints returns an attribute, or the default if the node lacks it.
func (n *Node) Ints(name string, otherwise ...int) []int {
	if values := n.Attributes[name].Ints; len(values) > 0 {
		return values
	}
	return otherwise
}

// Int returns an attribute, or the default if the node lacks it.
func (n *Node) Int(name string, otherwise int) int { return n.Ints(name, otherwise)[0] }

// Float returns an attribute, or the default if the node lacks it.
func (n *Node) Float(name string, otherwise float32) float32 {
	if values := n.Attributes[name].Floats; len(values) > 0 {
		return values[0]
	}
	return otherwise
}

// Read parses a model. The memory that it takes is in proportion to the size of the file.
func Read(data []byte) (*Graph, error) {
	const graphField = 7
	d, g := &decoder{}, &Graph{Constants: map[string]*Tensor{}}
	for f := range d.fields(data) {
		if f.number == graphField {
			d.graph(g, f.bytes)
		}
	}
	if d.err == nil && len(g.Outputs) == 0 {
		return nil, errDamaged
	}
	return g, d.err
}

func (d *decoder) graph(g *Graph, data []byte) {
	const node, initializer, input, output = 1, 5, 11, 12
	for f := range d.fields(data) {
		d.countItem()
		switch f.number {
		case node:
			g.Nodes = append(g.Nodes, d.node(f.bytes))
		case initializer:
			name, tensor := d.tensor(f.bytes)
			g.Constants[name] = tensor
		case input:
			g.Inputs = append(g.Inputs, d.valueName(f.bytes))
		case output:
			g.Outputs = append(g.Outputs, d.valueName(f.bytes))
		}
	}
}

func (d *decoder) valueName(data []byte) string {
	const name = 1
	for f := range d.fields(data) {
		if f.number == name {
			return string(f.bytes)
		}
	}
	return ""
}

func (d *decoder) node(data []byte) *Node {
	const input, output, operator, attribute = 1, 2, 4, 5
	n := &Node{Attributes: map[string]Attribute{}}
	for f := range d.fields(data) {
		d.countItem()
		switch f.number {
		case input:
			n.Inputs = append(n.Inputs, string(f.bytes))
		case output:
			n.Outputs = append(n.Outputs, string(f.bytes))
		case operator:
			n.Operator = string(f.bytes)
		case attribute:
			name, value := d.attribute(f.bytes)
			n.Attributes[name] = value
		}
	}
	return n
}

func (d *decoder) attribute(data []byte) (name string, a Attribute) {
	const nameField, float, integer, text, tensor, floats, integers = 1, 2, 3, 4, 5, 7, 8
	for f := range d.fields(data) {
		switch f.number {
		case nameField:
			name = string(f.bytes)
		case float, floats:
			a.Floats = appendFloats(a.Floats, f)
		case integer, integers:
			a.Ints = d.appendInts(a.Ints, f)
		case text:
			a.Text = string(f.bytes)
		case tensor:
			_, a.Tensor = d.tensor(f.bytes)
		}
	}
	return name, a
}
