package state

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Update takes a crawl from one set of settings to another. Starting, resuming and swapping a plugin are updates too.
// Its new plugins are started and checked before anything is stored, so one that fails leaves no trace.
type Update struct {
	From, To *furrowv1.CrawlSettings
	// Start stores the crawl as running. Import is true if that run is an import.
	Start, Import bool
	// Operator holds the operator's settings that a crawl which starts is to remember.
	Operator map[string]string
	// Swapped is a plugin that is started afresh even if its name stays, since the file may be new.
	Swapped *pluginset.Role
	// Plugins are those that the update brings in. The state takes them out once it is carried out.
	Plugins pluginset.Set
	// Choices give sites and hosts another status.
	Choices []sources.Choice
}

// NewTopic reports whether what the crawl has learnt is about something else from now on.
func (u *Update) NewTopic() bool {
	return !proto.Equal(settings.Topic(u.From), settings.Topic(u.To))
}

// Replaces reports whether the plugin in a role has to be started afresh.
func (u *Update) Replaces(role pluginset.Role) bool {
	newStrategy := role == pluginset.Scorer && pluginset.ScorerStrategy(u.From) != pluginset.ScorerStrategy(u.To)
	newName := pluginset.Name(u.From, role) != pluginset.Name(u.To, role)
	return u.NewTopic() || newStrategy || newName || u.Swapped != nil && *u.Swapped == role
}

// Create stores a new crawl, whose record has its name and the requests that finding its seeds took, and opens it.
// If only the opening fails, the record has its id.
func Create(db *store.Store, host *pluginhost.Host, record *store.Crawl, u *Update) (*State, error) {
	if err := u.save(db, record); err != nil {
		return nil, err
	}
	s, err := Open(db, host, record)
	if err != nil {
		return nil, err
	}
	s.install(&u.Plugins, s.scorerOf(u.Plugins, u.To))
	return s, nil
}

// Update carries one out. No step may be on its way.
func (s *State) Update(u *Update) error {
	scorer, err := s.scorerAfter(u)
	if err != nil {
		return err
	}
	if err := u.save(s.db, s.record); err != nil {
		return err
	}
	s.settings = u.To
	if u.NewTopic() {
		s.revision = nil
	}
	traps := s.crawl.Rules.Traps
	if u.changesYield() {
		traps = &admission.Traps{}
	}
	if err := cmp.Or(s.loadRules(traps), s.pipeline.Reload(), s.run.Updated(u)); err != nil {
		return s.fail(err)
	}
	s.install(&u.Plugins, scorer)
	return nil
}

// scorerAfter readies the scorer that an update brings in, if it does. One that is to take over from another
// gets the crawl's outcomes at once, so that it is refused if it cannot take them.
func (s *State) scorerAfter(u *Update) (*scoring.Scorer, error) {
	next := s.scorerOf(u.Plugins, u.To)
	if next == nil || s.plugins[pluginset.Scorer] == nil || u.NewTopic() {
		return next, nil
	}
	if err := s.pipeline.SaveScorer(s.ctx); err != nil {
		return nil, s.fail(err)
	}
	return next, next.CatchUp(s.ctx)
}
