package rejudge

import (
	"context"
	"errors"
	"math"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/store"
)

// Teach fits the topic to some new marks, judges the archive by it, and stores the marks with all that follows from
// them. The slow part writes nothing and the rest is one turn, so marks that are interrupted are absent or applied.
func (p *Pass) Teach(ctx context.Context, marks Marks, occasion Occasion) (*furrowv1.MarkArticlesResponse, error) {
	marked, err := p.records().MarkedURLs()
	if err != nil {
		return nil, err
	}
	overruled, before := marks.onto(marked), p.Revision
	p.Revision, err = p.fit(ctx, marks)
	if err != nil {
		return nil, err
	}
	p.Revision.Model.Final = occasion == Final
	p.drifted = map[int64]float64{}
	var decisions []state.Decision
	judgeTheRest := func() error {
		judge := p.reversals(ctx, marked, occasion, true)
		return inBatches(p.walk(false, judge), func(batch []state.Decision) error {
			decisions = append(decisions, batch...)
			return nil
		})
	}
	if err := judgeTheRest(); err != nil {
		return nil, err
	}
	err = p.turnIfCurrent(ctx, before, func(s *state.State) error {
		if err := judgeTheRest(); err != nil { // a running crawl has found more meanwhile
			return err
		}
		return p.storeTaught(s, marks, overruled, decisions)
	})
	return &furrowv1.MarkArticlesResponse{
		Added:     p.events[furrowv1.EventKind_EVENT_KIND_NEW],
		Retracted: p.events[furrowv1.EventKind_EVENT_KIND_RETRACTED],
		Marks:     int64(len(marked)),
	}, err
}

// TeachUntilDone is Teach, begun again whenever the crawl has been given a newer model meanwhile.
// It is for a caller that is stopped if the topic or the classifier changes.
func (p *Pass) TeachUntilDone(ctx context.Context, marks Marks, occasion Occasion) (err error) {
	for {
		p.judged = nil
		p.Revision, err = p.DB.Revision(p.CrawlID)
		if err == nil {
			_, err = p.Teach(ctx, marks, occasion)
		}
		if !errors.Is(err, ErrSuperseded) {
			return err
		}
	}
}

// noteDrift keeps the near misses in order while the pass teaches. No reader has a rejected article, so none is told.
func (p *Pass) noteDrift(stored *store.Article, verdict *furrowv1.Verdict) {
	staysRejected := !stored.Verdict.GetRelevant() && !verdict.GetRelevant()
	isVisible := math.Round(100*verdict.GetRelevance()) != math.Round(100*stored.Verdict.GetRelevance())
	if p.drifted != nil && staysRejected && isVisible {
		p.drifted[stored.ID] = verdict.GetRelevance()
	}
}

// storeTaught writes the marks last, so that not even a kill leaves one listed that its article contradicts.
func (p *Pass) storeTaught(s *state.State, marks Marks, overruled []string, decisions []state.Decision) error {
	err := p.DB.Update(func(t *store.Tx) {
		for _, url := range overruled { // or they would hold their articles as they are
			t.DeleteMark(p.CrawlID, url)
		}
	})
	if err != nil {
		return err
	}
	if err := s.Apply(decisions, p.count); err != nil {
		return err
	}
	err = p.DB.Update(func(t *store.Tx) {
		for id, relevance := range p.drifted {
			t.SetRelevance(id, relevance)
		}
		for _, url := range marks.urls {
			if mark := marks.byURL[url]; mark != nil {
				t.SetMark(p.CrawlID, mark)
			}
		}
	})
	if err != nil {
		return err
	}
	return s.SetRevision(p.Revision)
}
