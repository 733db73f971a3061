package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func announcing(page Page, feeds ...string) Page {
	return func(at weburl.URL) *job.Result {
		result := page(at)
		result.Links = append(result.Links, Links(at, furrowv1.LinkPlace_LINK_PLACE_FEED, feeds...)...)
		return result
	}
}

func numbered(from, to int) (refs []string) {
	for n := from; n < to; n++ {
		refs = append(refs, fmt.Sprint("/n/", n))
	}
	return refs
}

// anyArticle has a text of its own at each path, whatever the host.
func anyArticle(at weburl.URL) *job.Result { return Article(at.Path)(at) }

func TestFeedsReachBeyondTheScope(t *testing.T) {
	const paper, service = "http://paper.test", "http://feeds.test"
	for name, test := range map[string]struct {
		web  Web
		want fates
	}{
		"a seed feed's stories, and no further": {
			Web{
				"/":          Feed(paper+"/a", "/count"),
				"/count":     Redirect(paper + "/b"),
				paper + "/a": announcing(Article("a", "/c"), "/rss"),
				paper + "/b": Article("b"),
			},
			fates{paper + "/a": reason.Delivered, paper + "/b": reason.Delivered, paper + "/c": reason.OutOfScope, paper + "/rss": reason.OutOfScope},
		},
		"an announced feed, for the site's own stories": {
			Web{"/": announcing(Listing(), service+"/f"), service + "/f": Feed(Home+"/a", paper+"/b"), "/a": Article("a")},
			fates{service + "/f": reason.Feed, "/a": reason.Delivered, paper + "/b": reason.OutOfScope},
		},
		"a feed that was first met as a plain link": {
			Web{"/": Listing(service+"/f", "/a"), "/a": announcing(Article("a"), service+"/f"), service + "/f": Feed()},
			fates{service + "/f": reason.Feed},
		},
		"a story that is announced as a feed": {
			Web{"/": announcing(Listing(), paper+"/a"), paper + "/a": Article("a")},
			fates{paper + "/a": reason.NotArticle},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), nil)
			c.Run(test.web)
			test.want.check(t, c)
		})
	}
}

func TestTheUsualSitemapIsTriedForASeedListing(t *testing.T) {
	c := New(Open(t), &settings{Seeds: []string{"/", "http://paper.test/a"}})
	c.NoSitemap = true
	c.Run(Web{"/": Listing("http://blog.farm.test/x"), "http://paper.test/a": Article("a"), "*": Listing()})
	fates{"/sitemap.xml": reason.NotArticle, "http://blog.farm.test/sitemap.xml": reason.None, "http://paper.test/sitemap.xml": reason.None}.check(t, c)
}

func TestWhatIsNotWorthARequest(t *testing.T) {
	skipped := []string{"/cow.JPG?w=9", "/wp-login.php?to=x", "/account/login/", "/comments/feed/", "/tag/oats/feed/", "/?feed=rss2&author=3"}
	fetched := []string{"/vue.js", "/report.pdf", "/login-fees-rise", "/feed/", "/category/oats/feed/", "/tag/oats/"}
	c := New(Open(t), nil)
	c.Run(Web{
		"/":     Listing(slices.Concat(skipped, fetched, []string{"/a/", "/?p=7"})...),
		"/a/":   announcing(Article("a"), "/a/replies.xml", "/news.xml"),
		"/?p=7": announcing(Article("b"), "/?feed=rss2&p=7", "/?feed=rss2"),
	})
	want := fates{"/a/replies.xml": reason.Unpromising, "/?feed=rss2&p=7": reason.Unpromising, "/news.xml": reason.HTTPError, "/?feed=rss2": reason.HTTPError}
	for i := range skipped {
		want[skipped[i]], want[fetched[i]] = reason.Unpromising, reason.HTTPError
	}
	want.check(t, c)

	c.Configure(&settings{Include: []string{"/comments/"}})
	c.Take(c.Recheck(0))
	fates{"/comments/feed/": reason.Waiting}.check(t, c)
}

func TestTheFeedOfASeedTagIsRead(t *testing.T) {
	for _, kind := range []furrowv1.PageKind{furrowv1.PageKind_PAGE_KIND_LISTING, furrowv1.PageKind_PAGE_KIND_OTHER} {
		c := New(Open(t), &settings{Seeds: []string{"/tag/oats/"}})
		c.Visit("/tag/oats/", announcing(noStory(kind), "/tag/oats/feed/", "/comments/feed/"))
		fates{"/tag/oats/feed/": reason.Waiting, "/comments/feed/": reason.Unpromising}.check(t, c)
	}
}

// trapped is a crawl that has dropped the group /n/NUMBER.
func trapped(t *testing.T) *Crawl {
	c := New(Open(t), &settings{Watch: new(true)})
	c.Run(Web{"/": Listing(append(numbered(100, 160), "/rss")...), "/rss": Feed(), "*": Listing()})
	if count := len(c.All(reason.Trap)); count < 20 {
		t.Fatalf("%d traps", count)
	}
	return c
}

func TestWhatIsNoWasteDropsNoGroup(t *testing.T) {
	for name, page := range map[string]Page{
		"wire copies": anyArticle,
		"shells":      Listing().With(func(r *job.Result) { r.Reason = reason.NeedsJavaScript }),
		"redirects":   Redirect("/"),
	} {
		c := New(Open(t), &settings{Seeds: []string{"http://wire.test/", "/"}})
		stories := Listing(numbered(0, 50)...)
		web := Web{"http://wire.test/": stories, "/": stories, "*": page}
		c.Run(web)
		if traps := c.All(reason.Trap); len(traps) > 0 {
			t.Errorf("%s: %d traps", name, len(traps))
		}
	}
}

func TestAFreshLinkOrAFeedsEntryIsTriedAndReopensItsGroup(t *testing.T) {
	for name, visit := range map[string]func(c *Crawl, known string){
		"fresh":        func(c *Crawl, _ string) { c.Visit("/", Listing("/n/200")) },
		"feed":         func(c *Crawl, _ string) { c.Visit("/rss", Feed("/n/200")) },
		"feed, of old": func(c *Crawl, known string) { c.Visit("/rss", Feed(known)) },
		"a daily probe": func(c *Crawl, _ string) {
			c.Now = c.Now.Add(25 * time.Hour)
			c.Visit("/", Status(304))
		},
	} {
		c := trapped(t)
		visit(c, Short(c.All(reason.Trap)[9].Location))
		c.Run(Web{"*": anyArticle})
		if traps := c.All(reason.Trap); len(traps) > 0 {
			t.Errorf("%s: %d traps are left", name, len(traps))
		}
	}
}

func TestAWatchProbesOnceInEachMaxRevisit(t *testing.T) {
	c := trapped(t)
	probes := 0
	for range 4 * 24 {
		c.Now = c.Now.Add(time.Hour)
		c.Visit("/", Status(304))
		probes += len(c.Run(Web{"*": Listing()}))
	}
	if probes != 4 {
		t.Errorf("%d probes in four days", probes)
	}
}

func TestAFeedsTextIsKeptForItsPublishersStoriesUntilTheyAreFetched(t *testing.T) {
	refused := Status(403).With(func(r *job.Result) { r.Textless = true })
	entries := []string{"/a", "/refused", "/gone", "/moved", "/walled", "http://paper.test/a"}
	feed := Feed(entries...).With(func(r *job.Result) {
		r.FeedTexts = map[string]string{}
		for _, link := range r.Links {
			r.FeedTexts[link.Target.String()] = job.BodyStart + "text"
		}
	})
	c := New(Open(t), &settings{Scope: furrowv1.Scope_SCOPE_WEB})
	c.Visit("/", Listing("/refused", "/gone", "/rss"))
	c.Visit("/refused", refused)
	c.Visit("/gone", Status(404))
	c.Visit("/rss", feed)
	c.Visit("/moved", Redirect("/moved/"))
	c.Visit("/walled", Redirect("/consent"))
	withText := func() (refs []string) {
		for _, u := range c.All() {
			if Must(c.Session.FeedText(u.ID)) != "" && u.Waiting() == u.Flags.Has(store.HasFeedText) {
				refs = append(refs, Short(u.Location))
			}
		}
		return refs
	}
	wantList(t, "texts", withText(), "/refused", "/a", "/moved/")
	c.Run(Web{"*": refused})
	wantList(t, "texts at the end", withText())
}

func TestSinceGoesByTheDatesInURLsAndListings(t *testing.T) {
	c := New(Open(t), &settings{Since: since("2026-03-01")})
	old := []string{"/2026/01/oats", "/2026/02/20/rye/", "/news/2025-12-24-hay", "/2019/05/"}
	others := []string{"/2026/02/beans", "/2026/02/27/peas", "/news/2014/", "/recent", "/stale", "/page/2/"}
	c.Visit("/", Listing(slices.Concat(old, others)...).With(func(r *job.Result) {
		r.Links[7].PublishedAt = timestamppb.New(c.Now)
		r.Links[8].PublishedAt = since("2026-01-05")
	}))
	for _, ref := range old {
		fates{ref: reason.TooOld}.check(t, c)
	}
	waiting := c.All(reason.Waiting)
	frontier.PutRecentFirst(waiting, c.Rules.Since())
	var got []string
	for _, u := range waiting {
		got = append(got, fmt.Sprint(Short(u.Location), " ", u.Priority))
	}
	wantList(t, "priorities", got, "/2026/02/beans 0.6", "/2026/02/27/peas 0.6", "/news/2014/ 0.2", "/recent 0.6", "/stale 0", "/page/2/ 0")
	if date := admission.LikelyDate(c.Find("/page/2/")); !strings.HasPrefix(date.String(), "2026-01-05") {
		t.Errorf("the next page is dated %v", date)
	}
}
