package crawl

import (
	"context"
	"errors"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/learning"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Mark stores the user's marks, has the topic fitted to them, and judges the archive again.
func (m *Manager) Mark(ctx context.Context, req *furrowv1.MarkArticlesRequest) (*furrowv1.MarkArticlesResponse, error) {
	record, err := m.db.Crawl(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	if err := learning.SaveMarks(m.db, record.ID, req); err != nil {
		return nil, err
	}
	reply := &furrowv1.MarkArticlesResponse{}
	notExtractor := func(role pluginset.Role) bool { return role != pluginset.Extractor }
	for err = learning.ErrSuperseded; errors.Is(err, learning.ErrSuperseded); {
		err = m.withPass(ctx, record, notExtractor, func(pass *learning.Pass) error {
			tally, err := pass.Run(ctx, learning.Request)
			reply.Added += tally.Added
			reply.Retracted += tally.Retracted
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	marked, err := m.db.Committed(record.ID).MarkedURLs()
	reply.Marks = int64(len(marked))
	return reply, err
}

// Review lists the articles of a crawl whose marks would teach most.
func (m *Manager) Review(ctx context.Context, name string, limit int) (items []*furrowv1.ReviewItem, _ error) {
	record, err := m.db.Crawl(name)
	if err != nil {
		return nil, err
	}
	isClassifier := func(role pluginset.Role) bool { return role == pluginset.Classifier }
	err = m.withPass(ctx, record, isClassifier, func(pass *learning.Pass) (err error) {
		items, err = pass.Review(ctx, limit)
		return err
	})
	return items, err
}

// withPass starts plugins of its own, so that a running crawl goes on meanwhile, and may even end.
func (m *Manager) withPass(
	ctx context.Context, record *store.Crawl, wanted func(pluginset.Role) bool, work func(*learning.Pass) error,
) error {
	given, err := m.db.Settings(record.ID)
	if err != nil {
		return err
	}
	plugins, err := pluginset.Open(ctx, m.Plugins, given, wanted)
	if err != nil {
		return err
	}
	defer plugins.Close()
	pass, err := m.newPass(record, given, plugins)
	if err != nil {
		return err
	}
	return work(pass)
}

func (m *Manager) newPass(
	record *store.Crawl, given *furrowv1.CrawlSettings, plugins pluginset.Set,
) (*learning.Pass, error) {
	rules, err := admission.Load(m.db, record.ID, settings.WithDefaults(given), &admission.Traps{})
	if err != nil {
		return nil, err
	}
	stopped := stoppedWriter{
		db: m.db, crawlID: record.ID, scorer: plugins[pluginset.Scorer],
		crawl: ingest.Crawl{Rules: rules, Schedule: revisit.ScheduleOf(given)},
	}
	inTurn := func(ctx context.Context, work func(learning.Writer) error) error {
		return m.inTurn(ctx, record, func(r *run) error {
			if r == nil {
				stopped.ctx = ctx
				return work(stopped)
			}
			return work(runningWriter{r})
		})
	}
	classifier := plugins[pluginset.Classifier]
	return &learning.Pass{DB: m.db, CrawlID: record.ID, Settings: given, Classifier: classifier, InTurn: inTurn}, nil
}
