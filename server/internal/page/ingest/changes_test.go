package ingest_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

func newWatch(t *testing.T) *Crawl {
	c := New(Open(t), &settings{Watch: new(true)})
	c.Visit("/", Listing("/rss"))
	return c
}

func dueAt(c *Crawl, ref string) time.Time {
	if visits := Must(c.Session.Revisit(c.Find(ref).ID)); visits != nil {
		return visits.DueAt
	}
	return time.Time{}
}

// stamped is a feed whose entries are at these versions.
func stamped(versions ...uint32) Page {
	return Feed(numbered(0, len(versions))...).With(func(r *job.Result) {
		r.Stamps = map[string]uint32{}
		for i, link := range r.Links {
			r.Stamps[link.Target.String()] = versions[i]
		}
	})
}

func noStory(kind furrowv1.PageKind) Page {
	return Listing().With(func(r *job.Result) { r.Page.Kind = kind })
}

func TestAStubThatGrowsIsDelivered(t *testing.T) {
	for name, stub := range map[string]Page{
		"off topic": OffTopic("x").With(func(r *job.Result) { r.Page.Text = "More follows." }),
		"too short": noStory(furrowv1.PageKind_PAGE_KIND_OTHER),
	} {
		c := newWatch(t)
		c.Visit("/", Listing("/stub", "/long"))
		c.Visit("/stub", stub)
		c.Visit("/long", OffTopic("y").With(func(r *job.Result) { r.Page.Text += Text("z") }))
		if dueAt(c, "/stub").IsZero() || !dueAt(c, "/long").IsZero() {
			t.Fatalf("%s: the stub is due %v, and the long story %v", name, dueAt(c, "/stub"), dueAt(c, "/long"))
		}
		c.Visit("/stub", stub)
		c.Visit("/stub", Article("a"))
		wantList(t, name, c.Events(), "NEW /stub")
		if dueAt(c, "/stub").IsZero() {
			t.Errorf("%s: the story is not watched for edits", name)
		}
	}
}

func TestAStubIsGivenUpAfterTwoLooks(t *testing.T) {
	c := newWatch(t)
	c.Visit("/", Listing("/stub"))
	for range 3 {
		c.Visit("/stub", noStory(furrowv1.PageKind_PAGE_KIND_OTHER))
	}
	if due := dueAt(c, "/stub"); !due.IsZero() {
		t.Errorf("it is due %v", due)
	}
}

func TestAChangedEntryIsACueToLookAgain(t *testing.T) {
	for name, test := range map[string]struct {
		versions []uint32
		cued     []string
	}{
		"nothing has changed":   {[]uint32{0, 0, 0, 0, 0, 0}, nil},
		"two have":              {[]uint32{1, 0, 0, 0, 0, 1, 0}, []string{"/n/0", "/n/5"}},
		"all have, as by clock": {[]uint32{1, 1, 1, 1, 1, 1}, nil},
	} {
		c := newWatch(t)
		c.Visit("/rss", stamped(0, 0, 0, 0, 0, 0))
		c.Run(Web{"*": noStory(furrowv1.PageKind_PAGE_KIND_LISTING)})
		c.Visit("/rss", stamped(test.versions...))
		cued := slices.DeleteFunc(numbered(0, 6), func(ref string) bool { return dueAt(c, ref).IsZero() })
		wantList(t, name, cued, test.cued...)
		if len(cued) > 0 {
			c.Visit(cued[0], Article("a"))
			wantList(t, "events", c.Events(), "NEW /n/0")
		}
	}
}

func TestAnOldEntryThatComesToTheTopOfASitemapIsACue(t *testing.T) {
	c := newWatch(t)
	sitemap := func(newest int) Page {
		return stamped(0, 0).With(func(r *job.Result) {
			r.Links[newest].PublishedAt = timestamppb.New(c.Now)
			delete(r.Stamps, r.Links[1-newest].Target.String())
		})
	}
	c.Visit("/rss", sitemap(0))
	c.Run(Web{"*": noStory(furrowv1.PageKind_PAGE_KIND_LISTING)})
	c.Now = c.Now.Add(time.Hour)
	c.Visit("/rss", sitemap(1))
	if dueAt(c, "/n/1").IsZero() || !dueAt(c, "/n/0").IsZero() {
		t.Errorf("they are due %v and %v", dueAt(c, "/n/0"), dueAt(c, "/n/1"))
	}
}

func TestAMovedPostIsAnUpdateOfTheSameArticle(t *testing.T) {
	edited := func(more string) Page {
		return Article("a").With(func(r *job.Result) {
			r.Page.Text += " " + more
			r.Story.Fingerprint = dedup.New("a", r.Page.GetText())
		})
	}
	movedTo := func(ref string) Page {
		return Redirect(ref).With(func(r *job.Result) { r.Status = http.StatusMovedPermanently })
	}
	for name, test := range map[string]struct {
		newFirst bool
		web      Web
		want     []string
	}{
		"the redirect is met first": {false, Web{"/old": movedTo("/new"), "/new": edited("More.")}, []string{"NEW 1 /new", "UPDATED 1 /new"}},
		"the new URL is met first":  {true, Web{"/old": movedTo("/new"), "/new": edited("More.")}, []string{"NEW 1 /new", "UPDATED 1 /new"}},
		"in two hops": {
			true, Web{"/old": movedTo("/hop"), "/hop": movedTo("/new"), "/new": edited("More.")}, []string{"NEW 1 /new", "UPDATED 1 /new"},
		},
		"rewritten, and met first": {
			true, Web{"/old": movedTo("/new"), "/new": edited(Text("b"))}, []string{"NEW 1 /new", "NEW 2 /new", "RETRACTED 2 /new", "UPDATED 1 /new"},
		},
		"to another story": {false, Web{"/old": movedTo("/new"), "/new": Article("b")}, []string{"NEW 1 /old", "NEW 2 /new"}},
		"for a while only": {false, Web{"/old": Redirect("/new"), "/new": edited("More.")}, []string{"NEW 1 /old"}},
	} {
		c := newWatch(t)
		c.Visit("/", Listing("/old"))
		c.Visit("/old", Article("a"))
		if test.newFirst {
			c.Visit("/", Listing("/new"))
			c.Run(test.web)
		}
		c.Visit("/old", test.web["/old"])
		c.Run(test.web)
		Must(0, c.Session.Commit())
		var events []string
		for _, e := range Must(c.DB.Changes(0, nil, 100)).Entries {
			events = append(events, fmt.Sprint(e.Kind.String()[len("EVENT_KIND_"):], " ", e.Article.GetId(), " ", e.Article.GetUrl()[len(Home):]))
		}
		wantList(t, name, events, test.want...)
		if len(test.want) > 1 && test.want[0] == "NEW 1 /new" {
			fates{"/old": reason.Redirected, "/new": reason.Delivered}.check(t, c)
			if Must(c.Session.ArticleAt(c.Find("/new").ID)).ID != 1 || dueAt(c, "/new").IsZero() || !dueAt(c, "/old").IsZero() {
				t.Errorf("%s: the article is not watched at its new URL alone", name)
			}
		}
	}
}

func TestAChangedDateIsAnUpdateUnlessItComesFromTheClock(t *testing.T) {
	const day = 24 * time.Hour
	for name, test := range map[string]struct {
		timeKnown bool
		age       time.Duration
		updated   bool
	}{
		"another time":      {true, 20 * day, true},
		"now":               {true, 0, false},
		"another day":       {false, 30 * day, true},
		"so many weeks ago": {false, 7 * day, false},
	} {
		c := newWatch(t)
		aged := func(age time.Duration) Page {
			return Article("a").With(func(r *job.Result) { r.Story.Published, r.Page.PublishedTimeKnown = c.Now.Add(-age), test.timeKnown })
		}
		c.Visit("/", Listing("/a"))
		c.Visit("/a", aged(7*day))
		c.Now = c.Now.Add(2 * day)
		c.Visit("/a", aged(test.age))
		if updated := len(c.Events()) == 2; updated != test.updated {
			t.Errorf("%s: got %v", name, c.Events())
		}
	}
}

func TestAPostBehindAPasswordIsRetractedAndOneBehindARobotCheckIsNot(t *testing.T) {
	for locked, want := range map[bool][]string{true: {"NEW /a", "RETRACTED /a"}, false: {"NEW /a"}} {
		c := newWatch(t)
		c.Visit("/", Listing("/a"))
		c.Visit("/a", Article("a"))
		for range 2 {
			c.Visit("/a", noStory(furrowv1.PageKind_PAGE_KIND_OTHER).With(func(r *job.Result) { r.Locked = locked }))
		}
		wantList(t, "events", c.Events(), want...)
	}
}

func TestTheMainFeedIsNeverGivenUp(t *testing.T) {
	c := newWatch(t)
	c.Visit("/", Listing("/rss", "/section"))
	c.Visit("/section", announcing(Listing(), "/section.xml"))
	for range 20 {
		c.Visit("/rss", Feed("/"))
		c.Visit("/section.xml", Feed("/"))
		c.Now = c.Now.Add(c.Schedule.Max)
	}
	if due := dueAt(c, "/rss"); due.IsZero() || due.After(c.Now) || !dueAt(c, "/section.xml").IsZero() {
		t.Errorf("the main feed is due %v, and a section's %v", due, dueAt(c, "/section.xml"))
	}
}

func TestAnExpiredArticleDoesNotComeAgainByARedirectOrAnAMPCopy(t *testing.T) {
	c := newWatch(t)
	c.Visit("/", Listing("/a", "/z"))
	c.Visit("/a", Article("a"))
	Must(0, c.DB.SpillLog(c.Now))
	Must(0, c.DB.Update(func(tx *store.Tx) {
		crawlID := c.Session.CrawlID()
		tx.RemoveURLs(crawlID, tx.RemoveOldArticles(crawlID, c.Now.Add(time.Hour)), reason.WasRequested)
	}))
	c.Configure(&settings{Watch: new(true)})
	c.Visit("/", Listing("/short", "/a/amp"))
	c.Run(Web{"/short": Redirect("/a"), "/a": Article("a"), "/a/amp": Article("a").With(func(r *job.Result) { r.CopyOf = URL("/a") })})
	fates{"/a": reason.Expired, "/a/amp": reason.Expired}.check(t, c)
	wantList(t, "events", c.Events())
}

func TestAStubThatWasTakenForACopyIsDeliveredOnceItGrows(t *testing.T) {
	c := newWatch(t)
	stub := Article("x").With(func(r *job.Result) { r.Page.Text = "More follows." })
	c.Visit("/", Listing("/a", "/b"))
	c.Run(Web{"/a": stub, "/b": stub})
	if dueAt(c, "/b").IsZero() {
		t.Fatal("it gets no later look")
	}
	c.Visit("/b", Article("b"))
	wantList(t, "events", c.Events(), "NEW /a", "NEW /b")
}

func TestASitemapIsReadOnceItsIndexRedatesItAndFromThenOn(t *testing.T) {
	c := newWatch(t)
	index := func(age time.Duration) Page {
		return Feed("/posts.xml").With(func(r *job.Result) {
			r.Links[0].Place, r.Links[0].PublishedAt = furrowv1.LinkPlace_LINK_PLACE_SITEMAP, timestamppb.New(c.Now.Add(-age))
		})
	}
	const twoYears = 2 * 365 * 24 * time.Hour
	c.Visit("/rss", index(twoYears))
	fates{"/posts.xml": reason.TooOld}.check(t, c)
	c.Visit("/rss", index(time.Hour))
	wantList(t, "requests", c.Run(Web{"/posts.xml": Feed()}), "/posts.xml")
	c.Now = c.Now.Add(twoYears)
	if refusal := c.Rules.Admit(c.Find("/posts.xml")); refusal.Refused() {
		t.Errorf("a later visit is refused: %v", refusal)
	}
}

func TestATemporaryFailureLosesNoCueNoFeedAndNoFreshStory(t *testing.T) {
	c := newWatch(t)
	c.Visit("/rss", stamped(0))
	c.Visit("/n/0", OffTopic("x"))
	c.Visit("/rss", stamped(1, 0))
	c.Visit("/n/0", Status(http.StatusServiceUnavailable))
	c.Visit("/n/1", Status(http.StatusNotFound))
	for range 3 {
		c.Visit("/rss", Status(http.StatusNotFound))
	}
	for _, ref := range []string{"/n/0", "/n/1", "/rss"} {
		if dueAt(c, ref).IsZero() {
			t.Errorf("%s is given up", ref)
		}
	}
	for range 2 {
		c.Visit("/n/1", Status(http.StatusNotFound))
	}
	if due := dueAt(c, "/n/1"); !due.IsZero() {
		t.Errorf("a dead link is still due %v", due)
	}
}

func TestACueDoesNotDeliverAnExpiredArticleAgain(t *testing.T) {
	c := newWatch(t)
	c.Visit("/rss", stamped(0))
	c.Visit("/n/0", Article("a"))
	Must(0, c.DB.Update(func(tx *store.Tx) { tx.RemoveOldArticles(c.Session.CrawlID(), c.Now.Add(time.Hour)) }))
	c.Visit("/rss", stamped(1))
	c.Visit("/n/0", Article("a"))
	wantList(t, "events", c.Events())
}
