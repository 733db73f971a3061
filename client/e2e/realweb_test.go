package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func gzipped(text string) string {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return compressed.String()
}

func TestSloppyPagesAreRead(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/":        `<html><frameset><frame src="menu/"></frameset>`,
		"/menu/":   `<base href="/n/">` + links("typed", " deep\n", "grün#top", "untyped;jsessionid=1A?utm_medium=x"),
		"/n/typed": reply(200, story("Typed"), "Content-Type", "application/octet-stream"), "/n/untyped": reply(200, story("Untyped"), "Content-Type", ""),
		"/n/deep": strings.Replace(story("Deep"), "<article>", strings.Repeat("<div><font>", 2000)+"<article>", 1), "/n/gr%C3%BCn": story("Green"),
	}))
	equal(t, "delivered", paths(d.crawl(&settings{})), "/n/deep /n/gr%C3%BCn /n/typed /n/untyped")
}

func TestDownloadsAreDroppedAtTheHeadersAndCounted(t *testing.T) {
	endlessVideo := http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "video/mp4")
		_ = http.NewResponseController(out).Flush()
		<-r.Context().Done()
	})
	d := startDaemon(t, serve(t, pages{"/": links("/film", "/paper"), "/film": endlessVideo, "/paper": reply(200, "%PDF-1.7 ...", "Content-Type", "text/html")}))
	d.crawl(&settings{})
	equal(t, "downloads", d.get("any").GetProgress().GetDownloadsBySite()["farm.test"], 2)
	d.explains("/film", "DOWNLOAD", "video/mp4")
}

func TestRedirects(t *testing.T) {
	w := serve(t, pages{
		"/":    links("/old", "/older", "/stub", "/gate", "/ping", "/hop/0", "/away", "/tracked", "/app"),
		"/old": redirect("/new"), "/older": redirect("/new"), "/new": story("New"),
		"/stub": `<meta http-equiv=refresh content="0; url='/meta'">`, "/meta": story("Meta", `<meta http-equiv=refresh content="300; url=/">`),
		"/login": redirect("/gate", "Set-Cookie", "ok=1"),
		"/gate": byRequest(func(r *http.Request) any {
			return map[bool]any{true: story("Gate"), false: redirect("/login")}[r.Header.Get("Cookie") == "ok=1"]
		}),
		"/ping": redirect("/pong"), "/pong": redirect("/ping"), "/away": redirect("http://other.test/x"), "/app": redirect("app://open"),
		"/tracked": redirect("/tracked?utm_source=x"), "/tracked?utm_source=x": story("Tracked"),
		"*": byRequest(func(r *http.Request) any {
			n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/hop/"))
			return redirect(fmt.Sprint("/hop/", n+1))
		}),
	})
	d := startDaemon(t, w)
	equal(t, "delivered", paths(d.crawl(&settings{})), "/gate /meta /new /tracked")
	equal(t, "requests", fmt.Sprint(len(w.requests("/new")), len(w.requests("/ping")), len(w.requests("/hop/")), len(w.requests("other.test"))), "1 2 11 0")
	d.explains("/hop/10", "BAD_REDIRECT")
	d.explains("/app", "BAD_REDIRECT")
	equal(t, "path", fmt.Sprint(d.explains("/meta", "DELIVERED").GetPath()), fmt.Sprintf("[%s/ %[1]s/stub %[1]s/meta]", home))
}

func TestCookiesStayWithTheirSite(t *testing.T) {
	w := serve(t, pages{"/": reply(200, links("/a", "http://other.test/b"), "Set-Cookie", "id=7", "Set-Cookie", "wide=1; Domain=test")})
	startDaemon(t, w).crawl(&settings{Scope: furrowv1.Scope_SCOPE_WEB})
	equal(t, "cookies", w.requests("/a")[0].header.Get("Cookie")+"|"+w.requests("/b")[0].header.Get("Cookie"), "id=7|")
}

func TestSeedThatHasMovedTakesTheScopeAlong(t *testing.T) {
	d := startDaemon(t, serve(t, pages{"/": redirect("http://moved.test/"), "http://moved.test/": links("/a"), "http://moved.test/a": story("A")}))
	equal(t, "delivered", paths(d.crawl(&settings{})), "http://moved.test/a")
}

func TestErrorPagesAndConsentWallsThatAnswer200AreNoArticles(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/": links("/missing", "/wall"), "/missing": story("Page not found"),
		"/wall": retold("Farm News", "<p>We and our partners use cookies to store and access information on your device.</p>"+prose("w", 2)),
	}))
	equal(t, "delivered", paths(d.crawl(&settings{})), "")
	d.explains("/wall", "NOT_ARTICLE")
}

func TestFeedsAsSeedsAndInPagesGiveTitlesAndDates(t *testing.T) {
	w := serve(t, pages{
		"/": `<link rel=alternate type="application/atom+xml" href="/atom">`,
		"/atom": `<feed><entry><title>Council meets</title><link href="/n/a"/></entry><entry><title>Wheat harvest</title><link href="/n/b"/></entry>` +
			`<entry><link href="http://other.test/x"/></entry></feed>`,
		"/rss": `<rss><item><link>/2020/01/05/c</link><pubDate>Tue, 10 Mar 2026 11:00:00 CDT</pubDate></item></rss>`, "/2020/01/05/c": story("C"),
	})
	d := startDaemon(t, w)
	d.crawl(&settings{Topic: "agrarian"})
	equal(t, "first entry fetched", w.requests("/n/")[0].url, home+"/n/b")
	d.explains("http://other.test/x", "OUT_OF_SCOPE")
	articles := d.crawl(&settings{Seeds: []string{home + "/rss"}, MaxDepth: new(int32(1))})
	equal(t, "date from the feed", articles[0].GetPublishedAt().AsTime().Format(time.RFC3339), "2026-03-10T16:00:00Z")
}

func TestSitemapsAreReadNewestFirst(t *testing.T) {
	entry := func(path string, days int) string {
		return fmt.Sprintf("<url><loc>%s%s</loc><lastmod>%s</lastmod></url>", home, path, time.Now().AddDate(0, 0, -days).Format(time.DateOnly))
	}
	w := serve(t, pages{
		"/robots.txt": "Sitemap: /index.xml\nSitemap: " + home + "/list.txt", "/": links(),
		"/index.xml":  "<sitemapindex><sitemap><loc>" + home + "/map.xml.gz</loc></sitemap></sitemapindex>",
		"/map.xml.gz": gzipped("<urlset>" + entry("/n/older", 20) + entry("/n/ancient", 900) + entry("/n/newer", 2) + "</urlset>"),
		"/list.txt":   home + "/listed\n", "*": byRequest(func(r *http.Request) any { return story(r.URL.Path) }),
	})
	d := startDaemon(t, w)
	equal(t, "delivered", paths(d.crawl(&settings{MaxDepth: new(int32(1))})), "/listed /n/ancient /n/newer /n/older")
	equal(t, "first fetched", w.requests("/n/")[0].url, home+"/n/newer")
	equal(t, "last fetched", w.requests("/n/")[2].url, home+"/n/ancient")
	before := w.fetches()
	d.crawl(&settings{Name: "seeds alone", MaxDepth: new(int32(0))})
	equal(t, "requests at depth 0", w.fetches()-before, 1)
}

func TestDuplicatesAreLinkedAcrossSitesAndRestarts(t *testing.T) {
	body, canonical := prose("wire", 8), `<link rel=canonical href="/">`
	d := startDaemon(t, serve(t, pages{
		"/a": retold("Original", body), "/b": retold("Print", strings.ToUpper(body)),
		"http://other.test/c": retold("Syndicated", body+"<p>Reprinted with permission.</p>"),
		"/d":                  story("D", canonical), "/e": story("E", canonical),
		"/f": retold("Prices", prose("report", 8)+"<p>Oats closed at 120.</p>"), "/g": retold("Prices", prose("report", 8)+"<p>Oats closed at 123.</p>"),
	}))
	original := d.crawl(&settings{Seeds: []string{home + "/a"}})[0]
	d.stop(syscall.SIGKILL)
	d.start()
	equal(t, "delivered", paths(d.crawl(&settings{Seeds: []string{home + "/b", "http://other.test/c", home + "/d", home + "/e", home + "/f", home + "/g"}})), "/a /d /e /f /g")
	var copies []*furrowv1.Article
	for _, article := range d.articles(&furrowv1.ArticleFilter{IncludeDuplicates: true}) {
		if article.GetDuplicateOf() == original.GetId() {
			copies = append(copies, article)
		}
	}
	equal(t, "copies", paths(copies), "/b http://other.test/c")
	d.explains("/b", "DUPLICATE", home+"/a")
	equal(t, "another crawl is not kept from the story", paths(d.crawl(&settings{Name: "other", Seeds: []string{home + "/b"}})), "/b")
}

func TestTrapsStopDrawingRequests(t *testing.T) {
	t.Parallel()
	for name, trap := range map[string]func(*http.Request) any{
		"growing path with one text": func(*http.Request) any { return story("Same") + links("a/", "b/") },
		"growing path with new text": func(r *http.Request) any { return story(r.URL.Path) + links("more/") },
		"calendar": func(r *http.Request) any {
			day, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/day/"))
			return "<p>Nothing on.</p>" + links(fmt.Sprint("/day/", day+1), fmt.Sprint("/day/", day+7))
		},
		"parameter explosion": func(r *http.Request) any {
			return links("/shop?"+r.URL.RawQuery+"&colour=red", "/shop?"+r.URL.RawQuery+"&size=big")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := serve(t, pages{"/": links("/start/", "/real"), "/real": story("Real"), "*": byRequest(trap)})
			contains(t, paths(startDaemon(t, w).crawl(&settings{MaxPages: new(int64(200))})), "/real")
			if w.fetches() > 40 {
				t.Errorf("%d requests", w.fetches())
			}
		})
	}
}

func TestPatternsBlocklistAndSiteRules(t *testing.T) {
	w := serve(t, pages{
		"/": links("/news/a", "/news/video/b", "/sport/c", "http://www.spam.test/news/d", "http://blog.test/post/e", "http://blog.test/news/f"),
		"*": byRequest(func(r *http.Request) any { return story(r.URL.Path) }),
	})
	db, args := crawlArgs(t, w, "--scope", "web", "--include", "/news/", "--exclude", "video", "--site-include", "blog.test=/post/",
		"--blocklist", writeFile(t, "hosts", "127.0.0.1 localhost\n0.0.0.0 spam.test # ads\n"))
	equal(t, "delivered", paths(decode[furrowv1.Article](t, furrow(t, args...).stdout)), "/news/a http://blog.test/post/e")
	equal(t, "requests to the blocked domain", len(w.requests("spam.test")), 0)
	contains(t, furrow(t, "explain", "--db", db, home+"/news/video/b").stdout, "REASON_EXCLUDED", "pattern video")
	contains(t, furrow(t, "explain", "--db", db, "spam.test/unseen").stdout, "REASON_BLOCKED")
	contains(t, furrow(t, "explain", "--db", db, home+"/news/unseen").stdout, "REASON_UNSPECIFIED", "no page")
}

func TestSiteRulesChangeWhileTheCrawlRuns(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(4)))
	name := d.begin(&settings{Sites: []*furrowv1.SiteRule{{Domain: "farm.test", Delay: durationpb.New(time.Hour)}}})
	d.update(name, &settings{Sites: []*furrowv1.SiteRule{{Domain: "FARM.test", Exclude: []string{"00[01]"}}}})
	equal(t, "pages under the site's delay", d.get(name).GetProgress().GetPages(), 0)
	d.update(name, &settings{Sites: []*furrowv1.SiteRule{{Domain: "farm.test", Delay: ms(0)}}})
	d.wait(name)
	equal(t, "delivered", paths(d.articles(nil)), "/story/002 /story/003")
}

func TestPagesPastALimitGetThatReasonAndTheCrawlGoesOn(t *testing.T) {
	long := "/" + strings.Repeat("x", 3000)
	d := startDaemon(t, serve(t, pages{
		"/robots.txt": "Sitemap: /map", "/map": "<urlset>" + strings.Repeat(" ", 5000),
		"/":     links("/bomb", "/packed", "http://slow.farm.test/", long, "/a", "/cut"),
		"/bomb": reply(200, strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 100), "Content-Encoding", "gzip"), "/a": story("A"), "/cut": story("Cut"),
		"/packed":                reply(200, "\x1f\x8b not gzip at all", "Content-Encoding", "gzip"),
		"http://slow.farm.test/": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }),
	}))
	limits := &settings{Timeout: ms(3000), MaxLinks: new(int32(5)), MaxPageBytes: new(int64(1 << 20)), MaxSitemapBytes: new(int64(4000))}
	equal(t, "delivered", paths(d.crawl(limits)), "/a")
	d.explains("/bomb", "TOO_LARGE", "1048576")
	d.explains("/map", "TOO_LARGE", "4000")
	d.explains("/packed", "UNREADABLE")
	d.explains("http://slow.farm.test/", "TIMEOUT", "3s")
	d.explains(long, "URL_TOO_LONG")
	d.explains("/", "NOT_ARTICLE", "max_links")
}
