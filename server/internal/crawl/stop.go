package crawl

import (
	"context"
	"errors"
	"sync"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/pdf"
	"github.com/furrow/furrow/server/internal/web/render"
)

// stopGrace is how long a stopping crawl waits for its requests. Those that it then cuts off stay in the frontier.
const stopGrace = time.Second

// ending is the state that a run leaves its crawl in.
type ending struct {
	state  furrowv1.CrawlState
	detail string
	// cause is the fault that ended it, if one did.
	cause error
}

// endingAfter says what an error makes of a crawl, and how the user can go on.
func endingAfter(err error) ending {
	_, lacksStrategy := errors.AsType[*pluginhost.StrategyError](err)
	switch {
	case errors.Is(err, pluginhost.ErrUnavailable), errors.Is(err, pluginhost.ErrBadTopic),
		errors.Is(err, pluginhost.ErrPage), lacksStrategy:
		return ending{failed, err.Error() + "; swap the plugin and resume the crawl", err}
	case errors.Is(err, render.ErrNoBrowser), errors.Is(err, pdf.ErrNoProgram):
		return ending{failed, err.Error(), err}
	case errors.Is(err, store.ErrFull):
		return ending{paused, err.Error() + "; free some space and resume the crawl", err}
	default:
		return ending{paused, err.Error() + "; nothing is lost, and the crawl can be resumed", err}
	}
}

// stopper ends a run. It is safe for concurrent use.
type stopper struct {
	// ctx ends the work under way. It is cancelled a little after stopping is closed.
	ctx   context.Context
	abort context.CancelFunc
	once  sync.Once
	// asked ends, and so stopping is closed, as soon as the run is asked to end.
	asked    context.Context
	ask      context.CancelFunc
	stopping <-chan struct{}
	// end may be read once stopping is closed.
	end ending
}

func newStopper() *stopper {
	ctx, abort := context.WithCancel(context.Background())
	asked, ask := context.WithCancel(context.Background())
	return &stopper{ctx: ctx, abort: abort, asked: asked, ask: ask, stopping: asked.Done()}
}

// begin asks the run to end. The first ending to be asked for stands.
func (s *stopper) begin(end ending, grace time.Duration) {
	s.once.Do(func() {
		s.end = end
		s.ask()
		time.AfterFunc(grace, s.abort)
	})
}

// onError stops the run at once, unless err is nil. Nothing is lost: what was not committed is still waiting.
func (s *stopper) onError(err error) {
	if err != nil {
		s.begin(endingAfter(err), 0)
		s.abort()
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
