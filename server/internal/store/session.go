package store

import (
	"cmp"
	"database/sql"
	"time"

	"github.com/furrow/furrow/server/internal/store/linklog"
)

// records reads the rows of one crawl.
type records struct {
	crawlID int64
	db      *sql.DB
	writer  *writer
}

// CrawlID is the crawl whose rows are read.
func (r records) CrawlID() int64 { return r.crawlID }

// isSession is true if the reads go through the writer's connection.
func (r records) isSession() bool { return r.db == r.writer.db }

// read is collect on a crawl's connection.
func read[T any](r records, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	if r.isSession() {
		r.writer.Lock() // or it could come in the middle of a write
		defer r.writer.Unlock()
	}
	return collect(r.db, scan, query, args...)
}

// withLog reads the log and the writer's connection as one, so that no URL moves from the log to a row meanwhile.
func withLog[T any](r records, read func(*writer, *linklog.Index) ([]T, error)) ([]T, error) {
	r.writer.Lock()
	defer r.writer.Unlock()
	if !r.isSession() {
		_ = r.writer.commit() // its error goes to the sessions that have staged writes
	}
	index, err := r.writer.log.load()
	if err != nil {
		return nil, err
	}
	return read(r.writer, index)
}

// Committed reads what a crawl has committed, as all reads of a Store do. It waits for a write only to
// look for a URL that has no row, and then commits what is staged.
type Committed struct{ records }

// Committed returns a reader of one crawl's rows.
func (s *Store) Committed(crawlID int64) Committed {
	return Committed{records{crawlID: crawlID, db: s.readers, writer: s.writer}}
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
	return &Session{records: records{crawlID: crawlID, db: s.writer.db, writer: s.writer}, store: s}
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
