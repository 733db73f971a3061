// Package engine runs a crawl: one loop that takes jobs from a source while the budgets last, and hands what comes of
// them to the crawl's state. The frontier and an import are the sources. The engine decides nothing about a page.
package engine

import (
	"context"
	"log/slog"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/remote"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/chat"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/render"
	"github.com/furrow/furrow/server/internal/web/warc"
)

// Resources are what jobs are done with.
type Resources struct {
	Plugins *pluginhost.Host
	Fetcher *fetch.Fetcher
	Browser *render.Browser
	Meter   *pluginhost.Meter
	// Workers is nil if pages are harvested on this machine.
	Workers *remote.Dispatcher
	// WARC is nil unless what is fetched is kept.
	WARC *warc.Writer
	// Teacher is nil unless a language model is to mark articles.
	Teacher *chat.Client
}

// Harvester does jobs on this machine, with a crawl's plugins.
func (r Resources) Harvester(plugins *pluginset.Set, now func() time.Time) *harvest.Harvester {
	return &harvest.Harvester{
		Fetcher:    r.Fetcher,
		Browser:    r.Browser,
		Extractor:  plugins[pluginset.Extractor],
		Classifier: plugins[pluginset.Classifier],
		Now:        now,
	}
}

// Shared is what the engines of one coordinator have in common.
type Shared struct {
	Resources
	// Until says how long an engine sleeps. A simulated clock jumps ahead instead, if the engine is idle.
	Until func(wake time.Time, idle bool) time.Duration

	db      *store.Store
	log     *slog.Logger
	limiter *frontier.HostLimiter
	// pluginStarts bounds the resumed crawls that start their plugins at once, so that no handshake times out.
	pluginStarts *semaphore.Weighted
}

// NewShared reads which hosts have asked to be left alone.
func NewShared(db *store.Store, resources Resources, log *slog.Logger) (*Shared, error) {
	holds, err := db.Holds(db.Now())
	if err != nil {
		return nil, err
	}
	return &Shared{
		Resources:    resources,
		Until:        func(wake time.Time, _ bool) time.Duration { return wake.Sub(db.Now()) },
		db:           db,
		log:          log,
		limiter:      frontier.NewHostLimiter(holds),
		pluginStarts: semaphore.NewWeighted(int64(2 * runtime.GOMAXPROCS(0))),
	}, nil
}

// Source gives an engine its jobs. Its methods are called on the engine's loop.
type Source interface {
	state.Run
	open(*Engine) error
	// limits are those of the crawl's budgets that apply to this source.
	limits() *furrowv1.CrawlSettings
	// advance starts the jobs that there is room for.
	advance(now time.Time) (outlook, error)
	// woken is signalled when advance may have more to do than it said.
	woken() <-chan struct{}
	// withdraw takes back the jobs that nobody has begun.
	withdraw()
	// close has the last word on how the run ended.
	close(Ending) Ending
}

// outlook is what a source says of its further jobs.
type outlook struct {
	// wake is when there will be more, or zero if that does not depend on the clock.
	wake time.Time
	// ranOut is set once no job is left, and says so in words for the user.
	ranOut string
}

// Engine is one run of a crawl. Its exported methods are safe for concurrent use, and all else belongs to its loop.
type Engine struct {
	shared   *Shared
	log      *slog.Logger
	state    *state.State
	source   Source
	budget   budget
	fitter   fitter
	teaching teaching
	stopper  *stopper

	// underWay counts the jobs that have not come back through finished.
	underWay int
	finished chan func() error
	// idleFor fires once the engine has been idle for a while. It is nil while there is work or the plugins sleep.
	idleFor <-chan time.Time

	turns chan func()
	done  chan struct{}
}

// New takes over a crawl's state, unless it fails. Nothing happens until Run.
func (shared *Shared) New(crawl *state.State, source Source) (*Engine, error) {
	record := crawl.Record()
	e := &Engine{
		shared:   shared,
		log:      shared.log.With("crawl", record.Name),
		state:    crawl,
		source:   source,
		budget:   budget{requests: record.Requests, start: shared.db.Now().Add(-record.Elapsed)},
		stopper:  newStopper(crawl.Abort),
		finished: make(chan func() error),
		turns:    make(chan func()),
		done:     make(chan struct{}),
	}
	if err := source.open(e); err != nil {
		return nil, err
	}
	e.budget.limits = source.limits()
	crawl.Attach(run{source, e})
	return e, nil
}

// run lets the engine hear of an update, as well as its source.
type run struct {
	Source
	engine *Engine
}

func (r run) Updated(u *state.Update) error {
	if u.Replaces(pluginset.Classifier) {
		r.engine.fitter.stop()
		r.engine.teaching.stop()
		r.engine.fitter, r.engine.teaching = fitter{}, teaching{}
	}
	r.engine.budget.limits = r.limits()
	return r.Source.Updated(u)
}

// Turn has the loop do some work on the state, with no step on its way. It reports false if the run ended first.
func (e *Engine) Turn(ctx context.Context, work func(*state.State) error) (taken bool, err error) {
	outcome := make(chan error, 1)
	turn := func() {
		err := e.state.Drain()
		if err == nil {
			err = work(e.state)
		}
		outcome <- err
	}
	select {
	case e.turns <- turn:
		return true, <-outcome
	case <-e.done:
		return false, nil
	case <-ctx.Done():
		return true, ctx.Err()
	}
}

// Stop ends the run and waits for it. Requests under way get up to grace to finish, and otherwise stay waiting.
func (e *Engine) Stop(end Ending, grace time.Duration) {
	e.stopper.begin(end, grace)
	<-e.done
}

// Done is closed when the run has ended.
func (e *Engine) Done() <-chan struct{} { return e.done }

// Ended reports whether Done is closed.
func (e *Engine) Ended() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}
