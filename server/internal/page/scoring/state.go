package scoring

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// The state is saved once both have passed, which bounds the outcomes that have to be replayed after a crash.
	saveEvery   = time.Minute
	saveAfter   = 200
	replayBatch = 200
)

func (s *Scorer) saveIsDue() bool {
	return s.unsaved >= saveAfter && s.DB.Now().Sub(s.savedAt) >= saveEvery
}

// State asks for what the plugin has learnt, to be written behind the changes so far.
// It returns nil if the plugin fails to give it. The stored outcomes then teach the same.
func (s *Scorer) State(ctx context.Context) *store.ScorerState {
	s.savedAt, s.unsaved = s.DB.Now(), 0
	p := s.current
	if p == nil {
		return nil
	}
	state := &store.ScorerState{Scorer: s.stateName(p), Format: p.StateFormat}
	err := s.Slot.Within(ctx, func(ctx context.Context) error {
		reply, err := p.Scorer.SaveState(ctx, &pluginv1.SaveStateRequest{})
		state.State = reply.GetState()
		return err
	})
	if err != nil {
		return nil
	}
	return state
}

// stateName keeps apart the states of one scorer's strategies.
func (s *Scorer) stateName(p *pluginhost.Process) string {
	return p.Info.GetName() + "\n" + s.Strategy
}

// catchUp gives a process that is new, through a restart, a crash or a swap,
// its saved state and then the outcomes that came after.
func (s *Scorer) catchUp(ctx context.Context, p *pluginhost.Process) error {
	if p == s.current {
		return nil
	}
	s.AwaitWrites()
	after, err := s.restore(ctx, p)
	if err != nil {
		return err
	}
	if err := s.replay(ctx, p, after); err != nil {
		return err
	}
	s.current = p
	return nil
}

// restore returns the last outcome that the process knows afterwards.
func (s *Scorer) restore(ctx context.Context, p *pluginhost.Process) (through int64, _ error) {
	saved, err := s.DB.ScorerState(s.stateName(p), p.StateFormat)
	if saved == nil {
		return 0, err
	}
	// State that is refused does no harm: the stored outcomes teach the same.
	_ = s.Slot.Within(ctx, func(ctx context.Context) error {
		_, err := p.Scorer.RestoreState(ctx, &pluginv1.RestoreStateRequest{State: saved.State})
		if err == nil {
			through = saved.Through
		}
		return err
	})
	return through, nil
}

func (s *Scorer) replay(ctx context.Context, p *pluginhost.Process, after int64) error {
	for {
		outcomes, err := s.DB.Outcomes(after, replayBatch)
		if len(outcomes) == 0 {
			return err
		}
		message := &pluginv1.ScoreRequest{}
		for _, outcome := range outcomes {
			message.Outcomes = append(message.Outcomes, outcome.Outcome)
			after = outcome.ID
		}
		err = s.Slot.Within(ctx, func(ctx context.Context) error {
			_, err := p.Scorer.Score(ctx, message)
			return err
		})
		if err != nil {
			return fmt.Errorf("%w: the scorer %s failed on the crawl's stored outcomes: %s",
				pluginhost.ErrUnavailable, p.Info.GetName(), status.Convert(err).Message())
		}
	}
}

// CatchUp tells the plugin of the outcomes so far at once, where otherwise the next change would.
func (s *Scorer) CatchUp(ctx context.Context) error { return s.catchUp(ctx, s.Slot.Process()) }
