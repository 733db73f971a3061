package crawl

import (
	"errors"
	"math"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// Waiting links are scored again in rounds of a fixed size: the best few of the
// leading queues, whose order matters most, and a window that moves through all
// the others. Rounds grow rarer as the model settles.
const (
	rescoreQueues   = 8
	rescorePerQueue = 16
	rescoreWindow   = 400
	// The gap between rounds is a share of the pages so far, between these bounds.
	leastRescoreGap = 4
	mostRescoreGap  = 200
	rescoreGapShare = 0.03
	// A miss closes the gap faster than a hit, since an order that keeps hitting needs little mending.
	hitStep, missStep = 0.2, 2.5
	// A smaller change of priority is not worth a write.
	leastChange = 0.005
	// PageRank is computed afresh whenever the crawl has grown by this share.
	pageRankGrowth = 0.05
)

// rescoring is where the rounds have got to.
type rescoring struct {
	// wait is what is left of the gap, and after is where the window begins.
	wait  float64
	after int64
}

// Scorers give priorities up to 1. Links that have just appeared go before all of those,
// then come the seeds, and the rest of a redirect goes first of all.
const (
	freshPriority    = 1.5
	seedPriority     = 2
	redirectPriority = 3
)

// menuPriority is for the links in the menus of a hit, which are most of its links and seldom its best.
// They wait for a round of scoring.
const menuPriority = 0.05

// isOpen is true of a waiting address whose priority is the strategy's to give.
func isOpen(u *store.URL) bool {
	return u.Waiting() && u.Priority <= 1
}

// putFreshFirst lifts the links that have just appeared above the back catalogue, in the order that they have among themselves.
func putFreshFirst(urls []*store.URL) {
	for _, u := range urls {
		if u.Fresh && isOpen(u) {
			u.Priority = freshPriority + u.Priority/4
		}
	}
}

func onlyOpen(urls []*store.URL) []*store.URL {
	return slices.DeleteFunc(slices.Clone(urls), func(u *store.URL) bool { return !isOpen(u) })
}

// rank orders a page's links if the strategy goes by the graph. Otherwise it returns those that the scorer has to score.
func (r *run) rank(page *store.URL, found *discovery) []*store.URL {
	open := onlyOpen(found.changed)
	if strategy := r.settings.GetStrategy(); frontier.ByGraph(strategy) {
		frontier.Order(strategy, frontier.Expansion{Page: page, Links: open, Outdegree: max(len(found.linked)+len(found.linkedIDs), 1), Step: r.record.Requests})
		return nil
	}
	if page.Depth() == 0 || page.Reason != furrowv1.Reason_REASON_DELIVERED {
		return open
	}
	return slices.DeleteFunc(open, func(u *store.URL) bool {
		sightings := u.Candidate.GetSightings()
		isMenu := u.ID == 0 && len(sightings) == 1 && isFurniture(sightings[0].GetPlace())
		if isMenu {
			u.Priority = menuPriority
		}
		return isMenu
	})
}

func isFurniture(place furrowv1.LinkPlace) bool {
	return place == furrowv1.LinkPlace_LINK_PLACE_NAVIGATION || place == furrowv1.LinkPlace_LINK_PLACE_FOOTER
}

// scoreAgain gives fresh priorities to addresses that have no new link to them.
func (r *run) scoreAgain(urls []*store.URL) error {
	if strategy := r.settings.GetStrategy(); frontier.ByGraph(strategy) {
		for _, u := range onlyOpen(urls) {
			frontier.Reorder(strategy, u)
		}
		return nil
	}
	// Links that the scorer cannot get through keep the priorities that they have.
	if err := r.scorer.assess(r.ctx, &settlement{}, onlyOpen(urls)); !errors.Is(err, pluginhost.ErrPage) {
		return err
	}
	return nil
}

// rescore runs a round if one is due.
func (r *run) rescore(hit bool) error {
	pages, step := float64(r.record.Requests), missStep
	if hit {
		step = hitStep
	}
	strategy := r.settings.GetStrategy()
	if strategy == frontier.PageRank {
		step = 1
	}
	switch r.rescoring.wait -= step; {
	case r.rescoring.wait > 0:
		return nil
	case strategy == frontier.PageRank:
		r.rescoring.wait = pageRankGrowth * pages
		return r.computePageRank()
	case frontier.ByGraph(strategy):
		return nil
	}
	r.rescoring.wait = min(leastRescoreGap+rescoreGapShare*pages, mostRescoreGap)

	sample, next, err := r.db.WaitingAmong(r.record.ID, r.rescoring.after, rescoreWindow)
	r.rescoring.after = next
	for _, origin := range r.frontier.Leading(rescoreQueues) {
		if err == nil {
			var best []*store.URL
			best, err = r.db.BestWaiting(r.record.ID, origin, rescorePerQueue)
			sample = append(sample, best...)
		}
	}
	if err != nil {
		return err
	}
	before := map[int64]float64{}
	sample = slices.DeleteFunc(sample, func(u *store.URL) bool {
		_, twice := before[u.ID]
		before[u.ID] = u.Priority
		return twice || r.inFlight[u.ID] != nil
	})
	if err := r.scoreAgain(sample); err != nil {
		return err
	}
	sample = slices.DeleteFunc(sample, func(u *store.URL) bool { return math.Abs(u.Priority-before[u.ID]) < leastChange })
	err = r.stage(func(t *store.Tx) {
		for _, u := range sample {
			t.SetPriority(u)
		}
	})
	for _, u := range sample {
		r.frontier.Offer(u)
	}
	return err
}

func (r *run) computePageRank() error {
	graph, err := r.db.Graph(r.record.ID)
	if err != nil {
		return err
	}
	ranks := frontier.PageRanks(graph)
	if err := r.stage(func(t *store.Tx) {
		for id, rank := range ranks {
			t.SetRank(id, rank)
		}
	}); err != nil {
		return err
	}
	return r.frontier.Refresh()
}
