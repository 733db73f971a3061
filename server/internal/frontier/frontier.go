// Package frontier decides what a crawl fetches next, and when. The waiting
// addresses stay in the store: memory holds one small record for each origin.
// A lease is not stored at all, so after a crash its address is simply waiting.
package frontier

import (
	"math"
	"time"

	"github.com/furrow/furrow/server/internal/robots"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// Frontier is one crawl's queues. It belongs to that crawl's loop, and is not safe for concurrent use.
type Frontier struct {
	db      *store.Store
	gates   *Gates
	crawlID int64
	rules   *Rules

	queues map[string]*queue
	// Each queue is either ready, resting, parked or leased.
	ready, resting *queueHeap
	// parked holds the queues whose host is down. They are tried again now and
	// then while the crawl has other work, and are given up when it has none.
	parked *queueHeap
	leased int
	// due holds, by priority, those of the resting and leased queues that are worth waiting for.
	due *queueHeap
	// announced holds the origins whose sitemaps have been handed out.
	announced map[string]bool
}

// rank places an address among the waiting ones: by priority, and then by age.
type rank struct {
	priority float64
	id       int64
}

func rankOf(u *store.URL) rank { return rank{u.Priority, u.ID} }

// last is the rank of an empty queue.
func last() rank { return rank{math.Inf(-1), 0} }

func (r rank) before(other rank) bool {
	return r.priority > other.priority || r.priority == other.priority && r.id < other.id
}

// queue stands for the waiting addresses of one origin.
type queue struct {
	origin string
	// head is at least as good as the best address. It is checked against the store before use.
	head   rank
	wakeAt time.Time
	// dueBy is when the wait for a queue in due ends.
	dueBy time.Time

	// file is the robots.txt that rules were taken from.
	file  *robots.File
	rules robots.Rules
	// robotsHop is where a redirect has sent the request for robots.txt.
	robotsHop                  weburl.URL
	robotsHops, robotsFailures int
	// givenUp counts the addresses in a row that the host failed to serve.
	givenUp int
	// down says why the queue is parked, and outages how often in a row it has been.
	down    Refusal
	outages int
}

// Open reads a crawl's queues from the store.
func Open(db *store.Store, gates *Gates, crawlID int64, rules *Rules) (*Frontier, error) {
	f := &Frontier{
		db: db, gates: gates, crawlID: crawlID, queues: map[string]*queue{}, announced: map[string]bool{},
		ready: newQueueHeap(byPriority), resting: newQueueHeap(byWakeTime), parked: newQueueHeap(byWakeTime), due: newQueueHeap(byPriority),
	}
	return f, f.Reload(rules)
}

// Reload takes new rules, and refreshes the queues.
func (f *Frontier) Reload(rules *Rules) error {
	f.rules = rules
	f.gates.forget(f.crawlID)
	for _, q := range f.queues {
		q.file = nil // the user agent may have changed
	}
	for q := f.resting.top(); q != nil; q = f.resting.top() { // and so may the delay
		f.move(q, f.ready)
	}
	return f.Refresh()
}

// Refresh finds the addresses that were added or raised in the store without being offered.
func (f *Frontier) Refresh() error {
	for origin := ""; ; {
		best, err := f.db.NextQueue(f.crawlID, origin)
		if best == nil {
			return err
		}
		f.Offer(best)
		origin = best.Address.Origin()
	}
}

// Close lets the other crawls forget this one's delays.
func (f *Frontier) Close() {
	f.gates.forget(f.crawlID)
}

// Offer tells the frontier of an address that has just been committed.
func (f *Frontier) Offer(u *store.URL) {
	if !u.Waiting() {
		return
	}
	switch q := f.queues[u.Address.Origin()]; {
	case q == nil:
		q = &queue{origin: u.Address.Origin(), head: rankOf(u)}
		f.queues[q.origin] = q
		f.ready.add(q)
	case rankOf(u).before(q.head):
		f.setHead(q, rankOf(u))
	}
}

func (f *Frontier) setHead(q *queue, head rank) {
	q.head = head
	f.ready.fix(q)
	f.due.fix(q)
}

// move puts a queue into one heap, or into none.
func (f *Frontier) move(q *queue, to *queueHeap) {
	for _, from := range [...]*queueHeap{f.ready, f.resting, f.parked, f.due} {
		from.remove(q)
	}
	if to != nil {
		to.add(q)
	}
}

// Empty reports whether nothing is waiting or leased.
func (f *Frontier) Empty() bool {
	return len(f.queues) == 0
}

// Next leases the best address whose host may be asked now. If there is none,
// it says when to call again; the zero time means after the next Done or Offer.
func (f *Frontier) Next(now time.Time) (*Lease, time.Time, error) {
	for _, waiting := range [...]*queueHeap{f.resting, f.parked} {
		for q := waiting.top(); q != nil && !q.wakeAt.After(now); q = waiting.top() {
			q.down = Refusal{}
			f.move(q, f.ready)
		}
	}
	for q := f.pick(); q != nil; q = f.pick() {
		best, err := f.db.BestWaiting(f.crawlID, q.origin, 2)
		switch {
		case err != nil:
			return nil, time.Time{}, err
		case len(best) == 0:
			f.move(q, nil)
			delete(f.queues, q.origin)
		case rankOf(best[0]) != q.head:
			f.setHead(q, rankOf(best[0]))
		case f.awaited(q, now) != nil:
			return nil, f.wakeTime(f.due.top().dueBy), nil
		default:
			if lease := f.lease(q, best[0], now); lease != nil {
				f.move(q, nil)
				if f.leased++; !lease.Robots && len(best) > 1 {
					q.head = rankOf(best[1])
				} else if !lease.Robots {
					q.head = last()
				}
				f.expect(q, now.Add(promptAnswer))
				return lease, time.Time{}, nil
			}
		}
	}
	return nil, f.wakeTime(time.Time{}), nil
}

// pick returns the queue to try next, or nil.
func (f *Frontier) pick() *queue {
	if f.ready.Len()+f.resting.Len()+f.leased == 0 {
		return f.parked.top()
	}
	return f.ready.top()
}

// wakeTime is the earliest of wake, which may be zero, and the times at which a queue wakes.
func (f *Frontier) wakeTime(wake time.Time) time.Time {
	for _, q := range [...]*queue{f.resting.top(), f.parked.top()} {
		if q != nil && (wake.IsZero() || q.wakeAt.Before(wake)) {
			wake = q.wakeAt
		}
	}
	return wake
}

// Leading lists the origins of up to n of the queues that are near the front.
func (f *Frontier) Leading(n int) (origins []string) {
	for _, h := range [...]*queueHeap{f.due, f.ready, f.resting} {
		for _, q := range h.queues[:min(h.Len(), n-len(origins))] {
			origins = append(origins, q.origin)
		}
	}
	return origins
}
