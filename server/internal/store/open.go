package store

import (
	"errors"
	"fmt"
	"os"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// Open opens the database at path, creating or upgrading it as needed. A newer
// database, or a file that is none of Furrow's, is refused and left as it is.
func Open(path string) (*Store, error) {
	return OpenWithProgress(path, func(string) {})
}

// OpenWithProgress is Open, and tells of the work that can take long: an upgrade, and building the search index.
func OpenWithProgress(path string, progress func(string)) (*Store, error) {
	if err := Inspect(path); err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	removeScratch(path)
	s, err := openWith(path, "unix", progress)
	if isFull(err) {
		// This keeps the index of the write-ahead log in memory and needs no room, but shuts other programs out.
		s, err = openWith(path, "unix-excl", progress)
	}
	if isFull(err) {
		return nil, fmt.Errorf("%w: free some space, or move the database with the files beside it", err)
	}
	return s, err
}

func openWith(path, vfs string, progress func(string)) (*Store, error) {
	analyzer := &analysis.Analyzer{}
	db := connectWith(analyzer, path, "_synchronous=NORMAL&_cache_size=-8192&vfs="+vfs)
	db.SetMaxOpenConns(1)
	s := &Store{writer: &writer{db: db, origins: originKeys{}}, analyzer: analyzer, progress: progress}
	err := migrate(db, migrations(), progress)
	if err == nil {
		err = s.writer.ids.load(db)
	}
	if err == nil {
		err = s.beginEpoch()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	s.readers = connectWith(analyzer, path, "_query_only=true&vfs="+vfs)
	s.readers.SetMaxOpenConns(4)
	s.readers.SetMaxIdleConns(4)
	return s, nil
}

// createPrivate makes a missing database for its owner alone, since it will hold cookies and header fields.
// SQLite gives the files beside it the same mode.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("create the database: %w", err)
	}
	return file.Close()
}

// Close completes the search index if that is little work, since the disk may be full at the next search,
// and closes the database.
func (s *Store) Close() error {
	if state, err := s.indexState(); err == nil && state.waiting > 0 && state.waiting <= indexBatch {
		_ = s.Update((*Tx).indexSome)
	}
	return errors.Join(s.readers.Close(), s.writer.db.Close())
}
