package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"

	"github.com/mattn/go-sqlite3"

	"github.com/furrow/furrow/server/internal/search"
)

// Open opens the database at path, creating or upgrading it as needed. A newer
// database, or a file that is none of Furrow's, is refused and left as it is.
func Open(path string) (*Store, error) {
	if err := Inspect(path); err != nil {
		return nil, err
	}
	writer := connect(path, "_synchronous=NORMAL&_cache_size=-32768")
	writer.SetMaxOpenConns(1)
	s := &Store{writer: writer}
	err := migrate(writer, migrations())
	if err == nil {
		err = s.beginEpoch()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), writer.Close())
	}
	s.readers = connect(path, "_query_only=true")
	s.readers.SetMaxOpenConns(4)
	s.readers.SetMaxIdleConns(4)
	removeScratch(path)
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error {
	return errors.Join(s.readers.Close(), s.writer.Close())
}

func connect(path, options string) *sql.DB {
	return sql.OpenDB(connector("file:" + (&url.URL{Path: path}).EscapedPath() + "?_busy_timeout=10000&_stmt_cache_size=128&_mutex=no&" + options))
}

// connector opens connections that have the function which the schema calls.
type connector string

func (c connector) Connect(context.Context) (driver.Conn, error) {
	return c.Driver().Open(string(c))
}

func (connector) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		// Otherwise each statement with a trigger would keep its undo log in a file.
		if _, err := conn.Exec(`PRAGMA temp_store = MEMORY`, nil); err != nil {
			return err
		}
		return conn.RegisterFunc("search_terms", new(search.Analyzer).Terms, true)
	}}
}
