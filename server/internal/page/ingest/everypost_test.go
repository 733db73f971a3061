package ingest_test

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

func allNofollow(r *job.Result) {
	for _, link := range r.Links {
		link.Nofollow = true
	}
}

func TestNofollowOnASitesOwnLinkIsOnlyAHint(t *testing.T) {
	const other = "http://paper.test/a"
	account := []*furrowv1.SiteRule{{Domain: "farm.test", Headers: map[string]string{"Authorization": "x"}}}
	links := []string{"/b", "/page/2", "/a?share=1", other}
	for name, test := range map[string]struct {
		sites    []*furrowv1.SiteRule
		page     Page
		followed []string
	}{
		"on a listing":      {nil, Listing(links...), links[:3]},
		"on a story":        {nil, Article("a", links...), links[:2]},
		"while logged in":   {account, Listing(links...), links[1:2]},
		"of the whole page": {nil, Listing(links...).With(func(r *job.Result) { r.NoFollow = true }), nil},
	} {
		c := New(Open(t), &settings{Seeds: []string{Home + "/a"}, Scope: furrowv1.Scope_SCOPE_WEB, Sites: test.sites})
		wantList(t, name, c.Run(Web{"/a": test.page.With(allNofollow)})[1:], test.followed...)
	}
}

func TestAFeedsOlderPagesAreReadOnceAndNotWatched(t *testing.T) {
	c := New(Open(t), &settings{Watch: new(true)})
	paged := func(next string, entries ...string) Page {
		return Feed(entries...).With(func(r *job.Result) {
			link := Links(URL("/"), furrowv1.LinkPlace_LINK_PLACE_FEED, next)[0]
			link.PublishedAt = timestamppb.New(c.Now)
			r.Links = append(r.Links, link)
		})
	}
	const elsewhere = "http://paper.test/b"
	c.Run(Web{"/": paged("/?after=a", "/a"), "/?after=a": Feed(elsewhere), "*": anyArticle})
	fates{elsewhere: reason.Delivered}.check(t, c)
	wantList(t, "watched", planned(c, "/", "/?after=a"), "/")
	c.Visit("/", paged("/?after=x", "/a"))
	wantList(t, "requests with nothing new", c.Run(Web{}))
}

func TestARedirectMayLeaveTheScopeForACookie(t *testing.T) {
	const login, shop = "http://id.group.test/sync?back=1", "http://shop.test/item?id=1"
	c := New(Open(t), nil)
	c.Visit("/", Listing("/a", "/buy", "/away", "/out?to=paper.test"))
	c.Visit("/a", Redirect(login))
	requested := c.Run(Web{
		login: Redirect(Home + "/a"), "/a": Article("a"), "/buy": Redirect(shop), shop: Article("shop", "/more"),
		"/away": movedTo("http://paper.test/?p=1"), "/out?to=paper.test": Redirect("http://paper.test/?p=2"),
	})
	fates{"/a": reason.Delivered, shop: reason.OutOfScope, "http://shop.test/more": reason.None}.check(t, c)
	if all := strings.Join(requested, " "); strings.Contains(all, "http://paper.test") {
		t.Errorf("requested %s", all)
	}
}

func claiming(canonical string, page Page) Page {
	return page.With(func(r *job.Result) { r.Story.Canonical = URL(canonical).String() })
}

func TestAStoryIsDeliveredUnderItsConfirmedCanonicalURLWithItsFeedsDate(t *testing.T) {
	c := New(Open(t), nil)
	feed := Feed("/a?from=rss").With(func(r *job.Result) { r.Links[0].PublishedAt = timestamppb.New(c.Now) })
	c.Run(Web{"/": feed, "*": claiming("/a", Article("a"))})
	wantList(t, "events", c.Events(), "NEW /a")
	if got := c.Find("/a").Published; !got.Equal(c.Now) {
		t.Errorf("it is dated %v", got)
	}
}

func TestASiteWhoseCanonicalURLsAreFalseSoonCostsNoMoreRequests(t *testing.T) {
	c := New(Open(t), nil)
	web := Web{"/": Listing(numbered(0, 10)...)}
	for _, ref := range numbered(0, 10) {
		web[ref] = claiming("/old"+ref, Article(ref))
	}
	if requested := c.Run(web); len(requested) != 1+10+3*2 || len(c.Events()) != 10 {
		t.Errorf("%d articles after the requests %q", len(c.Events()), requested)
	}
}

func TestAFeedsTimeGoesBeforeOneWithoutAZone(t *testing.T) {
	inFeed := time.Date(2026, 3, 9, 9, 30, 0, 0, time.UTC)
	onPage := inFeed.Add(9 * time.Hour)
	for zoneUnknown, want := range map[bool]time.Time{true: inFeed, false: onPage} {
		c := New(Open(t), nil)
		c.Run(Web{
			"/":  Feed("/a").With(func(r *job.Result) { r.Links[0].PublishedAt = timestamppb.New(inFeed) }),
			"/a": Article("a").With(func(r *job.Result) { r.Story.Published, r.ZoneUnknown = onPage, zoneUnknown }),
		})
		if got := c.Find("/a").Published; !got.Equal(want) {
			t.Errorf("with the zone unknown %v: got %v, want %v", zoneUnknown, got, want)
		}
	}
}

// told is an article of these paragraphs.
func told(headline string, paragraphs ...string) Page {
	return Article(headline).With(func(r *job.Result) {
		r.Page.Text = strings.Join(paragraphs, "\n")
		r.Story.Fingerprint = dedup.New(headline, r.Page.GetText())
	})
}

func TestCopiesAreToldFromStoriesThatShareSomeText(t *testing.T) {
	const elsewhere = "http://paper.test/b"
	var p []string
	for _, seed := range numbered(0, 8) {
		p = append(p, Text(seed))
	}
	const (
		recall   = "Bakers should return every batch of spelt flour, because metal splinters were found inside."
		reworded = "Metal splinters were found inside spelt flour, and bakers should return every batch."
		staff    = "Gudrun Holm becomes treasurer after eleven years running accounts for several northern dairies."
	)
	for name, test := range map[string]struct {
		first, second Page
		at            string
		want          reason.Reason
	}{
		"cut to fit":              {told("a", p...), told("b", p[:3]...), elsewhere, reason.Duplicate},
		"the whole after the cut": {told("a", p[:3]...), told("a", p...), elsewhere, reason.Duplicate},
		"only quoted":             {told("a", p[0]), told("b", p...), elsewhere, reason.Delivered},
		"the site's fuller story": {told("a", p[:3]...), told("a", p...), "/b", reason.Delivered},
		"the same small print":    {told("a", staff, p[0], p[1], p[2]), told("b", recall, p[0], p[1], p[2]), "/b", reason.Delivered},
		"a reworded opening":      {told("a", reworded, p[0], p[1], p[2]), told("b", recall, p[0], p[1], p[2]), elsewhere, reason.Duplicate},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), &settings{Scope: furrowv1.Scope_SCOPE_WEB})
			c.Run(Web{"/": Listing("/a", test.at), "/a": test.first, test.at: test.second})
			fates{"/a": reason.Delivered, test.at: test.want}.check(t, c)
		})
	}
}
