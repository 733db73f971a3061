package frontier

import (
	"slices"
	"sync"
	"time"

	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/robots"
)

const (
	// lineTimeout is how long a crawl waits in line for a host before it asks again by itself.
	lineTimeout = time.Minute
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
	name       string
	busy       bool
	lastAnswer time.Time
	hold       time.Time
	// delays holds the delay of each running crawl that has come here. The longest wins.
	delays map[*inbox]time.Duration
	// line holds the crawls that were turned away, so that none is starved by another.
	line []*inbox
	// handOn calls the next in line if the first does not come.
	handOn *time.Timer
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
		l.hosts[name] = &host{name: name, delays: map[*inbox]time.Duration{}}
	}
	return l.hosts[name]
}

// wait says when to ask again. held is true if the host asked to be left alone, and is not just in its usual delay.
type wait struct {
	until time.Time
	held  bool
	// inLine is true if the crawl will be called sooner, when its turn comes.
	inLine bool
}

// acquire takes a host for one request of the crawl that has the inbox, or says why not.
func (l *HostLimiter) acquire(name string, crawl *inbox, delay time.Duration, now time.Time) *wait {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sweep(now)
	h := l.host(name)
	h.delays[crawl] = delay
	free := h.freeAt()
	if !slices.Contains(h.line, crawl) {
		h.line = append(h.line, crawl)
	}
	isFirst := h.line[0] == crawl
	switch {
	case !h.busy && now.Before(free) && (isFirst || free.Equal(h.hold)):
		return &wait{until: free, held: free.Equal(h.hold)}
	case h.busy || !isFirst:
		l.planHandOn(h, free.Sub(now))
		return &wait{until: now.Add(lineTimeout), inLine: true}
	default:
		h.busy, h.line = true, h.line[1:]
		h.cancelHandOn()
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
	l.callFirst(h, h.freeAt().Sub(now))
}

// forget drops a crawl's delays and its places in line.
func (l *HostLimiter) forget(crawl *inbox) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.hosts {
		delete(h.delays, crawl)
		if i := slices.Index(h.line, crawl); i >= 0 {
			h.line = slices.Delete(h.line, i, i+1)
			h.cancelHandOn()
			l.callFirst(h, 0)
		}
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
