package onnx

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// A decoder reads protocol buffers. It keeps its first error, and reads nothing after it.
type decoder struct {
	err   error
	items int
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) countItem() {
	d.items++
	if d.items > maxItems {
		d.fail(errTooMany)
	}
}

// A field holds the bytes of its value, without a length. So one number looks the same as a packed list of one.
type field struct {
	number protowire.Number
	bytes  []byte
}

func (d *decoder) fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(message) > 0 && d.err == nil {
			number, kind, tagSize := protowire.ConsumeTag(message)
			if tagSize < 0 || kind == protowire.StartGroupType {
				d.fail(errDamaged)
				return
			}
			size := protowire.ConsumeFieldValue(number, kind, message[tagSize:])
			if size < 0 {
				d.fail(errDamaged)
				return
			}
			value := message[tagSize:][:size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			message = message[tagSize+size:]
			if !yield(field{number, value}) {
				return
			}
		}
	}
}

func (d *decoder) appendInts(list []int, f field) []int {
	for rest := f.bytes; len(rest) > 0; {
		value, size := protowire.ConsumeVarint(rest)
		if size < 0 {
			d.fail(errDamaged)
			break
		}
		list, rest = append(list, int(value)), rest[size:]
	}
	return list
}

func appendFloats(list []float32, f field) []float32 {
	list = slices.Grow(list, len(f.bytes)/4)
	for rest := f.bytes; len(rest) >= 4; rest = rest[4:] {
		list = append(list, math.Float32frombits(binary.LittleEndian.Uint32(rest)))
	}
	return list
}
