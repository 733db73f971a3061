package e2e

import (
	"encoding/xml"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestDashboardRunsACrawlFromTheKeyboard(t *testing.T) {
	site, later := farmSite(), make(chan struct{})
	plain := site["/plain"]
	site["/plain"] = byRequest(func(r *http.Request) any {
		select {
		case <-later:
		case <-r.Context().Done():
		}
		return plain
	})
	e := expose(t, serve(t, site))
	b := openTab(t, e.page)
	b.keys("#start [name=keywords]", "\tftp://farm.test\t\r")
	b.shows("#problem", "seeds")
	b.keys("#start [name=seeds]", home+"\tfarm\t\t\t \t\r")
	b.shows("#state", "running")
	b.shows("#listing", "New ones appear")
	close(later)
	b.shows("#list a", markup)
	b.shows("#list a", "Cattle prices rise")
	b.shows("#list a", "=SUM")
	b.shows("#figures div:first-child dd", "3")

	b.keys("#search input", "SUM\r")
	b.shows("#listing", "best matches")
	b.until(`document.querySelectorAll("#list li").length == 1`)
	b.keys("#views [value=sources]", "\r")
	b.shows("#source-rows", "farm.test")
	b.keys("#views [value=words]", "\r")
	b.until(`cloud.naturalWidth > 0`)
	b.keys("#views [value=explain]", "\r")
	b.keys("#ask input", home+"/chess\r")
	b.shows("#explanation", "off topic")

	for _, step := range [][2]string{{"#toggle", "paused"}, {"#toggle", "running"}, {"#stop", "cancelled"}} {
		b.keys(step[0], "\r")
		b.shows("#state", step[1])
	}
	b.do(chromedp.EmulateViewport(360, 740))
	for _, view := range []string{"articles", "sources", "words", "explain"} {
		b.keys("#views [value="+view+"]", "\r")
		b.until(view + `.checkVisibility() && document.documentElement.scrollWidth <= 360`)
	}
	b.until(`document.title == "Furrow" && !document.querySelector("#list img")`)
}

func TestDashboardAsksForATokenAndShowsAReaderNoControls(t *testing.T) {
	e := expose(t, serve(t, farmSite()), "--token", fullToken, "--read-token", readToken)
	e.ask(http.StatusOK, "POST /api/StartCrawl", startRequest, "Authorization", "Bearer "+fullToken)
	b := openTab(t, e.page)
	b.keys("#sign-in input", "wrong\r")
	b.shows("#problem", "does not know that token")
	b.keys("#sign-in input", readToken+"\r")
	b.shows("#list a", "Cattle prices rise")
	b.until(`![...document.querySelectorAll("#toggle, #stop, #new")].some(e => e.checkVisibility())`)
}

func TestFeedAndMetrics(t *testing.T) {
	site := farmSite()
	site["/gone"] = story("Please crash once in " + filepath.Join(t.TempDir(), "j"))
	e := expose(t, serve(t, site))
	furrow(t, "crawl", "--server", e.api, "--seed", home, "--delay", "0s")
	furrow(t, "stream", "--server", e.api, "--consumer", "indexer")
	furrow(t, "crawl", "--server", e.api, "--seed", home, "--delay", "0s", "--name", "all", "--classifier", "test-classifier")

	var feed struct {
		Titles []string `xml:"http://www.w3.org/2005/Atom entry>title"`
	}
	check(t, xml.Unmarshal([]byte(e.ask(http.StatusOK, "GET /feeds/agrarian.atom", "")), &feed))
	slices.Sort(feed.Titles)
	equal(t, "titles", strings.Join(feed.Titles, "|"), markup+"|=SUM(A1:A9) cattle|Cattle prices rise")
	e.ask(http.StatusNotFound, "GET /feeds/other.atom", "")

	contains(t, e.ask(http.StatusOK, "GET /metrics", ""),
		`furrow_outcomes{crawl="agrarian",reason="delivered"} 3`, `furrow_outcomes{crawl="agrarian",reason="off_topic"} 2`,
		`furrow_stale_sources{crawl="agrarian",health="failing"} 0`, `furrow_plugin_restarts_total{kind="classifier"} 1`, `furrow_consumer_lag{consumer="indexer"} 5`)

	furrow(t, "crawl", "--server", e.api, "--seed", "http://dead.test/x", "--delay", "0s", "--name", "dead", "--watch", "--min-revisit", "10ms", "--detach")
	eventually(t, "a failing source is counted", func() bool {
		return strings.Contains(e.ask(http.StatusOK, "GET /metrics", ""), `furrow_stale_sources{crawl="dead",health="failing"} 1`)
	})
}
