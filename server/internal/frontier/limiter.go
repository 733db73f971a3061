package frontier

import (
	"slices"
	"sync"
	"time"

	"github.com/furrow/furrow/server/internal/robots"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// busyPoll is how soon a crawl asks again for a host that another crawl is using.
	busyPoll = 10 * time.Millisecond
	// turnGrace is how long a free host is kept for the crawl whose turn it is.
	turnGrace = 50 * time.Millisecond
	// A host that takes longer than slowAnswer rests as long as it took, up to maxSlowRest.
	slowAnswer  = time.Second
	maxSlowRest = 30 * time.Second
)

// HostLimiter holds what all crawls must agree on: who may ask which host when, and what its robots.txt says.
type HostLimiter struct {
	mu     sync.Mutex
	hosts  map[string]*host
	robots map[string]*cachedRobots
	// sweepAt is the number of hosts at which idle ones are next forgotten.
	sweepAt int
}

type host struct {
	busy       bool
	lastAnswer time.Time
	hold       time.Time
	// delays holds the delay of each running crawl that has come here. The longest wins.
	delays map[int64]time.Duration
	// line holds the crawls that were turned away, so that none is starved by another.
	line []int64
}

type cachedRobots struct {
	file    *robots.File
	expires time.Time
}

// NewHostLimiter returns a limiter that honours the holds of an earlier run.
func NewHostLimiter(holds []*store.Hold) *HostLimiter {
	l := &HostLimiter{hosts: map[string]*host{}, robots: map[string]*cachedRobots{}}
	for _, hold := range holds {
		l.host(hold.Host).hold = hold.Until
	}
	return l
}

func (l *HostLimiter) host(name string) *host {
	if l.hosts[name] == nil {
		l.hosts[name] = &host{delays: map[int64]time.Duration{}}
	}
	return l.hosts[name]
}

// wait says when to ask again, and whether the host is being held rather than just resting.
type wait struct {
	until time.Time
	held  bool
}

// acquire takes a host for one request, or says why not.
func (l *HostLimiter) acquire(name string, crawlID int64, delay time.Duration, now time.Time) *wait {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sweep(now)
	h := l.host(name)
	h.delays[crawlID] = delay
	free := h.freeAt()
	if !slices.Contains(h.line, crawlID) {
		h.line = append(h.line, crawlID)
	}
	switch place := slices.Index(h.line, crawlID); {
	case h.busy:
		return &wait{until: now.Add(busyPoll)}
	case now.Before(free):
		return &wait{until: free, held: free.Equal(h.hold)}
	case now.Before(free.Add(time.Duration(place) * turnGrace)):
		return &wait{until: now.Add(busyPoll)}
	default:
		h.busy, h.line = true, h.line[place+1:]
		return nil
	}
}

func (h *host) freeAt() time.Time {
	free := h.lastAnswer
	for _, delay := range h.delays {
		free = later(free, h.lastAnswer.Add(delay))
	}
	return later(free, h.hold)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// release gives a host back, and holds it for at least rest.
func (l *HostLimiter) release(name string, rest time.Duration, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.host(name)
	h.busy, h.lastAnswer = false, now
	if rest > 0 {
		h.hold = later(h.hold, now.Add(rest))
	}
}

// forget drops a crawl's delays and its places in line.
func (l *HostLimiter) forget(crawlID int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.hosts {
		delete(h.delays, crawlID)
		h.line = slices.DeleteFunc(h.line, func(id int64) bool { return id == crawlID })
	}
}

// sweep forgets long-idle hosts and stale robots.txt files whenever the hosts have doubled in number.
func (l *HostLimiter) sweep(now time.Time) {
	if len(l.hosts) < max(l.sweepAt, 1024) {
		return
	}
	for name, h := range l.hosts {
		if !h.busy && now.Sub(h.freeAt()) > time.Hour {
			delete(l.hosts, name)
		}
	}
	for origin, cached := range l.robots {
		if now.After(cached.expires) {
			delete(l.robots, origin)
		}
	}
	l.sweepAt = 2 * len(l.hosts)
}

// robotsOf returns an origin's robots.txt, or nil if it has to be fetched.
func (l *HostLimiter) robotsOf(origin string, now time.Time) *robots.File {
	l.mu.Lock()
	defer l.mu.Unlock()
	if cached := l.robots[origin]; cached != nil && now.Before(cached.expires) {
		return cached.file
	}
	return nil
}

func (l *HostLimiter) setRobots(origin string, file *robots.File, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.robots[origin] = &cachedRobots{file: file, expires: now.Add(robots.Life)}
}
