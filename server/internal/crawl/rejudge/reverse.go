package rejudge

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

// reverser judges only whether articles come on or go off topic, since a new relevance alone is worth no event.
type reverser struct {
	*Pass
	occasion Occasion
	marked   map[string]bool
	// unwanted gives the stories that are marked off topic.
	unwanted func() ([]*dedup.Story, error)
	// drift is nil if the relevance of rejected articles is left as it is.
	drift *drift
}

func (p *Pass) newReverser(occasion Occasion) (*reverser, error) {
	marked, err := p.records().MarkedURLs()
	r := &reverser{Pass: p, occasion: occasion, marked: marked}
	r.unwanted = sync.OnceValues(r.readUnwanted)
	return r, err
}

func (r *reverser) judge(ctx context.Context, _ int64, stored *store.Article) (state.Decision, error) {
	if stored == nil { // retention has removed it meanwhile
		return nil, nil
	}
	was := stored.Verdict.GetRelevant()
	wanted, isMarked, err := r.markOn(stored)
	isSettled := isMarked && wanted == was && (!was || stored.Verdict.GetCategory() != "")
	if err != nil || isSettled {
		return nil, err
	}
	verdict, err := r.classify(ctx, stored.Page)
	if errors.Is(err, pluginhost.ErrPage) { // only a mark can change it, then
		verdict, err = stored.Verdict, nil
	}
	if err != nil {
		return nil, err
	}
	if isMarked {
		return r.obey(stored, ingest.AsMarked(verdict, wanted)), nil
	}
	return r.follow(stored, verdict)
}

// obey gives a marked article its verdict. One that its mark has delivered gets its category only here.
func (r *reverser) obey(stored *store.Article, verdict *furrowv1.Verdict) state.Decision {
	if verdict.GetRelevant() != stored.Verdict.GetRelevant() {
		return reversal(r.DB, ingest.Reversal{
			URLID: stored.URLID, Verdict: verdict, Revision: r.Revision.GetNumber(), Marked: true,
		})
	}
	if verdict.GetCategory() == "" {
		return nil
	}
	to := new(*stored)
	to.Verdict, to.TopicRevision = verdict, r.Revision.GetNumber()
	return func(c ingest.Crawl) (*ingest.Change, error) { return c.Rejudge(stored, to, r.DB.Now()) }
}

// follow gives an unmarked article the classifier's verdict, unless that would deliver a copy of an unwanted story.
func (r *reverser) follow(stored *store.Article, verdict *furrowv1.Verdict) (state.Decision, error) {
	was, is := stored.Verdict.GetRelevant(), verdict.GetRelevant()
	if !was && !is && r.drift != nil {
		r.drift.note(stored, verdict.GetRelevance())
	}
	if is == was || !r.occasion.reverses(verdict) {
		return nil, nil
	}
	if is {
		unwanted, err := r.unwanted()
		if err != nil || slices.ContainsFunc(unwanted, stored.Story.Copies) {
			return nil, err
		}
	}
	return reversal(r.DB, ingest.Reversal{URLID: stored.URLID, Verdict: verdict, Revision: r.Revision.GetNumber()}), nil
}

func reversal(db interface{ Now() time.Time }, r ingest.Reversal) state.Decision {
	return func(c ingest.Crawl) (*ingest.Change, error) { return c.Reverse(r, db.Now()) }
}

// markOn gives the user's word on an article. A copy without one follows its original's.
func (r *reverser) markOn(article *store.Article) (relevant, isMarked bool, _ error) {
	relevant, isMarked = r.marked[article.Page.GetUrl()]
	if isMarked || article.DuplicateOf == 0 || len(r.marked) == 0 {
		return relevant, isMarked, nil
	}
	original, err := r.records().ArticleByID(article.DuplicateOf)
	if original != nil {
		relevant, isMarked = r.marked[original.Page.GetUrl()]
	}
	return relevant, isMarked, err
}

// readUnwanted is needed because a copy that is retracted with its original is no longer linked to it.
func (r *reverser) readUnwanted() (stories []*dedup.Story, _ error) {
	for url, relevant := range r.marked {
		if relevant {
			continue
		}
		article, err := articleAt(r.records(), url)
		if err != nil {
			return nil, err
		}
		if article != nil {
			stories = append(stories, article.Story)
		}
	}
	return stories, nil
}
