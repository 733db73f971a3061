package meaning

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// A tile is the part of a product that fits in a processor's vector registers.
const (
	tileRows    = 6
	tileColumns = 16
)

// addProduct adds weights × in to the first columns of out, and may change the other columns too.
// Nearly all of the model's time is spent here.
func addProduct(out matrix, weights []float32, in matrix, columns int) {
	if !hasTileKernel() {
		addProductPortably(out, weights, in, columns)
		return
	}
	for r := 0; r < len(out); r += tileRows {
		rows := weights[r*len(in) : (r+tileRows)*len(in)]
		for c := 0; c < columns; c += tileColumns {
			addTile(&out[r][c], &rows[0], &in[0][c], len(in))
		}
	}
}

func addProductPortably(out matrix, weights []float32, in matrix, columns int) {
	flat := func(m matrix) []float32 { return unsafe.Slice(&m[0][0], len(m)*batchTokens) }
	gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, len(out), columns, len(in),
		1, weights, len(in), flat(in), batchTokens, 1, flat(out), batchTokens)
}
