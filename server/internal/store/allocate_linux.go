package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// allocate takes disk space for a stretch of a file, without changing its size or content.
// It fails only if the disk is full: a file system that cannot do this goes without.
func allocate(file *os.File, from, to int64) error {
	if err := unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, from, to-from); isFull(err) {
		return err
	}
	return nil
}
