// Package scoring keeps a crawl's scorer plugin in step with the store: it has links
// ranked and articles scored, ranks waiting links again, and saves and replays what was learnt.
package scoring

import (
	"context"
	"errors"
	"slices"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// Config is what a Scorer works with.
type Config struct {
	DB       *store.Session
	Slot     *pluginhost.Slot
	Strategy string
	// AwaitWrites returns once every change that has passed the Scorer has been written.
	AwaitWrites func()
}

// Scorer is the scoring stage of one crawl. It takes changes in the order in which they are written.
type Scorer struct {
	Config
	// Model is that of the crawl's topic as of the next change, or nil.
	Model *pluginv1.Model
	// current is the process that knows every outcome so far.
	current *pluginhost.Process
	// given is the model that was last sent, and givenTo the process that has it.
	given   *pluginv1.Model
	givenTo *pluginhost.Process
	savedAt time.Time
	unsaved int
	// rescoreAfter is the URL after which the next round's window begins.
	rescoreAfter int64
}

// New returns a Scorer that has told its plugin nothing yet.
func New(config Config) *Scorer {
	return &Scorer{Config: config, savedAt: config.DB.Now()}
}

// Score tells the plugin a change's outcome, and fills in its priorities and points.
// After an error the change must not be written. That is pluginhost.ErrPage if the page is at fault.
func (s *Scorer) Score(ctx context.Context, c *ingest.Change) error {
	if err := s.call(ctx, requestFor(c)); err != nil {
		return err
	}
	s.finish(ctx, c)
	return nil
}

// ScoreBatch is Score for several changes in one call. If it reports false, each is still to be given to Score.
func (s *Scorer) ScoreBatch(ctx context.Context, changes []*ingest.Change) bool {
	requests, urls := make([]request, len(changes)), 0
	for i, c := range changes {
		requests[i] = requestFor(c)
		urls += len(c.Unranked)
	}
	// A batch of empty changes must not wake a plugin that sleeps.
	if urls > urlsPerCall || !s.Slot.Process().Batches || !slices.ContainsFunc(requests, request.asksAnything) {
		return false
	}
	err := s.Slot.TryBatch(ctx, s.catchUp, func(ctx context.Context, p *pluginhost.Process) error {
		requests[0].model = s.modelFor(p)
		s.given, s.givenTo = s.Model, p
		return sendBatch(ctx, p, requests)
	})
	if err != nil {
		s.current = nil // it may know of outcomes that will not be stored
		return false
	}
	s.finish(ctx, changes...)
	return true
}

// finish orders the links of changes that have been scored. The plugin's state is that after the last of them.
func (s *Scorer) finish(ctx context.Context, changes ...*ingest.Change) {
	before := s.unsaved
	for _, c := range changes {
		frontier.PutRecentFirst(c.Unranked, c.Since)
		frontier.OrderByNovelty(c.URLs)
		if requestFor(c).outcome != nil {
			s.unsaved++
		}
	}
	if s.unsaved > before && s.saveIsDue() {
		changes[len(changes)-1].ScorerState = s.State(ctx)
	}
}

func (s *Scorer) call(ctx context.Context, r request) error {
	if !r.asksAnything() {
		return nil
	}
	onlyLinks := r.outcome == nil && r.article == nil
	err := s.Slot.CallPrepared(ctx, s.catchUp, func(ctx context.Context, p *pluginhost.Process) error {
		r.model = s.modelFor(p)
		err := r.send(ctx, p)
		if err == nil {
			s.given, s.givenTo = s.Model, p
		}
		return err
	})
	switch isPage := errors.Is(err, pluginhost.ErrPage); {
	case isPage && onlyLinks: // links that the scorer cannot get through keep the priorities that they have
		return nil
	case err != nil && !isPage: // it may know of an outcome that will not be stored
		s.current = nil
	}
	return err
}

// modelFor gives the classifier's model if a process has not had it, and otherwise nil.
func (s *Scorer) modelFor(p *pluginhost.Process) *pluginv1.Model {
	if p == s.givenTo && s.Model == s.given {
		return nil
	}
	return s.Model
}
