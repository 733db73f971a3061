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
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	removeScratch(path)
	s, err := openWith(file, "unix", progress)
	if isFull(err) {
		// This keeps the index of the write-ahead log in memory and needs no room, but shuts other programs out.
		s, err = openWith(file, "unix-excl", progress)
	}
	if isFull(err) {
		err = fmt.Errorf("%w: free some space, or move the database with the files beside it", err)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

func openWith(file *os.File, vfs string, progress func(string)) (*Store, error) {
	path, analyzer := file.Name(), &analysis.Analyzer{}
	db := connectWith(analyzer, path, "_synchronous=NORMAL&_cache_size=-5120&vfs="+vfs)
	db.SetMaxOpenConns(1)
	w := &writer{db: db, file: file, analyzer: analyzer, origins: originKeys{}}
	w.log = linkLog{db: db, limits: defaultLogLimits()}
	s := &Store{writer: w, analyzer: analyzer, progress: progress}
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
	s.readers = connectWith(analyzer, path, "_query_only=true&_cache_size=-1024&vfs="+vfs)
	s.readers.SetMaxOpenConns(4)
	s.readers.SetMaxIdleConns(4)
	return s, nil
}

// Close completes the search index if that is little work, since the disk may be full at the next search,
// and closes the database.
func (s *Store) Close() error {
	if state, err := s.indexState(); err == nil && !state.outdated && state.waiting > 0 && state.waiting <= indexBatch {
		_ = s.Update((*Tx).indexSome)
	}
	err := errors.Join(s.readers.Close(), s.writer.db.Close())
	s.writer.keepReserve()
	return errors.Join(err, s.writer.file.Close())
}
