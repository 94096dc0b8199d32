package infer

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/vision/infer/kernel"
	"github.com/lacuna-mcp/lacuna/internal/vision/infer/onnx"
)

// moveCost is roughly what it costs to move a value through memory, in multiply-adds.
const moveCost = 16

// pool computes MaxPool and AveragePool.
func pool(n *onnx.Node) operator {
	size, averages := n.Ints("kernel_shape"), n.Operator == "AveragePool"
	require(len(size) == 2, "only two dimensions are supported")
	vertical, horizontal := windowsOf(n, size[0], size[1])
	op := kernel.Maximum
	if averages {
		op = kernel.Add
		require(!vertical.isPadded() && !horizontal.isPadded() && !vertical.same, "padding is not supported")
	}
	return func(w *Workspace, in []*tensor) *tensor {
		src := w.arranged(in[0], channelsLast)
		channels, height, width := src.image()
		down, across := vertical.over(height), horizontal.over(width)
		out := w.tensor(channelsLast, 1, channels, down.outputs, across.outputs)
		w.split(down.outputs, width*channels*moveCost, func(from, to int) {
			for y := from; y < to; y++ {
				convolveRow(src, y, down, across, func(first int, source []float32, span kernel.Span) {
					w.poolSpan(op, out.data[first*channels:], source, channels, span)
				})
			}
		})
		if averages {
			scale(out.data, 1/float32(size[0]*size[1]))
		}
		return out
	}
}

func (w *Workspace) poolSpan(op kernel.Operation, dst, src []float32, channels int, span kernel.Span) {
	grid := kernel.Grid{Rows: span.Pixels, Width: channels, Dst: channels, A: channels, B: span.InPixel}
	w.copyRows(dst, src, grid)
	for i := 1; i < span.Rows*span.Columns; i++ {
		w.kernels.Combine(op, dst, dst, src[i/span.Columns*span.InRow+i%span.Columns*channels:], grid)
	}
}

// copyRows copies the rows that a grid lays over src, as its B. The maximum of a value and itself is a copy.
func (w *Workspace) copyRows(dst, src []float32, grid kernel.Grid) {
	grid.A = grid.B
	w.kernels.Combine(kernel.Maximum, dst, src, src, grid)
}

func scale(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}

// globalMean averages each channel of an image.
func globalMean(n *onnx.Node) operator {
	if n.Operator == "ReduceMean" {
		overImage := slices.Equal(n.Ints("axes"), []int{2, 3}) && n.Int("keepdims", 1) == 1
		require(overImage, "only the mean over rows and columns is supported")
	}
	return func(w *Workspace, in []*tensor) *tensor {
		src := w.arranged(in[0], channelsLast)
		channels, height, width := src.image()
		// Rows are summed first, which keeps the sums short and independent of each other.
		row, out := w.tensor(rowMajor, width*channels).data, w.tensor(channelsLast, 1, channels, 1, 1)
		clear(row)
		clear(out.data)
		w.kernels.Combine(kernel.Add, row, row, src.data, kernel.Grid{Rows: height, Width: len(row), B: len(row)})
		w.kernels.Combine(kernel.Add, out.data, out.data, row, kernel.Grid{Rows: width, Width: channels, B: channels})
		scale(out.data, 1/float32(height*width))
		return out
	}
}

// enlarge computes Resize, where it repeats each pixel a whole number of times.
func enlarge(n *onnx.Node) operator {
	mode := n.Attributes["mode"].Text
	require(mode == "" || mode == "nearest", "the mode %s is not supported", mode)
	require(len(n.Inputs) == 3, "only resizing by scales is supported")
	return func(w *Workspace, in []*tensor) *tensor {
		src, scales := w.arranged(in[0], channelsLast), in[2].data
		channels, height, width := src.image()
		down, across := int(scales[2]), int(scales[3])
		isWhole := slices.Equal(scales, []float32{1, 1, float32(down), float32(across)})
		inRange := min(down, across) > 0 && max(down, across) < 1<<10
		require(isWhole && inRange, "the scales %v are not supported", scales)
		out := w.tensor(channelsLast, 1, channels, height*down, width*across)
		grid := kernel.Grid{Rows: width, Width: channels, Dst: across * channels, B: channels}
		rowSize := width * across * channels
		w.split(height*down, rowSize*moveCost, func(from, to int) {
			for y := from; y < to; y++ {
				for x := range across {
					w.copyRows(out.data[y*rowSize+x*channels:], src.data[y/down*width*channels:], grid)
				}
			}
		})
		return out
	}
}
