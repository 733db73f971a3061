package daemon

import (
	"fmt"
	"time"

	"github.com/furrow/furrow/server/internal/daemon/dblock"
	"github.com/furrow/furrow/server/internal/store"
)

// Restore puts a backup in the place of a database that no coordinator holds.
// It returns the new name of the one that was there, or "".
func Restore(backup, db string) (kept string, _ error) {
	path, err := dblock.RealPath(db)
	if err != nil {
		return "", err
	}
	lock, err := dblock.Acquire(path)
	if err != nil {
		return "", fmt.Errorf("cannot replace %s: %w: stop that first", db, err)
	}
	defer func() { _ = lock.Release() }()
	return store.Restore(backup, path, time.Now())
}
