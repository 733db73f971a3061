// Package crawl holds a crawl's life. A Manager starts, changes and stops the crawls of one database. Each running
// one has an engine, and every write goes through the crawl's state, whether it is running or not.
package crawl

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	running   = furrowv1.CrawlState_CRAWL_STATE_RUNNING
	paused    = furrowv1.CrawlState_CRAWL_STATE_PAUSED
	cancelled = furrowv1.CrawlState_CRAWL_STATE_CANCELLED
	failed    = furrowv1.CrawlState_CRAWL_STATE_FAILED
)

// Config is what a Manager works with.
type Config struct {
	engine.Resources
	// Operator holds the coordinator's settings that crawls remember.
	Operator settings.Operator
	// OnStart is told of each crawl that starts to run. It may be nil.
	OnStart func(crawlID int64)
}

// Manager owns every crawl of one database.
type Manager struct {
	Config
	db      *store.Store
	log     *slog.Logger
	engines *engine.Shared
	handles handles
	warning atomic.Pointer[furrowv1.Problem]

	// open ends when the Manager is closed, and with it the work that has outlived its caller.
	open       context.Context
	shut       context.CancelFunc
	background sync.WaitGroup
}

// NewManager returns a Manager with no crawl running.
func NewManager(db *store.Store, config Config, log *slog.Logger) (*Manager, error) {
	engines, err := engine.NewShared(db, config.Resources, log)
	if err != nil {
		return nil, err
	}
	m := &Manager{Config: config, db: db, log: log, engines: engines, handles: handles{byName: map[string]*handle{}}}
	m.open, m.shut = context.WithCancel(context.Background())
	return m, nil
}

// with runs an operation on a crawl that exists, while no other runs on it.
func (m *Manager) with(name string, operate func(*handle, *store.Crawl) error) error {
	h, err := m.handles.lock(name)
	if err != nil {
		return err
	}
	defer m.handles.unlock(h)
	record, err := m.db.Crawl(name)
	if err != nil {
		return err
	}
	return operate(h, record)
}

// turn does some work on a crawl's state while nothing else does. A running crawl's engine lends its state,
// and a stopped crawl's is opened. The handle must be locked.
func (m *Manager) turn(ctx context.Context, h *handle, work func(*state.State) error) error {
	if e := h.active(); e != nil {
		if taken, err := e.Turn(ctx, work); taken {
			return err
		}
	}
	if h.state == nil {
		record, err := m.db.Crawl(h.name) // its engine may only just have ended
		if err != nil {
			return err
		}
		h.state, err = state.Open(m.db, m.Plugins, record)
		if err != nil {
			return err
		}
	}
	err := work(h.state)
	if err != nil {
		h.closeState()
	}
	return err
}

// turnOn is turn for a caller that has read a crawl's record earlier, and holds no lock.
func (m *Manager) turnOn(ctx context.Context, record *store.Crawl, work func(*state.State) error) error {
	return m.withSame(record, func(h *handle) error { return m.turn(ctx, h, work) })
}

// withSame is with, unless the crawl has been deleted since its record was read.
func (m *Manager) withSame(record *store.Crawl, operate func(*handle) error) error {
	return m.with(record.Name, func(h *handle, current *store.Crawl) error {
		if current.ID != record.ID {
			return fmt.Errorf("crawl %q has been deleted: %w", record.Name, store.ErrNotFound)
		}
		return operate(h)
	})
}

// Exclusively does some work on a crawl's rows while nothing else does, and tells it which URLs are leased.
// It returns store.ErrNotFound if the crawl has been deleted.
func (m *Manager) Exclusively(
	ctx context.Context, record *store.Crawl, work func(leased func(int64) bool) error,
) error {
	return m.withSame(record, func(h *handle) error {
		if h.active() == nil && h.state == nil { // nothing of the crawl is in memory, so no state need be opened
			return work(func(int64) bool { return false })
		}
		return m.turn(ctx, h, func(s *state.State) error { return s.Rewrite(work) })
	})
}

// Pause stops a running crawl. Pausing a paused one changes nothing.
func (m *Manager) Pause(name string) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		if record.State != running && record.State != paused {
			return stateError(record, "paused")
		}
		return m.stop(h, record, engine.Ending{State: paused, Detail: "paused on request"})
	})
}

// Cancel stops a crawl for good.
func (m *Manager) Cancel(name string) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		return m.stop(h, record, engine.Ending{State: cancelled, Detail: "cancelled on request"})
	})
}

// Delete stops a crawl and removes it. If that is interrupted, the crawl is left cancelled.
func (m *Manager) Delete(name string) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		// On a full disk the state may not be stored, and deleting is the way to make room.
		end := engine.Ending{State: cancelled, Detail: "partly deleted: delete it again to remove the rest"}
		_ = m.stop(h, record, end)
		h.setOutage(nil)
		return m.db.DeleteCrawl(record.ID)
	})
}

func (m *Manager) stop(h *handle, record *store.Crawl, end engine.Ending) error {
	h.halt(end, engine.StopGrace)
	if err := m.db.Update(func(t *store.Tx) { end.Save(t, record.ID) }); err != nil {
		return err
	}
	h.setOutage(nil)
	return nil
}

// Close stops every crawl, and leaves each marked as running so that the next coordinator resumes it.
// The requests under way get up to drain to finish.
func (m *Manager) Close(drain time.Duration) {
	m.shut()
	var stopping sync.WaitGroup
	for _, h := range m.handles.close() {
		stopping.Go(func() {
			h.Lock()
			defer h.Unlock()
			h.halt(engine.Ending{State: running}, drain)
			h.setOutage(nil)
		})
	}
	stopping.Wait()
	m.background.Wait()
}
