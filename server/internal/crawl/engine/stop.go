package engine

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/pdf"
	"github.com/furrow/furrow/server/internal/web/render"
)

// StopGrace is how long a stopping crawl usually waits for its requests.
const StopGrace = time.Second

const (
	running  = furrowv1.CrawlState_CRAWL_STATE_RUNNING
	paused   = furrowv1.CrawlState_CRAWL_STATE_PAUSED
	finished = furrowv1.CrawlState_CRAWL_STATE_FINISHED
	failed   = furrowv1.CrawlState_CRAWL_STATE_FAILED
)

// Ending is the state that a run leaves its crawl in.
type Ending struct {
	State  furrowv1.CrawlState
	Detail string
	// Cause is the fault that ended it, if one did.
	Cause error
}

// Problem gives the detail with the data of its cause, or nil if it has none.
func (e Ending) Problem() *furrowv1.Problem {
	if e.Cause == nil {
		return nil
	}
	fault := problem.Of(e.Cause)
	fault.Message = strings.ToValidUTF8(e.Detail, "\uFFFD")
	return fault
}

// Save stores the ending.
func (e Ending) Save(t *store.Tx, crawlID int64) {
	t.SetState(crawlID, e.State, e.Detail)
	t.SetStateProblem(crawlID, e.Problem())
}

// EndingAfter says what an error makes of a crawl, and how the user can go on.
func EndingAfter(err error) Ending {
	_, lacksStrategy := errors.AsType[*pluginhost.StrategyError](err)
	switch {
	case errors.Is(err, pluginhost.ErrUnavailable), errors.Is(err, pluginhost.ErrBadTopic),
		errors.Is(err, pluginhost.ErrPage), lacksStrategy:
		return Ending{failed, err.Error() + "; swap the plugin and resume the crawl", err}
	case errors.Is(err, render.ErrNoBrowser), errors.Is(err, pdf.ErrNoProgram):
		return Ending{failed, err.Error(), err}
	case errors.Is(err, store.ErrFull):
		return Ending{paused, err.Error() + "; free some space and resume the crawl", err}
	default:
		return Ending{paused, err.Error() + "; nothing is lost, and the crawl can be resumed", err}
	}
}

// stopper ends a run. It is safe for concurrent use.
type stopper struct {
	// abort cuts off the work under way.
	abort func(cause error)
	once  sync.Once
	// asked is done as soon as the run is asked to end. end may be read from then on.
	asked context.Context
	ask   context.CancelFunc
	end   Ending
}

func newStopper(abort func(error)) *stopper {
	asked, ask := context.WithCancel(context.Background())
	return &stopper{abort: abort, asked: asked, ask: ask}
}

// begin asks the run to end. The first ending to be asked for stands.
func (s *stopper) begin(end Ending, grace time.Duration) {
	s.once.Do(func() {
		s.end = end
		s.ask()
		time.AfterFunc(grace, func() { s.abort(end.Cause) })
	})
}

// onError stops the run at once, unless err is nil.
func (s *stopper) onError(err error) {
	if err != nil {
		s.begin(EndingAfter(err), 0)
		s.abort(err)
	}
}

func (s *stopper) stopping() bool { return s.asked.Err() != nil }
