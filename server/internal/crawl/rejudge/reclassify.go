package rejudge

import (
	"context"
	"errors"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/store"
)

const maxListedChanges = 1000

// Reclassify reads every stored page again with the pass's plugins, and sends the differences down the stream.
func (p *Pass) Reclassify(ctx context.Context) (*furrowv1.ReclassifyCrawlResponse, error) {
	lacksModel, err := LacksModel(p.records(), p.Revision, p.classifier().Process())
	if lacksModel {
		err = p.fitAndStore(ctx, true)
	}
	if errors.Is(err, ErrSuperseded) { // the running crawl has been quicker, and its model serves as well
		p.Revision, err = p.DB.Revision(p.CrawlID)
	}
	if err != nil {
		return nil, err
	}
	return p.reread(ctx, func(batch []state.Decision) error {
		return p.Turn(ctx, func(s *state.State) error { return s.Apply(batch, p.Sent.count) })
	})
}

// TryReclassify lists what Reclassify would change, and writes nothing. The pass's settings may be on trial.
func (p *Pass) TryReclassify(ctx context.Context) (*furrowv1.ReclassifyCrawlResponse, error) {
	lacksModel, err := LacksModel(p.records(), p.Revision, p.classifier().Process())
	if lacksModel {
		p.Revision, err = p.fit(ctx)
	}
	if err != nil {
		return nil, err
	}
	records, err := ingest.NewOverlay(p.DB.Session(p.CrawlID))
	if err != nil {
		return nil, err
	}
	crawl := ingest.Crawl{Records: records, Schedule: revisit.ScheduleOf(p.Settings)}
	var listed []*furrowv1.VerdictChange
	reply, err := p.reread(ctx, func(batch []state.Decision) error {
		for _, decide := range batch {
			change, err := decide(crawl)
			if err != nil {
				return err
			}
			p.Sent.count(change)
			if reversed := reversedBy(change); reversed != nil {
				listed = append(listed, reversed[:min(len(reversed), maxListedChanges-len(listed))]...)
				records.Add(change) // it bears on which copy of a story is the original
			}
		}
		return nil
	})
	reply.Changes = listed
	return reply, err
}

// reversedBy lists the articles that a change brings on or takes off topic.
func reversedBy(change *ingest.Change) (reversed []*furrowv1.VerdictChange) {
	for _, a := range change.Articles {
		if a.Event == furrowv1.EventKind_EVENT_KIND_NEW || a.Event == furrowv1.EventKind_EVENT_KIND_RETRACTED {
			reversed = append(reversed, &furrowv1.VerdictChange{
				Kind:      a.Event,
				Url:       a.To.Page.GetUrl(),
				Headline:  job.ClipTitle(a.To.Page.GetHeadline()),
				Relevance: a.To.Verdict.GetRelevance(),
			})
		}
	}
	return reversed
}

func (p *Pass) reread(
	ctx context.Context, apply func([]state.Decision) error,
) (*furrowv1.ReclassifyCrawlResponse, error) {
	r := newRereader(p)
	urlIDs, err := p.records().PagesToJudge(store.KeptPages)
	if err == nil {
		err = p.walk(ctx, urlIDs, r.judge, func(batch []state.Decision, _ int) error {
			if err := r.givePoints(ctx); err != nil {
				return err
			}
			return apply(batch)
		})
	}
	return &furrowv1.ReclassifyCrawlResponse{
		Pages: r.pages.Load(), Extracted: r.extracted.Load(), Failed: r.failed.Load(),
		Added: p.Sent.Added, Updated: p.Sent.Updated, Retracted: p.Sent.Retracted,
	}, err
}
