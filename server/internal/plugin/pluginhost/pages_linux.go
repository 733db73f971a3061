package pluginhost

import (
	"os"

	"golang.org/x/sys/unix"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// newSharedPages gives a file that is only in memory, or nil if the system refuses one.
func newSharedPages() *os.File {
	fd, err := unix.MemfdCreate("furrow-pages", unix.MFD_CLOEXEC)
	if err != nil {
		return nil
	}
	file := os.NewFile(uintptr(fd), "furrow-pages")
	if err := file.Truncate(pluginv1.PagesBytes); err != nil {
		_ = file.Close()
		return nil
	}
	return file
}
