package pluginhost

import (
	"context"
	"slices"
	"sync"
)

// poolSize is how many plugins stay running for calls that belong to no crawl.
const poolSize = 4

// pool holds those plugins. Its lock is never held while one starts or stops.
type pool struct {
	open func(context.Context, Spec) (*Slot, error)

	mu sync.Mutex
	// entries has the most recently used last.
	entries []*pooled
	closed  bool
}

type pooled struct {
	spec  Spec
	users int
	// cancel gives up a start that is under way.
	cancel context.CancelFunc
	// started is closed once slot or err is set.
	started chan struct{}
	slot    *Slot
	err     error
}

// Call is Slot.Call on a plugin that is started when first needed and then shared.
func (h *Host) Call(ctx context.Context, spec Spec, work func(context.Context, *Process) error) error {
	entry, err := h.pool.acquire(spec)
	if err != nil {
		return err
	}
	defer h.pool.release(entry)
	select {
	case <-entry.started:
	case <-ctx.Done():
		return ctx.Err()
	}
	if entry.err != nil {
		return entry.err
	}
	return entry.slot.Call(ctx, work)
}

// Close stops the shared plugins.
func (h *Host) Close() {
	h.pool.close()
}

// acquire returns at once, with an entry that may still be starting.
func (p *pool) acquire(spec Spec) (*pooled, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errStopped
	}
	var entry *pooled
	if i := slices.IndexFunc(p.entries, func(e *pooled) bool { return e.spec.Equal(spec) }); i >= 0 {
		entry = p.entries[i]
		p.remove(entry)
	} else {
		// The start does not use the caller's context, or the first caller to give up would make it fail for all.
		ctx, cancel := context.WithCancel(context.Background())
		entry = &pooled{spec: spec, cancel: cancel, started: make(chan struct{})}
		go p.start(ctx, entry)
	}
	entry.users++
	p.entries = append(p.entries, entry)
	return entry, nil
}

func (p *pool) start(ctx context.Context, entry *pooled) {
	defer close(entry.started)
	defer entry.cancel()
	slot, err := p.open(ctx, entry.spec)

	p.mu.Lock()
	wanted := slices.Contains(p.entries, entry)
	switch {
	case err != nil:
		entry.err = err
		p.remove(entry) // the next call tries again
	case wanted:
		entry.slot = slot
	default:
		entry.err = errStopped
	}
	p.mu.Unlock()

	if err == nil && !wanted {
		slot.Close()
	}
}

// release gives up a start that nobody waits for, and stops an idle plugin if there are too many.
func (p *pool) release(entry *pooled) {
	p.mu.Lock()
	entry.users--
	if entry.users == 0 && entry.slot == nil {
		entry.cancel()
		p.remove(entry)
	}
	var evicted *Slot
	idle := slices.IndexFunc(p.entries, func(e *pooled) bool { return e.users == 0 })
	if idle >= 0 && len(p.entries) > poolSize {
		evicted = p.entries[idle].slot
		p.remove(p.entries[idle])
	}
	p.mu.Unlock()

	if evicted != nil {
		evicted.Close()
	}
}

func (p *pool) remove(entry *pooled) {
	p.entries = slices.DeleteFunc(p.entries, func(e *pooled) bool { return e == entry })
}

func (p *pool) close() {
	p.mu.Lock()
	var running []*Slot
	for _, entry := range p.entries {
		entry.cancel()
		if entry.slot != nil {
			running = append(running, entry.slot)
		}
	}
	p.entries = nil
	p.closed = true
	p.mu.Unlock()

	for _, slot := range running {
		slot.Close()
	}
}
