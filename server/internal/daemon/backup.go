package daemon

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/furrow/furrow/server/internal/store"
)

// BackUp writes a copy of a database as it is. It starts no coordinator, which would upgrade the database first.
func BackUp(ctx context.Context, db string, out io.Writer) error {
	path, err := realPath(db)
	if err != nil {
		return err
	}
	snapshot, err := store.SnapshotFile(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = snapshot.Close() }()
	if _, err := io.Copy(out, snapshot); err != nil {
		return fmt.Errorf("write the backup: %w", err)
	}
	return nil
}

// Restore puts a backup in the place of a database that no coordinator holds.
// It returns the new name of the replaced database, or "".
func Restore(backup, db string) (kept string, _ error) {
	path, err := realPath(db)
	if err != nil {
		return "", err
	}
	lock, err := tryLock(path)
	if err != nil {
		return "", fmt.Errorf("cannot replace %s: %w: stop that first", db, err)
	}
	defer func() { _ = lock.release() }()
	return store.Restore(backup, path, time.Now())
}
