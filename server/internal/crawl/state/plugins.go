package state

import (
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/store"
)

// Plugins has a gap for each plugin that has not been needed yet.
func (s *State) Plugins() *pluginset.Set { return &s.plugins }

// Wake starts those of the wanted plugins that the state lacks.
func (s *State) Wake(ctx context.Context, wanted func(pluginset.Role) bool) error {
	lacking := func(role pluginset.Role) bool { return wanted(role) && s.plugins[role] == nil }
	started, err := pluginset.Open(ctx, s.host, s.settings, lacking)
	if err != nil || started == (pluginset.Set{}) {
		return err
	}
	s.install(&started, s.scorerOf(started, s.settings))
	s.record.Plugins = s.plugins.Infos(s.record.Plugins)
	return s.db.Update(func(t *store.Tx) { t.SetPlugins(s.record.ID, s.record.Plugins) })
}

// Sleep stops the plugins' processes until they are next called. No step may be on its way.
func (s *State) Sleep() error {
	if err := s.pipeline.SaveScorer(s.ctx); err != nil {
		return err
	}
	s.plugins.Sleep()
	return nil
}

// scorerOf returns nil for a set without one.
func (s *State) scorerOf(set pluginset.Set, given *furrowv1.CrawlSettings) *scoring.Scorer {
	if set[pluginset.Scorer] == nil {
		return nil
	}
	return s.pipeline.NewScorer(set[pluginset.Scorer], pluginset.ScorerStrategy(given))
}

// install takes over the plugins of a set, and leaves that empty. scorer is the stage for its scorer, if it has one.
func (s *State) install(next *pluginset.Set, scorer *scoring.Scorer) {
	for role, slot := range next {
		switch old := s.plugins[role]; {
		case slot == nil:
		case old == nil:
			s.plugins[role] = slot
		case pluginset.Role(role) == pluginset.Scorer:
			old.Close()
			s.plugins[role] = slot
		default: // jobs under way hold the old slot
			old.Replace(slot)
		}
	}
	*next = pluginset.Set{}
	if scorer != nil {
		s.pipeline.SetScorer(scorer)
	}
	s.crawl.SearchTerms = s.plugins.Topic().GetSearchTerms()
}
