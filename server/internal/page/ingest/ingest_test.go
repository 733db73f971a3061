package ingest_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
)

type settings = furrowv1.CrawlSettings

// fates gives the reasons of URLs by their short names.
type fates map[string]reason.Reason

func (want fates) check(t *testing.T, c *Crawl) {
	t.Helper()
	for _, ref := range slices.Sorted(maps.Keys(want)) {
		got, detail := reason.None, ""
		if u := c.Find(ref); u != nil {
			got, detail = u.Reason, u.Detail
		}
		if got != want[ref] {
			t.Errorf("%s: got %v (%s), want %v", ref, got, detail, want[ref])
		}
	}
}

func wantList(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func dated(page Page, day string) Page {
	return page.With(func(r *job.Result) { r.Story.Published = Must(time.Parse(time.DateOnly, day)) })
}

func since(day string) *timestamppb.Timestamp {
	return timestamppb.New(Must(time.Parse(time.DateOnly, day)))
}

func TestTheReasonsThatURLsGet(t *testing.T) {
	nofollow := func(r *job.Result) { r.Links[0].Nofollow, r.NoFollow = true, true }
	for name, test := range map[string]struct {
		settings *settings
		web      Web
		want     fates
	}{
		"verdicts": {
			web:  Web{"/": Listing("/a", "/b", "/c", "/d"), "/a": Article("a"), "/b": OffTopic("b"), "/c": Article("a")},
			want: fates{"/": reason.NotArticle, "/a": reason.Delivered, "/b": reason.OffTopic, "/c": reason.Duplicate, "/d": reason.HTTPError},
		},
		"a rejected copy hides nothing": {
			web:  Web{"/": Listing("/a", "/b"), "/a": OffTopic("a"), "/b": Article("a")},
			want: fates{"/a": reason.OffTopic, "/b": reason.Delivered},
		},
		"too old": {
			settings: &settings{Since: since("2026-03-01")},
			web:      Web{"/": Listing("/a", "/b"), "/a": dated(Article("a"), "2026-02-28"), "/b": dated(Article("b"), "2026-03-01")},
			want:     fates{"/a": reason.TooOld, "/b": reason.Delivered},
		},
		"a site's budget": {
			settings: &settings{MaxArticlesPerSite: new(int64(1))},
			web:      Web{"/": Listing("/a", "/b"), "/a": Article("a"), "/b": Article("b")},
			want:     fates{"/a": reason.Delivered, "/b": reason.SiteBudget},
		},
		"scope and patterns": {
			settings: &settings{Exclude: []string{"shop"}},
			web:      Web{"/": Listing("http://other.test/", "http://www.farm.test/", "/shop"), "*": Listing()},
			want:     fates{"http://other.test/": reason.OutOfScope, "http://www.farm.test/": reason.NotArticle, "/shop": reason.Excluded},
		},
		"nofollow holds until another link comes": {
			web:  Web{"/": Listing("/a", "/list").With(nofollow), "/list": Listing("/b", "/a").With(nofollow), "/a": Article("a")},
			want: fates{"/a": reason.Delivered, "/b": reason.NoFollow},
		},
		"depth": {
			settings: &settings{MaxDepth: new(int32(1))},
			web:      Web{"/": Listing("/a"), "/a": Article("a", "/b")},
			want:     fates{"/a": reason.Delivered, "/b": reason.TooDeep},
		},
		"a feed adds no depth": {
			settings: &settings{MaxDepth: new(int32(1))},
			web:      Web{"/": Listing("/rss"), "/rss": Feed("/a"), "/a": Article("a")},
			want:     fates{"/rss": reason.Feed, "/a": reason.Delivered},
		},
		"a hard focus": {
			settings: &settings{Focus: furrowv1.Focus_FOCUS_HARD},
			web:      Web{"/": Listing("/a", "/b"), "/a": OffTopic("a", "/c", "/d"), "/b": Article("b", "/d"), "/d": Article("d")},
			want:     fates{"/c": reason.OutOfFocus, "/d": reason.Delivered},
		},
		"a redirect meets the rules": {
			web:  Web{"/": Listing("/a", "/b"), "/a": Redirect("/c"), "/b": Redirect("http://other.test/"), "/c": Article("c")},
			want: fates{"/a": reason.Redirected, "/c": reason.Delivered, "http://other.test/": reason.OutOfScope},
		},
		"a seed that has moved widens the scope": {
			web:  Web{"/": Redirect("http://new.test/"), "http://new.test/": Listing("/a"), "http://new.test/a": Article("a")},
			want: fates{"http://new.test/a": reason.Delivered},
		},
		"a loop of redirects": {
			web:  Web{"/": Listing("/a"), "/a": Redirect("/b"), "/b": Redirect("/a")},
			want: fates{"/a": reason.Redirected, "/b": reason.BadRedirect},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), test.settings)
			c.Run(test.web)
			test.want.check(t, c)
		})
	}
}

func TestAFailureIsTriedThreeTimes(t *testing.T) {
	c := New(Open(t), nil)
	wantList(t, "requests", c.Run(Web{"/": Status(503)}), "/", "/", "/")
	fates{"/": reason.ServerError}.check(t, c)
}

func TestARedirectKeepsItsTargetAndPassesOnItsEvidence(t *testing.T) {
	c := New(Open(t), nil)
	c.Visit("/", Listing("/old").With(func(r *job.Result) { r.Links[0].Anchor = "Wheat" }))
	c.Visit("/old", Redirect("/new?utm_source=x"))
	if got := c.Find("/old").RedirectsTo; got != URL("/new") {
		t.Errorf("it redirects to %v", got)
	}
	target := c.Find("/new").Candidate
	wantList(t, "chain", target.GetRedirects(), Home+"/old", Home+"/new?utm_source=x")
	if target.GetDepth() != 1 || target.GetSightings()[0].GetAnchor() != "Wheat" {
		t.Errorf("the target is %v", target)
	}
}

func TestAChainOfRedirectsEnds(t *testing.T) {
	web := Web{"/": Listing("/r/a")}
	for letter := 'a'; letter < 'z'; letter++ {
		web[fmt.Sprintf("/r/%c", letter)] = Redirect(fmt.Sprintf("/r/%c", letter+1))
	}
	c := New(Open(t), nil)
	c.Run(web)
	fates{"/r/j": reason.Redirected, "/r/k": reason.BadRedirect, "/r/l": reason.None}.check(t, c)
}

func TestAShorterWayReopensWhatLayTooDeep(t *testing.T) {
	c := New(Open(t), &settings{MaxDepth: new(int32(3))})
	c.Visit("/", Listing("/long", "/short"))
	c.Visit("/long", Listing("/longer"))
	c.Visit("/longer", Listing("/hub"))
	c.Visit("/hub", Listing("/a"))
	fates{"/a": reason.TooDeep}.check(t, c)
	c.Visit("/short", Listing("/hub"))
	fates{"/a": reason.Waiting}.check(t, c)
}

func TestAnArticleBeyondTheBudgetGoesOnWaiting(t *testing.T) {
	c := New(Open(t), &settings{MaxArticles: new(int64(1))})
	c.Visit("/", Listing("/a", "/b"))
	c.Visit("/a", Article("a"))
	c.Visit("/b", Article("b"))
	fates{"/a": reason.Delivered, "/b": reason.Waiting}.check(t, c)
}

func TestDecidingChangesNothing(t *testing.T) {
	c := New(Open(t), nil)
	c.Visit("/", Listing("/a", "/b"))
	before := snapshot(c)
	visit := c.VisitOf(c.Find("/a"), Article("a", "/b", "/c"))
	for range 2 {
		change := Must(c.Page(visit))
		if change.Page.Reason != reason.Delivered || len(change.URLs) != 2 || change.URLs[0].Candidate.GetInlinks() != 2 {
			t.Errorf("got %v with %v", change.Page.Reason, change.URLs)
		}
	}
	wantList(t, "the store", snapshot(c), before...)
}

func TestAPageThatTheScorerFailsOnLeavesOnlyItsReason(t *testing.T) {
	c := New(Open(t), nil)
	change := c.Take(c.Rejected(c.VisitOf(c.Find("/"), Article("a", "/b")), errors.New("it crashed")))
	fates{"/": reason.PluginFailed, "/b": reason.None}.check(t, c)
	if change.Page.Outcome != nil || !strings.Contains(c.Find("/").Detail, "it crashed") {
		t.Errorf("got the outcome %v and the detail %q", change.Page.Outcome, c.Find("/").Detail)
	}
	wantList(t, "events", c.Events())
}

func TestAReviewHoldsUnfetchedURLsAgainstNewRules(t *testing.T) {
	c := New(Open(t), &settings{Exclude: []string{"/a"}})
	c.Visit("/", Listing("/a", "/b", "/b2"))
	c.Visit("/b2", Article("b"))
	c.Configure(&settings{Exclude: []string{"/b"}})
	change := c.Take(c.Recheck(0))
	fates{"/a": reason.Waiting, "/b": reason.Excluded, "/b2": reason.Delivered}.check(t, c)
	if len(change.Unranked) != 1 {
		t.Errorf("%d URLs are to be ranked", len(change.Unranked))
	}
}
