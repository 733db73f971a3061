package crawl

import (
	"context"
	"time"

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
	ending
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
func (m *Manager) onFaultOf(h *handle) func(ending, bool) {
	started, earlier := time.Now(), h.outage.Load().count()
	return func(end ending, retry bool) {
		if time.Since(started) > lastRetry {
			earlier = 0
		}
		m.noteOutage(h, end, retry, earlier)
	}
}

// noteOutage goes by the machine's clock, since faults pass in the machine's time.
func (m *Manager) noteOutage(h *handle, end ending, retry bool, earlier int) {
	o := &outage{ending: end, inARow: earlier + 1}
	if !retry {
		h.setOutage(o)
		return
	}
	wait := min(firstRetry<<min(earlier, 10), lastRetry)
	m.log.Warn("a fault has stopped a watch", "crawl", h.name, "cause", end.cause, "retry_in", wait)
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

// recover runs a crawl that the store has as running, unless something else has dealt with its outage,
// which may be nil.
func (m *Manager) recover(ctx context.Context, name string, from *outage) {
	err := m.with(name, func(h *handle, record *store.Crawl) error {
		if h.outage.Load() != from || record.State != running {
			return nil
		}
		if record.StateDetail == importing {
			return m.stop(h, record, importCutOff())
		}
		if r := h.run.Load(); r != nil && from != nil {
			<-r.done // it has just reported the fault
		}
		given, err := m.db.Settings(record.ID)
		if err == nil {
			u := &update{record: record, from: given, to: given, start: true, dormant: from == nil}
			defer u.plugins.Close()
			err = m.apply(ctx, h, u)
		}
		switch {
		case err == nil, ctx.Err() != nil:
		case given == nil || given.GetWatch():
			m.noteOutage(h, endingAfter(err), true, from.count())
		default:
			end := ending{state: failed, detail: err.Error()}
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
