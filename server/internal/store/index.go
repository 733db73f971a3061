package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/furrow/furrow/server/internal/store/search"
)

const (
	// indexBatch is how many pages are indexed at a time. Pages that are indexed together share the cost of a term.
	indexBatch = 128
	// progressEvery is how often a long build of the index says how far it has come.
	progressEvery = 3 * time.Second
)

type indexState struct {
	wanted bool
	// outdated is true of an index that was made with another search.Version.
	outdated bool
	waiting  int
}

const isOutdated = `version != ? AND EXISTS (SELECT 1 FROM search_entries)`

func (s *Store) indexState() (indexState, error) {
	return first(collect(s.readers, func(row scanner) (state indexState, err error) {
		err = row.Scan(&state.wanted, &state.outdated, &state.waiting)
		return state, err
	}, `SELECT wanted, `+isOutdated+`, (SELECT count(*) FROM search_queue) FROM search_state`, search.Version))
}

// BuildIndex indexes the waiting pages in steps, and keeps the index up to date from then on.
// Until it is called nothing is indexed, so a database that is never searched saves the work and the space.
func (s *Store) BuildIndex(ctx context.Context) error {
	state, err := s.indexState()
	if err == nil && (!state.wanted || state.outdated) {
		if err = s.Update((*Tx).wantIndex); err == nil {
			state, err = s.indexState()
		}
	}
	toldAt := time.Now()
	for done := 0; err == nil && done < state.waiting; done += indexBatch {
		if time.Since(toldAt) >= progressEvery {
			s.progress(fmt.Sprintf("building the search index: %d of %d articles", done, state.waiting))
			toldAt = time.Now()
		}
		err = cmp.Or(ctx.Err(), s.Update((*Tx).indexSome))
	}
	if err != nil {
		return fmt.Errorf("build the search index: %w", err)
	}
	return nil
}

func (t *Tx) wantIndex() {
	t.exec(`UPDATE search_state SET wanted = 1`)
	t.resetOutdatedIndex()
}

// resetOutdatedIndex empties an index of another version, and queues all of its pages again.
func (t *Tx) resetOutdatedIndex() {
	if t.find(`SELECT 1 FROM search_state WHERE `+isOutdated, []any{search.Version}, new(int)) {
		t.exec(`INSERT INTO search_queue SELECT page_id FROM search_entries WHERE page_id IS NOT NULL ORDER BY page_id`)
		for _, table := range []string{"search_lists", "search_words", "search_entries"} {
			t.exec(`DELETE FROM ` + table)
		}
	}
	t.exec(`UPDATE search_state SET version = ?`, search.Version)
}

// indexFullBatch indexes a batch of pages, if the index is in use and a full batch is waiting.
func (t *Tx) indexFullBatch() {
	const due = `SELECT 1 FROM search_state WHERE wanted AND EXISTS (SELECT 1 FROM search_queue LIMIT 1 OFFSET ?)`
	if t.find(due, []any{indexBatch - 1}, new(int)) {
		t.indexSome()
		t.purgeSegment()
	}
}

// catchUp readies the index for a search. If it cannot, as on a full disk, and only the latest
// few pages are missing, a search without them is better than none.
func (s *Store) catchUp() error {
	err := s.BuildIndex(context.Background())
	if err == nil {
		return nil
	}
	state, readErr := s.indexState()
	if readErr == nil && !state.outdated && (state.waiting == 0 || state.wanted && state.waiting < indexBatch) {
		return nil
	}
	return err
}
