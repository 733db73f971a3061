package pipeline

import (
	"context"

	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// Only the scoring stage's goroutine uses an attempt's fields.
type attempt struct {
	err error
}

type scoringStage struct {
	scorer *scoring.Scorer
	in     chan *item
}

func (s *scoringStage) run(ctx context.Context, next *writingStage) {
	defer close(next.in)
	for it := range s.in {
		if it.attempt.err == nil {
			it.attempt.err = s.score(ctx, it)
		}
		it.err = it.attempt.err
		next.add(it)
	}
}

func (s *scoringStage) score(ctx context.Context, it *item) error {
	s.scorer.Model = it.Model
	if it.Round != nil {
		return s.scorer.Rescore(ctx, *it.Round, it.change)
	}
	return s.scorer.Score(ctx, it.change)
}

// NewScorer returns a scoring stage for SetScorer, which has told its plugin nothing yet.
func (p *Pipeline) NewScorer(slot *pluginhost.Slot, strategy string) *scoring.Scorer {
	return scoring.New(scoring.Config{DB: p.db, Slot: slot, Strategy: strategy, AwaitWrites: p.writing.unwritten.Wait})
}

// SetScorer has a scorer take all later steps. The pipeline must be empty.
func (p *Pipeline) SetScorer(scorer *scoring.Scorer) { p.scoring.scorer = scorer }

// SaveScorer stores what the scorer has learnt. The pipeline must be empty.
func (p *Pipeline) SaveScorer(ctx context.Context) error {
	if p.scoring.scorer == nil {
		return nil
	}
	change := &store.Change{ScorerState: p.scoring.scorer.State(ctx)}
	if err := p.writing.stage(change); err != nil {
		return err
	}
	return p.db.Commit()
}
