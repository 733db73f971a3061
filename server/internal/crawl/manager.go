// Package crawl holds a crawl's life and its loop. A Manager starts, changes
// and stops crawls; each running crawl is one goroutine that leases addresses,
// hands them to harvest, and commits the results.
package crawl

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/fetch"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/remote"
	"github.com/furrow/furrow/server/internal/render"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/usage"
)

const (
	running   = furrowv1.CrawlState_CRAWL_STATE_RUNNING
	paused    = furrowv1.CrawlState_CRAWL_STATE_PAUSED
	finished  = furrowv1.CrawlState_CRAWL_STATE_FINISHED
	cancelled = furrowv1.CrawlState_CRAWL_STATE_CANCELLED
	failed    = furrowv1.CrawlState_CRAWL_STATE_FAILED
)

// Equipment is what crawls work with.
type Equipment struct {
	Plugins *pluginhost.Host
	Fetcher *fetch.Fetcher
	Browser *render.Browser
	Meter   *usage.Meter
	// Workers is nil if pages are harvested on this machine.
	Workers *remote.Dispatcher
}

// Manager owns every crawl of one database.
type Manager struct {
	Equipment
	db    *store.Store
	gates *frontier.Gates
	log   *slog.Logger
	// until says how long a run sleeps. A simulated clock jumps ahead instead, if the run has no request under way.
	until func(wake time.Time, idle bool) time.Duration

	mu      sync.Mutex
	handles map[string]*handle
	closed  bool
}

// handle serialises the operations on one name.
type handle struct {
	sync.Mutex
	// run is the latest run in this process, which may have ended.
	run atomic.Pointer[run]
}

// active returns the run if it has not ended.
func (h *handle) active() *run {
	if r := h.run.Load(); r != nil && !r.ended() {
		return r
	}
	return nil
}

// NewManager returns a Manager with no crawl running.
func NewManager(db *store.Store, equipment Equipment, log *slog.Logger) (*Manager, error) {
	holds, err := db.Holds(db.Now())
	return &Manager{
		Equipment: equipment, db: db, gates: frontier.NewGates(holds), log: log, handles: map[string]*handle{},
		until: func(wake time.Time, _ bool) time.Duration { return time.Until(wake) },
	}, err
}

// lock returns a name's handle, locked.
func (m *Manager) lock(name string) (*handle, error) {
	m.mu.Lock()
	if m.handles[name] == nil {
		m.handles[name] = &handle{}
	}
	h := m.handles[name]
	m.mu.Unlock()

	h.Lock()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		h.Unlock()
		return nil, ErrClosing
	}
	return h, nil
}

// with runs an operation on a crawl that exists, while no other runs on it.
func (m *Manager) with(name string, operate func(*handle, *store.Crawl) error) error {
	if _, err := m.db.Crawl(name); err != nil { // so that mistyped names leave no handle behind
		return err
	}
	h, err := m.lock(name)
	if err != nil {
		return err
	}
	defer h.Unlock()
	record, err := m.db.Crawl(name)
	if err != nil {
		return err
	}
	return operate(h, record)
}

// ResumeInterrupted runs the crawls that were running when the database was last closed or its coordinator died.
func (m *Manager) ResumeInterrupted(ctx context.Context) error {
	records, err := m.db.Crawls(0, -1)
	for _, record := range records {
		if record.State != running {
			continue
		}
		if cause := m.Resume(ctx, record.Name); cause != nil {
			m.log.Error("cannot resume a crawl", "crawl", record.Name, "cause", cause)
			err = m.db.Update(func(t *store.Tx) { t.SetState(record.ID, failed, cause.Error()) })
		}
	}
	return err
}

// Pause stops a running crawl. Pausing a paused one changes nothing.
func (m *Manager) Pause(name string) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		if record.State != running && record.State != paused {
			return stateError(record, "paused")
		}
		return m.halt(h, record, ending{paused, "paused on request"})
	})
}

// Cancel stops a crawl for good.
func (m *Manager) Cancel(name string) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		return m.halt(h, record, ending{cancelled, "cancelled on request"})
	})
}

// Delete stops a crawl and removes it.
func (m *Manager) Delete(name string) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		if r := h.run.Swap(nil); r != nil {
			r.stop(ending{cancelled, "deleted"})
		}
		return m.db.Update(func(t *store.Tx) { t.DeleteCrawl(record.ID) })
	})
}

func (m *Manager) halt(h *handle, record *store.Crawl, end ending) error {
	if r := h.run.Load(); r != nil {
		r.stop(end)
	}
	if err := m.db.Update(func(t *store.Tx) { t.SetState(record.ID, end.state, end.detail) }); err != nil {
		return err
	}
	h.run.Store(nil)
	return nil
}

func stateError(record *store.Crawl, verb string) error {
	state := strings.ToLower(strings.TrimPrefix(record.State.String(), "CRAWL_STATE_"))
	return fmt.Errorf("%w: crawl %q is %s and cannot be %s", ErrState, record.Name, state, verb)
}

// Close stops every crawl, and leaves each marked as running so that the next coordinator resumes it.
// The requests under way get up to drain to finish.
func (m *Manager) Close(drain time.Duration) {
	m.mu.Lock()
	m.closed = true
	handles := slices.Collect(maps.Values(m.handles))
	m.mu.Unlock()
	var stopping sync.WaitGroup
	for _, h := range handles {
		stopping.Go(func() {
			h.Lock()
			defer h.Unlock()
			if r := h.run.Load(); r != nil {
				r.beginStopWithin(ending{state: running}, drain)
				<-r.done
			}
		})
	}
	stopping.Wait()
}
