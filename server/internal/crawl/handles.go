package crawl

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/crawl/state"
)

// handle serialises the operations on one name.
type handle struct {
	sync.Mutex
	// engine is the latest in this process, which may have ended.
	engine atomic.Pointer[engine.Engine]
	// state is that of a stopped crawl, for as long as an operation needs it.
	state *state.State
	// passes counts the operations that take many turns, between which the state stays open.
	passes int
	// judging is set while the archive is being judged by its marks. It changes only under the lock.
	judging atomic.Pointer[judging]
	// outage is set while a fault keeps a crawl from running that the store has as running.
	outage atomic.Pointer[outage]
	// starting is true from before a crawl is stored as running until it has its engine.
	starting atomic.Bool

	name string
	// users counts the passes, and those who hold the lock or wait for it. The lock of the handles guards it.
	users int
}

// active returns the engine if it has not ended.
func (h *handle) active() *engine.Engine {
	if e := h.engine.Load(); e != nil && !e.Ended() {
		return e
	}
	return nil
}

// halt leaves the crawl with neither an engine nor an open state.
func (h *handle) halt(end engine.Ending, grace time.Duration) {
	if e := h.active(); e != nil {
		e.Stop(end, grace)
	}
	h.closeState()
}

func (h *handle) closeState() {
	if h.state != nil {
		_ = h.state.Close() // all that can be lost is the scorer's state, which the stored outcomes teach again
		h.state = nil
	}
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
	if h.passes == 0 {
		h.closeState()
	}
	h.Unlock()
	hs.mu.Lock()
	h.users--
	hs.mu.Unlock()
	hs.prune(h)
}

// beginPass returns a name's handle, unlocked. That keeps a stopped crawl's state open until endPass.
func (hs *handles) beginPass(name string) (*handle, error) {
	h, err := hs.lock(name)
	if err != nil {
		return nil, err
	}
	defer hs.unlock(h)
	hs.addPass(h)
	return h, nil
}

// addPass is beginPass for a handle that is locked, and stays so.
func (hs *handles) addPass(h *handle) {
	h.passes++
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h.users++
}

func (hs *handles) endPass(h *handle) {
	h.Lock()
	h.passes--
	hs.unlock(h)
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
