package meaning

import "golang.org/x/sys/cpu"

func hasTileKernel() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

// addTile adds to a tile of out the product of tileRows rows of weights and tileColumns columns of in.
// Those rows and columns are depth values long.
//
//go:noescape
func addTile(out, weights, in *float32, depth int)
