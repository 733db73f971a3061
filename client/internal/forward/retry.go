package forward

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	// The pause before another try doubles from the first to the longest.
	firstPause   = 250 * time.Millisecond
	longestPause = time.Minute
	// longestRetryAfter keeps a destination's mistake from silencing a forwarder for days.
	longestRetryAfter = time.Hour
	// webhookRetries is for an answer that looks final, in a run without Follow.
	webhookRetries = 3
	attemptTimeout = 30 * time.Second
	// publishTimeout is for brokers. It is short, since one that has died says nothing and they drop a repeat.
	publishTimeout = 5 * time.Second
	// stopGrace lets an attempt finish after Ctrl-C, so that a restart does not send its event again.
	stopGrace = 3 * time.Second
)

// retry repeats a call to the destination for as long as that may pass. Its error is free of secrets.
func (f *Forwarder) retry(ctx context.Context, call func(context.Context) error) error {
	for failures := 0; ctx.Err() == nil; failures++ {
		err := attempt(ctx, call)
		if hook, ok := errors.AsType[*webhookError](err); ok && f.givesUp(hook, failures) {
			err = hook.verdict()
		}
		switch {
		case err == nil:
			if failures > 0 {
				f.log("%s is back", f.target)
			}
			f.fault = nil
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errRefused) || errors.Is(err, errSetUp):
			return &redactedError{text: f.target.String() + " " + f.target.redact(err.Error()), cause: err}
		}
		f.fault = err
		f.report(ctx, err, false)
		pause := pauseAfter(failures, err)
		f.log("%s failed: %s; trying again in %s", f.target, f.target.redact(err.Error()), pause)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// givesUp follows Standard Webhooks, by which only a 410 is final: during a deploy, a proxy may answer anything.
// A run without Follow soon ends instead, so that a mistake shows, and the next run is its retry.
func (f *Forwarder) givesUp(failure *webhookError, earlier int) bool {
	return failure.status == http.StatusGone ||
		f.Rejects != "" && errors.Is(failure.verdict(), errRefused) ||
		!f.Follow && earlier >= webhookRetries
}

func attempt(ctx context.Context, call func(context.Context) error) error {
	lasting, stop := withGrace(ctx)
	defer stop()
	limited, cancel := context.WithTimeout(lasting, attemptTimeout)
	defer cancel()
	return call(limited)
}

// withGrace gives a context that outlasts another by stopGrace.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })
	return lasting, func() {
		stop()
		cancel()
	}
}

// pauseAfter is how long to wait after an error that followed so many others.
func pauseAfter(failures int, err error) time.Duration {
	pause := min(firstPause<<min(failures, 16), longestPause)
	pause = (pause - rand.N(pause/4)).Round(10 * time.Millisecond)
	if busy, ok := errors.AsType[*webhookError](err); ok {
		pause = max(pause, min(busy.wait, longestRetryAfter))
	}
	return pause
}
