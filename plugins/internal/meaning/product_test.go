package meaning

import (
	"math"
	"math/rand/v2"
	"testing"
)

type product = func(out matrix, weights []float32, in matrix, columns int)

func products() map[string]product {
	return map[string]product{"fastest": addProduct, "portable": addProductPortably}
}

func randomMatrix(random *rand.Rand, rows int) matrix {
	m := make(matrix, rows)
	for r := range m {
		copy(m[r][:], randomValues(random, batchTokens))
	}
	return m
}

func randomValues(random *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = random.Float32() - 0.5
	}
	return values
}

func TestProductsAgreeWithTheDefinition(t *testing.T) {
	const rows, depth = 3 * tileRows, 37
	random := rand.New(rand.NewPCG(1, 1))
	for name, add := range products() {
		for _, columns := range []int{1, tileColumns, tileColumns + 1, batchTokens} {
			before, in := randomMatrix(random, rows), randomMatrix(random, depth)
			weights := randomValues(random, rows*depth)
			out := append(matrix{}, before...)
			add(out, weights, in, columns)
			for cell := range rows * columns {
				r, c := cell/columns, cell%columns
				want := before[r][c]
				for k := range depth {
					want += weights[r*depth+k] * in[k][c]
				}
				if !(math.Abs(float64(out[r][c]-want)) < 1e-5) {
					t.Fatalf("%s, %d columns: [%d][%d] is %f, want %f", name, columns, r, c, out[r][c], want)
				}
			}
		}
	}
}

func BenchmarkProduct(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	out, in := make(matrix, innerDimensions), randomMatrix(random, Dimensions)
	weights := randomValues(random, innerDimensions*Dimensions)
	for name, add := range products() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				add(out, weights, in, batchTokens)
			}
			b.ReportMetric(2*float64(b.N*len(weights))*batchTokens/float64(b.Elapsed()), "GFLOPS")
		})
	}
}
