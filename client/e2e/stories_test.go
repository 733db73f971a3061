package e2e

import (
	"html"
	"net/http"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestAnArticleOverTwoPagesArrivesWholeAndStaysSoWhenJudgedAgain(t *testing.T) {
	part := func(key, head, pager string) string {
		return "<title>Oats</title>" + head + "<article><h1>Oats</h1>" + prose(key, 4) + `<div class="pages">` + pager + "</div></article>"
	}
	d := startDaemon(t, serve(t, pages{
		"/":       links("/oats"),
		"/oats":   part("one", `<link rel="next" href="/oats/2">`, `Pages: 1 <a href="/oats/2">2</a>`),
		"/oats/2": part("two", `<link rel="prev" href="/oats">`, `Pages: <a href="/oats">1</a> 2`),
	}))
	articles := d.crawl(&settings{KeepHtml: new(true)})
	equal(t, "delivered", paths(articles), "/oats")
	equal(t, "paragraphs", strings.Count(articles[0].GetText(), "\n")+1, 8)
	d.explains("/oats/2", "LATER_PAGE", home+"/oats")
	reply, err := d.ReclassifyCrawl(limited(t), &furrowv1.ReclassifyCrawlRequest{Name: "any"})
	check(t, err)
	equal(t, "updated", reply.GetUpdated(), 0)
}

func TestAFeedsFullTextStandsInForAPageThatIsRefusedOrEmpty(t *testing.T) {
	feed := `<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>`
	for _, name := range []string{"open", "refused", "shell", "gone", "closed"} {
		feed += "<item><title>" + name + "</title><link>" + home + "/" + name + "</link><content:encoded>" +
			html.EscapeString(prose("feed "+name, 4)) + "</content:encoded></item>"
	}
	d := startDaemon(t, serve(t, pages{
		"/robots.txt": "User-agent: *\nDisallow: /closed",
		"/rss":        feed + "</channel></rss>",
		"/open":       story("Open"),
		"/refused":    reply(http.StatusForbidden, "No robots"),
		"/shell":      `<title>News</title><script src="/app.js"></script><div id="app"></div>`,
	}))
	var sources []string
	for _, article := range d.crawl(&settings{Seeds: []string{home + "/rss"}}) {
		sources = append(sources, strings.TrimPrefix(article.GetUrl(), home)+" "+article.GetTextSource().String())
	}
	equal(t, "articles", len(sources), 3)
	contains(t, strings.Join(sources, ","), "/open TEXT_SOURCE_PAGE", "/refused TEXT_SOURCE_FEED", "/shell TEXT_SOURCE_FEED")
	d.explains("/refused", "DELIVERED", "from its feed", "403")
}

func TestAnArticleListsItsImagesAndCountsItsAgeFromTheFetch(t *testing.T) {
	page := `<title>Oats</title><article><h1>Oats</h1><p class="date">3 days ago</p>` + prose("a", 2) +
		`<figure><img src="/oats.jpg" width="800"><figcaption>A field</figcaption></figure>` + prose("b", 2) + "</article>"
	article := startDaemon(t, serve(t, pages{"/": links("/oats"), "/oats": page})).crawl(&settings{})[0]
	equal(t, "image", article.GetImages()[0].GetUrl()+" "+article.GetImages()[0].GetCaption(), home+"/oats.jpg A field")
	age := article.GetFirstSeenAt().AsTime().Sub(article.GetPublishedAt().AsTime())
	equal(t, "whole days", age/(24*time.Hour), 3)
}

func TestTheUsualSitemapIsTriedIfRobotsNamesNone(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/robots.txt":  "User-agent: *\nDisallow: /admin",
		"/":            links(),
		"/sitemap.xml": "<urlset><url><loc>" + home + "/oats</loc></url></urlset>",
		"/oats":        story("Oats"),
	}))
	equal(t, "delivered", paths(d.crawl(&settings{})), "/oats")
}

func TestACrawlWithoutAnArticleNamesTheLikeliestCause(t *testing.T) {
	w := serve(t, pages{"/": links("/a", "/b", "/gone"), "/a": story("A"), "/b": story("B")})
	_, args := crawlArgs(t, w, "--exclude", "/[ab]$")
	contains(t, furrow(t, args...).stderr, "no article was found: URLs were ruled out by the crawl's patterns (2); "+
		"change --include or --exclude")
}

func TestAWatchDeliversACopyWhoseCanonicalHostIsDown(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/":                                links("/oats/amp"),
		"/oats/amp":                        story("Oats", `<link rel="canonical" href="http://down.farm.test/oats">`),
		"http://down.farm.test/robots.txt": reply(http.StatusServiceUnavailable, ""),
	}))
	d.waitForArticles(d.begin(watching(time.Hour, time.Hour)), 1)
	equal(t, "delivered", paths(d.articles(nil)), "/oats/amp")
	d.explains("http://down.farm.test/oats", "HOST_DOWN")
}
