package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"

	_ "github.com/mattn/go-sqlite3" // the driver
)

// Open opens the database at path, creating or upgrading it as needed. A newer
// database, or a file that is none of Furrow's, is refused and left as it is.
func Open(path string) (*Store, error) {
	if err := Inspect(path); err != nil {
		return nil, err
	}
	name := "file:" + (&url.URL{Path: path}).EscapedPath() + "?_busy_timeout=10000&_stmt_cache_size=64&_mutex=no"
	writer, err := sql.Open("sqlite3", name+"&_txlock=immediate&_synchronous=NORMAL&_cache_size=-32768")
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	writer.SetMaxOpenConns(1)
	s := &Store{writer: writer}
	if err = migrate(writer, migrations()); err == nil {
		err = s.beginEpoch()
	}
	if err == nil {
		s.readers, err = sql.Open("sqlite3", name+"&_query_only=true")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), writer.Close())
	}
	s.readers.SetMaxOpenConns(4)
	s.readers.SetMaxIdleConns(4)
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error {
	return errors.Join(s.readers.Close(), s.writer.Close())
}
