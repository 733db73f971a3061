package crawl

import (
	"time"

	"github.com/furrow/furrow/server/internal/store"
)

// idleAfter is how long a run has nothing to do, with as long again ahead, before its plugins are stopped.
// They take a few hundredths of a second to start again, and tens of megabytes to keep.
const idleAfter = 3 * time.Second

// planSleep is called whenever the loop is about to wait. wake is zero if nothing is planned.
func (r *run) planSleep(wake time.Time) {
	isFarOff := wake.IsZero() || wake.Sub(r.db.Now()) > 2*idleAfter
	switch {
	case !r.idle() || r.learner.done != nil:
		r.idleFor = nil
	case r.idleFor == nil && isFarOff && r.plugins.Awake():
		r.idleFor = time.After(idleAfter)
	}
}

func (r *run) sleep() error {
	r.idleFor = nil
	if err := r.pipeline.SaveScorer(r.stopper.ctx); err != nil {
		return err
	}
	r.plugins.Sleep()
	return nil
}

// wakePlugins starts the plugins of a run that began without them, and takes in what they say of themselves and of
// the topic. It must come before the run's first work, and does nothing afterwards.
func (r *run) wakePlugins() error {
	if !r.dormant {
		return nil
	}
	ctx := r.stopper.asked
	if err := r.pluginStarts.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.pluginStarts.Release(1)
	if err := r.plugins.Wake(ctx); err != nil {
		return err
	}
	r.dormant = false
	r.configure(r.dispatcher.rules)
	r.record.Plugins = r.plugins.Infos(nil)
	return r.db.Update(func(t *store.Tx) { t.SetPlugins(r.record.ID, r.record.Plugins) })
}
