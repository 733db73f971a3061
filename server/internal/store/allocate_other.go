//go:build !linux

package store

import "os"

// allocate does nothing here, so a full disk may have no room for a removal.
func allocate(*os.File, int64, int64) error { return nil }
