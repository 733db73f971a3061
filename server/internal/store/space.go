package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	// reserveBytes are kept allocated past the end of the database. Removing rows needs room in the write-ahead log,
	// and on a full disk this is that room.
	reserveBytes = 1 << 20
	// pagesAtOnce is how many free pages one step gives back. Moving them takes about half of the reserve at worst.
	pagesAtOnce = 40
	// mostFreePages bounds the list of free pages during a removal. SQLite searches it for each page that it gives back,
	// so giving them all back at the end would take quadratic time.
	mostFreePages = 20_000
	// removalTurn is about how long one transaction of a removal keeps other writers waiting.
	removalTurn = 20 * time.Millisecond
)

// UsedBytes is the size of the database without its free pages and its write-ahead log.
func (s *Store) UsedBytes() (int64, error) {
	return first(collect(s.readers, scanValue[int64],
		`SELECT (page_count - freelist_count) * page_size
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`))
}

// Remove is Update for a write that frees more than it takes. It also works on a full disk, where it is run twice.
func (s *Store) Remove(write func(*Tx)) error {
	return s.remove(write, write)
}

// remove commits write. If there is no room for that, it gives up the reserve and commits retry instead.
func (s *Store) remove(write, retry func(*Tx)) error {
	w := s.writer
	w.Lock()
	defer w.Unlock()
	err := w.update(s.Now(), write, 0)
	if errors.Is(err, ErrFull) && w.releaseSpace() == nil {
		err = w.update(s.Now(), retry, 0)
	}
	return err
}

// removeInSteps repeats a small step until it reports that there is no more to do, and lets others write meanwhile.
func (s *Store) removeInSteps(removeSome func(*Tx) (more bool)) error {
	step := func(t *Tx) bool {
		var free int
		t.find(`PRAGMA freelist_count`, nil, &free)
		return free > mostFreePages && t.vacuumSome() || removeSome(t)
	}
	// On a full disk a transaction runs out of room before it runs out of time, so its limit of steps is then halved.
	more, steps, limit := true, 0, 1<<20
	turn := func(t *Tx) {
		start := time.Now()
		more = step(t)
		for steps = 1; more && steps < limit && time.Since(start) < removalTurn; steps++ {
			more = step(t)
		}
	}
	retry := func(t *Tx) {
		limit = steps / 2
		more = step(t)
	}
	for ; more; limit++ {
		if err := s.remove(turn, retry); err != nil {
			return err
		}
	}
	return nil
}

// Shrink gives the space of removed rows back to the file system, in steps.
func (s *Store) Shrink() error {
	// Purging needs more room than the reserve, so the pages that are free already go first.
	return cmp.Or(s.removeInSteps((*Tx).vacuumSome), s.PurgeIndex(), s.removeInSteps((*Tx).vacuumSome))
}

// PurgeIndex drops removed pages from the search index. If there is no room for that, it is left for another time.
func (s *Store) PurgeIndex() error {
	if err := s.removeInSteps((*Tx).purgeSegment); !errors.Is(err, ErrFull) {
		return err
	}
	return nil
}

func (t *Tx) vacuumSome() (more bool) {
	skip := func(scanner) (struct{}, error) { return struct{}{}, nil }
	freed := collectIn(t, skip, fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pagesAtOnce)) // a row for each page
	return len(freed) == pagesAtOnce
}

// emptyLog moves the write-ahead log into the database at once, since only then does a shrunk file get smaller.
func (s *Store) emptyLog() {
	w := s.writer
	w.Lock()
	defer w.Unlock()
	if w.commit() == nil && w.releaseSpace() == nil {
		w.keepReserve()
	}
}

// allocateGrowth takes the disk space for what the open transaction adds to the database, and the reserve on top.
// A log that holds more than the database has room for could never be emptied, and then nothing could be removed.
func (w *writer) allocateGrowth(t *Tx) {
	var size int64
	if t.find(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`, nil, &size) {
		info, err := w.file.Stat()
		if t.err = err; err == nil && size > info.Size() {
			t.err = allocate(w.file, info.Size(), size+w.open.reserve)
		}
	}
}

// keepReserve takes the reserve back if it can. Each checkpoint drops it.
func (w *writer) keepReserve() {
	if info, err := w.file.Stat(); err == nil {
		_ = allocate(w.file, info.Size(), info.Size()+reserveBytes)
	}
}

// releaseSpace gives the space of the write-ahead log and the reserve to the file system.
func (w *writer) releaseSpace() error {
	var isBusy bool
	if err := w.db.QueryRow(`PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&isBusy, new(int), new(int)); err != nil {
		return err
	}
	if isBusy {
		return errors.New("a reader holds the write-ahead log")
	}
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	return w.file.Truncate(info.Size())
}

// openFile makes a missing database for its owner alone, since it will hold cookies and header fields.
// SQLite gives the files beside it the same mode. Close it only after SQLite's connections: closing any
// descriptor of a file drops all the locks that the process has on it.
func openFile(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return file, nil
}
