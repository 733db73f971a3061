package rejudge

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/store"
)

// Teach fits the topic to the stored marks and judges the archive by it, if that is owed. It begins again if more
// marks come meanwhile, so they share one walk. It returns ErrSuperseded if the topic or the classifier changes.
func (p *Pass) Teach(ctx context.Context) error {
	fitted := int64(0) // the round that the crawl's revision is known to have learnt
	for {
		var owed store.Judging
		err := p.turnIfSameTopic(ctx, func(s *state.State) (err error) {
			p.Revision = s.Revision()
			owed, err = s.Session().Judging()
			return err
		})
		if err != nil || !owed.Owed {
			return err
		}
		// Any later revision has learnt the round too. Fitting again would have two passes outdate each other for ever.
		if fitted != owed.Round || p.Revision == nil {
			err = p.fitAndStore(ctx, owed.Final)
		}
		if err == nil {
			fitted, err = owed.Round, p.judgeByMarks(ctx, owed)
		}
		if err != nil && !errors.Is(err, errOutdated) {
			return p.NoteFailure(ctx, err)
		}
	}
}

// NoteFailure has the crawl's status say why its archive has not been judged by its marks, and returns the cause.
func (p *Pass) NoteFailure(ctx context.Context, cause error) error {
	if ctx.Err() != nil || errors.Is(cause, ErrSuperseded) {
		return cause
	}
	_ = p.Turn(ctx, func(s *state.State) error { // on a full disk not even this can be stored
		owed, err := s.Session().Judging()
		if err != nil {
			return err
		}
		owed.Failure = cause.Error()
		return p.DB.Update(func(t *store.Tx) { t.SetJudging(p.CrawlID, owed) })
	})
	return cause
}

// judgeByMarks walks the archive for one round of marks. Its last turn stores that nothing is owed.
func (p *Pass) judgeByMarks(ctx context.Context, owed store.Judging) error {
	occasion := MidCrawl
	if owed.Final {
		occasion = Final
	}
	r, err := p.newReverser(occasion)
	if err != nil {
		return err
	}
	r.drift = &drift{}
	urlIDs, err := p.records().PagesToJudge(store.AllPages)
	if err != nil {
		return err
	}
	owed.Total, owed.Failure = int64(len(urlIDs)), ""
	return p.walk(ctx, urlIDs, r.judge, func(batch []state.Decision, done int) error {
		return p.turnIfCurrent(ctx, func(s *state.State) error {
			now, err := s.Session().Judging()
			if err != nil {
				return err
			}
			if now.Round != owed.Round || !now.Owed {
				return errOutdated
			}
			if err := s.Apply(batch, p.Sent.count); err != nil {
				return err
			}
			owed.Done = int64(done)
			if done == len(urlIDs) {
				owed = store.Judging{Round: owed.Round}
			}
			return p.DB.Update(func(t *store.Tx) {
				r.drift.write(t)
				t.SetJudging(p.CrawlID, owed)
			})
		})
	})
}

// drift holds the new relevance of the articles that stay rejected, which keeps the near misses in order.
// No reader has a rejected article, so none is told.
type drift struct {
	byArticle sync.Map
}

func (d *drift) note(stored *store.Article, relevance float64) {
	if math.Round(100*relevance) != math.Round(100*stored.Verdict.GetRelevance()) {
		d.byArticle.Store(stored.ID, relevance)
	}
}

func (d *drift) write(t *store.Tx) {
	for id, relevance := range d.byArticle.Range {
		t.SetRelevance(id.(int64), relevance.(float64))
	}
	d.byArticle.Clear()
}
