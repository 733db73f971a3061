package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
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
	// checkedMarks is true once the run has taken up any marks that were cut off before it.
	checkedMarks bool
	// triedWordModel is true once a fit has been started because the word model has been installed.
	triedWordModel bool
	// waitingSince is when the first of the articles that may wait for a final fit was found, or zero.
	waitingSince time.Time
}

// isLearning reports whether a fit or a round of the teacher is under way.
func (e *Engine) isLearning() bool { return e.fitter.busy() || e.teaching.busy() }

// fitIfDue starts a fit if the articles have grown enough, or if there are marks that the classifier has not seen.
func (e *Engine) fitIfDue() error {
	f, slot := &e.fitter, e.state.Plugins()[pluginset.Classifier]
	if slot == nil || f.busy() {
		return nil
	}
	if !f.checkedMarks {
		f.checkedMarks = true
		if judging, err := e.state.Session().Judging(); err != nil || judging.Owed {
			return cmp.Or(err, e.startPass((*rejudge.Pass).Teach))
		}
	}
	if !f.triedWordModel && e.hasGainedWordModel() {
		f.triedWordModel = true
		return e.startFit(rejudge.Final)
	}
	if e.budget.requests < f.lookAt {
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
	fitted := max(f.tried, rejudge.ModelOf(e.state.Revision(), classifier).GetArticles())
	due := rejudge.NextFit(e.state.Settings(), fitted)
	f.lookAt = e.budget.requests + due - articles
	isDue := classifier.Topic.GetLearns() && articles >= due
	if !f.checkedModel && !isDue {
		isDue, err = rejudge.LacksModel(e.shared.db.Committed(e.state.Record().ID), e.state.Revision(), classifier)
	}
	if !f.checkedModel && articles > 0 && e.isTopicYoung() { // an earlier run may have left some waiting
		e.noteWaiting()
	}
	occasion := rejudge.MidCrawl
	if !f.checkedModel && rejudge.ModelOf(e.state.Revision(), classifier) == nil {
		occasion = rejudge.Final // the archive is as an earlier run left it, and this fit replaces that run's last
	}
	f.checkedModel = true
	if !isDue {
		return err
	}
	f.tried = articles
	return e.startFit(occasion)
}

// hasGainedWordModel is true if the latest fit missed the word model, and it has been installed since.
func (e *Engine) hasGainedWordModel() bool {
	if !slices.ContainsFunc(e.state.Revision().GetModel().GetLanguages(), (*furrowv1.TopicLanguage).GetNeedsWordModel) {
		return false
	}
	_, err := modelfiles.Find()
	return err == nil
}

// fitAtEnd starts the last fit of a run, if the articles have grown or some wait for it.
func (e *Engine) fitAtEnd() error {
	f, classifier := &e.fitter, e.state.Plugins()[pluginset.Classifier].Process()
	if e.isLearning() || !classifier.Topic.GetLearns() {
		return nil
	}
	fitted := f.triedAtEnd
	if model := rejudge.ModelOf(e.state.Revision(), classifier); model.GetFinal() {
		fitted = max(fitted, model.GetArticles())
	}
	if err := e.state.Session().Commit(); err != nil { // the count leaves out what is not committed
		return err
	}
	articles, err := rejudge.CountArticles(e.state.Session())
	if err != nil || articles < rejudge.NextEndFit(fitted) && f.waitingSince.IsZero() {
		return err
	}
	f.tried, f.triedAtEnd, f.waitingSince = articles, articles, time.Time{}
	return e.startFit(rejudge.Final)
}

func (e *Engine) startFit(occasion rejudge.Occasion) error {
	return e.startPass(func(pass *rejudge.Pass, ctx context.Context) error { return pass.Learn(ctx, occasion) })
}

func (e *Engine) startPass(learn func(*rejudge.Pass, context.Context) error) error {
	pass, err := e.newPass()
	if err != nil {
		return err
	}
	e.fitter.start(func(ctx context.Context) {
		err := learn(pass, ctx)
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
