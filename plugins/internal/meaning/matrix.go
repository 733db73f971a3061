package meaning

import "math"

// batchTokens is how many tokens are worked on at once. It holds the longest text, is a multiple of tileColumns, and
// is no power of two, at which the rows would crowd each other out of the processor's cache.
const batchTokens = 144

// matrix has a row for each dimension and a column for each token. That way round, a processor can work on many
// tokens at once with the weights as they lie in the file. No column affects another, except in attention.
type matrix []row

type row = [batchTokens]float32

// linear is a fully connected layer. It has a row of weights for each output.
type linear struct{ weights, biases []float32 }

// set puts the layer's outputs for the first columns of in into out.
func (l linear) set(out, in matrix, columns int) {
	clear(out)
	l.add(out, in, columns)
}

// add adds the layer's outputs to what out holds.
func (l linear) add(out, in matrix, columns int) {
	for d, bias := range l.biases {
		values := out[d][:columns]
		for c := range values {
			values[c] += bias
		}
	}
	addProduct(out, l.weights, in, columns)
}

// norm is layer normalisation.
type norm struct{ scales, biases []float32 }

func (n norm) apply(m matrix, columns int) {
	var means, squares row
	for d := range m {
		for c, value := range m[d][:columns] {
			means[c] += value * (1.0 / Dimensions)
			squares[c] += value * value
		}
	}
	var scales row
	for c, mean := range means[:columns] {
		scales[c] = float32(1 / math.Sqrt(float64(squares[c]/Dimensions-mean*mean)+1e-12))
	}
	for d := range m {
		values, scale, bias := m[d][:columns], n.scales[d], n.biases[d]
		for c, value := range values {
			values[c] = (value-means[c])*scales[c]*scale + bias
		}
	}
}

const (
	geluLimit = 8   // beyond it the normal distribution is 0 or 1
	geluSteps = 256 // in each unit, which keeps the error below one in a million
)

// geluTable holds the normal distribution function, since math.Erf would take a third of the model's time.
type geluTable [2*geluLimit*geluSteps + 2]float32

func newGELUTable() *geluTable {
	var table geluTable
	for i := range table {
		table[i] = float32(1+math.Erf((float64(i)/geluSteps-geluLimit)/math.Sqrt2)) / 2
	}
	return &table
}

func (t *geluTable) apply(m matrix, columns int) {
	for d := range m {
		values := m[d][:columns]
		for c, value := range values {
			at := (value + geluLimit) * geluSteps
			step := min(max(int(at), 0), len(t)-2)
			values[c] = value * (t[step] + (t[step+1]-t[step])*(at-float32(step)))
		}
	}
}
