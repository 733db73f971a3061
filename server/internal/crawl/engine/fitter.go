package engine

import (
	"context"
	"errors"

	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
)

// fitter remembers when the topic was fitted. The zero value is ready for use.
type fitter struct {
	task
	// tried and triedAtEnd are the numbers of articles at the latest fits, so that one that fails is not repeated.
	tried, triedAtEnd int64
	// lookAt is the number of requests before which no fit can be due.
	lookAt int64
	// checkedModel is true once it is known that the classifier has a model, or needs none.
	checkedModel bool
}

// isLearning reports whether a fit or a round of the teacher is under way.
func (e *Engine) isLearning() bool { return e.fitter.busy() || e.teaching.busy() }

// fitIfDue starts a fit if the articles have grown enough, or if there are marks that the classifier has not seen.
func (e *Engine) fitIfDue() error {
	f, slot := &e.fitter, e.state.Plugins()[pluginset.Classifier]
	if slot == nil || f.busy() || e.budget.requests < f.lookAt {
		return nil
	}
	classifier := slot.Process()
	if f.checkedModel && !classifier.Topic.GetLearns() {
		return nil
	}
	articles, err := rejudge.CountArticles(e.state.Session())
	if err != nil {
		return err
	}
	due := rejudge.NextFit(max(f.tried, rejudge.ModelOf(e.state.Revision(), classifier).GetArticles()))
	f.lookAt = e.budget.requests + due - articles
	isDue := classifier.Topic.GetLearns() && articles >= due
	if !f.checkedModel && !isDue {
		isDue, err = rejudge.LacksModel(e.shared.db.Committed(e.state.Record().ID), e.state.Revision(), classifier)
	}
	f.checkedModel = true
	if !isDue {
		return err
	}
	f.tried = articles
	return e.startFit(rejudge.MidCrawl)
}

// fitAtEnd starts the last fit of a run, if one is needed.
func (e *Engine) fitAtEnd() error {
	f, classifier := &e.fitter, e.state.Plugins()[pluginset.Classifier].Process()
	if e.isLearning() || !classifier.Topic.GetLearns() {
		return nil
	}
	fitted := f.triedAtEnd
	if model := rejudge.ModelOf(e.state.Revision(), classifier); model.GetFinal() {
		fitted = max(fitted, model.GetArticles())
	}
	articles, err := rejudge.CountArticles(e.state.Session())
	if err != nil || articles < rejudge.NextEndFit(fitted) {
		return err
	}
	f.tried, f.triedAtEnd = articles, articles
	return e.startFit(rejudge.Final)
}

func (e *Engine) startFit(occasion rejudge.Occasion) error {
	pass, err := e.newPass()
	if err != nil {
		return err
	}
	e.fitter.start(func(ctx context.Context) {
		err := pass.Learn(ctx, occasion)
		if err != nil && ctx.Err() == nil && !errors.Is(err, rejudge.ErrSuperseded) {
			e.log.Warn("the topic stays as it was", "cause", err)
		}
	})
	return nil
}

// newPass commits, since a pass reads only what is committed.
func (e *Engine) newPass() (*rejudge.Pass, error) {
	return &rejudge.Pass{
		DB:       e.shared.db,
		CrawlID:  e.state.Record().ID,
		Settings: e.state.Settings(),
		Revision: e.state.Revision(),
		Plugins:  *e.state.Plugins(),
		Turn: func(ctx context.Context, work func(*state.State) error) error {
			_, err := e.Turn(ctx, work) // the run waits for its passes, so the turn is always taken
			return err
		},
	}, e.state.Session().Commit()
}
