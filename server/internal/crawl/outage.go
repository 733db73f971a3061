package crawl

import (
	"cmp"
	"context"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// The wait before a watch is tried again doubles from firstRetry to lastRetry.
	// It starts afresh once the watch has run for as long as lastRetry.
	firstRetry = time.Second
	lastRetry  = time.Minute
)

// outage is why a crawl that the store has as running is not. It never changes.
type outage struct {
	engine.Ending
	// inARow counts this outage and those just before it.
	inARow int
	// retryAt is zero if the crawl waits for the user.
	retryAt time.Time
	cancel  context.CancelFunc
}

func (o *outage) count() int {
	if o == nil {
		return 0
	}
	return o.inARow
}

// setOutage calls off the retry of the one before.
func (h *handle) setOutage(o *outage) {
	if before := h.outage.Swap(o); before != nil && before.cancel != nil {
		before.cancel()
	}
}

// onFaultOf gives what a run that starts now is to call if it ends in a fault.
func (m *Manager) onFaultOf(h *handle) func(engine.Ending, bool) {
	started, earlier := time.Now(), h.outage.Load().count()
	return func(end engine.Ending, retry bool) {
		if time.Since(started) > lastRetry {
			earlier = 0
		}
		m.noteOutage(h, end, retry, earlier)
	}
}

// noteOutage goes by the machine's clock, since faults pass in the machine's time.
func (m *Manager) noteOutage(h *handle, end engine.Ending, retry bool, earlier int) {
	o := &outage{Ending: end, inARow: earlier + 1}
	if !retry {
		h.setOutage(o)
		return
	}
	wait := min(firstRetry<<min(earlier, 10), lastRetry)
	m.log.Warn("a fault has stopped a watch", "crawl", h.name, "cause", end.Cause, "retry_in", wait)
	ctx, cancel := context.WithCancel(context.Background())
	o.retryAt, o.cancel = time.Now().Add(wait), cancel
	h.setOutage(o)
	go func() {
		select {
		case <-time.After(wait):
			m.recover(context.WithoutCancel(ctx), h.name, o)
		case <-ctx.Done():
		}
	}()
}

// ResumeInterrupted runs the crawls that were running when the database was last closed or its coordinator died,
// and takes up the marks that were cut off. Once ctx has ended it leaves the rest to the next coordinator.
func (m *Manager) ResumeInterrupted(ctx context.Context) error {
	records, err := m.db.Crawls(0, -1)
	for _, record := range records {
		if record.State == running && ctx.Err() == nil {
			m.recover(ctx, record.Name, nil)
		}
		if ctx.Err() == nil {
			m.takeUpMarks(record.Name)
		}
	}
	return err
}

// restart starts no plugin at start-up: each crawl does so when it first has work, so idle watches cost nothing.
func (m *Manager) restart(
	ctx context.Context, h *handle, record *store.Crawl, given *furrowv1.CrawlSettings, atStartUp bool,
) error {
	u := &state.Update{From: given, To: given, Start: true}
	defer u.Plugins.Close()
	if !atStartUp {
		return m.apply(ctx, h, record, u, engine.Web())
	}
	if err := cmp.Or(m.check(record, u), pluginset.Check(m.Plugins, given)); err != nil {
		return err
	}
	return m.carryOut(ctx, h, u, engine.Web())
}

// recover runs a crawl that the store has as running, unless something else has dealt with its outage,
// which may be nil.
func (m *Manager) recover(ctx context.Context, name string, from *outage) {
	err := m.with(name, func(h *handle, record *store.Crawl) error {
		if h.outage.Load() != from || record.State != running {
			return nil
		}
		if record.Importing {
			return m.stop(h, record, engine.ImportCutOff())
		}
		if e := h.active(); e != nil && from != nil {
			<-e.Done() // it has just reported the fault
		}
		given, err := m.db.Settings(record.ID)
		if err == nil {
			err = m.restart(ctx, h, record, given, from == nil)
		}
		switch {
		case err == nil, ctx.Err() != nil:
		case given == nil || given.GetWatch():
			m.noteOutage(h, engine.EndingAfter(err), true, from.count())
		default:
			end := engine.Ending{State: failed, Detail: err.Error(), Cause: err}
			if m.stop(h, record, end) != nil {
				m.noteOutage(h, end, false, 0)
			}
		}
		return err
	})
	if err != nil && from == nil && ctx.Err() == nil {
		m.log.Error("cannot resume a crawl", "crawl", name, "cause", err)
	}
}
