package infer

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/vision/infer/onnx"
)

// A tensor has its axes in ONNX's order, and its values in any: strides say where each lies.
// So transposing moves nothing, and images keep their channels last while the graph speaks of them as first.
type tensor struct {
	shape, strides []int
	data           []float32
	block          *block // nil for a constant
}

// A layout lists the axes of a tensor from the outermost in memory to the innermost.
type layout func(rank int) []int

func rowMajor(rank int) []int {
	axes := make([]int, rank)
	for i := range axes {
		axes[i] = i
	}
	return axes
}

// channelsLast moves axis 1 to the end.
func channelsLast(rank int) []int {
	if rank < 2 {
		return rowMajor(rank)
	}
	return append(slices.Delete(rowMajor(rank), 1, 2), 1)
}

func stridesOf(shape []int, order layout) []int {
	strides, stride := make([]int, len(shape)), 1
	for _, axis := range slices.Backward(order(len(shape))) {
		strides[axis] = stride
		stride *= shape[axis]
	}
	return strides
}

func constant(t *onnx.Tensor) *tensor {
	return &tensor{shape: t.Shape, strides: stridesOf(t.Shape, rowMajor), data: t.Data}
}

func (t *tensor) size() int {
	size, _ := onnx.Size(t.shape)
	return size
}

func (t *tensor) view(shape, strides []int) *tensor { return &tensor{shape, strides, t.data, t.block} }

func (t *tensor) isIn(order layout) bool {
	for axis, stride := range stridesOf(t.shape, order) {
		if t.shape[axis] > 1 && t.strides[axis] != stride {
			return false
		}
	}
	return true
}

// arranged returns t in a layout, copying it only if it is in another.
func (w *Workspace) arranged(t *tensor, order layout) *tensor {
	if t.isIn(order) {
		return t
	}
	out := w.tensor(order, t.shape...)
	copyValues(out, t)
	return out
}

// copyValues copies between tensors of one shape and any layouts.
func copyValues(dst, src *tensor) {
	var walk func(axis, to, from int)
	walk = func(axis, to, from int) {
		if axis == len(dst.shape) {
			dst.data[to] = src.data[from]
			return
		}
		for i := range dst.shape[axis] {
			walk(axis+1, to+i*dst.strides[axis], from+i*src.strides[axis])
		}
	}
	walk(0, 0, 0)
}

// image returns the size of a tensor that must be one image.
func (t *tensor) image() (channels, height, width int) {
	require(len(t.shape) == 4 && t.shape[0] == 1 && t.size() > 0, "the shape %v is not that of one image", t.shape)
	return t.shape[1], t.shape[2], t.shape[3]
}

// ints returns the values of a tensor that holds a shape, axes or indices.
func (w *Workspace) ints(t *tensor) []int {
	const limit = 1 << 30 // stands in for the largest int64, which means "to the end"
	values := make([]int, t.size())
	for i, value := range w.arranged(t, rowMajor).data[:len(values)] {
		values[i] = int(min(max(value, -limit), limit))
	}
	return values
}

// axisOf resolves an axis, which counts from the end if it is negative.
func axisOf(axis, rank int) int {
	require(-rank <= axis && axis < rank, "there is no axis %d among %d", axis, rank)
	return (axis + rank) % rank
}
