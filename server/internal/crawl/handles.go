package crawl

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// handle serialises the operations on one name.
type handle struct {
	sync.Mutex
	name string
	// run is the latest run in this process, which may have ended.
	run atomic.Pointer[run]
	// outage is set while a fault keeps a crawl from running that the store has as running.
	outage atomic.Pointer[outage]
	// starting is true from before a crawl is stored as running until it has its run.
	starting atomic.Bool
	// users counts those who hold the lock or wait for it. The lock of the handles guards it.
	users int
}

// active returns the run if it has not ended.
func (h *handle) active() *run {
	if r := h.run.Load(); r != nil && !r.ended() {
		return r
	}
	return nil
}

// handles holds a handle only while it is in use, or knows something that the store does not.
type handles struct {
	mu     sync.Mutex
	byName map[string]*handle
	closed bool
}

// lock returns a name's handle, locked.
func (hs *handles) lock(name string) (*handle, error) {
	hs.mu.Lock()
	h := hs.byName[name]
	if h == nil {
		h = &handle{name: name}
		hs.byName[name] = h
	}
	h.users++
	hs.mu.Unlock()

	h.Lock()
	hs.mu.Lock()
	closed := hs.closed
	hs.mu.Unlock()
	if closed {
		hs.unlock(h)
		return nil, ErrClosing
	}
	return h, nil
}

func (hs *handles) unlock(h *handle) {
	h.Unlock()
	hs.mu.Lock()
	h.users--
	hs.mu.Unlock()
	hs.prune(h)
}

func (hs *handles) prune(h *handle) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if hs.byName[h.name] == h && h.users == 0 && h.active() == nil && h.outage.Load() == nil {
		delete(hs.byName, h.name)
	}
}

// find returns nil if a name has no handle.
func (hs *handles) find(name string) *handle {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.byName[name]
}

// all returns the handles that there are.
func (hs *handles) all() []*handle {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return slices.Collect(maps.Values(hs.byName))
}

// close refuses all later locks, and returns the handles that there are.
func (hs *handles) close() []*handle {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.closed = true
	return slices.Collect(maps.Values(hs.byName))
}
