package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// A Tensor is a constant, in row-major order. Whatever its type in the file, it holds float32:
// the integers in these networks are shapes and axes, which that holds exactly.
type Tensor struct {
	Shape []int
	Data  []float32
}

// The element types that are read, from TensorProto.DataType.
const (
	typeFloat32 = 1
	typeInt32   = 6
	typeInt64   = 7
	typeFloat16 = 10
)

func (d *decoder) tensor(data []byte) (name string, t *Tensor) {
	const dims, dataType, floatData, int32Data, int64Data, nameField, rawData = 1, 2, 4, 5, 7, 8, 9
	t = &Tensor{}
	var kind int
	var integers []int
	var raw []byte
	for f := range d.fields(data) {
		switch f.number {
		case dims:
			t.Shape = d.appendInts(t.Shape, f)
		case dataType:
			value, _ := binary.Uvarint(f.bytes)
			kind = int(value)
		case floatData:
			t.Data = appendFloats(t.Data, f)
		case int32Data, int64Data:
			integers = d.appendInts(integers, f)
		case nameField:
			name = string(f.bytes)
		case rawData:
			raw = f.bytes
		}
	}
	for _, value := range integers {
		if kind == typeFloat16 {
			t.Data = append(t.Data, fromFloat16(uint16(value)))
		} else {
			t.Data = append(t.Data, float32(value))
		}
	}
	order := binary.LittleEndian
	switch kind {
	case typeFloat32:
		t.Data = appendFloats(t.Data, field{bytes: raw})
	case typeFloat16:
		t.Data = appendRaw(t.Data, raw, 2, func(b []byte) float32 { return fromFloat16(order.Uint16(b)) })
	case typeInt32:
		t.Data = appendRaw(t.Data, raw, 4, func(b []byte) float32 { return float32(int32(order.Uint32(b))) })
	case typeInt64:
		t.Data = appendRaw(t.Data, raw, 8, func(b []byte) float32 { return float32(int64(order.Uint64(b))) })
	default:
		d.fail(fmt.Errorf("the tensor %q has the element type %d, which is not supported", name, kind))
	}
	if size, ok := Size(t.Shape); !ok || size != len(t.Data) {
		d.fail(fmt.Errorf("the tensor %q does not hold the values that its shape calls for", name))
	}
	return name, t
}

func appendRaw(list []float32, raw []byte, size int, convert func([]byte) float32) []float32 {
	list = slices.Grow(list, len(raw)/size)
	for ; len(raw) >= size; raw = raw[size:] {
		list = append(list, convert(raw))
	}
	return list
}

// MaxRank bounds the axes of a tensor.
const MaxRank = 8

// Size returns the number of values in a shape, and false for one that is negative or absurdly large.
func Size(shape []int) (int, bool) {
	const maxSize = 1 << 28
	size := 1
	for _, n := range shape {
		if n < 0 || n > maxSize/max(size, 1) {
			return 0, false
		}
		size *= n
	}
	return size, len(shape) <= MaxRank
}

// fromFloat16 converts IEEE 754 binary16, which has a sign, 5 bits of exponent and 10 of fraction.
func fromFloat16(bits uint16) float32 {
	const rebias = 127 - 15
	sign, exponent, fraction := uint32(bits>>15)<<31, uint32(bits>>10&0x1f), uint32(bits&0x3ff)
	switch exponent {
	case 0:
		return math.Float32frombits(sign | math.Float32bits(float32(fraction)*0x1p-24))
	case 0x1f:
		return math.Float32frombits(sign | 0xff<<23 | fraction<<13)
	}
	return math.Float32frombits(sign | (exponent+rebias)<<23 | fraction<<13)
}
