package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// ErrFull is wrapped by the error of a write for which there was no room.
var ErrFull = errors.New("the disk is full")

// writer is a database's only connection that writes. A commit is most of the
// cost of a small write, so the writes of all crawls share one transaction.
type writer struct {
	// Mutex is held for a whole write, and for each read through db.
	sync.Mutex
	db       *sql.DB
	analyzer *analysis.Analyzer
	// file is the database itself, to allocate its space.
	file *os.File
	// open is the transaction that the staged writes are in, if any.
	open    *transaction
	writes  int64
	ids     ids
	origins originKeys
	log     linkLog
	// newEpoch is nil once it is committed.
	newEpoch *epoch

	events, states, growth signal
}

// transaction is SQLite's own.
type transaction struct {
	effects
	// first is the session that began it. shared is true once another session has written in it too.
	first  *Session
	shared bool
	// reserve is how many bytes must stay allocated beyond what it adds.
	reserve int64
	// err is why it was rolled back.
	err error
}

// Update commits all that write does, or none of it.
func (s *Store) Update(write func(*Tx)) error {
	w := s.writer
	w.Lock()
	defer w.Unlock()
	return w.update(s.Now(), write, reserveBytes)
}

func (w *writer) update(now time.Time, write func(*Tx), reserve int64) error {
	// The staged writes are committed first, so that a failure of this write cannot undo them.
	// If that commit fails, their own sessions get the error.
	_ = w.commit()
	if err := w.stage(nil, now, write); err != nil {
		return err
	}
	w.open.reserve = reserve
	return w.commit()
}

// stage writes in the open transaction. A write that fails undoes no other session's, if SQLite can help it.
func (w *writer) stage(session *Session, now time.Time, write func(*Tx)) error {
	t := &Tx{db: w.db, now: now, ids: &w.ids, origins: w.origins, log: &w.log, analyzer: w.analyzer}
	t.row.Records = w.log.room[:0]
	if w.open == nil {
		w.open = &transaction{first: session, reserve: reserveBytes}
		t.exec(`BEGIN IMMEDIATE`)
	}
	if w.open.first != session {
		w.open.shared = true
	}
	// A savepoint copies every page that the write touches, so it is used only when sessions share the transaction.
	if w.open.shared {
		t.exec(`SAVEPOINT staged`)
	}
	write(t)
	t.endLog()
	if w.open.shared {
		t.exec(`RELEASE staged`)
	}
	w.writes++
	if w.writes%writesPerGrowth == 0 {
		w.growth.fire()
	}
	if t.err != nil {
		return w.undo(writeError(t.err))
	}
	w.open.add(t.effects)
	return nil
}

// forget drops what memory holds of the tables.
func (w *writer) forget() {
	clear(w.origins)
	w.log.forget()
}

// undo takes back the latest write, and returns cause.
func (w *writer) undo(cause error) error {
	w.forget()
	if w.open.shared {
		if _, err := w.db.Exec(`ROLLBACK TO staged; RELEASE staged`); err == nil {
			return cause
		}
	}
	return w.rollBack(cause)
}

// rollBack takes back the whole transaction, and returns cause.
func (w *writer) rollBack(cause error) error {
	w.forget()
	_, _ = w.db.Exec(`ROLLBACK`) // SQLite may have rolled back already
	w.open.err = cause
	w.open = nil
	return cause
}

func (w *writer) commit() error {
	if w.open == nil {
		return nil
	}
	t := &Tx{db: w.db, analyzer: w.analyzer}
	if w.open.newEvent && w.open.reserve > 0 {
		t.indexFullBatch()
	}
	for key, count := range w.open.added {
		t.exec(`INSERT INTO tallies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3`,
			key.crawlID, int64(key.reason), count)
	}
	if w.newEpoch != nil {
		t.exec(`INSERT OR REPLACE INTO epochs VALUES (?, ?)`, w.newEpoch.start, w.newEpoch.token)
	}
	w.allocateGrowth(t)
	t.exec(`COMMIT`)
	if t.err != nil {
		return w.rollBack(writeError(t.err))
	}
	w.newEpoch = nil
	if w.open.newEvent {
		w.events.fire()
	}
	if w.open.newState {
		w.states.fire()
	}
	w.open = nil
	return nil
}

func isFull(cause error) bool {
	failure, _ := errors.AsType[sqlite3.Error](cause)
	errno, _ := errors.AsType[syscall.Errno](cause)
	errno = cmp.Or(errno, failure.SystemErrno)
	return failure.Code == sqlite3.ErrFull ||
		errno == syscall.ENOSPC || errno == syscall.EDQUOT || errno == syscall.EFBIG
}

func writeError(cause error) error {
	if isFull(cause) {
		return fmt.Errorf("write to the database: %w: %w", ErrFull, cause)
	}
	return fmt.Errorf("write to the database: %w", cause)
}
