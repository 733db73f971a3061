package store

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

const (
	// indexBatch is how many pages are indexed at a time, here and by the trigger on the queue.
	indexBatch = 128
	// progressEvery is how often a long build of the index says how far it has come.
	progressEvery = 3 * time.Second
)

type indexState struct {
	wanted  bool
	waiting int
}

func (s *Store) indexState() (indexState, error) {
	return first(collect(s.readers, func(row scanner) (state indexState, err error) {
		err = row.Scan(&state.wanted, &state.waiting)
		return state, err
	}, `SELECT wanted, (SELECT count(*) FROM search_queue) FROM search_counts`))
}

// BuildIndex indexes the pages that wait for it, in steps, and has the index kept up from now on.
// A database that is never searched is spared all that work and space.
func (s *Store) BuildIndex(ctx context.Context) error {
	state, err := s.indexState()
	if err != nil || state.wanted && state.waiting == 0 {
		return err
	}
	step := func(t *Tx) {
		t.exec(`UPDATE search_counts SET wanted = 1`)
		t.indexSome()
	}
	toldAt := time.Now()
	for done := 0; done == 0 || done < state.waiting; done += indexBatch {
		if time.Since(toldAt) >= progressEvery {
			s.progress(fmt.Sprintf("building the search index: %d of %d articles", done, state.waiting))
			toldAt = time.Now()
		}
		if err := cmp.Or(ctx.Err(), s.Update(step)); err != nil {
			return fmt.Errorf("build the search index: %w", err)
		}
	}
	if state.waiting > indexBatch {
		_ = s.Shrink() // merging has left free pages, which later writes would use up only slowly
	}
	return nil
}

func (t *Tx) indexSome() {
	t.exec(`DELETE FROM search_queue WHERE rowid IN (SELECT rowid FROM search_queue LIMIT ?)`, indexBatch)
}

// catchUp readies the index for a search. If it cannot, as on a full disk, and only the latest
// few pages are missing, a search without them is better than none.
func (s *Store) catchUp() error {
	err := s.BuildIndex(context.Background())
	if err == nil {
		return nil
	}
	state, readErr := s.indexState()
	if readErr == nil && (state.waiting == 0 || state.wanted && state.waiting < indexBatch) {
		return nil
	}
	return err
}
