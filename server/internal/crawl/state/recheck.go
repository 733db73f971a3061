package state

import (
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/store"
)

// NeedsRecheck is true while some unfetched URLs have not been checked against rules that have changed.
func (s *State) NeedsRecheck() bool { return s.record.RecheckAfter != store.NoRecheck }

// Recheck takes the next few of those URLs, unless some are on their way. So the crawl goes on meanwhile.
func (s *State) Recheck() error {
	if !s.NeedsRecheck() || s.recheckSteps > 0 {
		return nil
	}
	after := s.record.RecheckAfter
	return s.addRecheckStep(func(c ingest.Crawl) (*ingest.Change, error) { return c.Recheck(after) })
}

// restartRecheck is a step too, so that it comes after those decided under the old rules, and meets their URLs.
func (s *State) restartRecheck() error {
	return s.addRecheckStep(func(ingest.Crawl) (*ingest.Change, error) {
		return &ingest.Change{Change: store.Change{RecheckAfter: new(int64(0))}}, nil
	})
}

func (s *State) addRecheckStep(decide Decision) error {
	s.recheckSteps++
	return s.Add(Step{Decide: decide, Applied: func(c *ingest.Change) error {
		s.recheckSteps--
		s.record.RecheckAfter = *c.RecheckAfter
		return nil
	}})
}
