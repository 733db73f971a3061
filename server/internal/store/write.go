package store

import (
	"database/sql"
	"errors"
	"fmt"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Tx is a write. After its first error its methods do nothing, and Update or Stage returns that error.
type Tx struct {
	*transaction
	db  *sql.DB
	now time.Time
}

// transaction is SQLite's own, which many writes may share.
type transaction struct {
	err                error
	newEvent, newState bool
	// added counts the new addresses, for the tallies.
	added map[tallyKey]int64
}

type tallyKey struct {
	crawlID int64
	reason  furrowv1.Reason
}

// Staged stands for one writer's uncommitted writes. The zero value has none.
type Staged struct {
	in *transaction
}

// Update commits all that write does, or none of it.
func (s *Store) Update(write func(*Tx)) error {
	return s.write(&Staged{}, write, true)
}

// Stage is Update without the commit, which is most of the cost of a small write. The next commit by
// anyone takes it along. If that fails, the write is undone, and the writer's next Stage or Commit says so.
func (s *Store) Stage(staged *Staged, write func(*Tx)) error {
	return s.write(staged, write, false)
}

// Commit makes a writer's staged writes last.
func (s *Store) Commit(staged *Staged) error {
	return s.write(staged, func(*Tx) {}, true)
}

func (s *Store) write(staged *Staged, write func(*Tx), commit bool) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if staged.in == nil || staged.in.err == nil {
		staged.in = s.apply(write, commit)
	}
	if err := staged.in.err; err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	return nil
}

func (s *Store) apply(write func(*Tx), commit bool) *transaction {
	t := &Tx{transaction: s.open, db: s.writer, now: s.Now()}
	if s.open == nil {
		t.transaction = &transaction{added: map[tallyKey]int64{}}
		t.exec(`BEGIN IMMEDIATE`)
	}
	if write(t); commit {
		for key, count := range t.added {
			t.exec(`INSERT INTO tallies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3`, key.crawlID, int64(key.reason), count)
		}
		t.exec(`COMMIT`)
	}
	switch s.open = nil; {
	case t.err != nil:
		_, _ = s.writer.Exec(`ROLLBACK`) // SQLite may have rolled back already
	case !commit:
		s.open = t.transaction
	default:
		s.announce(t.transaction)
	}
	if s.writes++; s.writes%writesPerGrowth == 0 {
		s.growth.fire()
	}
	return t.transaction
}

func (s *Store) announce(t *transaction) {
	if t.newEvent {
		s.events.fire()
	}
	if t.newState {
		s.states.fire()
	}
}

// exec runs a statement, and returns the id of the last row that it inserted.
func (t *Tx) exec(query string, args ...any) (id int64) {
	if t.err != nil {
		return 0
	}
	var result sql.Result
	if result, t.err = t.db.Exec(query, args...); t.err == nil {
		id, t.err = result.LastInsertId()
	}
	return id
}

// run is exec without the id. The driver binds the arguments of a query in one call to C, and those of an Exec one by one.
func (t *Tx) run(query string, args ...any) {
	t.find(query, args)
}

// find scans one row, and reports whether there was one.
func (t *Tx) find(query string, args []any, into ...any) bool {
	if t.err != nil {
		return false
	}
	err := t.db.QueryRow(query, args...).Scan(into...)
	if !errors.Is(err, sql.ErrNoRows) {
		t.err = err
	}
	return err == nil
}
