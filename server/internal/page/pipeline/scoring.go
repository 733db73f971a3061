package pipeline

import (
	"context"

	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// maxBatchBytes bounds the steps of one call to the scorer, by their Bytes.
const maxBatchBytes = 4 << 20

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
	var batch []*item
	for it := range s.in {
		if len(batch) > 0 && !joins(it, batch) {
			s.pass(ctx, batch, next)
			batch = nil
		}
		if batch = append(batch, it); len(s.in) == 0 { // no step waits for one that is not ready
			s.pass(ctx, batch, next)
			batch = nil
		}
	}
}

// joins reports whether a step may go to the scorer in one call with those before it.
func joins(it *item, batch []*item) bool {
	first, bytes := batch[0], it.Bytes
	for _, other := range batch {
		bytes += other.Bytes
	}
	isAlike := it.Round == nil && first.Round == nil && it.Model == first.Model && it.attempt == first.attempt
	return isAlike && len(batch) < pluginhost.MaxBatch && bytes <= maxBatchBytes
}

// pass scores steps, in one call if it can, and hands them to the next stage.
func (s *scoringStage) pass(ctx context.Context, batch []*item, next *writingStage) {
	scored := len(batch) > 1 && batch[0].attempt.err == nil && s.scoreBatch(ctx, batch)
	for _, it := range batch {
		if !scored && it.attempt.err == nil {
			it.attempt.err = s.score(ctx, it)
		}
		it.err = it.attempt.err
		next.add(it)
	}
}

func (s *scoringStage) scoreBatch(ctx context.Context, batch []*item) bool {
	changes := make([]*ingest.Change, len(batch))
	for i, it := range batch {
		changes[i] = it.change
	}
	s.scorer.Model = batch[0].Model
	return s.scorer.ScoreBatch(ctx, changes)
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
