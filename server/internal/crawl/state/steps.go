package state

import (
	"cmp"
	"slices"

	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
)

// decisionsPerCommit bounds the articles that Apply holds in the pipeline.
const decisionsPerCommit = 100

// Decision works out a change from the crawl as it is, with the changes that are still on their way.
type Decision = func(ingest.Crawl) (*ingest.Change, error)

// Step is a decision on its way to the store.
type Step struct {
	// Decide may be nil if there is a Round.
	Decide Decision
	// Reject takes the place of Decide once the scorer has failed on the step's page.
	Reject func(ingest.Crawl, error) (*ingest.Change, error)
	// Round is set if waiting links are to be scored again.
	Round *scoring.Round
	// Bytes is about what the step holds in memory.
	Bytes int64
	// Applied is called once the change has been written, or else Discarded. Either may be nil.
	Applied   func(*ingest.Change) error
	Discarded func()
}

// Add decides a step, and sends it on its way. If it needs the scorer, that must be awake.
func (s *State) Add(step Step) error {
	next := pipeline.Step{Round: step.Round, Model: s.revision.GetModel(), Bytes: step.Bytes, Discarded: step.Discarded}
	if step.Decide != nil {
		next.Decide = func(records *ingest.Overlay) (*ingest.Change, error) { return step.Decide(s.over(records)) }
	}
	if step.Reject != nil {
		next.Reject = func(records *ingest.Overlay, cause error) (*ingest.Change, error) {
			return step.Reject(s.over(records), cause)
		}
	}
	next.Applied = func(c *ingest.Change) error {
		if err := s.applied(c); err != nil || step.Applied == nil {
			return err
		}
		return step.Applied(c)
	}
	return s.pipeline.Add(next)
}

func (s *State) over(records *ingest.Overlay) ingest.Crawl {
	crawl := s.crawl
	crawl.Records = records
	return crawl
}

// applied passes a change that has been written on to the rules and the engine.
func (s *State) applied(c *ingest.Change) error {
	c.UpdateRules(s.crawl.Rules)
	if err := s.run.Applied(c); err != nil || c.NewScope == nil {
		return err
	}
	return s.restartRecheck()
}

// Apply decides changes one on top of the other, and commits them. It calls applied with each one that is written.
func (s *State) Apply(decisions []Decision, applied func(*ingest.Change)) error {
	if len(decisions) == 0 {
		return nil
	}
	if err := s.Wake(s.ctx, pluginset.Only(pluginset.Scorer)); err != nil {
		return err
	}
	step := Step{Applied: func(c *ingest.Change) error {
		applied(c)
		return nil
	}}
	for batch := range slices.Chunk(decisions, decisionsPerCommit) {
		var err error
		for i := 0; i < len(batch) && err == nil; i++ {
			step.Decide = batch[i]
			err = s.Add(step)
		}
		if err := cmp.Or(err, s.Drain()); err != nil {
			return err
		}
	}
	return nil
}

// Rewrite lets work change the crawl's rows directly, and tells it which URLs are leased. No step may be on its way.
func (s *State) Rewrite(work func(leased func(urlID int64) bool) error) error {
	err := work(s.run.Leased)
	return cmp.Or(err, s.fail(s.pipeline.Reload()))
}

// Ready is signalled when Collect has something to do.
func (s *State) Ready() <-chan struct{} { return s.pipeline.Ready() }

// Collect ends the steps that have been written.
func (s *State) Collect() error { return s.fail(s.pipeline.Collect()) }

// Drain waits for every step to end, and commits.
func (s *State) Drain() error { return s.fail(s.pipeline.Drain()) }

// Idle reports whether no step is on its way.
func (s *State) Idle() bool { return s.pipeline.Empty() }

// Full reports whether no more work should be started for now.
func (s *State) Full() bool { return s.pipeline.Full() }

// Delivered counts the crawl's articles, with those on their way.
func (s *State) Delivered() int64 { return s.pipeline.Delivered() }
