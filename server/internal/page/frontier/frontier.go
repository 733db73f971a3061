// Package frontier decides what a crawl fetches next, and when. The waiting
// URLs stay in the store: memory holds one small record for each origin.
// A lease is not stored at all, so after a crash its URL is simply waiting.
package frontier

import (
	"math"
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/robots"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Frontier is one crawl's queues. It belongs to that crawl's loop, and is not safe for concurrent use.
type Frontier struct {
	// db is nil in a List, which has only waiting URLs.
	db      *store.Session
	waiting waitingURLs
	limiter *HostLimiter
	rules   *admission.Rules
	// started is when the run began. A run that is not watching makes only the visits that were due by then.
	started time.Time
	// patience is how long it waits for a host that has asked to be left alone, before that counts as down.
	patience time.Duration

	queues map[string]*queue
	// Each queue is either idle, resting, parked or leased. An idle one is
	// in ready if it may have waiting URLs, and in planned if it has a visit to come.
	ready, planned, resting *queueHeap
	// lastWasPlanned is true if the last lease came from planned. The two heaps take turns.
	lastWasPlanned bool
	// parked holds the queues whose host is down. They are tried again now and
	// then while the crawl has other work or is watching, and are otherwise given up.
	parked *queueHeap
	leased int
	// due holds, by priority, the resting and leased queues that are worth waiting for.
	due *queueHeap
	// inLine holds, by host, the resting queues that the limiter will call.
	inLine map[string][]*queue
	inbox  *inbox
	// blockingArticles holds the parked queues that may have a URL for which an article waits.
	blockingArticles []*queue
}

// waitingURLs is where a frontier's URLs are kept.
type waitingURLs interface {
	FirstPlaces(origin string) ([]store.Place, error)
	BestWaiting(origin string, limit int) ([]*store.URL, error)
	URL(id int64) (*store.URL, error)
}

// rank places a URL among the waiting ones: by priority, and then by age.
type rank store.Place

func rankOf(u *store.URL) rank { return rank{u.Priority, u.ID} }

// last is the rank of an empty queue.
func last() rank { return rank{math.Inf(-1), 0} }

func (r rank) before(other rank) bool {
	return r.Priority > other.Priority || r.Priority == other.Priority && r.ID < other.ID
}

// queue stands for the waiting URLs of one origin.
type queue struct {
	origin string
	// head is an upper bound on the rank of the queue's best URL. It is checked against the store before use.
	head rank
	// places has the queue's position in each heap, from 1. It is 0 for a heap that the queue is not in.
	places [heaps]int32
	wakeAt time.Time
	// revisitAt is no later than its first planned visit, and zero if it has none.
	revisitAt time.Time
	// revisited is true if its last request was a planned visit. Planned visits and waiting URLs take turns.
	revisited bool
	// dueBy is when the wait for a queue in due ends.
	dueBy time.Time

	// file is the robots.txt that rules were taken from.
	file  *robots.File
	rules robots.Rules
	// sitemaps are the sitemaps that file names, until a lease has carried them.
	sitemaps []string
	// robotsHop is where a redirect has sent the request for robots.txt.
	robotsHop                  weburl.URL
	robotsHops, robotsFailures int
	// givenUp counts the URLs in a row that the host failed to serve.
	givenUp int
	// down says why the queue is parked, and outages how often in a row it has been.
	down    admission.Refusal
	outages int
}

// Open reads a crawl's queues from the store.
func Open(db *store.Session, limiter *HostLimiter, rules *admission.Rules) (*Frontier, error) {
	f := newFrontier(db, limiter)
	f.db, f.patience = db, longestWait
	return f, f.Reload(rules)
}

func newFrontier(waiting waitingURLs, limiter *HostLimiter) *Frontier {
	return &Frontier{
		waiting: waiting,
		limiter: limiter,
		queues:  map[string]*queue{},
		inLine:  map[string][]*queue{},
		inbox:   newInbox(),
		ready:   newQueueHeap(readyHeap, byPriority),
		planned: newQueueHeap(plannedHeap, byRevisitTime),
		resting: newQueueHeap(restingHeap, byWakeTime),
		parked:  newQueueHeap(parkedHeap, byWakeTime),
		due:     newQueueHeap(dueHeap, byPriority),
	}
}

// Reload takes new rules, and refreshes the queues.
func (f *Frontier) Reload(rules *admission.Rules) error {
	f.rules = rules
	f.started = f.db.Now()
	f.limiter.forget(f.inbox)
	for _, q := range f.queues {
		q.file = nil // the user agent may have changed
	}
	for q := f.resting.top(); q != nil; q = f.resting.top() { // and so may the delay
		f.move(q, f.ready)
	}
	for _, q := range f.queues { // or the schedule
		q.revisitAt = time.Time{}
		if f.planned.has(q) {
			f.move(q, f.ready)
		}
	}
	return f.Refresh()
}

// Refresh finds the URLs and visits that were added or raised in the store without being offered.
func (f *Frontier) Refresh() error {
	visits, err := f.db.FirstRevisits()
	if err != nil {
		return err
	}
	for _, visit := range visits {
		f.Plan(visit)
	}
	heads, err := f.db.Heads()
	for _, head := range heads {
		f.offer(head.Origin, rank(head.Place))
	}
	return err
}

// Close lets the other crawls forget this one's delays.
func (f *Frontier) Close() {
	f.limiter.forget(f.inbox)
}

// Apply tells the frontier of a change that has just been written.
func (f *Frontier) Apply(c *store.Change) error {
	for _, u := range c.URLs {
		f.Offer(u)
	}
	for _, u := range c.Rescored {
		f.Offer(u)
	}
	for _, visit := range c.Revisits {
		f.Plan(visit)
	}
	if c.Ranks != nil {
		return f.Refresh()
	}
	return nil
}

// Offer tells the frontier of a URL that has just been written.
func (f *Frontier) Offer(u *store.URL) {
	if u.Waiting() {
		f.offer(u.Location.Origin(), rankOf(u))
		if q := f.queues[u.Location.Origin()]; u.Flags.Has(store.Awaited) && f.parked.has(q) {
			f.blockingArticles = append(f.blockingArticles, q)
		}
	}
}

func (f *Frontier) offer(origin string, place rank) {
	switch q := f.queues[origin]; {
	case q == nil:
		f.queues[origin] = &queue{origin: origin, head: place}
		f.ready.add(f.queues[origin])
	case place.before(q.head):
		f.setHead(q, place)
		if f.planned.has(q) {
			f.ready.add(q)
		}
	}
}

func (f *Frontier) setHead(q *queue, head rank) {
	q.head = head
	f.ready.fix(q)
	f.due.fix(q)
}

// move puts a queue into one heap, or into none.
func (f *Frontier) move(q *queue, to *queueHeap) {
	for _, from := range [...]*queueHeap{f.ready, f.planned, f.resting, f.parked, f.due} {
		from.remove(q)
	}
	if to != nil {
		to.add(q)
	}
	if to == f.ready && !q.revisitAt.IsZero() {
		f.planned.add(q)
	}
}

// Started is when the run began. A visit planned for that time is made whether or not the crawl is watching.
func (f *Frontier) Started() time.Time {
	return f.started
}

// Empty reports whether nothing is waiting, leased or planned.
func (f *Frontier) Empty() bool {
	return len(f.queues) == 0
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
