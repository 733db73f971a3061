package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	unchanged = furrowv1.ApplyOutcome_APPLY_OUTCOME_UNCHANGED
	created   = furrowv1.ApplyOutcome_APPLY_OUTCOME_CREATED
	changed   = furrowv1.ApplyOutcome_APPLY_OUTCOME_CHANGED
)

// queuedDetail describes a crawl that is stored as running for the next coordinator to take up.
const queuedDetail = "queued"

// Apply gives crawls just the settings of a request. It checks all of them before it changes any, and reports on each.
func (m *Manager) Apply(
	ctx context.Context, request *furrowv1.ApplyCrawlsRequest, report func(*furrowv1.ApplyCrawlsResponse) error,
) error {
	handles := map[string]*handle{}
	for i, crawl := range request.GetCrawls() {
		_, isTaken := handles[crawl.GetName()]
		err := cmp.Or(settings.Check(crawl.GetName() != "", "name", "is required"),
			settings.Check(!isTaken, "name", "%q is given to an earlier crawl: choose another", crawl.GetName()))
		if err != nil {
			return inCrawl(i, err)
		}
		handles[crawl.GetName()] = nil
	}
	for _, name := range slices.Sorted(maps.Keys(handles)) { // in one order, so that two calls cannot deadlock
		h, err := m.handles.lock(name)
		if err != nil {
			return err
		}
		defer m.handles.unlock(h)
		handles[name] = h
	}

	p := planner{Manager: m, dryRun: request.GetDryRun(), trials: map[string]trial{}}
	var plans []*plan
	for i, crawl := range request.GetCrawls() {
		next, err := p.plan(ctx, crawl)
		if err != nil {
			return cmp.Or(ctx.Err(), inCrawl(i, err))
		}
		plans = append(plans, next)
	}
	var unreported error // a caller who leaves does not stop the work halfway
	for _, next := range plans {
		if !request.GetDryRun() {
			if err := m.carryOutPlan(context.WithoutCancel(ctx), handles[next.record.Name], next); err != nil {
				return fmt.Errorf("crawl %q and those after it are as they were: %w", next.record.Name, err)
			}
		}
		unreported = cmp.Or(unreported, report(next.reply))
	}
	return unreported
}

// Given returns the settings that Apply would leave as they are, without defaults and without secrets.
func (m *Manager) Given(name string) (*furrowv1.CrawlSettings, error) {
	record, err := m.db.Crawl(name)
	if err != nil {
		return nil, err
	}
	given, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	given.Name = name
	given.SeedLabels, _ = settings.SplitLabels(given.GetSeedLabels(), given.GetSeeds())
	return settings.WithoutSecrets(given), nil
}

// inCrawl blames one crawl of a request for an error.
func inCrawl(index int, err error) error {
	field := fmt.Sprintf("crawls[%d]", index)
	if mistake, ok := errors.AsType[*settings.FieldError](err); ok {
		return &settings.FieldError{Field: field + "." + mistake.Field, Err: mistake.Err}
	}
	return &settings.FieldError{Field: field, Err: err}
}

func (m *Manager) carryOutPlan(ctx context.Context, h *handle, p *plan) (err error) {
	u, source := p.update, engine.Web()
	defer u.Plugins.Close()
	if m.Operator.Private {
		source = nil
	}
	switch p.reply.GetOutcome() {
	case created:
		err = m.createAsleep(h, p.record, u, source)
	case changed:
		p.record, err = m.db.Crawl(h.name) // it may have finished since it was planned for
		if err == nil {
			err = m.planStart(p)
		}
		if err == nil {
			err = m.apply(ctx, h, p.record, u, source)
		}
	}
	if err != nil || !p.reply.GetQueued() {
		return err
	}
	h.closeState()
	return m.db.Update(func(t *store.Tx) { t.SetState(p.record.ID, running, queuedDetail) })
}

// createAsleep starts no plugin: the engine does that once it has work, a few crawls at a time.
func (m *Manager) createAsleep(h *handle, record *store.Crawl, u *state.Update, source engine.Source) (err error) {
	h.starting.Store(true)
	defer h.starting.Store(false)
	h.state, err = state.Create(m.db, m.Plugins, record, u)
	if err != nil || source == nil {
		return err
	}
	return m.launch(h, source)
}
