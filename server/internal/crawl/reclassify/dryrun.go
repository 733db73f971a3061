package reclassify

import (
	"context"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/learning"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
)

const maxListedChanges = 1000

// Try is Run without any write. The pass may have other settings than the stored ones.
func Try(
	ctx context.Context, crawl *learning.Pass, plugins pluginset.Set, stored *furrowv1.CrawlSettings,
) (*furrowv1.ReclassifyCrawlResponse, error) {
	revision, err := trialRevision(ctx, crawl, stored)
	if err != nil {
		return nil, err
	}
	records, err := ingest.NewOverlay(crawl.DB.Session(crawl.CrawlID))
	if err != nil {
		return nil, err
	}
	p := newPass(crawl, plugins, revision)
	p.apply = func(decide learning.Decision) (*ingest.Change, error) {
		change, err := decide(ingest.Crawl{Records: records, Schedule: revisit.ScheduleOf(crawl.Settings)})
		if err == nil && p.list(change) {
			records.Add(change) // it bears on which copy of a story is the original
		}
		return change, err
	}
	return p.tally, p.run(ctx)
}

func trialRevision(
	ctx context.Context, crawl *learning.Pass, stored *furrowv1.CrawlSettings,
) (revision *pluginv1.TopicRevision, err error) {
	if proto.Equal(settings.Topic(stored), settings.Topic(crawl.Settings)) {
		revision, err = crawl.DB.Revision(crawl.CrawlID)
	}
	if err != nil {
		return nil, err
	}
	db := crawl.DB.Committed(crawl.CrawlID)
	isStale, err := learning.IsStale(db, revision, crawl.Classifier.Process())
	if !isStale {
		return revision, err
	}
	model, err := learning.Fit(ctx, db, crawl.Classifier)
	if err != nil {
		return nil, err
	}
	return learning.WithModel(revision, model), nil
}

// list notes the articles that a change would bring on or take off topic, and reports whether there are any.
func (p *pass) list(change *ingest.Change) (found bool) {
	for _, a := range change.Articles {
		if a.Event != furrowv1.EventKind_EVENT_KIND_NEW && a.Event != furrowv1.EventKind_EVENT_KIND_RETRACTED {
			continue
		}
		found = true
		if len(p.tally.GetChanges()) < maxListedChanges {
			p.tally.Changes = append(p.tally.Changes, &furrowv1.VerdictChange{
				Kind:      a.Event,
				Url:       a.To.Page.GetUrl(),
				Headline:  job.ClipTitle(a.To.Page.GetHeadline()),
				Relevance: a.To.Verdict.GetRelevance(),
			})
		}
	}
	return found
}
