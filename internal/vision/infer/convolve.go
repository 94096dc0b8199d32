package infer

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/vision/infer/kernel"
	"github.com/lacuna-mcp/lacuna/internal/vision/infer/onnx"
)

// batchPixels is how many pixels are computed before their activation is applied, while they are in the cache.
const batchPixels = 48

// A filter is the weights of a convolution or matrix product, in the order of ONNX's Conv.
type filter struct {
	kernel.Shape
	weights, bias []float32
	activate      func(values []float32)
}

// filterOf returns nil for a node that has no weights.
func (g *graph) filterOf(n *onnx.Node) *filter {
	f := &filter{activate: func([]float32) {}}
	switch n.Operator {
	case "Conv":
		t, groups := g.input(n, 1), n.Int("group", 1)
		require(len(t.Shape) == 4, "only two dimensions are supported")
		f.Shape = kernel.Shape{Outputs: t.Shape[0], Inputs: t.Shape[1], Height: t.Shape[2], Width: t.Shape[3]}
		f.weights = t.Data
		if groups != 1 {
			require(groups == f.Outputs && f.Inputs == 1, "only dense and depthwise groups are supported")
			f.Inputs, f.Depthwise = groups, true
		}
	case "ConvTranspose":
		t := g.input(n, 1)
		require(len(t.Shape) == 4 && n.Int("group", 1) == 1, "only two dimensions and one group are supported")
		f.Shape = kernel.Shape{Outputs: t.Shape[1], Inputs: t.Shape[0], Height: t.Shape[2], Width: t.Shape[3]}
		f.weights = t.Data
	case "MatMul":
		t := g.input(n, 1)
		require(len(t.Shape) == 2, "its weights are not a matrix")
		f.Shape = kernel.Shape{Outputs: t.Shape[1], Inputs: t.Shape[0], Height: 1, Width: 1}
		f.weights = make([]float32, len(t.Data))
		for i, weight := range t.Data { // transposed
			f.weights[i%f.Outputs*f.Inputs+i/f.Outputs] = weight
		}
	default:
		return nil
	}
	require(len(f.weights) > 0, "it has no weights")
	f.bias = make([]float32, f.Outputs)
	if len(n.Inputs) > 2 && n.Inputs[2] != "" {
		copy(f.bias, g.input(n, 2).Data)
	}
	return f
}

// convolution takes an image and, if an addition was fused into it, the other operand.
func convolution(kernels *kernel.Set, n *node) operator {
	f, activate := kernels.Pack(n.filter.Shape, n.filter.weights, n.filter.bias), n.filter.activate
	vertical, horizontal := windowsOf(n.Node, f.Height, f.Width)
	cost := len(n.filter.weights)
	return func(w *Workspace, in []*tensor) *tensor {
		src := w.arranged(in[0], channelsLast)
		channels, height, width := src.image()
		require(channels == f.Inputs, "it takes %d channels, not %d", f.Inputs, channels)
		down, across := vertical.over(height), horizontal.over(width)
		out := w.tensor(channelsLast, 1, f.Outputs, down.outputs, across.outputs)
		var addend []float32
		if len(in) > 1 && slices.Equal(in[1].shape, out.shape) {
			addend = w.arranged(in[1], channelsLast).data
		}
		compute := func(first int, source []float32, span kernel.Span) {
			start, size := first*f.Outputs, span.Pixels*f.Outputs
			values := out.data[start:][:size]
			f.Apply(values, source, span)
			activate(values)
			if addend != nil {
				kernels.Combine(kernel.Add, values, values, addend[start:], kernel.Grid{Rows: 1, Width: size})
			}
		}
		if down.isPointwise() && across.isPointwise() {
			w.eachBatch(height*width, cost, func(first, pixels int) {
				compute(first, src.data[first*channels:], pointwise(pixels, channels))
			})
		} else {
			w.split(down.outputs, across.outputs*cost, func(from, to int) {
				for y := from; y < to; y++ {
					convolveRow(src, y, down, across, compute)
				}
			})
		}
		if len(in) > 1 && addend == nil {
			return w.combine(kernel.Add, out, in[1])
		}
		return out
	}
}

// convolveRow cuts a row of the output into spans, and has each computed.
func convolveRow(src *tensor, y int, down, across window, compute func(int, []float32, kernel.Span)) {
	channels, _, width := src.image()
	row, top, rows := down.at(y)
	for x := 0; x < across.outputs; {
		column, left, columns := across.at(x)
		span := kernel.Span{
			Pixels: min(across.alike(x), 2*batchPixels), Top: top, Left: left, Rows: rows, Columns: columns,
			InPixel: across.stride * channels, InRow: width * channels,
		}
		compute(y*across.outputs+x, src.data[(row*width+column)*channels:], span)
		x += span.Pixels
	}
}

func pointwise(pixels, channels int) kernel.Span {
	return kernel.Span{Pixels: pixels, Rows: 1, Columns: 1, InPixel: channels}
}

// eachBatch cuts pixels into batches. The last takes the remainder too, because a very short one is wasteful.
func (w *Workspace) eachBatch(pixels, cost int, do func(first, pixels int)) {
	batches := max(pixels/batchPixels, 1)
	w.split(batches, batchPixels*cost, func(from, to int) {
		for i := from; i < to; i++ {
			if i == batches-1 {
				do(i*batchPixels, pixels-i*batchPixels)
			} else {
				do(i*batchPixels, batchPixels)
			}
		}
	})
}

func matrixProduct(kernels *kernel.Set, n *node) operator {
	f, activate := kernels.Pack(n.filter.Shape, n.filter.weights, n.filter.bias), n.filter.activate
	return func(w *Workspace, in []*tensor) *tensor {
		src, last := w.arranged(in[0], rowMajor), len(in[0].shape)-1
		require(src.shape[last] == f.Inputs, "it takes %d columns, not %d", f.Inputs, src.shape[last])
		out := w.tensor(rowMajor, append(slices.Clone(src.shape[:last]), f.Outputs)...)
		w.eachBatch(src.size()/f.Inputs, f.Inputs*f.Outputs, func(first, rows int) {
			values := out.data[first*f.Outputs:][:rows*f.Outputs]
			f.Apply(values, src.data[first*f.Inputs:], pointwise(rows, f.Inputs))
			activate(values)
		})
		return out
	}
}

// transposedConvolution handles a stride as large as the filter, where each pixel becomes a patch of its own.
// Each row of the patch is then a pointwise filter, with the row's pixels side by side as its channels.
func transposedConvolution(kernels *kernel.Set, n *node) operator {
	f, activate := n.filter.Shape, n.filter.activate
	down, across := windowsOf(n.Node, f.Height, f.Width)
	isPadded := down.isPadded() || across.isPadded() || slices.Max(n.Ints("output_padding", 0)) != 0
	require(down.stride == f.Height && across.stride == f.Width && !isPadded, "its patches must tile the output")
	patchRows := make([]*kernel.Filter, f.Height)
	for row := range patchRows {
		var weights []float32
		for column := range f.Width {
			for output := range f.Outputs {
				for input := range f.Inputs {
					weights = append(weights, n.filter.weights[((input*f.Outputs+output)*f.Height+row)*f.Width+column])
				}
			}
		}
		shape := kernel.Shape{Outputs: f.Width * f.Outputs, Inputs: f.Inputs, Height: 1, Width: 1}
		patchRows[row] = kernels.Pack(shape, weights, slices.Repeat(n.filter.bias, f.Width))
	}
	return func(w *Workspace, in []*tensor) *tensor {
		src := w.arranged(in[0], channelsLast)
		channels, height, width := src.image()
		require(channels == f.Inputs, "it takes %d channels, not %d", f.Inputs, channels)
		out := w.tensor(channelsLast, 1, f.Outputs, height*f.Height, width*f.Width)
		rowSize := width * f.Width * f.Outputs
		w.split(height*f.Height, rowSize*channels, func(from, to int) {
			for y := from; y < to; y++ {
				values := out.data[y*rowSize:][:rowSize]
				patchRows[y%f.Height].Apply(values, src.data[y/f.Height*width*channels:], pointwise(width, channels))
				activate(values)
			}
		})
		return out
	}
}
