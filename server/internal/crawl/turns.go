package crawl

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/store"
)

// inTurn does some work on a crawl's stored state while nothing else does: between two pages if it
// is running. The work is given the run then, and otherwise nil.
func (m *Manager) inTurn(ctx context.Context, record *store.Crawl, work func(*run) error) error {
	return m.with(record.Name, func(h *handle, current *store.Crawl) error {
		if current.ID != record.ID {
			return stateError(record, "changed, since it has been deleted")
		}
		if r := h.active(); r != nil {
			if taken, err := r.submit(ctx, work); taken {
				return err
			}
		}
		return work(nil)
	})
}

// submit has the loop do some work. It reports false if the run ended first.
func (r *run) submit(ctx context.Context, work func(*run) error) (taken bool, err error) {
	outcome := make(chan error, 1)
	select {
	case r.changes <- func() { outcome <- work(r) }:
		return true, <-outcome
	case <-r.done:
		return false, nil
	case <-ctx.Done():
		return true, ctx.Err()
	}
}

// take carries out a change in a running crawl.
func (r *run) take(c *change) error {
	successor := *r.scorer
	if next := c.plugins[scorerSlot]; next != nil {
		if err := successor.handOver(r.ctx, next, scorerStrategy(c.to), c.newTopic()); err != nil {
			return err
		}
	}
	c.record = r.record
	if err := c.save(r.db); err != nil {
		return err
	}
	if r.scorer = &successor; c.newTopic() {
		r.revision = nil
	}
	for i, next := range c.plugins {
		if next != nil {
			r.plugins[i].Replace(next)
		}
	}
	if !slices.EqualFunc(c.from.GetSites(), c.to.GetSites(), func(a, b *furrowv1.SiteRule) bool { return proto.Equal(a, b) }) {
		r.cookies = nil // the user's own may have changed
	}
	r.settings, r.seen = withDefaults(c.to), seenURLs{}
	return r.reload()
}

// reload takes in what has changed in the settings or the store.
func (r *run) reload() error {
	rules, err := frontier.LoadRules(r.db, r.record.ID, r.settings, r.rules.Traps)
	if err == nil {
		r.rules, err = rules, r.frontier.Reload(rules)
		r.post()
	}
	r.halt(err)
	return err
}
