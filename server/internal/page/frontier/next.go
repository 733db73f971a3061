package frontier

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/store"
)

// Next leases the best URL, or a visit that is due, whose host may be asked now. If there
// is none, it says when to call again; the zero time means after the next Done, Offer or Plan.
func (f *Frontier) Next(now time.Time) (*Lease, time.Time, error) {
	f.takeCalls()
	for _, waiting := range [...]*queueHeap{f.resting, f.parked} {
		for q := waiting.top(); q != nil && !q.wakeAt.After(now); q = waiting.top() {
			q.down = admission.Refusal{}
			f.move(q, f.ready)
		}
	}
	if lease, err := f.refuseAwaited(now); lease != nil || err != nil {
		return lease, time.Time{}, err
	}
	for q := f.pick(now); q != nil; q = f.pick(now) {
		var lease *Lease
		best, err := f.waiting.FirstPlaces(q.origin)
		switch {
		case err != nil:
		case q.revisitIsDue(now) && (!q.revisited || len(best) == 0):
			lease, err = f.leaseRevisit(q, now)
		case len(best) == 0:
			f.drain(q)
		case rank(best[0]) != q.head:
			f.setHead(q, rank(best[0]))
		case f.worthWaitingFor(q, now) != nil:
			return nil, f.wakeTime(f.due.top().dueBy, now), nil
		default:
			lease, err = f.leaseFirst(q, best, now)
		}
		if lease != nil {
			f.handOut(lease, now)
		}
		if lease != nil || err != nil {
			return lease, time.Time{}, err
		}
	}
	if len(f.blockingArticles) > 0 { // a queue has just been parked
		return nil, now, nil
	}
	return nil, f.wakeTime(time.Time{}, now), nil
}

// refuseAwaited returns a refusal for a URL that an article waits for, if its host is down,
// so that the article is not held back. The host's other URLs go on waiting.
func (f *Frontier) refuseAwaited(now time.Time) (*Lease, error) {
	const look = 8 // awaited URLs come first, among the targets of redirects
	for ; len(f.blockingArticles) > 0; f.blockingArticles = f.blockingArticles[1:] {
		q := f.blockingArticles[0]
		if !f.parked.has(q) {
			continue
		}
		best, err := f.waiting.BestWaiting(q.origin, look)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(best, func(u *store.URL) bool { return u.Flags.Has(store.Awaited) }); i >= 0 {
			lease := &Lease{Entry: best[i], Target: best[i].Location, Refusal: q.down, queue: q}
			f.handOut(lease, now)
			return lease, nil
		}
	}
	return nil, nil
}

func (f *Frontier) leaseFirst(q *queue, best []store.Place, now time.Time) (*Lease, error) {
	entry, err := f.waiting.URL(best[0].ID)
	if entry == nil {
		return nil, fmt.Errorf("find the first URL of %s: %w", q.origin, cmp.Or(err, store.ErrNotFound))
	}
	feedText := ""
	if entry.Flags.Has(store.HasFeedText) {
		feedText, err = f.db.FeedText(entry.ID)
		if err != nil {
			return nil, err
		}
	}
	lease := f.lease(q, entry, now)
	if lease != nil && !lease.Robots {
		lease.FeedText = feedText
		q.head = last()
		if len(best) > 1 {
			q.head = rank(best[1])
		}
	}
	return lease, nil
}

func (f *Frontier) handOut(lease *Lease, now time.Time) {
	q := lease.queue
	f.leased++
	f.lastWasPlanned = !f.lastWasPlanned && q.revisitIsDue(now)
	if !lease.Robots {
		q.revisited = lease.Revisit != nil
	}
	f.move(q, nil)
	f.markDueBy(q, now.Add(promptAnswer))
}

// drain takes an empty queue out of its heap. The queue is forgotten unless it has a planned visit.
func (f *Frontier) drain(q *queue) {
	q.head = last()
	f.move(q, nil)
	if q.revisitAt.IsZero() {
		delete(f.queues, q.origin)
	} else {
		f.planned.add(q)
	}
}

// pick returns the queue to try next, or nil.
func (f *Frontier) pick(now time.Time) *queue {
	switch {
	case f.planned.top().revisitIsDue(now) && (!f.lastWasPlanned || f.ready.Len() == 0):
		return f.planned.top()
	case f.ready.Len()+f.resting.Len()+f.leased == 0 && !f.rules.Settings().GetWatch():
		return f.parked.top()
	default:
		return f.ready.top()
	}
}

// wakeTime is the earliest of wake, which may be zero, and the times at which a queue wakes or a visit falls due.
func (f *Frontier) wakeTime(wake, now time.Time) time.Time {
	consider := func(at time.Time) {
		if wake.IsZero() || at.Before(wake) {
			wake = at
		}
	}
	for _, q := range [...]*queue{f.resting.top(), f.parked.top()} {
		if q != nil {
			consider(q.wakeAt)
		}
	}
	if q := f.planned.top(); q != nil && !q.revisitIsDue(now) {
		consider(q.revisitAt)
	}
	return wake
}
