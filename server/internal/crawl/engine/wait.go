package engine

import (
	"time"

	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
)

// What is delivered stays so, and early fits are often wrong. So while the topic is young, an article that is only
// doubtfully on topic is stored as rejected, and waits for a final fit.
const (
	// settledArticles is how many a fit must have had for the topic to be young no longer.
	settledArticles = 500
	// maxWait is for a watch, which never ends and may never come to rest.
	maxWait = 20 * time.Second
)

// isTopicYoung is false of keywords until their first fit is begun, since they are a fair guide by themselves.
func (e *Engine) isTopicYoung() bool {
	slot := e.state.Plugins()[pluginset.Classifier]
	if slot == nil || !slot.Process().Topic.GetLearns() {
		return false
	}
	model := rejudge.ModelOf(e.state.Revision(), slot.Process())
	if model == nil {
		return e.fitter.busy() || e.state.Settings().GetAbout() != ""
	}
	return !model.GetFinal() && model.GetArticles() < settledArticles
}

// noteWaiting is called whenever an article may have been left to wait.
func (e *Engine) noteWaiting() {
	if e.fitter.waitingSince.IsZero() {
		e.fitter.waitingSince = e.shared.db.Now()
	}
}

// endWait starts a final fit if articles have waited for one for at least so long.
func (e *Engine) endWait(least time.Duration) error {
	if since := e.fitter.waitingSince; since.IsZero() || e.shared.db.Now().Sub(since) < least {
		return nil
	}
	return e.fitAtEnd()
}
