package crawl

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// inTurn does some work on a crawl's stored state while nothing else does: with its stages
// drained if it is running. The work is given the run then, and otherwise nil.
func (m *Manager) inTurn(ctx context.Context, record *store.Crawl, work func(*run) error) error {
	return m.with(record.Name, func(h *handle, current *store.Crawl) error {
		if current.ID != record.ID {
			return fmt.Errorf("crawl %q has been deleted: %w", record.Name, store.ErrNotFound)
		}
		if r := h.active(); r != nil {
			taken, err := r.takeTurn(ctx, work)
			if taken {
				return err
			}
		}
		return work(nil)
	})
}

// Exclusively does some work on a crawl's rows while nothing else does, and tells it which URLs are leased.
// It returns store.ErrNotFound if the crawl has been deleted.
func (m *Manager) Exclusively(
	ctx context.Context, record *store.Crawl, work func(leased func(int64) bool) error,
) error {
	return m.inTurn(ctx, record, func(r *run) error {
		leased := func(urlID int64) bool { return r != nil && r.feeder.leased[urlID] }
		if err := work(leased); err != nil || r == nil {
			return err
		}
		return r.pipeline.Reload()
	})
}

// takeTurn has the loop do some work. It reports false if the run ended first.
func (r *run) takeTurn(ctx context.Context, work func(*run) error) (taken bool, err error) {
	outcome := make(chan error, 1)
	select {
	case r.turns <- func() { outcome <- work(r) }:
		return true, <-outcome
	case <-r.done:
		return false, nil
	case <-ctx.Done():
		return true, ctx.Err()
	}
}

// update carries out an update in a running crawl.
func (r *run) update(u *update) error {
	scorer, err := r.scorerAfter(u)
	if err != nil {
		return err
	}
	u.record = r.record
	if err := u.save(r.db); err != nil {
		return err
	}
	if u.replaces(pluginset.Classifier) {
		r.learner.endPass()
		r.learner = learner{}
	}
	r.pipeline.SetScorer(scorer)
	r.dispatcher.revision = scorer.Revision
	for role, next := range u.plugins {
		if next != nil {
			r.plugins[role].Replace(next)
		}
	}
	sameRule := func(a, b *furrowv1.SiteRule) bool { return proto.Equal(a, b) }
	if !slices.EqualFunc(u.from.GetSites(), u.to.GetSites(), sameRule) {
		r.dispatcher.cookies = nil // the user's own may have changed
	}
	if u.changesYield() {
		r.dispatcher.rules.Traps = &admission.Traps{}
	}
	if u.needsReview() {
		r.feeder.review.after = 0
	}
	err = r.reload(u.to)
	r.stopper.onError(err)
	return err
}

// scorerAfter readies the scorer that an update brings in, if it does.
func (r *run) scorerAfter(u *update) (*scoring.Scorer, error) {
	scorer, next := r.pipeline.Scorer(), u.plugins[pluginset.Scorer]
	if next == nil {
		return scorer, nil
	}
	if err := r.pipeline.SaveScorer(r.stopper.ctx); err != nil {
		return nil, err
	}
	return scorer.Successor(r.stopper.ctx, next, pluginset.ScorerStrategy(u.to), u.newTopic())
}

// reload takes in what has changed in the settings or the store.
func (r *run) reload(given *furrowv1.CrawlSettings) error {
	rules, err := admission.Load(r.db, r.record.ID, settings.WithDefaults(given), r.dispatcher.rules.Traps)
	if err != nil {
		return err
	}
	if err := r.frontier.Reload(rules); err != nil {
		return err
	}
	r.configure(rules)
	return r.pipeline.Reload()
}
