package crawl

import (
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/ingest"
	"github.com/furrow/furrow/server/internal/pipeline"
	"github.com/furrow/furrow/server/internal/reclassify"
	"github.com/furrow/furrow/server/internal/revisit"
	"github.com/furrow/furrow/server/internal/store"
)

// decision works out a change from outside a crawl's loop.
type decision = func(ingest.Crawl) (*ingest.Change, error)

// Reclassify judges a crawl's stored pages with its present topic and plugins, and sends the differences down the stream.
func (m *Manager) Reclassify(ctx context.Context, name string) (*furrowv1.ReclassifyCrawlResponse, error) {
	record, err := m.db.Crawl(name)
	if err != nil {
		return nil, err
	}
	given, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	apply := func(decide decision) (change *ingest.Change, err error) {
		err = m.inTurn(ctx, record, func(r *run) (err error) {
			if r == nil {
				change, err = decideStopped(m.db.Session(record.ID), revisit.ScheduleOf(given), decide)
			} else {
				change, err = r.decide(decide)
			}
			return err
		})
		return change, err
	}
	return reclassify.Run(ctx, m.db, m.Plugins, record.ID, apply)
}

func decideStopped(db *store.Session, schedule revisit.Schedule, decide decision) (*ingest.Change, error) {
	records, err := ingest.NewOverlay(db)
	if err != nil {
		return nil, err
	}
	change, err := decide(ingest.Crawl{Records: records, Schedule: schedule})
	if err != nil {
		return nil, err
	}
	if err := db.Stage(func(t *store.Tx) { t.Apply(db.CrawlID(), &change.Change) }); err != nil {
		return nil, err
	}
	return change, db.Commit()
}

func (r *run) decide(decide decision) (change *ingest.Change, _ error) {
	err := r.pipeline.Add(pipeline.Step{
		Decide: func(records *ingest.Overlay) (*ingest.Change, error) { return decide(r.feeder.over(records)) },
		Applied: func(c *ingest.Change) error {
			change = c
			return r.feeder.applied(c)
		},
	})
	if err != nil {
		return nil, err
	}
	err = r.pipeline.Drain()
	r.stopper.onError(err)
	return change, err
}
