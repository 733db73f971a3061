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

// Gates holds what all crawls must agree on: who may ask which host when, and what its robots.txt says.
type Gates struct {
	mu     sync.Mutex
	hosts  map[string]*gate
	robots map[string]*cachedRobots
	// sweepAt is the number of hosts at which idle ones are next forgotten.
	sweepAt int
}

type gate struct {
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

// NewGates returns gates that honour the holds of an earlier run.
func NewGates(holds []*store.Hold) *Gates {
	g := &Gates{hosts: map[string]*gate{}, robots: map[string]*cachedRobots{}}
	for _, hold := range holds {
		g.gate(hold.Host).hold = hold.Until
	}
	return g
}

func (g *Gates) gate(host string) *gate {
	if g.hosts[host] == nil {
		g.hosts[host] = &gate{delays: map[int64]time.Duration{}}
	}
	return g.hosts[host]
}

// refusal says when to ask again, and whether the host is being held rather than just resting.
type refusal struct {
	until time.Time
	held  bool
}

// enter takes a host for one request, or says why not.
func (g *Gates) enter(host string, crawlID int64, delay time.Duration, now time.Time) *refusal {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sweep(now)
	gate := g.gate(host)
	gate.delays[crawlID] = delay
	free := gate.freeAt()
	if !slices.Contains(gate.line, crawlID) {
		gate.line = append(gate.line, crawlID)
	}
	switch place := slices.Index(gate.line, crawlID); {
	case gate.busy:
		return &refusal{until: now.Add(busyPoll)}
	case now.Before(free):
		return &refusal{until: free, held: free.Equal(gate.hold)}
	case now.Before(free.Add(time.Duration(place) * turnGrace)):
		return &refusal{until: now.Add(busyPoll)}
	default:
		gate.busy, gate.line = true, gate.line[place+1:]
		return nil
	}
}

func (gate *gate) freeAt() time.Time {
	free := gate.lastAnswer
	for _, delay := range gate.delays {
		free = later(free, gate.lastAnswer.Add(delay))
	}
	return later(free, gate.hold)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// leave gives a host back, and holds it for at least rest.
func (g *Gates) leave(host string, rest time.Duration, now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	gate := g.gate(host)
	gate.busy, gate.lastAnswer = false, now
	if rest > 0 {
		gate.hold = later(gate.hold, now.Add(rest))
	}
}

// forget drops a crawl's delays and its places in line.
func (g *Gates) forget(crawlID int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, gate := range g.hosts {
		delete(gate.delays, crawlID)
		gate.line = slices.DeleteFunc(gate.line, func(id int64) bool { return id == crawlID })
	}
}

// sweep forgets long-idle hosts and stale robots.txt files whenever the hosts have doubled in number.
func (g *Gates) sweep(now time.Time) {
	if len(g.hosts) < max(g.sweepAt, 1024) {
		return
	}
	for host, gate := range g.hosts {
		if !gate.busy && now.Sub(gate.freeAt()) > time.Hour {
			delete(g.hosts, host)
		}
	}
	for origin, cached := range g.robots {
		if now.After(cached.expires) {
			delete(g.robots, origin)
		}
	}
	g.sweepAt = 2 * len(g.hosts)
}

// robotsOf returns an origin's robots.txt, or nil if it has to be fetched.
func (g *Gates) robotsOf(origin string, now time.Time) *robots.File {
	g.mu.Lock()
	defer g.mu.Unlock()
	if cached := g.robots[origin]; cached != nil && now.Before(cached.expires) {
		return cached.file
	}
	return nil
}

func (g *Gates) setRobots(origin string, file *robots.File, now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.robots[origin] = &cachedRobots{file: file, expires: now.Add(robots.Life)}
}
