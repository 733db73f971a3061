// Package reclassify judges a crawl's stored pages again, with its present topic and plugins.
package reclassify

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/learning"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const batchSize = 200

// apply decides a change while nothing else changes the crawl.
type apply func(learning.Decision) (*ingest.Change, error)

// pass has plugins of its own, so that a running crawl goes on meanwhile.
type pass struct {
	db        *store.Store
	records   store.Committed
	apply     apply
	job       job.Job
	harvester *harvest.Harvester
	scorer    *pluginhost.Slot
	tally     *furrowv1.ReclassifyCrawlResponse
}

// Run sends the differences down the stream, and counts them.
func Run(ctx context.Context, crawl *learning.Pass, plugins pluginset.Set) (*furrowv1.ReclassifyCrawlResponse, error) {
	revision, err := crawl.DB.Revision(crawl.CrawlID)
	if err != nil {
		return nil, err
	}
	isStale, err := learning.IsStale(crawl.DB.Committed(crawl.CrawlID), revision, crawl.Classifier.Process())
	if isStale {
		// If the running crawl has been quicker, its model serves as well.
		err = crawl.Refit(ctx)
		if err == nil || errors.Is(err, learning.ErrSuperseded) {
			revision, err = crawl.DB.Revision(crawl.CrawlID)
		}
	}
	if err != nil {
		return nil, err
	}
	p := newPass(crawl, plugins, revision)
	p.apply = func(decide learning.Decision) (*ingest.Change, error) {
		var changes []*ingest.Change
		err := crawl.InTurn(ctx, func(w learning.Writer) (err error) {
			changes, err = w.Apply(decide)
			return err
		})
		if err != nil {
			return nil, err
		}
		return changes[0], nil
	}
	return p.tally, p.run(ctx)
}

func newPass(crawl *learning.Pass, plugins pluginset.Set, revision *pluginv1.TopicRevision) *pass {
	full := settings.WithDefaults(crawl.Settings)
	full.KeepHtml, full.Forms = nil, nil
	return &pass{
		db:        crawl.DB,
		records:   crawl.DB.Committed(crawl.CrawlID),
		job:       job.Job{Settings: job.NewSettings(full), Revision: revision},
		harvester: &harvest.Harvester{Extractor: plugins[pluginset.Extractor], Classifier: crawl.Classifier},
		scorer:    plugins[pluginset.Scorer],
		tally:     &furrowv1.ReclassifyCrawlResponse{},
	}
}

// run takes the on-topic copies first. Otherwise one could be sent as new
// in place of its retracted original, only to be retracted too.
func (p *pass) run(ctx context.Context) error {
	done := map[int64]bool{}
	err := p.walk([]reason.Reason{reason.Duplicate}, func(entry *store.URL, stored *store.Judged) error {
		if stored == nil || !stored.Verdict.GetRelevant() {
			return nil
		}
		done[entry.ID] = true
		return p.judge(ctx, entry, stored)
	})
	if err != nil {
		return err
	}
	all := []reason.Reason{reason.Delivered, reason.Duplicate, reason.OffTopic, reason.NotArticle}
	return p.walk(all, func(entry *store.URL, stored *store.Judged) error {
		if done[entry.ID] {
			return nil
		}
		return p.judge(ctx, entry, stored)
	})
}

func (p *pass) walk(reasons []reason.Reason, visit func(*store.URL, *store.Judged) error) error {
	for after := int64(0); ; {
		batch, err := p.records.URLsAfter(after, reasons, batchSize)
		if len(batch) == 0 {
			return err
		}
		for _, entry := range batch {
			after = entry.ID
			stored, err := p.records.JudgedAt(entry.ID)
			if err == nil {
				err = visit(entry, stored)
			}
			if errors.Is(err, pluginhost.ErrPage) {
				p.tally.Failed++
			} else if err != nil {
				return err
			}
		}
	}
}

func (p *pass) judge(ctx context.Context, entry *store.URL, stored *store.Judged) error {
	result, err := p.read(ctx, entry, stored)
	if result == nil || err != nil {
		return err
	}
	var to *store.Judged
	switch {
	case result.Page == nil:
		return pluginhost.ErrPage
	case result.Story != nil:
		to = ingest.Revised(entry, stored, result, p.db.Now())
	case stored != nil:
		to = ingest.Withdrawn(stored)
	}
	mark, err := p.records.MarkAt(entry.Address.String())
	if err != nil {
		return err
	}
	if to != nil && !to.Retired && mark != nil {
		to.Verdict = ingest.AsMarked(to.Verdict, mark.GetRelevant())
	}
	if to != nil && to.Verdict.GetRelevant() {
		if err := scoring.Points(ctx, p.scorer, to); err != nil {
			return err
		}
	}
	p.tally.Pages++
	if to == nil {
		return nil
	}
	change, err := p.apply(func(c ingest.Crawl) (*ingest.Change, error) { return c.Rejudge(stored, to, p.db.Now()) })
	if err == nil {
		p.count(change)
	}
	return err
}

// read returns nil if nothing of the page is kept.
func (p *pass) read(ctx context.Context, entry *store.URL, stored *store.Judged) (*job.Result, error) {
	j := p.job
	j.URL = entry.Address
	document, err := p.db.Document(entry.ID)
	if err != nil {
		return nil, err
	}
	if document != nil {
		result, err := p.extractAgain(ctx, j, document, stored)
		// Only the first page of an article is kept, so the stored text has to stand for one that goes on.
		if err != nil || result.Page.GetNextPageUrl() == "" || stored == nil {
			return result, err
		}
	}
	if stored == nil || entry.Reason == reason.NotArticle {
		return nil, nil
	}
	result, err := p.harvester.ClassifyKept(ctx, j, proto.CloneOf(stored.Page))
	result.Story.Canonical = stored.Story.Canonical
	extractor := stored.Plugins[:min(len(stored.Plugins), 1)]
	result.Plugins = slices.Concat(extractor, result.Plugins)
	return result, err
}

// extractAgain reads a document as at the time of its fetch, which is unknown for one that gave no article.
func (p *pass) extractAgain(
	ctx context.Context, j job.Job, document []byte, stored *store.Judged,
) (*job.Result, error) {
	p.tally.Extracted++
	p.harvester.Now = func() time.Time { return time.Time{} }
	if stored != nil {
		p.harvester.Now = func() time.Time { return stored.SeenAt }
		j.LikelyKind = furrowv1.PageKind_PAGE_KIND_ARTICLE
	}
	result, err := p.harvester.ReadKept(ctx, j, document)
	if err == nil && result.Page.GetNextPageUrl() != "" {
		result.Page.Partial = true
	}
	return result, err
}

func (p *pass) count(change *ingest.Change) {
	for _, amendment := range change.Articles {
		switch amendment.Event {
		case furrowv1.EventKind_EVENT_KIND_NEW:
			p.tally.Added++
		case furrowv1.EventKind_EVENT_KIND_UPDATED:
			p.tally.Updated++
		case furrowv1.EventKind_EVENT_KIND_RETRACTED:
			p.tally.Retracted++
		}
	}
}
