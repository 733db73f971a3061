package crawl

import (
	"context"
	"errors"

	"github.com/furrow/furrow/server/internal/crawl/learning"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
)

// learner says when a run's topic is fitted. It belongs to the loop, and each pass has a goroutine of its own.
// The zero value looks at the crawl afresh.
type learner struct {
	// done is nil unless a pass is under way, and is closed at its end.
	done   chan struct{}
	cancel context.CancelFunc
	// tried and triedAtEnd are the numbers of articles at the latest passes, so that one that fails is not repeated.
	tried, triedAtEnd int64
	// lookAt is the number of requests before which no fit can be due.
	lookAt int64
	// hasLooked is true once marks without a model have been seen to.
	hasLooked bool
}

// learnIfDue starts a pass if the articles have grown enough.
func (r *run) learnIfDue() error {
	l := &r.learner
	if r.dormant || l.done != nil || r.budget.requests < l.lookAt {
		return nil
	}
	classifier := r.plugins[pluginset.Classifier].Process()
	if l.hasLooked && !classifier.Topic.GetLearns() {
		return nil
	}
	articles, err := learning.CountArticles(r.session)
	if err != nil {
		return err
	}
	due := learning.NextFit(max(l.tried, learning.ModelOf(r.dispatcher.revision, classifier).GetArticles()))
	l.lookAt = r.budget.requests + due - articles
	isDue := classifier.Topic.GetLearns() && articles >= due
	if !l.hasLooked && !isDue {
		isDue, err = learning.IsStale(r.db.Committed(r.record.ID), r.dispatcher.revision, classifier)
	}
	l.hasLooked = true
	if !isDue {
		return err
	}
	l.tried = articles
	return r.startPass(learning.Growth)
}

// hasLearnt starts the last pass of a run if one is needed, and reports whether the run may end.
func (r *run) hasLearnt() bool {
	if err := r.wakePlugins(); err != nil {
		r.stopper.onError(err)
		return false
	}
	l, classifier := &r.learner, r.plugins[pluginset.Classifier].Process()
	if l.done != nil || !classifier.Topic.GetLearns() {
		return l.done == nil
	}
	fitted := l.triedAtEnd
	if model := learning.ModelOf(r.dispatcher.revision, classifier); model.GetFinal() {
		fitted = max(fitted, model.GetArticles())
	}
	articles, err := learning.CountArticles(r.session)
	if err == nil && articles >= learning.NextEndFit(fitted) {
		l.tried, l.triedAtEnd = articles, articles
		err = r.startPass(learning.End)
	}
	r.stopper.onError(err)
	return l.done == nil
}

func (r *run) startPass(occasion learning.Occasion) error {
	if err := r.session.Commit(); err != nil { // a pass reads only what is committed
		return err
	}
	given, err := r.db.Settings(r.record.ID)
	if err != nil {
		return err
	}
	pass := &learning.Pass{
		DB: r.db, CrawlID: r.record.ID, Settings: given, Classifier: r.plugins[pluginset.Classifier],
		InTurn: func(ctx context.Context, work func(learning.Writer) error) error {
			_, err := r.takeTurn(ctx, func(r *run) error { return work(runningWriter{r}) })
			return err
		},
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	r.learner.done, r.learner.cancel = done, cancel
	go func() {
		defer close(done)
		_, err := pass.Run(ctx, occasion)
		if err != nil && ctx.Err() == nil && !errors.Is(err, learning.ErrSuperseded) {
			r.log.Warn("the topic stays as it was", "cause", err)
		}
	}()
	return nil
}

// endPass calls off the pass under way, if there is one, and waits for it.
func (l *learner) endPass() {
	if l.done != nil {
		l.cancel()
		<-l.done
		l.done = nil
	}
}
