package rejudge

import (
	"cmp"
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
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
	return p.turnIfCurrent(ctx, p.Revision, func(s *state.State) error { return s.SetRevision(final) })
}

func (p *Pass) deliverMisses(ctx context.Context, occasion Occasion) error {
	marked, err := p.records().MarkedURLs()
	if err != nil {
		return err
	}
	return inBatches(p.walk(false, p.reversals(ctx, marked, occasion, false)), func(b []state.Decision) error {
		return p.turnIfCurrent(ctx, p.Revision, func(s *state.State) error { return s.Apply(b, p.count) })
	})
}

// reversals judges only whether articles come on or go off topic, since a new relevance alone is worth no event.
// A mark always decides its article. Without one, a delivered article goes off only if mayRetract.
func (p *Pass) reversals(ctx context.Context, marked map[string]bool, occasion Occasion, mayRetract bool) judge {
	return func(urlID int64, stored *store.Article) (state.Decision, error) {
		if stored == nil { // retention has removed it meanwhile
			return nil, nil
		}
		was := stored.Verdict.GetRelevant()
		wanted, isMarked, err := p.markOn(stored, marked)
		if err != nil || isMarked && wanted == was || !isMarked && was && !mayRetract {
			return nil, cmp.Or(err, ctx.Err())
		}
		verdict, err := p.classify(ctx, stored.Page)
		if errors.Is(err, pluginhost.ErrPage) { // only a mark can change it, then
			verdict, err = stored.Verdict, nil
		}
		if isMarked {
			verdict = ingest.AsMarked(verdict, wanted)
		}
		if err == nil {
			p.noteDrift(stored, verdict)
		}
		if err != nil || verdict.GetRelevant() == was || !isMarked && !occasion.reverses(verdict) {
			return nil, err
		}
		reversal := ingest.Reversal{URLID: urlID, Verdict: verdict, Revision: p.Revision.GetNumber(), Marked: isMarked}
		return func(c ingest.Crawl) (*ingest.Change, error) { return c.Reverse(reversal, p.DB.Now()) }, nil
	}
}

// markOn gives the user's word on an article. A copy without one follows its original's.
func (p *Pass) markOn(article *store.Article, marked map[string]bool) (relevant, isMarked bool, _ error) {
	relevant, isMarked = marked[article.Page.GetUrl()]
	if isMarked || article.DuplicateOf == 0 || len(marked) == 0 {
		return relevant, isMarked, nil
	}
	original, err := p.records().ArticleByID(article.DuplicateOf)
	if original != nil {
		relevant, isMarked = marked[original.Page.GetUrl()]
	}
	return relevant, isMarked, err
}
