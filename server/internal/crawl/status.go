package crawl

import (
	"errors"
	"fmt"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/store"
)

// Status is the one word on a crawl's state, for the API, the health check and the metrics alike.
type Status struct {
	// Crawl is the record, with the state that the crawl is really in.
	*store.Crawl
	// RetryAt and Fault are set while a fault keeps a watch from running.
	RetryAt time.Time
	Fault   *furrowv1.Problem
}

// Status corrects a record that has its crawl as running. It is not if a fault has stopped it, or its coordinator died.
func (m *Manager) Status(record *store.Crawl) (Status, error) {
	if status, known := m.statusInMemory(record); known {
		return status, nil
	}
	latest, err := m.db.Crawl(record.Name) // it may have ended since the record was read
	if errors.Is(err, store.ErrNotFound) {
		latest = record
	} else if err != nil {
		return Status{}, err
	}
	if status, known := m.statusInMemory(latest); known {
		return status, nil
	}
	interrupted := *latest
	interrupted.State = paused
	if latest.StateDetail != queuedDetail {
		interrupted.StateDetail = "interrupted"
	}
	return Status{Crawl: &interrupted}, nil
}

func (m *Manager) statusInMemory(record *store.Crawl) (_ Status, known bool) {
	h := m.handles.find(record.Name)
	if record.State != running || h == nil {
		return Status{Crawl: record}, record.State != running
	}
	isRunning := h.starting.Load() || h.active() != nil
	o := h.outage.Load()
	if o == nil {
		return Status{Crawl: record}, isRunning
	}
	status := Status{Crawl: new(*record), RetryAt: o.retryAt}
	if o.retryAt.IsZero() {
		status.State, status.StateDetail, status.StateProblem = o.State, o.Detail, o.Problem()
		return status, true
	}
	status.Fault = problem.Of(fmt.Errorf("%w; the watch tries again by itself", o.Cause))
	if errors.Is(o.Cause, store.ErrFull) {
		status.State, status.StateDetail = paused, o.Cause.Error()+"; free some space, and the watch goes on by itself"
	}
	return status, true
}

// Outages counts the crawls that a fault keeps from running.
func (m *Manager) Outages() (count int) {
	for _, h := range m.handles.all() {
		if h.outage.Load() != nil {
			count++
		}
	}
	return count
}
