package store

import (
	"cmp"
	"database/sql"
	"sync"
	"time"
)

// records reads the rows of one crawl.
type records struct {
	crawlID int64
	db      *sql.DB
	// lock keeps a read out of the middle of a write on the same connection. It is nil for the readers.
	lock sync.Locker
}

// CrawlID is the crawl whose rows are read.
func (r records) CrawlID() int64 { return r.crawlID }

// read is collect on a crawl's connection.
func read[T any](r records, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	if r.lock != nil {
		r.lock.Lock()
		defer r.lock.Unlock()
	}
	return collect(r.db, scan, query, args...)
}

// Committed reads what a crawl has committed, as all reads of a Store do. It never waits for a write.
type Committed struct{ records }

// Committed returns a reader of one crawl's rows.
func (s *Store) Committed(crawlID int64) Committed {
	return Committed{records{crawlID: crawlID, db: s.readers}}
}

// Session is a crawl's use of the writer. Its reads alone see the writes that are staged and not yet committed.
// It is safe for concurrent use.
type Session struct {
	records
	store *Store
	// staged is the transaction of its latest write, and err its first failure. The writer's lock guards both.
	staged *transaction
	err    error
}

// Session opens a session for a crawl. It needs no closing.
func (s *Store) Session(crawlID int64) *Session {
	return &Session{records: records{crawlID: crawlID, db: s.writer.db, lock: s.writer}, store: s}
}

// Now is the time by the store's clock.
func (s *Session) Now() time.Time { return s.store.Now() }

// Stage makes a write atomically, and leaves it for the next commit of any session.
// After a write has failed or been rolled back, the session refuses further writes, since they may depend on it.
func (s *Session) Stage(write func(*Tx)) error {
	w := s.store.writer
	w.Lock()
	defer w.Unlock()
	if err := s.failure(); err != nil {
		return err
	}
	s.err = w.stage(s, s.Now(), write)
	s.staged = w.open
	return s.err
}

// Commit commits the session's staged writes.
func (s *Session) Commit() error {
	w := s.store.writer
	w.Lock()
	defer w.Unlock()
	if s.staged == w.open {
		_ = w.commit() // its error is the transaction's
	}
	return s.failure()
}

func (s *Session) failure() error {
	if s.staged == nil {
		return s.err
	}
	return cmp.Or(s.err, s.staged.err)
}
