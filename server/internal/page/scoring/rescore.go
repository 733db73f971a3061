package scoring

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/linkgraph"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Waiting links are scored again in rounds of a fixed size: the best few of the
// leading queues, whose order matters most, and a window that moves through all
// the others. Rounds grow rarer as the model converges.
const (
	// LeadingQueues is how many origins a Round names.
	LeadingQueues   = 8
	rescorePerQueue = 16
	rescoreWindow   = 400
	// The gap between rounds is a share of the pages so far, between these bounds.
	leastGap = 4
	mostGap  = 200
	gapShare = 0.03
	// A miss closes the gap faster than a hit, since an order that keeps hitting needs little correction.
	hitStep, missStep = 0.2, 2.5
	// A smaller change of priority is not worth a write.
	leastChange = 0.005
	// PageRank is computed afresh whenever the crawl has grown by this share.
	pageRankGrowth = 0.05
)

// Countdown says when a round is due. The zero value is ready for use.
type Countdown struct {
	gap float64
}

// Due counts one more page of a crawl that has made a number of requests.
func (c *Countdown) Due(strategy string, hit bool, requests int64) bool {
	step, gap := missStep, min(leastGap+gapShare*float64(requests), mostGap)
	switch {
	case strategy == settings.PageRank:
		step, gap = 1, pageRankGrowth*float64(requests)
	case settings.IsLinkStrategy(strategy):
		return false
	case hit:
		step = hitStep
	}
	c.gap -= step
	if c.gap > 0 {
		return false
	}
	c.gap = gap
	return true
}

// Round is one round of rescoring.
type Round struct {
	Strategy string
	// Origins are those of the leading queues.
	Origins []string
	// Since is the crawl's, or zero.
	Since time.Time
}

// Rescore runs a round, and puts the new priorities in a change.
func (s *Scorer) Rescore(ctx context.Context, round Round, c *ingest.Change) error {
	s.AwaitWrites() // or the round would go by older evidence than the priorities that it replaces
	if round.Strategy == settings.PageRank {
		graph, err := s.DB.Graph()
		c.Ranks = linkgraph.PageRanks(graph)
		return err
	}
	sample, err := s.sample(round.Origins)
	if err != nil {
		return err
	}
	before := make([]float64, len(sample))
	for i, u := range sample {
		before[i] = u.Priority
	}
	if err := s.call(ctx, request{urls: sample}); err != nil {
		return err
	}
	frontier.PutRecentFirst(sample, round.Since)
	frontier.OrderByNovelty(sample)
	for i, u := range sample {
		if math.Abs(u.Priority-before[i]) >= leastChange {
			c.Rescored = append(c.Rescored, u)
		}
	}
	return nil
}

func (s *Scorer) sample(origins []string) ([]*store.URL, error) {
	sample, next, err := s.DB.WaitingAmong(s.rescoreAfter, rescoreWindow)
	if err != nil {
		return nil, err
	}
	s.rescoreAfter = next
	for _, origin := range origins {
		best, err := s.DB.BestWaiting(origin, rescorePerQueue)
		if err != nil {
			return nil, err
		}
		sample = append(sample, best...)
	}
	taken := map[int64]bool{}
	return slices.DeleteFunc(sample, func(u *store.URL) bool {
		twice := taken[u.ID]
		taken[u.ID] = true
		return twice || !frontier.IsOpen(u)
	}), nil
}
