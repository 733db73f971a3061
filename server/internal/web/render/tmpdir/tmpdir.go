// Package tmpdir chooses the temporary folder of the programs that we start.
package tmpdir

import "os"

// maxBytes leaves room for a socket's name in the 103 bytes that every system allows its path.
const maxBytes = 56

// Env is the setting of TMPDIR for a program that puts a Unix socket there.
func Env() string {
	folder := os.TempDir()
	if len(folder) > maxBytes {
		folder = "/tmp"
	}
	return "TMPDIR=" + folder
}
