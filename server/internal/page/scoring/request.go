package scoring

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/store"
)

// urlsPerCall bounds a message, since a sitemap has many links.
const urlsPerCall = 2000

// request is what one page asks of the scorer. Any part may be missing. The outcome and the
// links go together, since the scorer gives a listing the credit for the links that directly follow it.
type request struct {
	outcome *pluginv1.Outcome
	urls    []*store.URL
	article *store.Article
	model   *pluginv1.Model
}

func requestFor(c *ingest.Change) request {
	r := request{urls: c.Unranked, article: c.Unscored}
	if c.Page != nil {
		r.outcome = c.Page.Outcome
	}
	return r
}

func (r request) asksAnything() bool {
	return r.outcome != nil || r.article != nil || len(r.urls) > 0
}

// Points fills in the points of some articles outside a running crawl. It lists those that the scorer has failed on.
func Points(ctx context.Context, slot *pluginhost.Slot, articles []*store.Article) (failed []*store.Article, _ error) {
	for some := range slices.Chunk(articles, pluginhost.MaxBatch) {
		requests := make([]request, len(some))
		for i, article := range some {
			requests[i].article = article
		}
		together := func(ctx context.Context, p *pluginhost.Process) error { return sendBatch(ctx, p, requests) }
		if slot.Process().Batches && slot.TryBatch(ctx, nil, together) == nil {
			continue
		}
		for _, r := range requests {
			if err := slot.Call(ctx, r.send); errors.Is(err, pluginhost.ErrPage) {
				failed = append(failed, r.article)
			} else if err != nil {
				return nil, err
			}
		}
	}
	return failed, nil
}

// send fills in the priorities and the points.
func (r request) send(ctx context.Context, p *pluginhost.Process) error {
	rest := r.urls[min(len(r.urls), urlsPerCall):]
	r.urls = r.urls[:len(r.urls)-len(rest)]
	reply, err := p.Scorer.Score(ctx, r.message())
	if err != nil {
		return err
	}
	if err := r.take(reply, p.Info); err != nil || len(rest) == 0 {
		return err
	}
	return request{urls: rest}.send(ctx, p)
}

// sendBatch is send for requests that have at most urlsPerCall URLs between them.
func sendBatch(ctx context.Context, p *pluginhost.Process, requests []request) error {
	message := &pluginv1.ScoreBatchRequest{}
	for _, r := range requests {
		message.Requests = append(message.Requests, r.message())
	}
	reply, err := p.Scorer.ScoreBatch(ctx, message)
	if err != nil {
		return err
	}
	if len(reply.GetResponses()) != len(requests) {
		return fmt.Errorf("%d answers for %d pages", len(reply.GetResponses()), len(requests))
	}
	for i, response := range reply.GetResponses() {
		if err := requests[i].take(response, p.Info); err != nil {
			return err
		}
	}
	return nil
}

func (r request) take(reply *pluginv1.ScoreResponse, scorer *furrowv1.PluginInfo) error {
	if len(reply.GetPriorities()) != len(r.urls) {
		return fmt.Errorf("%d priorities for %d links", len(reply.GetPriorities()), len(r.urls))
	}
	for i, priority := range reply.GetPriorities() {
		r.urls[i].Priority = job.Unit(priority)
	}
	if r.article != nil {
		setPoints(r.article, reply.GetParts(), scorer)
	}
	return nil
}

func (r request) message() *pluginv1.ScoreRequest {
	message := &pluginv1.ScoreRequest{Candidates: make([]*pluginv1.Candidate, len(r.urls)), Model: r.model}
	for i, u := range r.urls {
		message.Candidates[i] = u.Candidate
	}
	if r.outcome != nil {
		message.Outcomes = []*pluginv1.Outcome{r.outcome}
	}
	if r.article == nil {
		return message
	}
	message.Article = &pluginv1.Article{
		Document: job.DocumentOf(r.article.Page),
		Now:      timestamppb.New(r.article.SeenAt),
		Notes:    r.article.Notes,
	}
	if published := r.article.Story.Published; !published.IsZero() {
		message.Article.PublishedAt = timestamppb.New(published)
	}
	return message
}

func setPoints(article *store.Article, parts []*furrowv1.ScorePart, scorer *furrowv1.PluginInfo) {
	others := article.Plugins[:min(len(article.Plugins), int(pluginset.Scorer))]
	article.Plugins = append(slices.Clip(others), scorer)
	article.Score = slices.DeleteFunc(parts, func(part *furrowv1.ScorePart) bool {
		return math.IsNaN(part.GetPoints()) || math.IsInf(part.GetPoints(), 0)
	})
}
