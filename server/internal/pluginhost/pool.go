package pluginhost

import (
	"context"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"
)

// poolSize is how many plugins stay running for calls that belong to no crawl.
const poolSize = 4

// pool holds those plugins, the most recently used last.
type pool struct {
	mu    sync.Mutex
	slots []*pooled
}

type pooled struct {
	spec  Spec
	slot  *Slot
	users int
}

// Call is Slot.Call on a plugin that is started when first needed and then shared.
func (h *Host) Call(ctx context.Context, spec Spec, work func(context.Context, *Process) error) error {
	entry, err := h.borrow(ctx, spec)
	if err != nil {
		return err
	}
	defer h.pool.giveBack(entry)
	return entry.slot.Call(ctx, work)
}

func (h *Host) borrow(ctx context.Context, spec Spec) (*pooled, error) {
	p := &h.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	entry := &pooled{spec: spec}
	if i := slices.IndexFunc(p.slots, func(e *pooled) bool { return e.spec.Equal(spec) }); i >= 0 {
		entry = p.slots[i]
		p.slots = slices.Delete(p.slots, i, i+1)
	} else {
		var err error
		if entry.slot, err = h.Open(ctx, spec); err != nil {
			return nil, err
		}
	}
	entry.users++
	p.slots = append(p.slots, entry)
	return entry, nil
}

func (p *pool) giveBack(entry *pooled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	entry.users--
	if i := slices.IndexFunc(p.slots, func(e *pooled) bool { return e.users == 0 }); i >= 0 && len(p.slots) > poolSize {
		p.slots[i].slot.Close()
		p.slots = slices.Delete(p.slots, i, i+1)
	}
}

// Equal reports whether two specs give the same plugin with the same topic.
func (s Spec) Equal(other Spec) bool {
	return s.Kind == other.Kind && s.Path == other.Path && s.Strategy == other.Strategy && proto.Equal(s.Topic, other.Topic)
}

// Close stops the shared plugins.
func (h *Host) Close() {
	h.pool.mu.Lock()
	defer h.pool.mu.Unlock()
	for _, entry := range h.pool.slots {
		entry.slot.Close()
	}
}
