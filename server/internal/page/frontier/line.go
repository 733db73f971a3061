package frontier

import (
	"sync"
	"time"
)

// inbox is how the limiter tells one crawl that its turn at a host is coming.
type inbox struct {
	mu sync.Mutex
	// calls holds the time at which each host will be free.
	calls map[string]time.Time
	woken chan struct{}
}

func newInbox() *inbox {
	return &inbox{woken: make(chan struct{}, 1)}
}

func (i *inbox) put(host string, at time.Time) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.calls == nil {
		i.calls = map[string]time.Time{}
	}
	i.calls[host] = at
	select {
	case i.woken <- struct{}{}:
	default:
	}
}

func (i *inbox) take() map[string]time.Time {
	i.mu.Lock()
	defer i.mu.Unlock()
	calls := i.calls
	i.calls = nil
	return calls
}

// Woken is signalled when Next may have a lease earlier than the time that it last returned.
func (f *Frontier) Woken() <-chan struct{} { return f.inbox.woken }

func (f *Frontier) takeCalls() {
	for host, at := range f.inbox.take() {
		for _, q := range f.inLine[host] {
			if f.resting.has(q) && at.Before(q.wakeAt) {
				q.wakeAt = at
				f.resting.fix(q)
			}
		}
		delete(f.inLine, host)
	}
}

// callFirst tells the first crawl in line when the host will be free.
func (l *HostLimiter) callFirst(h *host, after time.Duration) {
	if !h.busy && len(h.line) > 0 {
		h.line[0].put(h.name, h.freeAt())
		l.planHandOn(h, after)
	}
}

// planHandOn passes the turn to the next crawl in line if the first is busy elsewhere and does not come.
func (l *HostLimiter) planHandOn(h *host, freeAfter time.Duration) {
	if h.busy || h.handOn != nil || len(h.line) < 2 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(max(freeAfter, 0)+turnGrace, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if h.handOn != timer {
			return
		}
		h.line[0].put(h.name, h.freeAt()) // so that it joins the line again
		h.line, h.handOn = h.line[1:], nil
		l.callFirst(h, 0)
	})
	h.handOn = timer
}

func (h *host) cancelHandOn() {
	if h.handOn != nil {
		h.handOn.Stop()
		h.handOn = nil
	}
}
