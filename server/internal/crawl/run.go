package crawl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/harvest"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/remote"
	"github.com/furrow/furrow/server/internal/render"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/usage"
)

// stopGrace is how long a stopping crawl waits for its requests. Those that it then cuts off stay in the frontier.
const stopGrace = time.Second

const diskAdvice = "; if the disk is full, free some space and resume the crawl"

// run is a crawl while it is running. All but the channels belongs to its loop.
type run struct {
	db        *store.Store
	gates     *frontier.Gates
	log       *slog.Logger
	until     func(wake time.Time, idle bool) time.Duration
	record    *store.Crawl
	settings  *furrowv1.CrawlSettings
	plugins   pluginSet
	harvester *harvest.Harvester
	workers   *remote.Dispatcher
	posting   *remote.Queue
	meter     *usage.Meter
	scorer    *scorer
	rules     *frontier.Rules
	frontier  *frontier.Frontier
	cookies   cookieJars
	seen      seenURLs
	// searches caches the work on search forms by site. It holds nil for one that has none.
	searches  map[string]*store.SiteSearch
	revision  *pluginv1.TopicRevision
	rescoring rescoring
	group     group
	latency   latency
	// hasExpired is true once retention has removed an address that the crawl fetched.
	hasExpired bool

	// inFlight holds the addresses that are leased, and pagesInFlight counts those that spend the budget.
	inFlight      map[int64]*store.URL
	pagesInFlight int64
	articles      int64
	// clockStart is when the crawl would have begun had it never stopped.
	clockStart time.Time
	results    chan visit
	changes    chan func()

	// ctx ends the work under way. It is cancelled a little after stopping is closed.
	ctx      context.Context
	abort    context.CancelFunc
	stopOnce sync.Once
	stopping chan struct{}
	end      ending
	done     chan struct{}
	// unrecorded is the ending if it could not be stored.
	unrecorded *ending
}

// ending is the state that a run leaves its crawl in.
type ending struct {
	state  furrowv1.CrawlState
	detail string
}

func (m *Manager) newRun(record *store.Crawl, settings *furrowv1.CrawlSettings, plugins pluginSet) (*run, error) {
	r := &run{
		db: m.db, gates: m.gates, until: m.until, workers: m.Workers, meter: m.Meter, log: m.log.With("crawl", record.Name), record: record, settings: withDefaults(settings), plugins: plugins,
		harvester:  &harvest.Harvester{Fetcher: m.Fetcher, Browser: m.Browser, Extractor: plugins[extractorSlot], Classifier: plugins[classifierSlot]},
		scorer:     &scorer{db: m.db, crawlID: record.ID, slot: plugins[scorerSlot], strategy: scorerStrategy(settings), savedAt: m.db.Now()},
		inFlight:   map[int64]*store.URL{},
		clockStart: m.db.Now().Add(-record.Elapsed),
		results:    make(chan visit), changes: make(chan func()), stopping: make(chan struct{}), done: make(chan struct{}),
	}
	record.State = running
	err := r.recount()
	if err != nil {
		return nil, err
	}
	if r.revision, err = m.db.Revision(record.ID); err != nil {
		return nil, err
	}
	if r.rules, err = frontier.LoadRules(m.db, record.ID, r.settings, &frontier.Traps{}); err != nil {
		return nil, err
	}
	if r.frontier, err = frontier.Open(m.db, m.gates, record.ID, r.rules); err != nil {
		return nil, err
	}
	r.ctx, r.abort = context.WithCancel(context.Background())
	return r, nil
}

// recount reads the figures that can change outside the loop.
func (r *run) recount() error {
	if err := r.flush(); err != nil {
		return err
	}
	tallies, err := r.db.Tallies(r.record.ID)
	if err != nil {
		return err
	}
	r.articles = count(tallies, furrowv1.Reason_REASON_DELIVERED)
	r.hasExpired, err = r.db.HasExpired(r.record.ID)
	return err
}

func (r *run) elapsed() time.Duration {
	return r.db.Now().Sub(r.clockStart)
}

// beginStop asks the loop to end. The first ending to be asked for stands.
func (r *run) beginStop(end ending) {
	r.beginStopWithin(end, stopGrace)
}

func (r *run) beginStopWithin(end ending, grace time.Duration) {
	r.stopOnce.Do(func() {
		r.end = end
		close(r.stopping)
		time.AfterFunc(grace, r.abort)
	})
}

// stop ends the run and waits for it.
func (r *run) stop(end ending) {
	r.beginStop(end)
	<-r.done
}

func (r *run) ended() bool { return isClosed(r.done) }

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (r *run) loop() {
	defer close(r.done)
	defer r.abort()
	r.log.Info("crawl started")
	r.post()
	timer := time.NewTimer(0)
	for !isClosed(r.stopping) {
		wake, err := r.advance()
		r.halt(err)
		wake, err = r.flushIfDue(wake)
		r.halt(err)
		if timer.Stop(); !wake.IsZero() {
			timer.Reset(r.until(wake, len(r.inFlight) == 0))
		}
		select {
		case v := <-r.results:
			r.halt(r.receiveReady(v))
		case change := <-r.changes:
			r.halt(r.flush())
			change()
		case <-timer.C:
		case <-r.stopping:
		}
	}
	for r.withdraw(); len(r.inFlight) > 0; {
		r.halt(r.receive(<-r.results))
	}
	if err := r.flush(); err != nil && r.end.state != failed {
		r.end = ending{paused, err.Error() + diskAdvice}
	}
	r.finish()
}

// halt stops the run after an error. Nothing is lost: what was not committed is still waiting.
func (r *run) halt(err error) {
	switch {
	case err == nil:
		return
	case errors.Is(err, pluginhost.ErrUnavailable), errors.Is(err, pluginhost.ErrBadTopic), errors.Is(err, pluginhost.ErrPage):
		r.beginStop(ending{failed, err.Error() + "; swap the plugin and resume the crawl"})
	case errors.Is(err, render.ErrNoBrowser):
		r.beginStop(ending{failed, err.Error()})
	default:
		r.beginStop(ending{paused, err.Error() + diskAdvice})
	}
	r.abort()
}

// advance does what can be done without waiting, and says when there will be more.
func (r *run) advance() (wake time.Time, err error) {
	now := r.db.Now()
	deadline := time.Time{}
	if limit := r.settings.GetMaxTime().AsDuration(); limit > 0 {
		if deadline = r.clockStart.Add(limit); !now.Before(deadline) {
			r.beginStop(ending{finished, fmt.Sprintf("the budget of %v is spent", limit)})
			return now, nil
		}
	}
	if spent := r.spentBudget(); spent != "" {
		if len(r.inFlight) == 0 {
			r.beginStop(ending{finished, spent})
		}
		return deadline, nil
	}
	if err := r.review(); err != nil {
		return now, err
	}
	wake, err = r.dispatch(now)
	switch {
	case r.record.ReviewAfter != store.NoReview:
		return now, err
	case r.frontier.Empty() && !r.settings.GetWatch() && err == nil:
		r.beginStop(ending{finished, "the frontier is spent"})
	case wake.IsZero() || !deadline.IsZero() && deadline.Before(wake):
		wake = deadline
	}
	return wake, err
}

// spentBudget names the budget that allows no further request, if there is one.
func (r *run) spentBudget() string {
	if limit := r.settings.GetMaxPages(); limit > 0 && r.record.Requests+r.pagesInFlight >= limit {
		return fmt.Sprintf("the budget of %d pages is spent", limit)
	}
	if r.hasAllArticles() {
		return fmt.Sprintf("the budget of %d articles is spent", r.settings.GetMaxArticles())
	}
	return ""
}

func (r *run) hasAllArticles() bool {
	return r.settings.GetMaxArticles() > 0 && r.articles >= r.settings.GetMaxArticles()
}

// finish stores how the run ended.
func (r *run) finish() {
	r.frontier.Close()
	ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	if err := r.scorer.save(ctx); err != nil {
		r.log.Info("the scorer's state was not saved; it will be taught again", "cause", err)
	}
	r.plugins.close()

	end := r.end
	if end.state == finished {
		if cause := r.whyNoSeedWasReached(); cause != "" {
			end = ending{failed, "no seed could be reached: " + cause}
		}
	}
	err := r.db.Update(func(t *store.Tx) {
		t.SetSpent(r.record.ID, r.record.Requests, r.elapsed())
		t.SetState(r.record.ID, end.state, end.detail)
	})
	if err != nil {
		r.unrecorded = &end
	}
	r.log.Info("crawl stopped", "state", end.state.String(), "detail", end.detail, "pages", r.record.Requests, "articles", r.articles)
}

func (r *run) whyNoSeedWasReached() (cause string) {
	seeds, _ := r.db.Seeds(r.record.ID) // a store that cannot be read is reported by the write that follows
	for _, seed := range slices.Backward(seeds) {
		if slices.Contains(unreached(), seed.Reason) || seed.Waiting() && seed.Attempts > 0 {
			cause = fmt.Sprintf("%s: %s", seed.Address, seed.Detail)
		} else if seed.Reason != furrowv1.Reason_REASON_REDIRECTED {
			return ""
		}
	}
	return cause
}
