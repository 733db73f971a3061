package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
)

func partURL(number int) string {
	if number == 1 {
		return "/s"
	}
	return fmt.Sprint("/s/", number)
}

// part is one page of a story that has some pages, and links to them all.
func part(number, of int) Page {
	var links []string
	for n := range of {
		links = append(links, partURL(of-n))
	}
	return Article(fmt.Sprint("part ", number), links...).With(func(r *job.Result) {
		r.Page.PageNumber, r.Page.FirstPageUrl = int32(number), Home+partURL(1)
		if number < of {
			r.Page.NextPageUrl = Home + partURL(number+1)
		}
	})
}

func inParts(pages int, others Web) Web {
	web := Web{"/": Listing("/s")}
	for n := 1; n <= pages; n++ {
		web[partURL(n)] = part(n, pages)
	}
	for ref, page := range others {
		web[ref] = page
	}
	return web
}

func wantParts(t *testing.T, c *Crawl, partial bool, parts ...int) {
	t.Helper()
	var want []string
	for _, n := range parts {
		want = append(want, Text(fmt.Sprint("part ", n)))
	}
	page := Must(c.Session.ArticleAt(c.Find("/s").ID)).Page
	if !slices.Equal(strings.Split(page.GetText(), "\n"), want) || page.GetPartial() != partial {
		t.Errorf("got %d lines and partial %v, want parts %v and %v", strings.Count(page.GetText(), "\n")+1, page.GetPartial(), parts, partial)
	}
}

func TestAnArticleOverSeveralPagesIsDeliveredOnce(t *testing.T) {
	nofollow := func(r *job.Result) { r.Links[1].Nofollow, r.NoFollow = true, true }
	offTopic := func(r *job.Result) { r.Verdict.Relevant, r.Verdict.Relevance = false, 0 }
	for name, test := range map[string]struct {
		settings *settings
		others   Web
		partial  bool
		parts    []int
	}{
		"whole":                          {parts: []int{1, 2, 3}},
		"whatever the patterns say":      {settings: &settings{Include: []string{"/s$"}, MaxDepth: new(int32(1))}, parts: []int{1, 2, 3}},
		"a later page is met first":      {others: Web{"/": Listing("/s/2")}, parts: []int{1, 2, 3}},
		"the first page is off topic":    {others: Web{"/s": part(1, 3).With(offTopic)}, parts: []int{1, 2, 3}},
		"a page has moved":               {others: Web{"/s/2": Redirect("/s/2/"), "/s/2/": part(2, 3)}, parts: []int{1, 2, 3}},
		"any number shows the same":      {others: Web{"/s/2": part(1, 3), "/s/3": part(1, 3)}, parts: []int{1}},
		"a page is missing":              {others: Web{"/s/2": Status(404)}, partial: true, parts: []int{1}},
		"a page keeps failing":           {others: Web{"/s/3": Status(503)}, partial: true, parts: []int{1, 2}},
		"a page leads back to the first": {others: Web{"/s/3": Redirect("/s")}, partial: true, parts: []int{1, 2}},
		"a page is excluded":             {settings: &settings{Exclude: []string{"/3"}}, partial: true, parts: []int{1, 2}},
		"a page may not be followed":     {others: Web{"/s": part(1, 3).With(nofollow)}, partial: true, parts: []int{1}},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), test.settings)
			c.Run(inParts(3, test.others))
			wantParts(t, c, test.partial, test.parts...)
			events := slices.DeleteFunc(c.Events(), func(event string) bool { return strings.HasSuffix(event, "copy") })
			wantList(t, "events", events, "NEW /s")
			if pending := c.All(reason.Pending); len(pending) > 0 {
				t.Errorf("%s is still pending", pending[0].Location)
			}
		})
	}
}

func TestEachPageIsAskedForOnceAndInOrder(t *testing.T) {
	c := New(Open(t), nil)
	wantList(t, "requests", c.Run(inParts(3, nil)), "/", "/s", "/s/2", "/s/3")
	fates{"/s": reason.Delivered, "/s/2": reason.LaterPage, "/s/3": reason.LaterPage}.check(t, c)
}

func TestAHalfReadArticleOutlivesARestartAndAReview(t *testing.T) {
	c := New(Open(t), nil)
	c.Visit("/", Listing("/s"))
	c.Visit("/s", part(1, 3))
	c.Visit("/s/2", part(2, 3))
	wantList(t, "events so far", c.Events())
	c.Configure(&settings{Exclude: []string{"/3"}})
	c.Take(c.Recheck(0))
	c.Run(nil)
	wantParts(t, c, true, 1, 2)
}

func TestALaterPageStandsInIfTheFirstCannotBeHad(t *testing.T) {
	c := New(Open(t), nil)
	c.Run(inParts(2, Web{"/": Listing("/s/2"), "/s": Status(404)}))
	wantList(t, "events", c.Events(), "NEW /s/2")
	if !Must(c.Session.ArticleAt(c.Find("/s/2").ID)).Page.GetPartial() {
		t.Error("it is not marked partial")
	}
}

func TestALaterVisitReadsEveryPageAgain(t *testing.T) {
	c := New(Open(t), nil)
	c.Run(inParts(2, nil))
	for _, web := range []Web{inParts(2, nil), inParts(2, Web{"/s/2": Status(404)})} {
		c.Visit("/s", web["/s"])
		c.Run(web)
	}
	wantList(t, "events without an edit", c.Events(), "NEW /s")
	c.Visit("/s", part(1, 3))
	c.Run(inParts(3, nil))
	wantParts(t, c, false, 1, 2, 3)
	wantList(t, "events", c.Events(), "NEW /s", "UPDATED /s")
}

func TestAnAMPCopyWaitsForItsCanonicalURL(t *testing.T) {
	amp := Article("a").With(func(r *job.Result) { r.CopyOf = URL("/a") })
	for name, test := range map[string]struct {
		web  Web
		want []string
	}{
		"confirmed":         {Web{"/a": Article("a")}, []string{"NEW /a"}},
		"moved":             {Web{"/a": Redirect("/b"), "/b": Article("a")}, []string{"NEW /b"}},
		"gone":              {Web{}, []string{"NEW /a/amp"}},
		"sent back":         {Web{"/a": Redirect("/a/amp")}, []string{"NEW /a/amp"}},
		"another story":     {Web{"/a": Article("b")}, []string{"NEW /a", "NEW /a/amp"}},
		"a rejected teaser": {Web{"/a": OffTopic("a")}, []string{"NEW /a/amp"}},
	} {
		t.Run(name, func(t *testing.T) {
			test.web["/"], test.web["/a/amp"] = Listing("/a/amp"), amp
			c := New(Open(t), nil)
			c.Run(test.web)
			wantList(t, "events", c.Events(), test.want...)
		})
	}
}

func TestAPostTakesThePlaceOfAPageThatOnlyShowsIt(t *testing.T) {
	showing := func(anchor string) Page {
		return Article("Oats", "/oats").With(func(r *job.Result) { r.Links[0].Anchor = anchor })
	}
	for anchor, want := range map[string][]string{
		"Oats":  {"NEW /may", "NEW /oats", "RETRACTED /may"},
		"Print": {"NEW /may", "NEW /oats copy"},
	} {
		c := New(Open(t), nil)
		c.Run(Web{"/": Listing("/may"), "/may": showing(anchor), "/oats": Article("Oats")})
		wantList(t, "events", c.Events(), want...)
	}
}

func TestACopyDoesNotWaitAgainForACanonicalURLThatIsTooOld(t *testing.T) {
	c := New(Open(t), &settings{Since: since("2026-03-01")})
	amp := Article("a").With(func(r *job.Result) { r.CopyOf = URL("/a") })
	requests := c.Run(Web{"/": Listing("/a/amp"), "/a/amp": amp, "/a": dated(Article("b"), "2020-01-01")})
	wantList(t, "requests", requests, "/", "/a/amp", "/a", "/a/amp")
}
