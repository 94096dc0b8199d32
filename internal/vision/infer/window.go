package infer

import (
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/vision/infer/onnx"
)

// A window is how a filter or pool slides along one axis of an image.
type window struct {
	size, stride    int
	before, after   int  // padding
	same            bool // pad so that there is an output for every stride, with any odd pixel after
	inputs, outputs int  // set by over
}

func windowsOf(n *onnx.Node, height, width int) (down, across window) {
	strides, pads := n.Ints("strides", 1, 1), n.Ints("pads", 0, 0, 0, 0)
	require(len(strides) == 2 && len(pads) == 4, "only two dimensions are supported")
	require(slices.Max(n.Ints("dilations", 1)) == 1, "dilation is not supported")
	require(n.Int("ceil_mode", 0) == 0, "ceil_mode is not supported")
	padding := n.Attributes["auto_pad"].Text
	require(slices.Contains([]string{"", "NOTSET", "VALID", "SAME_UPPER"}, padding), "%s is not supported", padding)
	along := func(axis, size int) window {
		const largest = 1 << 10
		w := window{size: size, stride: strides[axis], before: pads[axis], after: pads[axis+2]}
		w.same = padding == "SAME_UPPER"
		require(min(w.size, w.stride) > 0 && max(w.size, w.stride) < largest, "its size or stride is out of range")
		require(min(w.before, w.after) >= 0 && max(w.before, w.after) < size, "its padding is out of range")
		return w
	}
	return along(0, height), along(1, width)
}

// over fits the window to an axis with so many pixels.
func (w window) over(inputs int) window {
	if w.same {
		total := max((inputs-1)/w.stride*w.stride+w.size-inputs, 0)
		w.before, w.after = total/2, total-total/2
	}
	room := inputs + w.before + w.after - w.size
	require(room >= 0, "its input is smaller than its window")
	w.inputs, w.outputs = inputs, room/w.stride+1
	return w
}

func (w window) isPadded() bool    { return w.before != 0 || w.after != 0 }
func (w window) isPointwise() bool { return w.size == 1 && w.stride == 1 }

// at returns an output's first input, how much of the window lies before the image, and how much within it.
func (w window) at(output int) (input, skipped, count int) {
	start := output*w.stride - w.before
	input = max(start, 0)
	return input, input - start, min(start+w.size, w.inputs) - input
}

// alike returns how many outputs, from this one on, use the same part of the window.
func (w window) alike(output int) int {
	input, _, count := w.at(output)
	if count < w.size {
		return 1
	}
	return (w.inputs-w.size-input)/w.stride + 1
}
