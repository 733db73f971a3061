package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestACrawlLearnsASitesPostsNameAndSharedText(t *testing.T) {
	const (
		name       = "The Valley Growers Weekly Chronicle"
		smallPrint = "The publisher accepts no liability for any loss that follows from reading these pages."
	)
	site := pages{
		"/": links("/credits/harvest") + announcing("/rss"),
		"/credits/harvest": "<title>Who made the film Harvest | " + name + "</title><table><tr><td><article>" +
			"<h1>Who made the film Harvest</h1><p>" + prose("credits", 6) + "</p></article></table>",
	}
	var items strings.Builder
	for n := range 8 {
		path, headline := fmt.Sprint("/news/", n), fmt.Sprint("Oats in week ", n)
		fmt.Fprintf(&items, "<item><link>%s</link><description>On oats</description></item>", path)
		site[path] = "<title>" + headline + " | " + name + `</title><meta property="article:published_time" content="2026-03-01">` +
			"<main><article><h1>" + headline + "</h1><p>" + prose(path, 6) + "</p><p>" + smallPrint + "</p></article></main>"
	}
	site["/rss"] = "<rss><channel>" + items.String() + "</channel></rss>"
	w := serve(t, site)
	d := startDaemon(t, w)
	articles := d.crawl(&settings{Strategy: new("bfs"), Markdown: new(true)})
	equal(t, "articles", len(articles), 8)
	last := articles[len(articles)-1]
	equal(t, "small print in the last", strings.Contains(last.GetText()+last.GetMarkdown(), "liability"), false)
	equal(t, "requests for the doubtful page", len(w.requests("/credits/")), 1)
	d.explains("/credits/harvest", "UNLIKE_POSTS")
	contains(t, d.run("explain", home+"/credits/harvest", "--format", "text"), name, "posts at /news/*", "1 shared line")
	contains(t, d.run("sources"), `"post_patterns":["/news/*"]`, smallPrint)
}

func TestAnEpisodeWithoutAPageIsDeliveredExplainedAndMarkedByItsURL(t *testing.T) {
	episode := func(name string) string {
		return "<item><title>All about " + name + "</title><link>/show#" + name + "</link>" +
			"<description>" + prose(name, 4) + "</description></item>"
	}
	w := serve(t, pages{"/": "<rss><channel>" + episode("oats") + episode("rye") + "</channel></rss>"})
	d := startDaemon(t, w)
	articles := d.crawl(&settings{})
	if len(articles) != 2 || w.fetches() != 1 {
		t.Fatalf("%d articles after %d requests", len(articles), w.fetches())
	}
	equal(t, "URL", articles[0].GetUrl(), home+"/show#oats")
	d.explains("/show#rye", "DELIVERED")
	d.run("mark", "--irrelevant", home+"/show#oats")
	d.explains("/show#oats", "OFF_TOPIC")
}
