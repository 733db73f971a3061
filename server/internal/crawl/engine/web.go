package engine

import (
	"cmp"
	"errors"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// Web returns the source of an ordinary crawl, which leases URLs from the frontier and fetches them.
func Web() Source {
	return &web{leased: map[int64]bool{}, seedFailures: seedFailures{}}
}

type web struct {
	*Engine
	frontier   *frontier.Frontier
	dispatcher dispatcher
	// leased holds the ids of the URLs whose leases have not ended.
	leased       map[int64]bool
	seedFailures seedFailures
	// countdown says when waiting links are scored again, and rescoring is true while they are.
	countdown scoring.Countdown
	rescoring bool
}

func (w *web) open(e *Engine) (err error) {
	w.Engine, w.dispatcher = e, dispatcher{shared: e.shared, state: e.state}
	w.frontier, err = frontier.Open(e.state.Session(), e.shared.limiter, e.state.Rules())
	return err
}

func (w *web) limits() *furrowv1.CrawlSettings { return w.state.Rules().Settings().CrawlSettings }

func (w *web) woken() <-chan struct{} { return w.frontier.Woken() }

func (w *web) withdraw() { w.dispatcher.withdraw() }

func (w *web) close(end Ending) Ending {
	w.frontier.Close()
	if end.State != finished {
		return end
	}
	return diagnose(w.shared.db, w.state.Record().ID, w.seedFailures, end)
}

func (w *web) Applied(c *ingest.Change) error { return w.frontier.Apply(&c.Change) }

func (w *web) Updated(u *state.Update) error {
	w.dispatcher.update(u)
	return w.frontier.Reload(w.state.Rules())
}

func (w *web) Leased(urlID int64) bool { return w.leased[urlID] }

func (w *web) GroupSize() int { return min(2*w.concurrency(), state.MaxGroup) }

// concurrency is how many leases may be out.
func (w *web) concurrency() int {
	return cmp.Or(int(w.limits().GetConcurrency()), w.dispatcher.latency.concurrency(w.budget.requests))
}

func (w *web) advance(now time.Time) (next outlook, err error) {
	if w.state.NeedsRecheck() {
		if err := w.wakePlugins(); err != nil {
			return next, err
		}
		if err := w.state.Recheck(); err != nil {
			return next, err
		}
	}
	next.wake, err = w.lease(now)
	if w.frontier.Empty() && !w.limits().GetWatch() {
		next.ranOut = "nothing is left to fetch"
	}
	return next, err
}

// lease hands out URLs while there is room, and says when the frontier may have more.
func (w *web) lease(now time.Time) (time.Time, error) {
	for len(w.leased) < w.concurrency() && w.hasRoom() {
		lease, wake, err := w.frontier.Next(now)
		if lease == nil {
			return wake, err
		}
		if err := w.dispatch(lease); err != nil {
			return now, err
		}
	}
	return time.Time{}, nil
}

// dispatch starts a lease's job. A lease that the rules refuse needs none.
func (w *web) dispatch(lease *frontier.Lease) error {
	freeHost := func(answer *job.Answer) { w.shared.limiter.Release(lease, answer, w.shared.db.Now()) }
	if err := w.wakePlugins(); err != nil {
		if !lease.Refusal.Refused() {
			freeHost(job.Unanswered())
		}
		return errors.Join(err, w.endLease(lease, nil))
	}
	w.leased[lease.Entry.ID] = true
	if lease.Refusal.Refused() {
		refusal := &job.Answer{Reason: lease.Refusal.Reason, Detail: lease.Refusal.Detail}
		return w.addResult(lease, &job.Result{Answer: refusal}, nil)
	}
	if !lease.Robots {
		w.budget.reserved++
	}
	w.start(w.dispatcher.runner(), w.dispatcher.jobFor(lease), freeHost, func(result *job.Result, err error) error {
		return w.receive(visit{lease, result, err})
	})
	return nil
}

func (w *web) receive(v visit) error {
	cutOff := w.state.Err() != nil
	w.dispatcher.note(v)
	w.seedFailures.note(v, cutOff)
	unclaimed := errors.Is(v.err, job.ErrUnclaimed)
	if !v.lease.Robots {
		w.budget.reserved--
		if !unclaimed && (v.err != nil || !v.result.Unsent) {
			w.budget.requests++
		}
	}
	switch {
	case unclaimed || errors.Is(v.err, job.ErrLost):
		return w.endLease(v.lease, nil)
	case v.err != nil || cutOff:
		return errors.Join(v.err, w.endLease(v.lease, nil))
	case v.lease.Robots:
		return w.endLease(v.lease, v.result.Answer)
	default:
		return w.addResult(v.lease, v.result, w.costOf(v.result))
	}
}

// addResult ends the lease once its change is written. The cost is nil if no request was made.
func (w *web) addResult(lease *frontier.Lease, result *job.Result, cost *store.Cost) error {
	visit := ingest.Visit{
		URLID:     lease.Entry.ID,
		Target:    lease.Target,
		Planned:   lease.Revisit != nil,
		Sitemaps:  lease.Sitemaps,
		NoSitemap: lease.NoSitemap,
		Result:    result,
		Cost:      cost,
		At:        w.shared.db.Now(),
	}
	applied := func(c *ingest.Change) error {
		lease.Entry = c.Page.URL
		if cost == nil {
			return w.endLease(lease, nil)
		}
		if err := w.endLease(lease, result.Answer); err != nil {
			return err
		}
		return w.rescoreIfDue(lease.Entry.Reason == reason.Delivered || visit.Planned)
	}
	return w.addVisit(visit, applied, func() { _ = w.endLease(lease, nil) }) // without an answer that cannot fail
}

// endLease takes a nil answer if no request was completed.
func (w *web) endLease(lease *frontier.Lease, answer *job.Answer) error {
	delete(w.leased, lease.Entry.ID)
	down := w.frontier.Done(lease, answer, w.shared.db.Now())
	if answer == nil || !down.Refused() {
		return nil
	}
	return w.state.Add(state.Step{
		Decide: func(c ingest.Crawl) (*ingest.Change, error) { return c.HostDown(lease.Entry, down.Detail) },
	})
}

func (w *web) rescoreIfDue(hit bool) error {
	strategy := w.limits().GetStrategy()
	if w.rescoring || !w.countdown.Due(strategy, hit, w.budget.requests) {
		return nil
	}
	w.rescoring = true
	return w.state.Add(state.Step{
		Round: &scoring.Round{
			Strategy: strategy,
			Origins:  w.frontier.Leading(scoring.LeadingQueues),
			Since:    w.state.Rules().Since(),
		},
		Applied: func(*ingest.Change) error {
			w.rescoring = false
			return nil
		},
	})
}
