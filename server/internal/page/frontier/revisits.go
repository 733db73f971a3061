package frontier

import (
	"cmp"
	"fmt"
	"time"

	"github.com/furrow/furrow/server/internal/store"
)

// Plan tells the frontier of a visit that has just been written.
func (f *Frontier) Plan(visit *store.Revisit) {
	if !f.isInThisRun(visit) {
		return
	}
	switch q := f.queues[visit.Origin]; {
	case q == nil:
		q = &queue{origin: visit.Origin, head: last(), revisitAt: visit.DueAt}
		f.queues[q.origin] = q
		f.planned.add(q)
	case q.revisitAt.IsZero() || visit.DueAt.Before(q.revisitAt):
		q.revisitAt = visit.DueAt
		if f.isIdle(q) {
			f.planned.add(q)
		}
	}
}

// isInThisRun reports whether a visit is planned within this run.
func (f *Frontier) isInThisRun(visit *store.Revisit) bool {
	return visit != nil && !visit.DueAt.IsZero() && (f.rules.Settings().GetWatch() || !visit.DueAt.After(f.started))
}

func (f *Frontier) isIdle(q *queue) bool {
	return f.ready.has(q) || f.planned.has(q)
}

func (q *queue) revisitIsDue(now time.Time) bool {
	return q != nil && !q.revisitAt.IsZero() && !q.revisitAt.After(now)
}

// leaseRevisit gives out the queue's next visit, or nil if the host has to rest or the visit is not yet due.
func (f *Frontier) leaseRevisit(q *queue, now time.Time) (*Lease, error) {
	dueBy := f.started
	if f.rules.Settings().GetWatch() {
		dueBy = now
	}
	visit, err := f.db.NextRevisit(q.origin, dueBy)
	if err != nil {
		return nil, err
	}
	if !f.isInThisRun(visit) {
		q.revisitAt = time.Time{}
		f.move(q, f.heapFor(q))
		return nil, nil
	}
	if visit.DueAt.After(now) {
		q.revisitAt = visit.DueAt
		f.planned.fix(q)
		return nil, nil
	}
	entry, err := f.db.URL(visit.URLID)
	if entry == nil {
		return nil, fmt.Errorf("find the URL of a planned visit to %s: %w", q.origin, cmp.Or(err, store.ErrNotFound))
	}
	lease := f.lease(q, entry, now)
	if lease != nil {
		lease.Revisit = visit
	}
	return lease, nil
}

// heapFor returns the heap in which a picked queue belongs.
func (f *Frontier) heapFor(q *queue) *queueHeap {
	if q.down.Refused() {
		return f.parked
	}
	return f.ready
}
