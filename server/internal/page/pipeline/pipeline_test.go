package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func wantList(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStepsKeepTheirOrderAndEachOutcomeComesBeforeItsLinks(t *testing.T) {
	var refs []string
	for i := range queueLength + 10 {
		refs = append(refs, fmt.Sprintf("/%c%c", 'a'+i/26, 'a'+i%26))
	}
	r := seeded(t, refs...)
	for _, ref := range refs {
		check(t, r.add(ref, Article(ref, ref+"/more")))
	}
	if !r.Full() || r.Delivered() != int64(len(refs)) {
		t.Errorf("full is %v, with %d articles", r.Full(), r.Delivered())
	}
	check(t, r.Drain())
	wantList(t, r.ended, refs...)
	for i, ref := range refs[:50] {
		if got := r.Find(ref + "/more").Priority; got != float64(i+2)/100 {
			t.Errorf("the link of page %d has the priority %v", i+2, got)
		}
	}
}

func TestAHungScorerHoldsBackNoArticleThatIsReady(t *testing.T) {
	r := seeded(t, "/a", "/b")
	headline, arrival := barrier(t)
	committed := r.DB.NextEvent()
	check(t, r.add("/a", Article("a")))
	for !r.Empty() { // it is written, but not committed, and so shares no batch with the next
		<-r.Ready()
		check(t, r.Collect())
	}
	check(t, r.add("/b", Article(headline)))
	hung := arrival()
	<-committed
	if got := len(Must(r.DB.Changes(0, nil, 10)).Entries); got != 1 {
		t.Errorf("%d articles are on the stream", got)
	}
	check(t, hung.Close())
}

func TestTheStepsBehindAPageThatTheScorerFailsOnAreDecidedAgain(t *testing.T) {
	for _, order := range []string{"refuse", "crash"} {
		r := seeded(t, "/a", "/bad", "/copy")
		check(t, r.add("/a", Article("a")))
		check(t, r.add("/bad", Article(order, "/link")))
		check(t, r.add("/copy", func(at weburl.URL) *job.Result {
			result := Article(order, "/link")(at)
			result.Page.Headline = "harmless"
			return result
		}))
		check(t, r.Drain())
		wantList(t, r.ended, "/a", "/bad", "/copy")
		wantList(t, r.Events(), "NEW /a", "NEW /copy")
		if r.Find("/bad").Reason != reason.PluginFailed || r.Find("/link").ParentID != r.Find("/copy").ID {
			t.Errorf("%s: the page is %v, and its link %+v", order, r.Find("/bad").Reason, r.Find("/link"))
		}
		if got := r.points("/copy").GetPoints(); order == "crash" && got != 3 {
			t.Errorf("the new process knows %v outcomes, want 3", got)
		}
	}
}

func TestAFailureInABatchIsBlamedOnOnePageAndNoOutcomeIsLearntTwice(t *testing.T) {
	for _, order := range []string{"refuse", "crash"} {
		r := seeded(t, "/first", "/a", "/bad", "/b")
		headline, arrival := barrier(t)
		check(t, r.add("/first", Article(headline)))
		busy := arrival() // so that the next three go together
		for _, page := range [][2]string{{"/a", "a"}, {"/bad", order}, {"/b", "b"}} {
			check(t, r.add(page[0], Article(page[1])))
		}
		check(t, busy.Close())
		check(t, r.Drain())
		wantList(t, r.Events(), "NEW /first", "NEW /a", "NEW /b")
		if known := r.points("/a").GetPoints(); known != 3 || r.Find("/bad").Reason != reason.PluginFailed {
			t.Errorf("%s: the scorer knew %v outcomes of 3, and the page is %v", order, known, r.Find("/bad").Reason)
		}
	}
}

func TestAfterAnyOtherFailureNothingMoreIsWritten(t *testing.T) {
	r := seeded(t, "/a", "/b", "/c")
	headline, arrival := barrier(t)
	check(t, r.add("/a", Article(headline)))
	check(t, r.add("/b", Article("b")))
	hung := arrival()
	r.cancel()
	if err := errors.Join(r.Drain(), hung.Close()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := r.add("/c", Article("c")); !errors.Is(err, context.Canceled) {
		t.Errorf("a later step got %v", err)
	}
	wantList(t, r.ended, "-/a", "-/b", "-/c")
	if waiting := r.All(reason.Waiting); len(waiting) != 3 {
		t.Errorf("%d URLs are waiting", len(waiting))
	}
}

func TestANewScorerGetsTheSavedStateAndTheOutcomesSince(t *testing.T) {
	r := seeded(t, "/a", "/b", "/c")
	check(t, r.add("/a", Article("a")))
	check(t, r.Drain())
	check(t, r.SaveScorer(t.Context()))
	check(t, r.add("/b", Article("b")))
	check(t, r.Drain())

	next := newRig(t, r.Crawl)
	check(t, next.add("/c", Article("c")))
	check(t, next.Drain())
	if got := next.points("/c"); got.GetLabel() != "restored 2" || got.GetPoints() != 4 {
		t.Errorf("got %v", got)
	}
}

func TestARoundScoresWaitingLinksByAllThatWentBefore(t *testing.T) {
	r := seeded(t, "/a", "/b")
	check(t, r.add("/a", Article("a")))
	check(t, r.Add(Step{Round: &scoring.Round{}, Applied: func(*ingest.Change) error { return nil }}))
	check(t, r.Drain())
	if a, b := r.Find("/a").Priority, r.Find("/b").Priority; a != 0.01 || b != 0.02 {
		t.Errorf("the fetched page has the priority %v, and the waiting one %v", a, b)
	}
}
