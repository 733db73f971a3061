package engine

import (
	"time"

	"github.com/furrow/furrow/server/internal/plugin/pluginset"
)

// idleAfter is how long an engine has nothing to do, with as long again ahead, before its plugins are stopped.
// They take a few hundredths of a second to start again, and tens of megabytes to keep.
const idleAfter = 3 * time.Second

// planSleep is called whenever the loop is about to wait. wake is zero if nothing is planned.
func (e *Engine) planSleep(wake time.Time) {
	isFarOff := wake.IsZero() || wake.Sub(e.shared.db.Now()) > 2*idleAfter
	switch {
	case !e.idle() || e.isLearning():
		e.idleFor = nil
	case e.idleFor == nil && isFarOff && e.state.Plugins().Awake():
		e.idleFor = time.After(idleAfter)
	}
}

// wakePlugins must come before any work, since a crawl that is resumed at start-up has no plugins until it has some.
func (e *Engine) wakePlugins() error {
	if e.state.Plugins().Complete() {
		return nil
	}
	ctx := e.stopper.asked
	if err := e.shared.pluginStarts.Acquire(ctx, 1); err != nil {
		return err
	}
	defer e.shared.pluginStarts.Release(1)
	return e.state.Wake(ctx, pluginset.All)
}
