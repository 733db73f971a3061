package crawl

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/pipeline"
	"github.com/furrow/furrow/server/internal/store"
)

// sleeper says how long a run sleeps. A simulated clock jumps ahead instead, if the run has nothing under way.
type sleeper func(wake time.Time, idle bool) time.Duration

func (r *run) loop(until sleeper) {
	defer close(r.done)
	defer r.stopper.abort()
	r.log.Info("crawl started")
	timer := time.NewTimer(0)
	for !isClosed(r.stopper.stopping) {
		wake, err := r.advance()
		r.stopper.onError(err)
		r.stopper.onError(r.commitIfIdle(wake))
		timer.Stop()
		if !wake.IsZero() {
			timer.Reset(until(wake, r.idle()))
		}
		r.planSleep(wake)
		r.wait(timer.C, r.turns, r.stopper.stopping)
	}
	r.dispatcher.withdraw()
	r.idleFor = nil
	r.learner.endPass()
	for !r.idle() {
		r.wait(nil, nil, nil)
	}
	r.finish()
}

// wait takes in the next thing that happens.
func (r *run) wait(timer <-chan time.Time, turns <-chan func(), stopping <-chan struct{}) {
	visits := r.dispatcher.visits
	if r.pipeline.Full() { // their pages then go on counting against the memory for large ones
		visits = nil
	}
	select {
	case v := <-visits:
		r.stopper.onError(r.receive(v))
	case capture := <-r.nextCapture():
		r.stopper.onError(r.takeCapture(capture))
	case <-r.nextReading():
		r.stopper.onError(r.takeReading())
	case <-r.pipeline.Ready():
		r.stopper.onError(r.pipeline.Collect())
	case turn := <-turns:
		r.stopper.onError(r.pipeline.Drain())
		turn()
	case <-r.learner.done:
		r.learner.endPass()
	case <-r.idleFor:
		r.stopper.onError(r.sleep())
	case <-r.frontier.Woken():
	case <-timer:
	case <-stopping:
	}
}

func (r *run) idle() bool {
	return r.dispatcher.underWay == 0 && r.importer.idle() && r.pipeline.Empty()
}

// commitIfIdle spares the latest changes their wait for others, if none can come in time.
func (r *run) commitIfIdle(wake time.Time) error {
	if r.idle() && (wake.IsZero() || wake.Sub(r.db.Now()) > pipeline.CommitWait) {
		return r.session.Commit()
	}
	return nil
}

// advance does what can be done without waiting, and says when there will be more.
// The zero time means once something under way has ended.
func (r *run) advance() (wake time.Time, err error) {
	if r.importer != nil {
		return time.Time{}, r.advanceImport()
	}
	now, deadline := r.db.Now(), r.budget.deadline()
	if why := r.budget.outOfTime(now); why != "" {
		if !r.hasLearnt() {
			return time.Time{}, nil
		}
		r.stopper.begin(ending{state: finished, detail: why}, stopGrace)
		return now, nil
	}
	if why := r.budget.exhausted(r.pipeline.Delivered()); why != "" {
		r.finishIfIdle(why)
		return deadline, nil
	}
	if r.feeder.review.after != store.NoReview {
		if err := r.wakePlugins(); err != nil {
			return now, err
		}
	}
	if err := cmp.Or(r.feeder.addReview(), r.learnIfDue()); err != nil {
		return now, err
	}
	wake, err = r.lease(now)
	if err == nil && r.frontier.Empty() && !r.budget.limits.GetWatch() {
		r.finishIfIdle("the frontier is spent")
	}
	if wake.IsZero() || !deadline.IsZero() && deadline.Before(wake) {
		wake = deadline
	}
	return wake, err
}

func (r *run) finishIfIdle(why string) {
	if r.idle() && r.hasLearnt() {
		r.stopper.begin(ending{state: finished, detail: why}, stopGrace)
	}
}

func (r *run) hasRoom() bool {
	return len(r.feeder.leased) < r.concurrency() && !r.pipeline.Full() &&
		r.budget.exhausted(r.pipeline.Delivered()) == ""
}

// lease hands out URLs while there is room, and says when the frontier may have more.
func (r *run) lease(now time.Time) (time.Time, error) {
	for r.hasRoom() {
		lease, wake, err := r.frontier.Next(now)
		if lease == nil {
			return wake, err
		}
		if err := r.wakePlugins(); err != nil {
			r.dispatcher.giveBack(lease)
			return now, errors.Join(err, r.feeder.endLease(lease, nil))
		}
		r.feeder.leased[lease.Entry.ID] = true
		if lease.Refusal.Refused() {
			if err := r.feeder.addRefusal(lease); err != nil {
				return now, err
			}
			continue
		}
		if !lease.Robots {
			r.budget.reserved++
		}
		r.dispatcher.start(r.stopper.ctx, lease)
	}
	return time.Time{}, nil
}

func (r *run) receive(v visit) error {
	r.dispatcher.take(v)
	r.seedFailures.note(v, r.stopper.ctx.Err() != nil)
	unclaimed := errors.Is(v.err, job.ErrUnclaimed)
	if !v.lease.Robots {
		r.budget.reserved--
		if !unclaimed && (v.err != nil || !v.result.Unsent) {
			r.budget.requests++
		}
	}
	switch {
	case unclaimed || errors.Is(v.err, job.ErrLost):
		return r.feeder.endLease(v.lease, nil)
	case v.err != nil || r.stopper.ctx.Err() != nil:
		return errors.Join(v.err, r.feeder.endLease(v.lease, nil))
	case v.lease.Robots:
		return r.feeder.endLease(v.lease, v.result.Answer)
	default:
		return r.feeder.addResult(v.lease, v.result)
	}
}

// finish stores how the run ended.
func (r *run) finish() {
	r.frontier.Close()
	end := r.stopper.end
	ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	if err := r.pipeline.SaveScorer(ctx); err != nil && end.state == finished {
		end = endingAfter(err)
	}
	r.pipeline.Close()
	r.plugins.Close()

	switch {
	case r.importer == nil && end.state == finished:
		end = diagnose(r.db, r.record.ID, r.seedFailures, end)
	case r.importer != nil && end.state == running: // only its client can take it up again
		end = importCutOff()
	}
	spent := r.budget.spent(r.db.Now())
	retry := end.cause != nil && r.budget.limits.GetWatch() && r.importer == nil
	err := r.db.Update(func(t *store.Tx) {
		t.SetSpent(r.record.ID, spent.Requests, spent.Elapsed)
		if !retry { // a watch stays running in the store, so that the next coordinator takes it up too
			t.SetState(r.record.ID, end.state, end.detail)
		}
	})
	if retry || err != nil {
		r.onFault(end, retry)
	}
	r.log.Info("crawl stopped",
		"state", end.state.String(), "detail", end.detail, "pages", spent.Requests, "articles", r.pipeline.Delivered())
}
