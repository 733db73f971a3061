package frontier

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/store"
)

// listPatience is how long a list waits for a host that has asked to be left alone, since a caller waits too.
const listPatience = time.Minute

// List is a frontier for URLs that are not stored. They have one priority, and are leased in the order of their ids.
type List struct {
	*Frontier
	// byOrigin holds the waiting URLs, sorted by id.
	byOrigin map[string][]*store.URL
	byID     map[int64]*store.URL
	// lastID is the highest id that may be leased.
	lastID int64
}

// NewList returns an empty list, which shares its hosts with the crawls of the limiter.
func NewList(limiter *HostLimiter, rules *admission.Rules) *List {
	l := &List{byOrigin: map[string][]*store.URL{}, byID: map[int64]*store.URL{}, lastID: math.MaxInt64}
	l.Frontier = newFrontier(l, limiter)
	l.rules, l.patience = rules, listPatience
	return l
}

// Add takes a waiting URL. It counts as awaited, so it is refused at once if its host is down.
func (l *List) Add(u *store.URL) {
	u.Flags |= store.Awaited
	origin := u.Location.Origin()
	l.byOrigin[origin] = slices.Insert(l.byOrigin[origin], placeOf(u, l.byOrigin[origin]), u)
	l.byID[u.ID] = u
	l.Offer(u)
}

// Done ends a lease, and forgets its URL unless that is still waiting.
func (l *List) Done(lease *Lease, answer *job.Answer, now time.Time) {
	if u, origin := lease.Entry, lease.queue.origin; !u.Waiting() {
		i := placeOf(u, l.byOrigin[origin])
		l.byOrigin[origin] = slices.Delete(l.byOrigin[origin], i, i+1)
		if len(l.byOrigin[origin]) == 0 {
			delete(l.byOrigin, origin)
		}
		delete(l.byID, u.ID)
	}
	l.Frontier.Done(lease, answer, now)
}

// LeaseUpTo holds back the URLs with higher ids, until it is called again.
func (l *List) LeaseUpTo(id int64) {
	if id > l.lastID {
		for _, waiting := range l.byOrigin {
			l.Offer(waiting[0])
		}
	}
	l.lastID = id
}

func placeOf(u *store.URL, sorted []*store.URL) int {
	i, _ := slices.BinarySearchFunc(sorted, u, func(a, b *store.URL) int { return cmp.Compare(a.ID, b.ID) })
	return i
}

// BestWaiting lists the first URLs of an origin that may be leased.
func (l *List) BestWaiting(origin string, limit int) (best []*store.URL, _ error) {
	for _, u := range l.byOrigin[origin] {
		if len(best) == limit || u.ID > l.lastID {
			break
		}
		best = append(best, u)
	}
	return best, nil
}

// FirstPlaces gives the places of the first two.
func (l *List) FirstPlaces(origin string) (places []store.Place, _ error) {
	best, err := l.BestWaiting(origin, 2)
	for _, u := range best {
		places = append(places, store.Place(rankOf(u)))
	}
	return places, err
}

// URL finds a waiting URL by its id.
func (l *List) URL(id int64) (*store.URL, error) { return l.byID[id], nil }
