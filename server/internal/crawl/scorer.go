package crawl

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// The state is saved once both have passed, which bounds the outcomes that have to be taught again after a crash.
	saveEvery   = time.Minute
	saveAfter   = 200
	lessonBatch = 200
	scoreBatch  = 2000
)

// scorer keeps the scorer plugin in step with the store. Whenever a process is
// new, through a restart, a crash or a swap, it first gets its saved state and
// then the outcomes that came after.
type scorer struct {
	db       *store.Store
	crawlID  int64
	slot     *pluginhost.Slot
	strategy string
	// taught is the process that knows every stored outcome.
	taught  *pluginhost.Process
	savedAt time.Time
	unsaved int
}

// assess tells the scorer a settlement's outcome, and fills in its article's score and the priorities of the open addresses.
func (s *scorer) assess(ctx context.Context, of *settlement, open []*store.URL) error {
	scores := of.judged != nil && of.judged.Verdict.GetRelevant()
	if of.outcome != nil {
		s.unsaved++
	} else if len(open) == 0 && !scores {
		return nil
	}
	return s.slot.CallPrepared(ctx, s.prepare, func(ctx context.Context, p *pluginhost.Process) (err error) {
		first := open[:min(len(open), scoreBatch)]
		if of.addedTerms, err = score(ctx, p, of.outcome, first, of.judged); err != nil {
			return err
		}
		for batch := range slices.Chunk(open[len(first):], scoreBatch) {
			if _, err := score(ctx, p, nil, batch, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// score makes one call. It fills in the priorities, and the article's points if it is on topic. Any of the three may be missing.
func score(ctx context.Context, p *pluginhost.Process, outcome *pluginv1.Outcome, urls []*store.URL, judged *store.Judged) (addedTerms map[string]float64, _ error) {
	request := &pluginv1.ScoreRequest{Candidates: make([]*pluginv1.Candidate, len(urls))}
	if outcome != nil {
		request.Outcomes = []*pluginv1.Outcome{outcome}
	}
	for i, u := range urls {
		request.Candidates[i] = u.Candidate
	}
	if judged != nil && judged.Verdict.GetRelevant() {
		request.Article = &pluginv1.Article{Document: job.DocumentOf(judged.Page), Now: timestamppb.New(judged.SeenAt)}
		if !judged.Story.Published.IsZero() {
			request.Article.PublishedAt = timestamppb.New(judged.Story.Published)
		}
	}
	reply, err := p.Scorer.Score(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(reply.GetPriorities()) != len(urls) {
		return nil, fmt.Errorf("%d priorities for %d links", len(reply.GetPriorities()), len(urls))
	}
	for i, priority := range reply.GetPriorities() {
		urls[i].Priority = job.Unit(priority)
	}
	if request.Article != nil {
		judged.Plugins = append(judged.Plugins[:min(len(judged.Plugins), scorerSlot)], p.Info)
		judged.Score = slices.DeleteFunc(reply.GetParts(), func(part *furrowv1.ScorePart) bool {
			return math.IsNaN(part.GetPoints()) || math.IsInf(part.GetPoints(), 0)
		})
	}
	return reply.GetAddedTerms(), nil
}

func (s *scorer) prepare(ctx context.Context, p *pluginhost.Process) error {
	if p == s.taught {
		return nil
	}
	saved, err := s.db.ScorerState(s.crawlID, s.stateName(p), p.StateFormat)
	if err != nil {
		return err
	}
	var after int64
	// State that is refused does no harm: the stored outcomes teach the same.
	if saved != nil && s.slot.Within(ctx, func(ctx context.Context) error {
		_, err := p.Scorer.RestoreState(ctx, &pluginv1.RestoreStateRequest{State: saved.State})
		return err
	}) == nil {
		after = saved.Taught
	}
	if err := s.teach(ctx, p, after); err != nil {
		return err
	}
	s.taught = p
	return nil
}

// stateName keeps apart the states of one scorer's strategies.
func (s *scorer) stateName(p *pluginhost.Process) string {
	return p.Info.GetName() + "\n" + s.strategy
}

func (s *scorer) teach(ctx context.Context, p *pluginhost.Process, after int64) error {
	for {
		lessons, err := s.db.Lessons(s.crawlID, after, lessonBatch)
		if len(lessons) == 0 {
			return err
		}
		request := &pluginv1.ScoreRequest{}
		for _, lesson := range lessons {
			request.Outcomes, after = append(request.Outcomes, lesson.Outcome), lesson.ID
		}
		if err := s.slot.Within(ctx, func(ctx context.Context) error {
			_, err := p.Scorer.Score(ctx, request)
			return err
		}); err != nil {
			return fmt.Errorf("%w: the scorer %s failed on the crawl's stored outcomes: %s", pluginhost.ErrUnavailable, p.Info.GetName(), status.Convert(err).Message())
		}
	}
}

// handOver readies the scorer that is about to take over. Under a new topic it starts from nothing.
func (s *scorer) handOver(ctx context.Context, next *pluginhost.Slot, strategy string, newTopic bool) error {
	_ = s.save(ctx) // only a shortcut for teaching
	if s.strategy = strategy; newTopic {
		s.taught = next.Process()
		return nil
	}
	return s.prepare(ctx, next.Process())
}

func (s *scorer) saveIfDue(ctx context.Context) error {
	if s.unsaved < saveAfter || s.db.Now().Sub(s.savedAt) < saveEvery {
		return nil
	}
	return s.save(ctx)
}

// save stores the scorer's state. A scorer that fails to give it is taught from the outcomes instead.
func (s *scorer) save(ctx context.Context) error {
	s.savedAt, s.unsaved = s.db.Now(), 0
	p := s.taught
	var reply *pluginv1.SaveStateResponse
	if p != nil {
		_ = s.slot.Within(ctx, func(ctx context.Context) (err error) {
			reply, err = p.Scorer.SaveState(ctx, &pluginv1.SaveStateRequest{})
			return err
		})
	}
	if reply == nil {
		return nil
	}
	return s.db.Update(func(t *store.Tx) { t.SetScorerState(s.crawlID, s.stateName(p), p.StateFormat, reply.GetState()) })
}
