package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/store"
)

// restAfterFailure is how long a crawl that goes on leaves a failing teacher alone.
const restAfterFailure = time.Minute

// teaching has a language model mark articles, in rounds beside the loop. While a round is under way,
// its goroutine owns all but the task. The zero value is ready for use.
type teaching struct {
	task
	// lookedAt is the number of requests at the last look, since only a request can make a round due.
	lookedAt int64
	// unanswered holds the URLs that are not worth asking about again.
	unanswered map[string]bool
	restUntil  time.Time
	// over is true once the run is ending and no more answers are to be had.
	over bool
}

// askIfDue starts a round if there is a teacher, and the crawl has grown enough or is ending.
func (e *Engine) askIfDue(occasion rejudge.Occasion) error {
	t, now, ending := &e.teaching, e.shared.db.Now(), occasion == rejudge.Final
	if e.shared.Teacher == nil || e.isLearning() || !e.state.Plugins().Complete() {
		return nil
	}
	if ending && t.over || !ending && (t.lookedAt == e.budget.requests || now.Before(t.restUntil)) {
		return nil
	}
	t.lookedAt = e.budget.requests
	articles, err := rejudge.CountArticles(e.state.Session())
	so := e.state.Teaching()
	count := rejudge.QuestionsDue(so, articles, now, ending)
	if err != nil || count == 0 || so.Topic == "" {
		return err
	}
	pass, err := e.newPass()
	if err != nil {
		return err
	}
	if t.unanswered == nil {
		t.unanswered = map[string]bool{}
	}
	questions := rejudge.Questions{Teacher: e.shared.Teacher, Topic: so.Topic, Count: count, Unanswered: t.unanswered}
	t.start(func(ctx context.Context) { e.teach(ctx, pass, questions, so, articles, occasion) })
	return nil
}

// teach is one round, for a crawl that has judged a number of articles. It stores how it went.
func (e *Engine) teach(
	ctx context.Context, pass *rejudge.Pass, questions rejudge.Questions, so store.Teaching, articles int64,
	occasion rejudge.Occasion,
) {
	marks, calls, failure := pass.Ask(ctx, questions)
	so.Calls += calls
	so.Failure = ""
	if !marks.Empty() {
		failure = cmp.Or(pass.Mark(ctx, marks, occasion), pass.Teach(ctx), failure)
	}
	if failure != nil {
		so.Failure = failure.Error()
		e.teaching.restUntil = e.shared.db.Now().Add(restAfterFailure)
	}
	if calls > 0 || failure == nil { // or else the round is still owed
		so.Articles, so.AskedAt = articles, e.shared.db.Now()
	}
	err := pass.Turn(ctx, func(s *state.State) error { return s.SetTeaching(so) })
	e.teaching.over = occasion == rejudge.Final && (marks.Empty() || err != nil)
}
