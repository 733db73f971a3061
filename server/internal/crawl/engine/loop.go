package engine

import (
	"cmp"
	"time"

	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/store"
)

// Run is the loop. It stores how the run ended. If it cannot, or if a fault has stopped a watch, it calls onFault
// before Done is closed. retry is true for such a watch, which the store still has as running.
func (e *Engine) Run(onFault func(end Ending, retry bool)) {
	defer close(e.done)
	e.log.Info("crawl started")
	timer := time.NewTimer(0)
	for !e.stopper.stopping() {
		wake, err := e.advance()
		e.stopper.onError(cmp.Or(err, e.commitIfIdle(wake)))
		timer.Stop()
		if !wake.IsZero() {
			timer.Reset(e.shared.Until(wake, e.idle()))
		}
		e.planSleep(wake)
		e.stopper.onError(e.wait(timer.C, e.turns, e.stopper.asked.Done()))
	}
	e.source.withdraw()
	e.idleFor = nil
	e.fitter.stop()
	e.teaching.stop()
	for !e.idle() {
		e.stopper.onError(e.wait(nil, nil, nil))
	}
	e.finish(onFault)
}

// advance does what can be done without waiting, and says when there will be more.
// The zero time means once something under way has ended.
func (e *Engine) advance() (wake time.Time, err error) {
	now, deadline := e.shared.db.Now(), e.budget.deadline()
	if why := e.budget.outOfTime(now); why != "" {
		return time.Time{}, e.finishAfterLastFit(why)
	}
	why := e.budget.exhausted(e.state.Delivered())
	if why == "" {
		if err := cmp.Or(e.fitIfDue(), e.askIfDue(rejudge.MidCrawl)); err != nil {
			return now, err
		}
		var next outlook
		next, err = e.source.advance(now)
		wake, why = next.wake, next.ranOut
	}
	if err == nil && why != "" && e.idle() {
		err = e.finishAfterLastFit(why)
	} else if err == nil && e.budget.limits.GetWatch() {
		err = e.endWait(maxWait)
	}
	if wake.IsZero() || !deadline.IsZero() && deadline.Before(wake) {
		wake = deadline
	}
	return wake, err
}

// finishAfterLastFit ends the run, unless there is still something to learn. The loop then comes back here.
func (e *Engine) finishAfterLastFit(why string) error {
	if err := e.wakePlugins(); err != nil {
		return err
	}
	if err := cmp.Or(e.askIfDue(rejudge.Final), e.fitAtEnd()); err != nil || e.isLearning() {
		return err
	}
	e.stopper.begin(Ending{State: finished, Detail: why}, StopGrace)
	return nil
}

// wait takes in the next thing that happens.
func (e *Engine) wait(timer <-chan time.Time, turns <-chan func(), stopping <-chan struct{}) error {
	finished := e.finished
	if e.state.Full() { // the jobs' pages then go on counting against the memory for large ones
		finished = nil
	}
	select {
	case takeIn := <-finished:
		e.underWay--
		return takeIn()
	case <-e.state.Ready():
		return e.state.Collect()
	case turn := <-turns:
		turn()
		return e.state.Err()
	case <-e.fitter.done:
		e.fitter.stop()
	case <-e.teaching.done:
		e.teaching.stop()
	case <-e.idleFor:
		e.idleFor = nil
		if err := e.endWait(0); err != nil || e.isLearning() {
			return err
		}
		return e.state.Sleep()
	case <-e.source.woken():
	case <-timer:
	case <-stopping:
	}
	return nil
}

// start runs a job on a goroutine of its own, and has the loop call takeIn with what came of it.
func (e *Engine) start(
	runner job.Runner, j job.Job, answered func(*job.Answer), takeIn func(*job.Result, error) error,
) {
	e.underWay++
	go func() {
		if j.Reservation != nil {
			defer j.Reservation.Release()
		}
		result, err := runner.Do(e.state.Context(), j, answered)
		e.finished <- func() error { return takeIn(result, err) }
	}()
}

// addVisit has the state decide what a page means for the crawl. It fills in what the crawl has spent.
func (e *Engine) addVisit(visit ingest.Visit, applied func(*ingest.Change) error, discarded func()) error {
	visit.Spent, visit.DoubtfulWait = e.budget.spent(e.shared.db.Now()), e.isTopicYoung()
	if visit.DoubtfulWait && visit.Result.Story != nil {
		e.noteWaiting()
	}
	return e.state.Add(state.Step{
		Bytes:     visit.Result.Bytes(),
		Decide:    func(c ingest.Crawl) (*ingest.Change, error) { return c.Page(visit) },
		Reject:    func(c ingest.Crawl, cause error) (*ingest.Change, error) { return c.Rejected(visit, cause) },
		Applied:   applied,
		Discarded: discarded,
	})
}

// costOf adds what this machine has used to what a worker reports.
func (e *Engine) costOf(result *job.Result) *store.Cost {
	cpu, memory := e.shared.Meter.Read()
	return &store.Cost{
		Elapsed:  result.Elapsed,
		CPU:      cpu + result.CPU,
		Memory:   memory + result.Memory,
		Sent:     result.Sent,
		Received: result.Received,
	}
}

// hasRoom reports whether the pipeline and the budgets allow another job.
func (e *Engine) hasRoom() bool {
	return !e.state.Full() && e.budget.exhausted(e.state.Delivered()) == ""
}

func (e *Engine) idle() bool { return e.underWay == 0 && e.state.Idle() }

// commitIfIdle spares the latest changes their wait for others, if none can come in time.
func (e *Engine) commitIfIdle(wake time.Time) error {
	if e.idle() && (wake.IsZero() || wake.Sub(e.shared.db.Now()) > pipeline.CommitWait) {
		return e.state.Session().Commit()
	}
	return nil
}

// finish stores how the run ended.
func (e *Engine) finish(onFault func(Ending, bool)) {
	end, crawlID := e.stopper.end, e.state.Record().ID
	if err := e.state.Close(); err != nil && end.State == finished {
		end = EndingAfter(err)
	}
	end = e.source.close(end)
	spent := e.budget.spent(e.shared.db.Now())
	retry := end.Cause != nil && e.budget.limits.GetWatch()
	err := e.shared.db.Update(func(t *store.Tx) {
		t.SetSpent(crawlID, spent.Requests, spent.Elapsed)
		if !retry { // a watch stays running in the store, so that the next coordinator takes it up too
			end.Save(t, crawlID)
		}
	})
	if retry || err != nil {
		onFault(end, retry)
	}
	e.log.Info("crawl stopped",
		"state", end.State.String(), "detail", end.Detail, "pages", spent.Requests, "articles", e.state.Delivered())
}
