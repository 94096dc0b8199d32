package infer

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/vision/infer/kernel"
	"github.com/lacuna-mcp/lacuna/internal/vision/infer/onnx"
)

func concatenate(axis int) operator {
	return func(w *Workspace, in []*tensor) *tensor {
		shape, axis := slices.Clone(in[0].shape), axisOf(axis, len(in[0].shape))
		total := 0
		for _, t := range in {
			shape[axis] = t.shape[axis]
			require(slices.Equal(shape, t.shape), "the shapes %v and %v do not fit", in[0].shape, t.shape)
			total += t.shape[axis]
		}
		shape[axis] = total
		out := w.tensor(channelsLast, shape...)
		rest := out.data
		for _, t := range in {
			if n := t.shape[axis]; axis == 1 && n > 0 {
				grid := kernel.Grid{Rows: t.size() / n, Width: n, Dst: total, B: n}
				w.copyRows(rest, w.arranged(t, channelsLast).data, grid)
			} else {
				copyValues(&tensor{shape: t.shape, strides: out.strides, data: rest}, t)
			}
			rest = rest[t.shape[axis]*out.strides[axis]:]
		}
		return out
	}
}

func transpose(order []int) operator {
	require(slices.Equal(slices.Sorted(slices.Values(order)), rowMajor(len(order))), "%v is not a permutation", order)
	return func(_ *Workspace, in []*tensor) *tensor {
		require(len(order) == len(in[0].shape), "%v does not suit the shape %v", order, in[0].shape)
		var shape, strides []int
		for _, axis := range order {
			shape, strides = append(shape, in[0].shape[axis]), append(strides, in[0].strides[axis])
		}
		return in[0].view(shape, strides)
	}
}

// axesOf returns the axes of Squeeze or Unsqueeze, which are an input from opset 13 and an attribute before.
func (w *Workspace) axesOf(attribute []int, in []*tensor) []int {
	if len(in) > 1 {
		return w.ints(in[1])
	}
	require(len(attribute) > 0, "it names no axes")
	return attribute
}

func sortedAxes(axes []int, rank int) []int {
	sorted := make([]int, len(axes))
	for i, axis := range axes {
		sorted[i] = axisOf(axis, rank)
	}
	slices.Sort(sorted)
	return sorted
}

func squeeze(attribute []int) operator {
	return func(w *Workspace, in []*tensor) *tensor {
		shape, strides := slices.Clone(in[0].shape), slices.Clone(in[0].strides)
		for _, axis := range slices.Backward(sortedAxes(w.axesOf(attribute, in), len(shape))) {
			require(shape[axis] == 1, "axis %d of %v is not of length one", axis, in[0].shape)
			shape, strides = slices.Delete(shape, axis, axis+1), slices.Delete(strides, axis, axis+1)
		}
		return in[0].view(shape, strides)
	}
}

func unsqueeze(attribute []int) operator {
	return func(w *Workspace, in []*tensor) *tensor {
		shape, strides, axes := slices.Clone(in[0].shape), slices.Clone(in[0].strides), w.axesOf(attribute, in)
		require(len(shape)+len(axes) <= onnx.MaxRank, "its result has too many axes")
		for _, axis := range sortedAxes(axes, len(shape)+len(axes)) {
			shape, strides = slices.Insert(shape, axis, 1), slices.Insert(strides, axis, 0)
		}
		return in[0].view(shape, strides)
	}
}

// reshape takes 0 for an axis that stays as it is, and -1 for the one that gets what is left.
func reshape(w *Workspace, in []*tensor) *tensor {
	src, shape, known := w.arranged(in[0], rowMajor), w.ints(in[1]), 1
	for axis := range shape {
		if shape[axis] == 0 {
			shape[axis] = src.shape[axis]
		}
		known *= max(shape[axis], 1)
	}
	if open := slices.Index(shape, -1); open >= 0 {
		shape[open] = src.size() / known
	}
	size, ok := onnx.Size(shape)
	require(ok && size == src.size(), "the shape %v cannot become %v", src.shape, shape)
	return src.view(shape, stridesOf(shape, rowMajor))
}

func shapeOf(w *Workspace, in []*tensor) *tensor {
	out := w.tensor(rowMajor, len(in[0].shape))
	for axis, n := range in[0].shape {
		out.data[axis] = float32(n)
	}
	return out
}

// gather picks from a list, such as a shape.
func gather(w *Workspace, in []*tensor) *tensor {
	require(len(in[0].shape) == 1, "only gathering from a list is supported")
	list, out := w.arranged(in[0], rowMajor), w.tensor(rowMajor, in[1].shape...)
	for i, index := range w.ints(in[1]) {
		out.data[i] = list.data[axisOf(index, list.shape[0])]
	}
	return out
}
