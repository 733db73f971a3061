// Package store keeps crawls, their frontiers and their articles in one SQLite file. All the SQL is here.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// ErrNotFound is returned for a crawl or an article that does not exist.
var ErrNotFound = errors.New("not found")

// Store is an open database. The caller sees to it that no other process writes to the file.
type Store struct {
	// writer is a single connection. Crawls read through it too, since its cache stays warm.
	writer *sql.DB
	// readers serve the API. No read stays open while a client is waited for,
	// as that would keep the write-ahead log from being reused.
	readers *sql.DB
	epochs  []epoch

	// Clock dates what is written. It is the real one if nil.
	Clock func() time.Time

	events, states, growth signal
	commits                atomic.Int64
}

// Now is the time by the store's clock.
func (s *Store) Now() time.Time {
	if s.Clock != nil {
		return s.Clock()
	}
	return time.Now()
}

// Tx is a write transaction. After its first error its methods do nothing, and Update returns that error.
type Tx struct {
	tx                 *sql.Tx
	now                time.Time
	err                error
	newEvent, newState bool
}

// Update commits all that write does, or none of it.
func (s *Store) Update(write func(*Tx)) error {
	tx, err := s.writer.Begin()
	if err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	t := &Tx{tx: tx, now: s.Now()}
	if write(t); t.err == nil {
		t.err = tx.Commit()
	}
	if t.err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return fmt.Errorf("write to the database: %w", t.err)
	}
	if t.newEvent {
		s.events.fire()
	}
	if t.newState {
		s.states.fire()
	}
	if s.commits.Add(1)%commitsPerGrowth == 0 {
		s.growth.fire()
	}
	return nil
}

// exec runs a statement, and returns the id of the row if it inserted one.
func (t *Tx) exec(query string, args ...any) (id int64) {
	if t.err != nil {
		return 0
	}
	var result sql.Result
	if result, t.err = t.tx.Exec(query, args...); t.err == nil {
		id, t.err = result.LastInsertId()
	}
	return id
}

// find scans one row, and reports whether there was one.
func (t *Tx) find(query string, args []any, into ...any) bool {
	if t.err != nil {
		return false
	}
	err := t.tx.QueryRow(query, args...).Scan(into...)
	if !errors.Is(err, sql.ErrNoRows) {
		t.err = err
	}
	return err == nil
}

// scanner is a row of either sql.Row or sql.Rows.
type scanner interface {
	Scan(into ...any) error
}

// querier is either sql.DB or sql.Tx.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// collect runs a query and scans all of its rows.
func collect[T any](db querier, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		item, err := scan(rows)
		if errors.Is(err, errEnough) {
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
		all, t.err = collect(t.tx, scan, query, args...)
	}
	return all
}

// errEnough from a scan function ends collect before that row.
var errEnough = errors.New("enough rows")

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
