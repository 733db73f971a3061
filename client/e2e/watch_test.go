package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// changing is a web whose pages can be replaced while it is crawled.
type changing struct{ sync.Map }

func serveChanging(t *testing.T, first pages) (*changing, *web) {
	c := &changing{}
	for url, page := range first {
		c.Store(url, page)
	}
	return c, serve(t, pages{"*": byRequest(func(r *http.Request) any {
		page, _ := c.Load(strings.TrimPrefix("http://"+r.Host+r.URL.RequestURI(), home))
		return page
	})})
}

// tagged answers 304 to a request that has its ETag.
func tagged(tag, body string) http.HandlerFunc {
	return byRequest(func(r *http.Request) any {
		if r.Header.Get("If-None-Match") == tag {
			return reply(http.StatusNotModified, "")
		}
		return reply(http.StatusOK, body, "ETag", tag, "Last-Modified", "Mon, 02 Mar 2026 10:00:00 GMT")
	})
}

func watching(least, most time.Duration) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{Watch: new(true), MinRevisit: durationpb.New(least), MaxRevisit: durationpb.New(most)}
}

// events lists the stream as "kind path", with duplicates if asked.
func (d *daemon) events(after string, duplicates bool) string {
	var all []string
	for message, err := range d.Stream(limited(d.t), &furrowv1.StreamArticlesRequest{After: after, IncludeChanges: true, Filter: &furrowv1.ArticleFilter{IncludeDuplicates: duplicates}}) {
		check(d.t, err)
		all = append(all, strings.TrimPrefix(message.GetKind().String(), "EVENT_KIND_")+" "+strings.TrimPrefix(message.GetArticle().GetUrl(), home))
	}
	return strings.Join(all, ", ")
}

func (d *daemon) source(site string) *furrowv1.Source {
	for source, err := range d.Sources(limited(d.t), "any") {
		if check(d.t, err); source.GetSite() == site {
			return source
		}
	}
	return nil
}

func (d *daemon) waitForHealth(want furrowv1.SourceHealth) {
	d.t.Helper()
	eventually(d.t, "the source is "+want.String(), func() bool { return d.source("farm.test").GetHealth() == want })
}

func TestRunningAgainFetchesOnlyWhatIsDue(t *testing.T) {
	site, w := serveChanging(t, pages{"/": links("/a"), "/a": story("A"), "/b": story("B")})
	d := startDaemon(t, w)
	d.crawl(&furrowv1.CrawlSettings{})
	site.Store("/", links("/b", "/a"))
	equal(t, "before it is due", paths(d.crawl(&furrowv1.CrawlSettings{})), "/a")
	equal(t, "order", w.order(), "/ /a")
	// The front page is now due at once, and the article in some minutes.
	equal(t, "once it is due", paths(d.crawl(&furrowv1.CrawlSettings{MinRevisit: durationpb.New(time.Millisecond), MaxRevisit: durationpb.New(1e5 * time.Hour)})), "/a /b")
	equal(t, "order", w.order(), "/ /a / /b")
}

func TestRequestsAreConditionalButALyingValidatorIsFoundOut(t *testing.T) {
	site, w := serveChanging(t, pages{"/": tagged(`"1"`, links("/a")), "/a": story("A"), "/b": story("B")})
	d := startDaemon(t, w)
	name := d.begin(watching(5*time.Millisecond, 20*time.Millisecond))
	d.waitForArticles(name, 1)
	site.Store("/", tagged(`"1"`, links("/b", "/a")))
	d.waitForArticles(name, 2)
	fronts := slices.DeleteFunc(w.requests(""), func(r request) bool { return r.url != home+"/" })
	equal(t, "second ETag", fronts[1].header.Get("If-None-Match"), `"1"`)
	equal(t, "second date", fronts[1].header.Get("If-Modified-Since"), "Mon, 02 Mar 2026 10:00:00 GMT")
	equal(t, "eleventh ETag", fronts[10].header.Get("If-None-Match"), "")
}

func TestNewArticlesGoAheadOfTheBackCatalogueAndNeitherStarves(t *testing.T) {
	first := newsSite(300)
	site, w := serveChanging(t, first)
	d, settings := startDaemon(t, w), watching(time.Millisecond, time.Millisecond)
	settings.Delay = durationpb.New(10 * time.Millisecond)
	d.waitForArticles(d.begin(settings), 10)
	site.Store("/new", story("New"))
	site.Store("/", first["/"].(string)+links("/new"))
	before := len(w.requests("/story/"))
	eventually(t, "the new article is fetched", func() bool { return len(w.requests("/new")) > 0 })
	if earlier, _, _ := strings.Cut(w.order(), "/new"); strings.Count(earlier, "/story/") > before+3 {
		t.Errorf("it came after %d more requests for old ones", strings.Count(earlier, "/story/")-before)
	}
}

func TestAnEditSendsAnUpdateButAStampDoesNot(t *testing.T) {
	text := prose("a", 4)
	stamped := byRequest(func(*http.Request) any {
		return retold("B", prose("b", 4)+"<p>Last updated "+time.Now().Format("15:04:05.000")+"</p>")
	})
	w := serve(t, pages{"/": links("/a", "/b"), "/a": inTurn(retold("A", text), retold("A", text+prose("more", 1))), "/b": stamped})
	d := startDaemon(t, w)
	d.begin(watching(time.Millisecond, 4*time.Millisecond))
	eventually(t, "each has had its four looks", func() bool { return len(w.requests("/a")) == 5 && len(w.requests("/b")) == 5 })
	equal(t, "events", strings.Join(slices.Sorted(strings.SplitSeq(d.events("", false), ", ")), ", "), "NEW /a, NEW /b, UPDATED /a")
	plain := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--server", d.address).stdout)
	equal(t, "messages without --changes", len(plain), 2)
	equal(t, "revision", plain[0].GetArticle().GetRevision()+plain[1].GetArticle().GetRevision(), 3)
	contains(t, furrow(t, "stream", "--server", d.address, "--changes", "--format", "csv").stdout, "cursor,article_id,", "EVENT_KIND_UPDATED,2")
}

func TestAPageGoneTwiceRunningIsRetractedAndItsCopyTakesItsPlace(t *testing.T) {
	gone := reply(http.StatusNotFound, "")
	site, w := serveChanging(t, pages{
		"/": links("/blip", "/first"), "/blip": inTurn(story("Blip"), gone, story("Blip"), gone, story("Blip")),
		"/first": story("Tale") + links("/second"), "/second": story("Tale") + links("/third"), "/third": story("Tale"),
	})
	d, settings := startDaemon(t, w), watching(100*time.Millisecond, 100*time.Millisecond)
	settings.Strategy = new("bfs")
	d.begin(settings)
	eventually(t, "the copies are stored", func() bool { return strings.HasSuffix(d.events("", true), "/third") })
	site.Store("/first", gone)
	eventually(t, "it is retracted", func() bool { return strings.Contains(d.events("", true), "RETRACTED") && len(w.requests("/blip")) >= 5 })
	equal(t, "events", d.events("", true), "NEW /blip, NEW /first, NEW /third, RETRACTED /first, NEW /second, UPDATED /third")
	equal(t, "articles", paths(d.articles(nil)), "/blip /second")
	equal(t, "count", d.source("farm.test").GetArticles(), 2)
	d.explains("/first", "RETIRED", "404")
	d.explains("/third", "DUPLICATE", "/second")
}

func TestAWatchedPageThatRenewsItsCookieByRedirectIsStillRead(t *testing.T) {
	var serial atomic.Int64
	d := startDaemon(t, serve(t, pages{"*": byRequest(func(r *http.Request) any {
		cookie, err := r.Cookie("pass")
		switch now := fmt.Sprint(serial.Load()); {
		case r.URL.Path == "/gate":
			return redirect("/", "Set-Cookie", "pass="+now)
		case r.URL.Path != "/":
			return story(r.URL.Path)
		case err != nil || cookie.Value != now:
			return redirect("/gate")
		default:
			return links("/s" + now)
		}
	})}))
	name := d.begin(watching(10*time.Millisecond, 50*time.Millisecond))
	for want := range int64(3) {
		d.waitForArticles(name, want+1)
		serial.Add(1)
	}
}

func TestAFailingSourceIsFlaggedAndNeverGivenUp(t *testing.T) {
	site, w := serveChanging(t, pages{"/": reply(http.StatusForbidden, ""), "/a": story("A")})
	d := startDaemon(t, w)
	name := d.begin(watching(time.Millisecond, 10*time.Millisecond))
	eventually(t, "it has been tried many times", func() bool { return w.fetches() > 20 })
	stream, err := d.WatchCrawl(limited(t), &furrowv1.WatchCrawlRequest{Name: name})
	check(t, err)
	var message *furrowv1.WatchCrawlResponse
	for len(message.GetCrawl().GetFlaggedSources()) == 0 {
		message, err = stream.Recv()
		check(t, err)
	}
	contains(t, fmt.Sprint(message.GetCrawl().GetFlaggedSources()), "farm.test", "FAILING", "403")
	site.Store("/", links("/a"))
	d.waitForArticles(name, 1)
	if health := d.source("farm.test").GetHealth(); health == furrowv1.SourceHealth_SOURCE_HEALTH_FAILING {
		t.Errorf("it is still %v", health)
	}
	d.waitForHealth(furrowv1.SourceHealth_SOURCE_HEALTH_SILENT)
	contains(t, furrow(t, "status", "--server", d.address, "--format", "text").stdout, "source farm.test is silent")
}

func TestASourceWhoseNewArticlesShrinkIsFlagged(t *testing.T) {
	first, hrefs := pages{}, []string{}
	for i := range 15 {
		hrefs = append(hrefs, fmt.Sprint("/s", i))
		first[hrefs[i]] = retold(hrefs[i], prose(hrefs[i], map[bool]int{true: 12, false: 3}[i < 10]))
	}
	first["/"] = links(hrefs[:10]...)
	site, w := serveChanging(t, first)
	d := startDaemon(t, w)
	name := d.begin(watching(time.Millisecond, time.Second))
	d.waitForArticles(name, 10)
	site.Store("/", links(hrefs...))
	eventually(t, "it has shrunk", func() bool {
		return strings.Contains(fmt.Sprint(d.get(name).GetFlaggedSources()), "look for a paywall")
	})
}

func TestASiteThatKeepsYieldingIsWatchedAndUsersHaveTheLastWord(t *testing.T) {
	const other = "http://other.test"
	site, w := serveChanging(t, pages{
		"/":         story("Home", `<link rel=alternate type=application/rss+xml href=/feed>`) + links(other+"/1", other+"/2", other+"/3", "http://once.test/1"),
		"/feed":     `<rss><channel><title>Farm &amp; field</title><item><link>` + other + `/1</link></item></channel></rss>`,
		other + "/": links("/1"), other + "/1": story("One"), other + "/2": story("Two"), other + "/3": story("Three"), other + "/4": story("Four"),
		"http://once.test/1": story("Once"), "http://once.test/": links("/2"), "http://once.test/2": story("Twice"),
	})
	d, settings := startDaemon(t, w), watching(20*time.Millisecond, time.Minute)
	settings.Scope = furrowv1.Scope_SCOPE_WEB
	name := d.begin(settings)
	sources := func(args ...string) string {
		return furrow(t, append([]string{"sources", "--server", d.address}, args...)...).stdout
	}
	eventually(t, "its front page is watched", func() bool { return len(d.source("other.test").GetWatchedPages()) == 1 })
	site.Store(other+"/", links("/4", "/1"))
	d.waitForArticles(name, 6)
	listed := decode[furrowv1.Source](t, sources())
	equal(t, "statuses", fmt.Sprint(listed[0].GetStatus(), listed[1].GetStatus(), listed[2].GetStatus()), "SOURCE_STATUS_SEED SOURCE_STATUS_CANDIDATE SOURCE_STATUS_DISCOVERED")
	if s := listed[2]; s.GetArticles() != 4 || s.GetYield() <= 0 || s.GetLastArticleAt() == nil || s.GetNextVisitAt() == nil {
		t.Errorf("got %v", s)
	}
	opml := sources("--opml")
	contains(t, opml, `text="Farm &amp; field" type="rss" xmlUrl="http://farm.test/feed"`, `url="http://other.test/"`)
	furrow(t, "crawl", "--seeds", writeFile(t, "sources.opml", opml), "--max-depth", "0", "--proxy", w.URL, "--name", "again")

	contains(t, sources("pin", "once.test"), "PINNED")
	d.waitForArticles(name, 7)
	contains(t, sources("drop", "other.test"), "DROPPED", `"watched_pages":[]`)
	contains(t, sources("block", "other.test"), "BLOCKED")
	d.explains(other+"/5", "BLOCKED")
	contains(t, sources("reset", "other.test"), "DISCOVERED", `"url":"http://other.test/","title"`)
	contains(t, fails(t, "sources", "reset", "typo.test", "--server", d.address), "typo.test", "not found")
}

func TestRetentionRemovesOldArticlesAndRefusesTheirCursors(t *testing.T) {
	site, w := serveChanging(t, pages{"/": links("/a", "/b"), "/a": story("A"), "/b": story("B"), "/c": story("C")})
	d := startDaemon(t, w)
	restartWith := func(flags []string) {
		d.stop(syscall.SIGTERM)
		d.flags = flags
		d.start()
	}
	usual := slices.Clip(d.flags)
	name := d.begin(watching(50*time.Millisecond, 50*time.Millisecond))
	d.waitForArticles(name, 2)
	first := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--server", d.address).stdout)[0].GetCursor()
	restartWith(append(usual, "--retain-age", "1s"))
	eventually(t, "they are removed", func() bool { return len(d.articles(nil)) == 0 })
	restartWith(usual)
	stream, err := d.StreamArticles(limited(t), &furrowv1.StreamArticlesRequest{After: first})
	check(t, err)
	_, err = stream.Recv()
	hasCode(t, err, codes.OutOfRange, "retention")
	oldest := status.Convert(err).Details()[0].(*errdetails.ErrorInfo).GetMetadata()["oldest_cursor"]
	site.Store("/", links("/a", "/b", "/c"))
	d.waitForArticles(name, 3)
	equal(t, "from the oldest cursor", d.events(oldest, true), "NEW /c")
	equal(t, "from no cursor", d.events("", true), "NEW /c")
	contains(t, fails(t, "crawl", "--retain-size", "5", "--proxy", w.URL), "--retain-size", "500MiB")
}
