//go:build !linux

package pluginhost

import "os"

// newSharedPages gives nil, since an ordinary file would have each document written to the disk.
func newSharedPages() *os.File { return nil }
