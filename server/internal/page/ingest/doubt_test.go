package ingest_test

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// The templates of a made-up site.
const (
	postTemplate = iota
	filmTemplate
	newTemplate
)

// inTemplate is an undated article with a text of its own at each URL.
func inTemplate(template byte) Page {
	return func(at weburl.URL) *job.Result {
		result := Article("A headline about " + at.Path)(at)
		for tagPath := range byte(20) {
			result.Layout = append(result.Layout, template, tagPath)
		}
		return result
	}
}

func postsFeed(refs ...string) Page {
	return Feed(refs...).With(func(r *job.Result) {
		for _, link := range r.Links {
			link.Context = "A summary"
		}
	})
}

// knownSite is a crawl that has read a feed and its posts.
func knownSite(t *testing.T, given *settings) *Crawl {
	c := New(Open(t), given)
	c.Run(Web{"/": announcing(Listing(), "/rss"), "/rss": postsFeed(numbered(0, 5)...), "*": inTemplate(postTemplate)})
	return c
}

// meet has a story of the site link to a page, and fetches that.
func meet(c *Crawl, ref string, page Page) {
	c.Visit("/", Article("front", ref))
	c.Run(Web{ref: page})
}

func TestAPageUnlikeTheSitesPostsNeedsSignsOfItsOwn(t *testing.T) {
	const unlike, delivered = reason.UnlikePosts, reason.Delivered
	film := inTemplate(filmTemplate)
	from := func(year int, change func(*job.Result)) Page {
		return film.With(func(r *job.Result) {
			r.Page.PublishedAt = timestamppb.New(time.Date(year, 3, 1, 0, 0, 0, 0, time.UTC))
			change(r)
		})
	}
	signed := func(r *job.Result) { r.Page.Authors = []string{"Ann Lee"} }
	for name, test := range map[string]struct {
		ref  string
		page Page
		want reason.Reason
	}{
		"a film's credits":    {"/films/a", film, unlike},
		"with an old date":    {"/films/a", from(1990, func(*job.Result) {}), unlike},
		"a tag's page":        {"/label/a", from(2026, signed).With(func(r *job.Result) { r.Page.Headline = "oats" }), unlike},
		"a listing's page":    {"/news/page/2", from(2026, signed), unlike},
		"a new section":       {"/sport/a", inTemplate(postTemplate), delivered},
		"a redesign":          {"/n/99", inTemplate(newTemplate), delivered},
		"with a recent date":  {"/press/a", from(2026, func(*job.Result) {}), delivered},
		"with a byline":       {"/essays/a", from(1990, signed), delivered},
		"with a time of day":  {"/live/a", from(1990, func(r *job.Result) { r.Page.PublishedTimeKnown = true }), delivered},
		"with a date in path": {"/1999/05/a", film, delivered},
	} {
		t.Run(name, func(t *testing.T) {
			c := knownSite(t, nil)
			c.Configure(nil) // what has been learnt outlives a restart
			meet(c, test.ref, test.page)
			fates{test.ref: test.want}.check(t, c)
		})
	}
}

func TestASiteThatNamesNoPostsLosesNothing(t *testing.T) {
	c := New(Open(t), nil)
	c.Run(Web{"/": Listing(append(numbered(0, 9), "/films/a")...), "/films/a": inTemplate(filmTemplate), "*": inTemplate(postTemplate)})
	if got := len(c.Events()); got != 10 {
		t.Errorf("%d of 10 articles", got)
	}
}

func TestPagesThatWereTurnedDownComeBack(t *testing.T) {
	c := knownSite(t, nil)
	for _, ref := range []string{"/notes/a", "/notes/b", "/films/a", "/films/b"} {
		meet(c, ref, inTemplate(map[bool]byte{true: newTemplate, false: filmTemplate}[ref[1] == 'n']))
	}
	c.Visit("/rss", postsFeed("/notes/a"))
	wantList(t, "requests once the feed names one of a kind", c.Run(Web{"*": inTemplate(newTemplate)}), "/notes/a", "/notes/b")
	fates{"/notes/a": reason.Delivered, "/notes/b": reason.Delivered, "/films/a": reason.UnlikePosts}.check(t, c)

	seed := c.Find("/films/a")
	ingest.MakeSeed(seed, 2)
	if !seed.Waiting() {
		t.Errorf("as a seed it is %v", seed.Reason)
	}
}

func TestADoubtfulPageWaitsForItsSiteToBeKnownAndIsFetchedOnce(t *testing.T) {
	for name, test := range map[string]struct {
		feed, page Page
		want       reason.Reason
	}{
		"unlike its posts": {postsFeed(numbered(0, 7)...), inTemplate(filmTemplate), reason.UnlikePosts},
		"like its posts":   {postsFeed(numbered(0, 7)...), inTemplate(postTemplate), reason.Delivered},
		"a broken feed":    {Status(404), inTemplate(filmTemplate), reason.Delivered},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), nil)
			c.Visit("/", announcing(Listing("/other/a"), "/rss"))
			c.Visit("/other/a", test.page)
			wantList(t, "events while it waits", c.Events())
			c.Configure(nil)
			if requested := c.Run(Web{"/rss": test.feed, "*": inTemplate(postTemplate)}); slices.Contains(requested, "/other/a") {
				t.Errorf("requested %q", requested)
			}
			fates{"/other/a": test.want}.check(t, c)
		})
	}
}

func TestLeavingOutBoilerplateIsNoEdit(t *testing.T) {
	const smallPrint = "All rights are reserved by the publisher and its heirs."
	web := Web{"/": Listing(numbered(0, 5)...)}
	for _, ref := range numbered(0, 5) {
		web[ref] = told(ref, Text(ref), smallPrint)
	}
	c := New(Open(t), nil)
	c.Run(web)
	var j job.Job
	c.Rules.AddHints(&j, c.Find("/n/0"))
	wantList(t, "boilerplate", j.Site.Boilerplate, smallPrint)
	c.Visit("/n/0", told("/n/0", Text("/n/0")))
	wantList(t, "later events", c.Events()[5:])
}

func TestAnEditDoesNotLetANewerModelTakeAnArticleBack(t *testing.T) {
	for relevance, want := range map[float64]reason.Reason{0.3: reason.Delivered, 0: reason.OffTopic} {
		c := New(Open(t), nil)
		c.Run(Web{"/": Listing("/a"), "/a": Article("a")})
		c.Visit("/a", told("a", Text("a"), "The buyer has been named.").With(func(r *job.Result) {
			r.Verdict.Relevant, r.Verdict.Relevance, r.TopicRevision = false, relevance, 2
		}))
		fates{"/a": want}.check(t, c)
	}
}

func TestASmallBudgetIsNotSpentOnGettingToKnowASite(t *testing.T) {
	c := New(Open(t), &settings{MaxPages: new(int64(20))})
	c.Visit("/", announcing(Listing("/other/a"), "/rss"))
	c.Visit("/other/a", inTemplate(filmTemplate))
	wantList(t, "events", c.Events(), "NEW /other/a")
}
