package rejudge

import (
	"context"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/store"
)

// Occasion says how readily a new model reverses verdicts.
type Occasion int

const (
	// MidCrawl reverses only what the model is sure of, since a better model will follow.
	MidCrawl Occasion = iota
	// Final also reverses the doubtful. It is for the end of a run, and for the user's marks.
	Final
)

// sureOffTopic is the relevance up to which a model is sure that an article is off topic.
const sureOffTopic = 0.4

func (o Occasion) reverses(verdict *furrowv1.Verdict) bool {
	switch {
	case o == Final:
		return true
	case verdict.GetRelevant():
		return !ingest.IsDoubtful(verdict)
	default:
		return verdict.GetRelevance() <= sureOffTopic
	}
}

// Learn fits the topic to the crawl's articles, and delivers those that were missed. It takes none back:
// a model that nobody has taught is wrong about those too often, and most readers never hear of a retraction.
func (p *Pass) Learn(ctx context.Context, occasion Occasion) error {
	hadModel := p.Revision.GetModel().GetDigest() != 0
	if err := p.fitAndStore(ctx, false); err != nil {
		return err
	}
	if occasion == Final || hadModel || p.Revision.GetModel().GetDigest() != 0 {
		if err := p.deliverMisses(ctx, occasion); err != nil {
			return err
		}
	}
	if occasion == MidCrawl {
		return nil
	}
	// This comes last, so that the next run makes up for a pass that is cut off before its verdicts are written.
	final := proto.CloneOf(p.Revision)
	final.Number++
	final.Model.Final = true
	return p.turnIfCurrent(ctx, func(s *state.State) error { return s.SetRevision(final) })
}

func (p *Pass) deliverMisses(ctx context.Context, occasion Occasion) error {
	r, err := p.newReverser(occasion)
	if err != nil {
		return err
	}
	urlIDs, err := p.records().PagesToJudge(store.RejectedPages)
	if err != nil {
		return err
	}
	return p.walk(ctx, urlIDs, r.judge, func(batch []state.Decision, _ int) error {
		return p.turnIfCurrent(ctx, func(s *state.State) error { return s.Apply(batch, p.Sent.count) })
	})
}
