package crawl

import (
	"cmp"
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// maxGroup is the most pages that a crash makes a crawl fetch again, beside those under way.
const maxGroup = 64

// run is a crawl while it is running. All but its stopper and its channels belongs to its loop.
type run struct {
	db      *store.Store
	session *store.Session
	log     *slog.Logger
	record  *store.Crawl
	plugins pluginset.Set
	// dormant is true until the plugins of a run that began without them have been started.
	dormant      bool
	pluginStarts *semaphore.Weighted

	budget       budget
	frontier     *frontier.Frontier
	dispatcher   *dispatcher
	feeder       *feeder
	pipeline     *pipeline.Pipeline
	learner      learner
	importer     *importer
	seedFailures seedFailures

	// idleFor fires once the run has been idle for a while. It is nil while there is work, and once the plugins sleep.
	idleFor <-chan time.Time

	stopper *stopper
	turns   chan func()
	done    chan struct{}
	// onFault is told of an ending that is not stored, before done is closed.
	onFault func(end ending, retry bool)
}

func (m *Manager) newRun(record *store.Crawl, given *furrowv1.CrawlSettings, plugins pluginset.Set) (*run, error) {
	record.State = running
	r := &run{
		db:           m.db,
		session:      m.db.Session(record.ID),
		log:          m.log.With("crawl", record.Name),
		record:       record,
		plugins:      plugins,
		dormant:      !plugins.Awake(),
		pluginStarts: m.pluginStarts,
		seedFailures: seedFailures{},
		budget:       budget{requests: record.Requests, start: m.db.Now().Add(-record.Elapsed)},
		stopper:      newStopper(),
		turns:        make(chan func()),
		done:         make(chan struct{}),
	}
	revision, err := m.db.Revision(record.ID)
	if err != nil {
		return nil, err
	}
	rules, err := admission.Load(m.db, record.ID, settings.WithDefaults(given), &admission.Traps{})
	if err != nil {
		return nil, err
	}
	r.frontier, err = frontier.Open(r.session, m.limiter, rules)
	if err != nil {
		return nil, err
	}
	scorer := scoring.Config{
		DB: r.session, Slot: plugins[pluginset.Scorer], Strategy: pluginset.ScorerStrategy(given), Revision: revision,
	}
	r.pipeline, err = pipeline.Start(r.stopper.ctx, pipeline.Config{Scoring: scorer, GroupSize: r.groupSize})
	if err != nil {
		return nil, err
	}
	r.dispatcher = &dispatcher{
		limiter:  m.limiter,
		now:      m.db.Now,
		runner:   m.harvester(plugins),
		workers:  m.Workers,
		warc:     m.WARC,
		memory:   m.Fetcher.Memory(),
		revision: revision,
		visits:   make(chan visit),
	}
	r.feeder = &feeder{
		now:      m.db.Now,
		meter:    m.Meter,
		budget:   &r.budget,
		frontier: r.frontier,
		pipeline: r.pipeline,
		leased:   map[int64]bool{},
		review:   review{after: record.ReviewAfter},
	}
	r.configure(rules)
	return r, nil
}

func (m *Manager) harvester(plugins pluginset.Set) *harvest.Harvester {
	return &harvest.Harvester{
		Fetcher:    m.Fetcher,
		Browser:    m.Browser,
		Extractor:  plugins[pluginset.Extractor],
		Classifier: plugins[pluginset.Classifier],
		Now:        m.db.Now,
	}
}

// configure hands the rules, and the settings in them, to all but the frontier.
func (r *run) configure(rules *admission.Rules) {
	r.budget.limits = rules.Settings().CrawlSettings
	r.feeder.configure(rules, r.plugins.Topic().GetSearchTerms())
	r.dispatcher.configure(r.record.Name, rules, r.plugins.Infos(nil))
}

// concurrency is how many leases may be out.
func (r *run) concurrency() int {
	return cmp.Or(int(r.budget.limits.GetConcurrency()), r.dispatcher.latency.concurrency(r.budget.requests))
}

func (r *run) groupSize() int { return min(2*r.concurrency(), maxGroup) }

// stop ends the run and waits for it.
func (r *run) stop(end ending, grace time.Duration) {
	r.stopper.begin(end, grace)
	<-r.done
}

func (r *run) ended() bool { return isClosed(r.done) }
