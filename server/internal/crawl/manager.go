// Package crawl holds a crawl's life. A Manager starts, changes and stops crawls. Each running crawl is a loop
// that leases URLs within its budgets and wires the stages together. It decides nothing about a page.
package crawl

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/remote"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/store/usage"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/render"
	"github.com/furrow/furrow/server/internal/web/warc"
)

const (
	running   = furrowv1.CrawlState_CRAWL_STATE_RUNNING
	paused    = furrowv1.CrawlState_CRAWL_STATE_PAUSED
	finished  = furrowv1.CrawlState_CRAWL_STATE_FINISHED
	cancelled = furrowv1.CrawlState_CRAWL_STATE_CANCELLED
	failed    = furrowv1.CrawlState_CRAWL_STATE_FAILED
)

// Resources are what crawls work with.
type Resources struct {
	Plugins *pluginhost.Host
	Fetcher *fetch.Fetcher
	Browser *render.Browser
	Meter   *usage.Meter
	// Workers is nil if pages are harvested on this machine.
	Workers *remote.Dispatcher
	// WARC is nil unless what is fetched is kept.
	WARC *warc.Writer
	// Operator holds the coordinator's settings that crawls remember.
	Operator settings.Operator
	// OnStart is told of each crawl that starts to run. It may be nil.
	OnStart func(crawlID int64)
}

// Manager owns every crawl of one database.
type Manager struct {
	Resources
	db      *store.Store
	limiter *frontier.HostLimiter
	log     *slog.Logger
	until   sleeper
	handles handles
	warning atomic.Pointer[string]
	// pluginStarts bounds the resumed crawls that start their plugins at once, so that no handshake times out.
	pluginStarts *semaphore.Weighted
}

// NewManager returns a Manager with no crawl running.
func NewManager(db *store.Store, resources Resources, log *slog.Logger) (*Manager, error) {
	holds, err := db.Holds(db.Now())
	if err != nil {
		return nil, err
	}
	return &Manager{
		Resources:    resources,
		db:           db,
		limiter:      frontier.NewHostLimiter(holds),
		log:          log,
		until:        func(wake time.Time, _ bool) time.Duration { return wake.Sub(db.Now()) },
		handles:      handles{byName: map[string]*handle{}},
		pluginStarts: semaphore.NewWeighted(int64(2 * runtime.GOMAXPROCS(0))),
	}, nil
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

// ResumeInterrupted runs the crawls that were running when the database was last closed or its coordinator died.
// Each starts its plugins when it first has work. Once ctx has ended it leaves the rest to the next coordinator.
func (m *Manager) ResumeInterrupted(ctx context.Context) error {
	records, err := m.db.Crawls(0, -1)
	for _, record := range records {
		if record.State == running && ctx.Err() == nil {
			m.recover(ctx, record.Name, nil)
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
		return m.stop(h, record, ending{state: paused, detail: "paused on request"})
	})
}

// Cancel stops a crawl for good.
func (m *Manager) Cancel(name string) error {
	return m.with(name, func(h *handle, record *store.Crawl) error {
		return m.stop(h, record, ending{state: cancelled, detail: "cancelled on request"})
	})
}

// Delete stops a crawl and removes it. If that is interrupted, the crawl is left cancelled.
func (m *Manager) Delete(name string) error {
	err := m.with(name, func(h *handle, record *store.Crawl) error {
		// On a full disk the state may not be stored, and deleting is the way to make room.
		_ = m.stop(h, record, ending{state: cancelled, detail: "partly deleted: delete it again to remove the rest"})
		h.setOutage(nil)
		return m.db.DeleteCrawl(record.ID)
	})
	if err != nil {
		return err
	}
	return m.db.Shrink()
}

func (m *Manager) stop(h *handle, record *store.Crawl, end ending) error {
	if r := h.run.Load(); r != nil {
		r.stop(end, stopGrace)
	}
	if err := m.db.Update(func(t *store.Tx) { t.SetState(record.ID, end.state, end.detail) }); err != nil {
		return err
	}
	h.run.Store(nil)
	h.setOutage(nil)
	return nil
}

// Close stops every crawl, and leaves each marked as running so that the next coordinator resumes it.
// The requests under way get up to drain to finish.
func (m *Manager) Close(drain time.Duration) {
	var stopping sync.WaitGroup
	for _, h := range m.handles.close() {
		stopping.Go(func() {
			h.Lock()
			defer h.Unlock()
			if r := h.run.Load(); r != nil {
				r.stop(ending{state: running}, drain)
			}
			h.setOutage(nil)
		})
	}
	stopping.Wait()
}
