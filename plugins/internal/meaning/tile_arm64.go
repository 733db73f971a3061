package meaning

func hasTileKernel() bool { return true }

// addTile does with NEON what its twin in tile_amd64.go does with AVX2.
//
//go:noescape
func addTile(out, weights, in *float32, depth int)
