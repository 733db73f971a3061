package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Tx is a write. After its first error its methods do nothing, and Update or Stage returns that error.
type Tx struct {
	effects
	db       *sql.DB
	now      time.Time
	ids      *ids
	origins  originKeys
	log      *linkLog
	row      openRow
	analyzer *analysis.Analyzer
	err      error
}

// effects is the work that writes put off until their commit.
type effects struct {
	newEvent, newState bool
	// added counts the new URLs, for the tallies.
	added map[tallyKey]int64
}

type tallyKey struct {
	crawlID int64
	reason  furrowv1.Reason
}

func (e *effects) count(key tallyKey, urls int64) {
	if e.added == nil {
		e.added = map[tallyKey]int64{}
	}
	e.added[key] += urls
}

func (e *effects) add(other effects) {
	e.newEvent = e.newEvent || other.newEvent
	e.newState = e.newState || other.newState
	for key, urls := range other.added {
		e.count(key, urls)
	}
}

// exec runs a statement, and returns the id of the last row that it inserted.
func (t *Tx) exec(query string, args ...any) (id int64) {
	if t.err != nil {
		return 0
	}
	result, err := t.db.Exec(query, args...)
	if err == nil {
		id, err = result.LastInsertId()
	}
	t.err = err
	return id
}

// run is exec without the id. It runs the statement as a query, which is faster:
// the driver binds a query's arguments in one call to C, and an Exec's in one call each.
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
