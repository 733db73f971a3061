package forward

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

const (
	// The pause before another try doubles from the first to the longest.
	firstPause   = 250 * time.Millisecond
	longestPause = time.Minute
	// longestRetryAfter keeps a destination's mistake from silencing a forwarder for days.
	longestRetryAfter = time.Hour
	attemptTimeout    = 30 * time.Second
	// publishTimeout is for brokers. It is short, since one that has died says nothing and they drop a repeat.
	publishTimeout = 5 * time.Second
	// stopGrace lets an attempt finish after Ctrl-C, so that a restart does not send its event again.
	stopGrace = 3 * time.Second
)

// busyError is a failure with the time that the destination asked to be left alone for.
type busyError struct {
	error
	wait time.Duration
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
	if busy, ok := errors.AsType[*busyError](err); ok {
		pause = max(pause, min(busy.wait, longestRetryAfter))
	}
	return pause
}
