// Package store keeps crawls, their frontiers and their articles in one SQLite file. All the SQL is here.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// ErrNotFound is returned for a crawl or an article that does not exist.
var ErrNotFound = errors.New("not found")

// Store is an open database. Its reads see only what is committed.
// The caller must ensure that no other process writes to the file.
type Store struct {
	writer *writer
	// readers serve the API.
	// No read stays open while waiting for a client, since an open read keeps SQLite from reusing the write-ahead log.
	readers  *sql.DB
	epochs   []epoch
	analyzer *analysis.Analyzer
	progress func(string)
	grouping grouping

	// Clock dates what is written. It is the real one if nil.
	Clock func() time.Time
}

// Now is the time by the store's clock.
func (s *Store) Now() time.Time {
	if s.Clock != nil {
		return s.Clock()
	}
	return time.Now()
}

// scanner is a row of either sql.Row or sql.Rows.
type scanner interface {
	Scan(into ...any) error
}

// collect runs a query and scans all of its rows.
func collect[T any](db *sql.DB, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		item, err := scan(rows)
		if errors.Is(err, errStopScan) {
			return all, nil
		}
		if err != nil {
			return nil, fmt.Errorf("read the database: %w", err)
		}
		all = append(all, item)
	}
	if err := rows.Err(); err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	return all, nil
}

// collectIn is collect within a write.
func collectIn[T any](t *Tx, scan func(scanner) (T, error), query string, args ...any) (all []T) {
	if t.err == nil {
		all, t.err = collect(t.db, scan, query, args...)
	}
	return all
}

// errStopScan is what a scan function returns to stop collect, without the current row.
var errStopScan = errors.New("enough rows")

// first returns the first of a query's rows, or the zero value if there is none.
func first[T any](all []T, err error) (T, error) {
	var item T
	if len(all) > 0 {
		item = all[0]
	}
	return item, err
}

func scanValue[T any](row scanner) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// signal wakes any number of waiters without ever waiting for one.
type signal struct {
	mu   sync.Mutex
	next chan struct{}
}

func (s *signal) wait() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// inSteps walks through a table in short reads, so that a slow caller does not hold the write-ahead log.
func inSteps[T any](start int64, id func(T) int64, read func(last int64) ([]T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for last := start; ; {
			batch, err := read(last)
			if err != nil {
				yield(*new(T), err)
			}
			if len(batch) == 0 {
				return
			}
			for _, item := range batch {
				if last = id(item); !yield(item, nil) {
					return
				}
			}
		}
	}
}
