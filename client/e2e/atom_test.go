package e2e

import (
	"encoding/xml"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestTheAtomFeedNamesItselfAndFollowsEdits(t *testing.T) {
	var edited atomic.Bool
	e := expose(t, serve(t, pages{"/a": byRequest(func(*http.Request) any {
		if edited.Load() {
			return retold("Barn fire: two hurt", prose("later", 4))
		}
		return story("Barn fire")
	})}))
	furrow(t, "crawl", "--server", e.api, "--topic", "any", "--name", "news", "--seed", home+"/a", "--delay", "0s",
		"--watch", "--min-revisit", "10ms", "--max-revisit", "10s", "--detach")
	type atom struct {
		Link struct {
			Rel  string `xml:"rel,attr"`
			Href string `xml:"href,attr"`
		} `xml:"link"`
		Updated      time.Time `xml:"updated"`
		Title        string    `xml:"entry>title"`
		EntryUpdated time.Time `xml:"entry>updated"`
	}
	await := func(title string) (feed atom) {
		eventually(t, "the feed has "+title, func() bool {
			check(t, xml.Unmarshal([]byte(e.ask(http.StatusOK, "GET /feeds/news.atom", "")), &feed))
			return feed.Title == title
		})
		return feed
	}
	before := await("Barn fire")
	equal(t, "link", before.Link.Rel+" "+before.Link.Href, "self "+e.page+"/feeds/news.atom")
	edited.Store(true)
	after := await("Barn fire: two hurt")
	if !after.EntryUpdated.After(before.EntryUpdated) || !after.Updated.Equal(after.EntryUpdated) {
		t.Errorf("before the edit %+v, and after it %+v", before, after)
	}
}

func TestAnAtomEntryKeepsItsIDWhenItsArticleMoves(t *testing.T) {
	e := expose(t, serve(t, pages{
		"/a": inTurn(story("Barn fire"), reply(http.StatusMovedPermanently, "", "Location", "/b")), "/b": story("Barn fire"),
	}))
	furrow(t, "crawl", "--server", e.api, "--topic", "any", "--seed", home+"/a", "--delay", "0s",
		"--watch", "--min-revisit", "10ms", "--max-revisit", "10s", "--detach")
	var feed string
	eventually(t, "the feed has the move", func() bool {
		feed = e.ask(http.StatusOK, "GET /feeds/", "")
		return strings.Contains(feed, home+"/b")
	})
	moved := decode[furrowv1.Article](t, furrow(t, "articles", "--server", e.api).stdout)[0]
	equal(t, "it is the first article", moved.GetId(), "1")
	contains(t, feed, "<id>urn:furrow:article:"+moved.GetUid()+"</id>")
}

func TestAtomFeedsTakeTheFiltersAndHaveAURLOnce(t *testing.T) {
	e := expose(t, serve(t, pages{"/a": retold("Barn fire", prose("a", 4)), "/b": retold("Dyke flood", prose("b", 4))}))
	for _, name := range []string{"one", "two"} {
		furrow(t, "crawl", "--server", e.api, "--topic", "any", "--name", name, "--seed", home+"/a", "--seed", home+"/b",
			"--delay", "0s")
	}
	entries := func(path string) string {
		_, rest, _ := strings.Cut(e.ask(http.StatusOK, "GET /feeds/"+path, ""), "<entry>")
		return rest
	}
	equal(t, "entries of all crawls, where the first to find a URL keeps it", entries(""), entries("one.atom"))
	ids := map[string]bool{}
	for path, want := range map[string]int{
		"one.atom": 2, "one.atom?match=headline:flood&_=1": 1, "one.atom?site=else.test": 0, "one.atom?until=2001-01-01": 0,
		".atom": 2, ".atom?match=headline:flood&min_relevance=0": 1,
	} {
		var feed struct {
			ID      string     `xml:"id"`
			Entries []struct{} `xml:"entry"`
		}
		check(t, xml.Unmarshal([]byte(e.ask(http.StatusOK, "GET /feeds/"+path, "")), &feed))
		equal(t, "entries of "+path, len(feed.Entries), want)
		ids[feed.ID] = true
	}
	equal(t, "different ids", len(ids), 6)
	for query, want := range map[string]string{
		"mach=fire": "expected match", "since=soon": "7d", "match=%22fire": "match", "site=a.test&site=b.test": "once",
	} {
		contains(t, e.ask(http.StatusBadRequest, "GET /feeds/one.atom?"+query, ""), want)
	}
}
