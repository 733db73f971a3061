package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// A temporary copy beside the database is named after it, followed by scratchInfix and a process id.
const scratchInfix = ".copying-"

// Snapshot returns a consistent, compact copy of the database, without the users' cookies and header fields.
// The copy is made at the disk's own speed, so the write-ahead log never waits for whoever reads it.
// Its space is freed on Close.
func (s *Store) Snapshot(ctx context.Context) (io.ReadCloser, error) {
	return snapshot(ctx, s.writer.file.Name())
}

// SnapshotFile is Snapshot for a database that this process has not opened, and that another may be using.
// The copy has the database's own format: neither is upgraded.
func SnapshotFile(ctx context.Context, path string) (io.ReadCloser, error) {
	if err := Inspect(path); err != nil {
		return nil, err
	}
	removeScratch(path)
	return snapshot(ctx, path)
}

func snapshot(ctx context.Context, path string) (io.ReadCloser, error) {
	scratch, err := createScratch(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(scratch.Name()) }() // the open copy lives on without a name
	// The copy needs its own connection: the readers are read-only, and crawls need the writer.
	db := connect(path, "mode=rw&_synchronous=NORMAL")
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, scratch.Name())
	if err = errors.Join(err, db.Close(), scratch.Close()); err == nil {
		err = removeCredentials(scratch.Name())
	}
	if err != nil {
		return nil, fmt.Errorf("copy the database, which needs as much free space beside it as it takes: %w", err)
	}
	return os.Open(scratch.Name())
}

// removeCredentials takes the users' cookies and header fields out of a copy, leaving no trace in its free space.
// It uses only the table of settings, which is the same in every format.
func removeCredentials(path string) error {
	db := connect(path, "mode=rw&_secure_delete=true&_journal_mode=OFF&_synchronous=OFF")
	t := &Tx{db: db}
	for _, crawlID := range collectIn(t, scanValue[int64], `SELECT crawl_id FROM settings`) {
		settings := &furrowv1.CrawlSettings{}
		t.find(`SELECT settings FROM settings WHERE crawl_id = ?`, []any{crawlID}, blob{settings})
		t.SetSettings(crawlID, WithoutCredentials(settings))
	}
	return cmp.Or(t.err, db.Close())
}

// createScratch makes an empty file beside a database: the folder for temporary files is often small, or in memory.
func createScratch(path string) (*os.File, error) {
	file, err := os.CreateTemp(filepath.Dir(path), fmt.Sprint(filepath.Base(path), scratchInfix, os.Getpid(), "-*"))
	if err != nil {
		return nil, fmt.Errorf("make a file beside the database: %w", err)
	}
	return file, nil
}

// removeScratch clears away the copies that a killed process left.
func removeScratch(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		rest, isScratch := strings.CutPrefix(entry.Name(), filepath.Base(path)+scratchInfix)
		if owner, _, _ := strings.Cut(rest, "-"); isScratch && !isOtherProcess(owner) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

// isOtherProcess reports whether another running process has this id.
// Our own id does not count, since in a container a killed earlier run had the same id.
func isOtherProcess(id string) bool {
	pid, err := strconv.Atoi(id)
	return err == nil && pid != os.Getpid() && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
