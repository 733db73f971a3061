package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// plan is what Apply is to do with one crawl.
type plan struct {
	// record has no id if the crawl is new.
	record *store.Crawl
	update *state.Update
	reply  *furrowv1.ApplyCrawlsResponse
}

// planner finds every mistake that carrying out a plan would.
type planner struct {
	*Manager
	dryRun bool
	// trials spares starting the plugins again for each crawl with the same topic.
	trials map[string]trial
}

// trial is what the plugins have said when they were started.
type trial struct {
	infos   []*furrowv1.PluginInfo
	notices []string
}

func (p planner) plan(ctx context.Context, request *furrowv1.CrawlSettings) (*plan, error) {
	u := &state.Update{From: &furrowv1.CrawlSettings{}}
	reply := &furrowv1.ApplyCrawlsResponse{Name: request.GetName(), Outcome: changed}
	record, err := p.db.Crawl(request.GetName())
	if errors.Is(err, store.ErrNotFound) {
		record, reply.Outcome, err = &store.Crawl{Name: request.GetName()}, created, nil
	} else if err == nil {
		u.From, err = p.db.Settings(record.ID)
	}
	if err != nil {
		return nil, err
	}
	next := &plan{record: record, update: u, reply: reply}
	u.To, err = settings.Replace(u.From, request)
	if err == nil && len(u.To.GetSeeds()) == 0 {
		err = p.planSeeds(ctx, next)
	}
	if err != nil {
		return nil, err
	}
	_, former := settings.SplitLabels(u.From.GetSeedLabels(), u.To.GetSeeds())
	u.To.SeedLabels = append(u.To.SeedLabels, former...)
	reply.Removed = settings.WithoutSecrets(settings.Subtract(u.From, u.To))
	reply.Added = settings.WithoutSecrets(settings.Subtract(u.To, u.From))
	if record.ID != 0 && proto.Size(reply.GetRemoved())+proto.Size(reply.GetAdded()) == 0 {
		reply.Outcome = unchanged
		return next, nil
	}
	if err := p.planStart(next); err != nil {
		return nil, err
	}
	return next, p.tryPlugins(ctx, next)
}

// planSeeds gives a crawl without seeds those of its search or its topic. An imported crawl goes on without any.
func (p planner) planSeeds(ctx context.Context, next *plan) error {
	from, to := next.update.From, next.update.To
	searches := to.GetSeedSearch() != ""
	isImport := next.record.ID != 0 && len(from.GetSeeds()) == 0 && !searches
	if isImport || searches && (to.GetSeedSearch() == from.GetSeedSearch() || p.dryRun) {
		to.Seeds = from.GetSeeds()
		return nil
	}
	plugins, err := pluginset.Open(ctx, p.Plugins, to, pluginset.All)
	if err != nil {
		return err
	}
	defer plugins.Close()
	to.Seeds, next.record.Requests, err = p.findSeeds(ctx, to, &plugins)
	return err
}

// planStart decides whether a crawl that is new or changes is to run, and checks its update. A paused one stays so.
func (m *Manager) planStart(p *plan) error {
	record, u := p.record, p.update
	hasEnded := record.State == furrowv1.CrawlState_CRAWL_STATE_FINISHED || record.State == failed
	u.Start = record.ID == 0 || hasEnded && len(u.To.GetSeeds()) > 0
	err := m.check(record, u)
	if errors.Is(err, settings.ErrLacking) {
		p.reply.Notices = settings.Union(p.reply.GetNotices(), []string{"it is not run again: " + err.Error()})
		u.Start = false
		err = m.check(record, u)
	}
	p.reply.Started, p.reply.Queued = u.Start && !m.Operator.Private, u.Start && m.Operator.Private
	return err
}

// tryPlugins starts and stops them, since only they can find a mistake in a topic.
func (p planner) tryPlugins(ctx context.Context, next *plan) error {
	u := next.update
	roles := []pluginset.Role{pluginset.Extractor, pluginset.Classifier, pluginset.Scorer}
	if !u.Start && !slices.ContainsFunc(roles, u.Replaces) {
		return nil
	}
	key := fmt.Sprintf("%q", []any{
		settings.Topic(u.To), u.To.GetStrategy(), u.To.GetExtractor(), u.To.GetClassifier(), u.To.GetScorer(),
	})
	tried, known := p.trials[key]
	if !known {
		plugins, err := pluginset.Open(ctx, p.Plugins, u.To, pluginset.All)
		if err != nil {
			return err
		}
		tried = trial{infos: plugins.Infos(nil), notices: plugins.Topic().GetNotices()}
		p.trials[key] = tried
		plugins.Close()
	}
	if next.record.ID == 0 {
		next.record.Plugins = tried.infos
	}
	if next.record.ID == 0 || u.NewTopic() {
		next.reply.Notices = append(next.reply.Notices, tried.notices...)
	}
	return nil
}
