package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// scratchInfix follows the database's name in those of the copies that are being made beside it.
const scratchInfix = ".copying-"

// Snapshot returns a consistent, compact copy of the database. The copy is made at the disk's own
// speed, so the write-ahead log never waits for whoever reads it. Its space is freed on Close.
func (s *Store) Snapshot(ctx context.Context) (io.ReadCloser, error) {
	path, err := first(collect(s.readers, scanValue[string],
		`SELECT file FROM pragma_database_list WHERE name = 'main'`))
	if err != nil {
		return nil, err
	}
	file, err := createScratch(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it lives on without a name
	// The readers may write nowhere, and crawls need the writer.
	db := connect(path, "mode=ro&_synchronous=OFF")
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, file.Name())
	if err = errors.Join(err, db.Close()); err == nil {
		err = removeAccounts(file.Name())
	}
	if err != nil {
		err = fmt.Errorf("copy the database, which needs as much free space beside it as it takes itself: %w", err)
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// removeAccounts takes the users' cookies and header fields out of a copy, leaving no trace in its free space.
func removeAccounts(path string) error {
	db := connect(path, "_secure_delete=true&_journal_mode=OFF&_synchronous=OFF")
	copied := &Store{writer: &writer{db: db}, readers: db}
	crawls, err := copied.Crawls(0, -1)
	for _, crawl := range crawls {
		settings, readErr := copied.Settings(crawl.ID)
		err = cmp.Or(err, readErr, copied.Update(func(t *Tx) { t.SetSettings(crawl.ID, WithoutAccounts(settings)) }))
	}
	return errors.Join(err, db.Close())
}

// createScratch makes an empty file beside a database: the folder for temporary files is often small, or in memory.
func createScratch(path string) (*os.File, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+scratchInfix+"*")
	if err != nil {
		return nil, fmt.Errorf("make a file beside the database: %w", err)
	}
	return file, nil
}

// removeScratch clears away the copies that a killed process left.
func removeScratch(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(path)+scratchInfix) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}
