//go:build !amd64 && !arm64

package meaning

func hasTileKernel() bool { return false }

func addTile(_, _, _ *float32, _ int) { panic("no kernel for this processor") }
