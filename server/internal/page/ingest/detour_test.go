package ingest_test

import (
	"net/http"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
)

// planned lists those of the URLs that have a visit to come.
func planned(c *Crawl, refs ...string) (due []string) {
	for _, ref := range refs {
		if visits := Must(c.Session.Revisit(c.Find(ref).ID)); visits != nil && !visits.DueAt.IsZero() {
			due = append(due, ref)
		}
	}
	return due
}

func movedTo(ref string) Page {
	return Redirect(ref).With(func(r *job.Result) { r.Status = http.StatusMovedPermanently })
}

func TestASeedIsAskedForAgainAfterATemporaryRedirect(t *testing.T) {
	for name, watch := range map[string]bool{"a watch": true, "a crawl that ends": false} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), &settings{Watch: &watch})
			c.Run(Web{"/": Redirect("/sorry"), "/sorry": movedTo("/sorry/"), "/sorry/": Listing()})
			wantList(t, "during the detour", planned(c, "/", "/sorry", "/sorry/"), "/", "/sorry/")

			c.Now = c.Now.Add(time.Hour)
			c.Visit("/", Status(503))
			c.Run(Web{"/": Listing("/a"), "/a": Article("a")})
			fates{"/a": reason.Delivered}.check(t, c)
			wantList(t, "after it", planned(c, "/", "/sorry", "/sorry/"), "/")
		})
	}
}

func TestASeedThatHasMovedForGoodIsWatchedAtItsNewURL(t *testing.T) {
	c := New(Open(t), &settings{Watch: new(true)})
	c.Run(Web{"/": movedTo("/news"), "/news": Listing()})
	wantList(t, "watched", planned(c, "/", "/news"), "/news")
}

func TestOnlyTheLatestTargetOfASeedIsWatched(t *testing.T) {
	c := New(Open(t), &settings{Watch: new(true)})
	c.Run(Web{"/": Redirect("/monday"), "*": Listing()})
	for _, day := range []string{"/tuesday", "/monday"} {
		c.Visit("/", Redirect(day))
		c.Run(Web{"*": Listing()})
		wantList(t, "watched", planned(c, "/", "/monday", "/tuesday"), "/", day)
	}
}

func TestAWatchedSeedsDetourLeavesTheScopeWithIt(t *testing.T) {
	const status = "http://status.test/"
	c := New(Open(t), &settings{Watch: new(true)})
	c.Visit("/", Listing())
	c.Visit("/", Redirect(status))
	c.Visit(status, Listing())
	wantList(t, "during the detour", planned(c, "/", status), "/", status)
	c.Visit("/", Listing(status+"history"))
	wantList(t, "after it", planned(c, "/", status), "/")
	c.Run(Web{})
	fates{status + "history": reason.OutOfScope}.check(t, c)
	if got := Must(c.Session.Site("status.test")).Status; got != furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE {
		t.Errorf("the other site is left as %v", got)
	}
}

func TestAWatchLooksAgainAtAStoryThatADetourHid(t *testing.T) {
	c := New(Open(t), &settings{Watch: new(true)})
	c.Run(Web{
		"/": Listing("/hidden", "/short"), "/hidden": Redirect("/sorry"), "/sorry": Listing(),
		"/short": Redirect("/long"), "/long": Article("long"),
	})
	wantList(t, "looks", planned(c, "/hidden", "/short"), "/hidden")
	c.Visit("/hidden", Article("hidden"))
	fates{"/hidden": reason.Delivered}.check(t, c)
}

func TestABotChallengeIsRetriedAndShowsInTheSitesHealth(t *testing.T) {
	challenge := Status(202).With(func(r *job.Result) { r.Reason, r.Challenged = reason.BotChallenge, true })
	c := New(Open(t), &settings{Watch: new(true)})
	health := func() furrowv1.SourceHealth { return Must(c.Session.Site("farm.test")).Health }
	wantList(t, "requests", c.Run(Web{"/": Listing("/a"), "/a": challenge}), "/", "/a", "/a", "/a")
	fates{"/a": reason.BotChallenge}.check(t, c)
	wantList(t, "later tries", planned(c, "/a"), "/a")
	c.Visit("/", Listing("/a", "/b"))
	if health() != furrowv1.SourceHealth_SOURCE_HEALTH_FAILING {
		t.Errorf("while only its front page can be read, the site is %v", health())
	}
	c.Visit("/b", Article("b"))
	if health() != furrowv1.SourceHealth_SOURCE_HEALTH_HEALTHY {
		t.Errorf("once a story has been read, the site is %v", health())
	}
}
