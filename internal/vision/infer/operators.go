package infer

import (
	"errors"
	"math"

	"github.com/lacuna-mcp/lacuna/internal/vision/infer/kernel"
)

// operator returns the function that computes a node.
func (g *graph) operator(n *node) operator {
	switch n.Operator {
	case "Conv":
		return convolution(g.kernels, n)
	case "ConvTranspose":
		return transposedConvolution(g.kernels, n)
	case "MatMul":
		return matrixProduct(g.kernels, n)
	case "BatchNormalization":
		return normalise(g.batchNorm(n.Node))
	case "MaxPool", "AveragePool":
		return pool(n.Node)
	case "GlobalAveragePool", "ReduceMean":
		return globalMean(n.Node)
	case "Resize":
		return enlarge(n.Node)
	case "Add":
		return func(w *Workspace, in []*tensor) *tensor { return w.combine(kernel.Add, in[0], in[1]) }
	case "Mul":
		return func(w *Workspace, in []*tensor) *tensor { return w.combine(kernel.Multiply, in[0], in[1]) }
	case "Div":
		return divide
	case "Relu":
		return eachValue(g.kernels.ReLU)
	case "Sigmoid":
		return eachValue(sigmoid)
	case "HardSigmoid":
		return eachValue(hardSigmoid(n.Float("alpha", 0.2), n.Float("beta", 0.5)))
	case "Erf":
		return eachValue(func(values []float32) {
			for i, x := range values {
				values[i] = float32(math.Erf(float64(x)))
			}
		})
	case "Softmax":
		return softmax(n.Int("axis", -1))
	case "Concat":
		return concatenate(n.Int("axis", 0))
	case "Transpose":
		return transpose(n.Ints("perm"))
	case "Squeeze":
		return squeeze(n.Ints("axes"))
	case "Unsqueeze":
		return unsqueeze(n.Ints("axes"))
	case "Reshape":
		return reshape
	case "Shape":
		return shapeOf
	case "Gather":
		return gather
	}
	panic(errors.New("it is not supported"))
}
