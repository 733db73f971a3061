package pipeline

import (
	"sync"
	"time"

	"github.com/furrow/furrow/server/internal/store"
)

// CommitWait is the longest that a change waits for others to be committed with.
const CommitWait = 250 * time.Millisecond

// writingStage writes each change at once, and commits them in groups.
type writingStage struct {
	db      *store.Session
	in, out chan *item
	// ready is signalled when out has grown.
	ready     chan struct{}
	unwritten sync.WaitGroup
}

func newWritingStage(db *store.Session) *writingStage {
	return &writingStage{
		db:    db,
		in:    make(chan *item, queueLength),
		out:   make(chan *item, queueLength),
		ready: make(chan struct{}, 1),
	}
}

func (w *writingStage) add(it *item) {
	w.unwritten.Add(1)
	w.in <- it
}

func (w *writingStage) run() {
	staged := 0
	var due <-chan time.Time
	for {
		select {
		case it, ok := <-w.in:
			if !ok {
				return
			}
			groupSize := it.groupSize
			w.write(it)
			staged++
			if staged == 1 {
				due = time.After(CommitWait)
			}
			if staged < groupSize {
				continue
			}
		case <-due:
		}
		_ = w.db.Commit() // the session repeats a failure to the next write or commit
		staged, due = 0, nil
	}
}

func (w *writingStage) write(it *item) {
	if it.err == nil {
		it.err = w.stage(&it.change.Change)
	}
	w.unwritten.Done()
	w.out <- it
	select {
	case w.ready <- struct{}{}:
	default:
	}
}

func (w *writingStage) stage(change *store.Change) error {
	return w.db.Stage(func(t *store.Tx) { t.Apply(w.db.CrawlID(), change) })
}
