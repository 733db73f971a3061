package crawl

import (
	"cmp"
	"context"
	"errors"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/crawl/learning"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// runningWriter changes a crawl in a turn of its loop.
type runningWriter struct{ r *run }

func (w runningWriter) SetRevision(revision *pluginv1.TopicRevision) error {
	r := w.r
	if err := r.db.Update(func(t *store.Tx) { t.AddRevision(r.record.ID, revision) }); err != nil {
		return err
	}
	r.pipeline.Scorer().Revision, r.dispatcher.revision = revision, revision
	return nil
}

func (w runningWriter) Apply(decisions ...learning.Decision) (changes []*ingest.Change, err error) {
	r := w.r
	if err := r.wakePlugins(); err != nil {
		return nil, err
	}
	for _, decide := range decisions {
		err = r.pipeline.Add(pipeline.Step{
			Decide: func(records *ingest.Overlay) (*ingest.Change, error) { return decide(r.feeder.over(records)) },
			Applied: func(c *ingest.Change) error {
				changes = append(changes, c)
				return r.feeder.applied(c)
			},
		})
		if err != nil {
			break
		}
	}
	drainErr := r.pipeline.Drain()
	r.stopper.onError(drainErr)
	return changes, cmp.Or(err, drainErr)
}

// stoppedWriter changes a crawl that is not running.
type stoppedWriter struct {
	ctx     context.Context
	db      *store.Store
	crawlID int64
	// crawl lacks the records.
	crawl ingest.Crawl
	// scorer gives articles their points.
	scorer *pluginhost.Slot
}

func (w stoppedWriter) SetRevision(revision *pluginv1.TopicRevision) error {
	return w.db.Update(func(t *store.Tx) { t.AddRevision(w.crawlID, revision) })
}

func (w stoppedWriter) Apply(decisions ...learning.Decision) (changes []*ingest.Change, _ error) {
	session := w.db.Session(w.crawlID)
	for _, decide := range decisions {
		change, err := w.stage(session, decide)
		if err != nil {
			return nil, errors.Join(err, session.Commit())
		}
		changes = append(changes, change)
	}
	return changes, session.Commit()
}

func (w stoppedWriter) stage(session *store.Session, decide learning.Decision) (change *ingest.Change, err error) {
	crawl := w.crawl
	crawl.Records, err = ingest.NewOverlay(session)
	if err != nil {
		return nil, err
	}
	change, err = decide(crawl)
	if err == nil && change.Unscored != nil {
		err = scoring.Points(w.ctx, w.scorer, change.Unscored)
	}
	if err != nil {
		return nil, err
	}
	return change, session.Stage(func(t *store.Tx) { t.Apply(w.crawlID, &change.Change) })
}
