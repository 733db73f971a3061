// Package state owns what changes as a crawl goes on: its session with the store, its rules, its topic's revision
// and its plugins. A running crawl's engine holds a State for the whole run, and an operation on a stopped crawl opens
// one briefly, so both write in the same way.
package state

import (
	"context"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// MaxGroup is the most changes that wait for a commit, and so the most pages that a crash makes a crawl fetch again.
const MaxGroup = 64

// Run is what a State has to ask of the engine that runs its crawl, and to tell it.
type Run interface {
	// Applied is told of each change once that is written.
	Applied(*ingest.Change) error
	// Updated is told of an update once its rules hold, and before its plugins take the place of the old ones.
	Updated(*Update) error
	// Leased reports whether a request for a URL is under way.
	Leased(urlID int64) bool
	// GroupSize is how many changes may wait for a commit.
	GroupSize() int
}

// stopped is the Run of a crawl that has no engine.
type stopped struct{}

func (stopped) Applied(*ingest.Change) error { return nil }
func (stopped) Updated(*Update) error        { return nil }
func (stopped) Leased(int64) bool            { return false }
func (stopped) GroupSize() int               { return MaxGroup }

// State is the only writer of one crawl's rows. It is not safe for concurrent use, but for Abort.
type State struct {
	db      *store.Store
	session *store.Session
	record  *store.Crawl
	run     Run
	// settings are as they are stored, without defaults.
	settings *furrowv1.CrawlSettings
	revision *pluginv1.TopicRevision
	// crawl is what decisions depend on, but for the records, which the pipeline gives to each step.
	crawl    ingest.Crawl
	pipeline *pipeline.Pipeline
	// recheckSteps counts those that are in the pipeline.
	recheckSteps int

	host *pluginhost.Host
	// plugins has a gap for each plugin that has not been needed yet.
	plugins pluginset.Set

	ctx   context.Context
	abort context.CancelCauseFunc
}

// Open reads a crawl's state. It starts no plugin.
func Open(db *store.Store, host *pluginhost.Host, record *store.Crawl) (_ *State, err error) {
	s := &State{db: db, session: db.Session(record.ID), record: record, run: stopped{}, host: host}
	s.settings, err = db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	s.revision, err = db.Revision(record.ID)
	if err != nil {
		return nil, err
	}
	if err := s.loadRules(&admission.Traps{}); err != nil {
		return nil, err
	}
	s.ctx, s.abort = context.WithCancelCause(context.Background())
	s.pipeline, err = pipeline.Start(s.ctx, s.session, func() int { return s.run.GroupSize() })
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *State) loadRules(traps *admission.Traps) error {
	rules, err := admission.Load(s.db, s.record.ID, settings.WithDefaults(s.settings), traps)
	if err != nil {
		return err
	}
	s.crawl.Rules, s.crawl.Schedule, s.crawl.Started = rules, revisit.ScheduleOf(s.settings), s.db.Now()
	return nil
}

// Attach has an engine run the crawl from now on.
func (s *State) Attach(run Run) { s.run = run }

// Record is the crawl's own row, as it was opened or last updated.
func (s *State) Record() *store.Crawl { return s.record }

// Session reads the crawl's rows, with the changes that are written and not yet committed.
func (s *State) Session() *store.Session { return s.session }

// Settings are those that the user gave. Rules has them with their defaults.
func (s *State) Settings() *furrowv1.CrawlSettings { return s.settings }

// Rules say which URLs may be fetched, and how.
func (s *State) Rules() *admission.Rules { return s.crawl.Rules }

// Revision is the latest of the crawl's topic, or nil.
func (s *State) Revision() *pluginv1.TopicRevision { return s.revision }

// SetRevision stores a revision, by which all later pages are judged.
func (s *State) SetRevision(revision *pluginv1.TopicRevision) error {
	if err := s.db.Update(func(t *store.Tx) { t.AddRevision(s.record.ID, revision) }); err != nil {
		return err
	}
	s.revision = revision
	return nil
}

// Context ends with Abort. Work for the crawl goes by it.
func (s *State) Context() context.Context { return s.ctx }

// Abort cuts off the work under way. Nothing is lost, since what was not committed is still waiting.
func (s *State) Abort(cause error) { s.abort(cause) }

// Err is why the state was aborted, after which it can only be closed.
func (s *State) Err() error { return context.Cause(s.ctx) }

// fail aborts the state unless err is nil. It is for errors after which memory and the store may disagree.
func (s *State) fail(err error) error {
	if err != nil {
		s.abort(err)
	}
	return err
}

// Close saves what the scorer has learnt, and stops the plugins. No step may be on its way.
func (s *State) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	err := s.pipeline.SaveScorer(ctx)
	s.pipeline.Close()
	s.plugins.Close()
	s.abort(nil)
	return err
}
