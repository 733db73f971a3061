package render

import (
	"context"
	"time"
)

// Quiet is counted in polls. Each takes a turn of the page's own event loop,
// so a busy machine, on which the page is slow too, waits longer.
const (
	pollInterval = 40 * time.Millisecond

	briefQuiet = 1  // after a scroll that has further to go
	stepQuiet  = 6  // after a click
	firstQuiet = 10 // after loading
	shellQuiet = 50 // after loading, while the page is empty and may be waiting on a timer

	// animationPolls is how long changes count while nothing loads. After that they are an animation.
	animationPolls = 60
	shellText      = 100
	idleTimeout    = 10 * time.Second
)

type pageStatus struct {
	Digest, Text int
	Parsed, Left bool
}

// waitIdle waits until nothing has loaded or changed for so many polls. Running out of time is no error.
func (t *tab) waitIdle(polls int) error {
	limit := time.Now().Add(idleTimeout)
	var last pageStatus
	for quiet, idle := 0, 0; ; {
		now, err := evaluate[pageStatus](t, pollScript)
		if err != nil {
			return err
		}
		quiet, idle = quiet+1, idle+1
		if t.relay.busy() || !now.Parsed {
			quiet, idle = 0, 0
		} else if now.Digest != last.Digest && idle < animationPolls {
			quiet = 0
		}
		last = now

		empty := polls == firstQuiet && now.Text < shellText && !now.Left
		switch {
		case t.outOfTime():
			return nil
		case empty && quiet < shellQuiet:
			// Slow scripts get all the time there is, as there is nothing to show without them.
		case quiet >= polls, time.Now().After(limit):
			return nil
		}
		select {
		case <-time.After(pollInterval):
		case <-t.ctx.Done():
			return context.Cause(t.ctx)
		}
	}
}
