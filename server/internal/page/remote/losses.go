package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxLosses is how many workers one page may cost before it is set aside.
const maxLosses = 3

// Losses finds the pages that kill their workers. The zero value is ready for use.
type Losses struct {
	mu     sync.Mutex
	counts map[weburl.URL]int
	// suspect makes jobs that have been lost before run one at a time.
	// A job that only shared a worker with the fatal page then gets through.
	suspect sync.Mutex
}

// Watch returns a runner that gives a page the reason WORKER_LOST in place of its last job.ErrLost.
func (l *Losses) Watch(runner job.Runner) job.Runner {
	return watched{l, runner}
}

type watched struct {
	*Losses
	runner job.Runner
}

func (w watched) Do(ctx context.Context, j job.Job, answered func(*job.Answer)) (*job.Result, error) {
	losses := w.take(j.URL)
	if losses > 0 {
		w.suspect.Lock()
		defer w.suspect.Unlock()
	}
	result, err := w.runner.Do(ctx, j, answered)
	if errors.Is(err, job.ErrLost) && ctx.Err() == nil {
		losses++
	}
	if losses >= maxLosses {
		detail := fmt.Sprintf("its worker died or fell silent %d times; resume the crawl to try it again", maxLosses)
		return &job.Result{Answer: &job.Answer{Reason: reason.WorkerLost, Detail: detail}}, nil
	}
	if err != nil && losses > 0 {
		w.put(j.URL, losses)
	}
	return result, err
}

func (l *Losses) take(url weburl.URL) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	losses := l.counts[url]
	delete(l.counts, url)
	return losses
}

func (l *Losses) put(url weburl.URL, losses int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts == nil {
		l.counts = map[weburl.URL]int{}
	}
	l.counts[url] = losses
}
