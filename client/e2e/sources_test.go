package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const hostA, hostB, hostC = "http://a.state.test", "http://b.state.test", "http://c.state.test"

// run runs the CLI against the coordinator, and returns its output.
func (d *daemon) run(args ...string) string {
	d.t.Helper()
	return furrow(d.t, append(args, "--server", d.address)...).stdout
}

func feedOf(title, link string) string {
	return "<rss><channel><title>" + title + "</title><item><link>" + link + "</link></item></channel></rss>"
}

func announcing(feeds ...string) (head string) {
	for _, feed := range feeds {
		head += `<link rel=alternate type=application/rss+xml href="` + feed + `">`
	}
	return head
}

// watchSeeds returns once each seed has been visited again.
func watchSeeds(d *daemon, w *web, seeds ...string) {
	s := watching(10*time.Millisecond, time.Hour)
	s.Seeds, s.Revisit = seeds, furrowv1.Revisit_REVISIT_UNIFORM
	d.begin(s)
	for _, seed := range seeds {
		visitsGoOn(d, w, seed)
	}
}

func visitsGoOn(d *daemon, w *web, url string) {
	d.t.Helper()
	before := len(w.requests(url))
	eventually(d.t, url+" is visited again", func() bool { return len(w.requests(url)) > before+5 })
}

// visitsEnd allows for one request that was under way, and takes the visits of another page for its clock.
func visitsEnd(d *daemon, w *web, clock string, urls ...string) {
	d.t.Helper()
	var before []int
	for _, url := range urls {
		before = append(before, len(w.requests(url)))
	}
	visitsGoOn(d, w, clock)
	visitsGoOn(d, w, clock)
	for i, url := range urls {
		equal(d.t, url+" is left alone", len(w.requests(url)) <= before[i]+1, true)
	}
}

func TestSingleHostsArePinnedDroppedAndBlocked(t *testing.T) {
	const hostD = "http://d.state.test"
	w := serve(t, pages{"*": links()})
	d := startDaemon(t, w)
	watchSeeds(d, w, hostA+"/", hostB+"/", hostC+"/")
	contains(t, d.run("sources", "block", "--file", writeFile(t, "hosts", "0.0.0.0 a.state.test\n0.0.0.0 ads.test\n")),
		`"site":"ads.test"`, `"hosts":[{"host":"a.state.test","status":"SOURCE_STATUS_BLOCKED"}]`)
	d.run("sources", "drop", hostB+"/news")
	visitsEnd(d, w, hostC, hostA, hostB)
	d.explains(hostA+"/new", "BLOCKED")
	equal(t, "the site", d.source("state.test").GetStatus(), furrowv1.SourceStatus_SOURCE_STATUS_SEED)

	contains(t, fails(t, "sources", "reset", "a.state.test", "typo.test", "--server", d.address), "typo.test")
	equal(t, "hosts after a refusal", len(d.source("state.test").GetHosts()), 2)
	contains(t, fails(t, "sources", "pin", "x.a.state.test", "--server", d.address), "reset that first")
	contains(t, fails(t, "sources", "pin", writeFile(t, "sites.txt", ""), "--server", d.address), "--file")
	d.run("sources", "reset", "a.state.test", "b.state.test")
	visitsGoOn(d, w, hostA)
	visitsGoOn(d, w, hostB)

	d.run("sources", "drop", "state.test")
	d.run("sources", "pin", "d.state.test")
	visitsEnd(d, w, hostD, hostA, hostB, hostC)
}

func TestABlockedHostOutlastsRetention(t *testing.T) {
	w := serve(t, pages{"/": links("/a", hostB+"/"), "/a": story("A"), hostB + "/": links()})
	d := startDaemon(t, w)
	d.crawl(&settings{Scope: furrowv1.Scope_SCOPE_WEB, Strategy: new("bfs")})
	equal(t, "pages of the site", d.source("state.test").GetPages() > 0, true)
	d.run("sources", "block", "a.state.test")
	d.retainNothing()
	d.explains(hostA+"/new", "BLOCKED")
}

func TestARemovedSeedIsNoLongerVisitedAndItsArticlesStay(t *testing.T) {
	const moved, dead = "http://moved.test/", "http://dead.test/"
	w := serve(t, pages{
		"*": links(), "/": links("/a"), "/a": story("A"), "http://old.test/": redirect(moved), dead: reply(404, ""),
	})
	d := startDaemon(t, w)
	watchSeeds(d, w, home+"/", hostA+"/", hostB+"/main", hostB+"/sport")
	d.update("any", &settings{Seeds: []string{"http://old.test/", dead}})
	visitsGoOn(d, w, moved)
	eventually(t, "the dead seed is flagged", func() bool { return len(d.get("any").GetFlaggedSources()) == 1 })

	d.run("sources", "remove", "farm.test", "a.state.test", "old.test", "dead.test")
	d.run("update", "--remove-seed", hostB+"/sport")
	visitsEnd(d, w, hostB+"/main", home, hostA, hostB+"/sport", moved, dead)
	crawl := d.get("any")
	equal(t, "seeds", fmt.Sprint(crawl.GetSettings().GetSeeds()), "["+hostB+"/main]")
	equal(t, "complaints", len(crawl.GetFlaggedSources())+len(crawl.GetWarnings()), 0)
	equal(t, "articles", paths(d.articles(nil)), "/a")
	d.explains(home+"/new", "OUT_OF_SCOPE")

	remove := func(seed string) error {
		return errOf(d.UpdateCrawl(limited(t), &furrowv1.UpdateCrawlRequest{Name: "any", RemoveSeeds: []string{seed}}))
	}
	hasCode(t, remove(hostB+"/typo"), codes.InvalidArgument, "is no seed")
	hasCode(t, remove("state.test"), codes.InvalidArgument, "no seed left")

	d.update("any", &settings{Seeds: []string{"http://old.test/", hostA + "/", hostB + "/sport"}})
	for _, url := range []string{moved, hostA, hostB + "/sport"} {
		visitsGoOn(d, w, url)
	}
}

func TestArticlesCarryTheirSeedsLabelsAndFiltersTakeThem(t *testing.T) {
	site := pages{
		hostA + "/": links("/a", hostC+"/c"), hostB + "/": links("/b"),
		"http://old.test/": redirect("http://www.moved.test/"), "http://www.moved.test/": links("/m"),
		"/crops.xml": feedOf("Crops", home+"/wheat"), "/herds.xml": feedOf("Herds", home+"/cattle"),
		"http://plain.test/": links("/p"),
	}
	for _, url := range []string{
		hostA + "/a", hostB + "/b", hostC + "/c", "http://www.moved.test/m", "/wheat", "/cattle", "http://plain.test/p",
	} {
		site[url] = story("Story " + url)
	}
	d := startDaemon(t, serve(t, site))
	table := "Name,URL,Country\nA," + hostA + ",Österreich\nB," + hostB + ",Österreich\nOld,http://old.test,Kenya\n"
	opml := `<opml><outline text="News"><outline text="Crops"><outline text="C" xmlUrl="` + home + `/crops.xml"/></outline>
		<outline text="H" xmlUrl="` + home + `/herds.xml"/></outline>
		<outline text="Best"><outline text="H" xmlUrl="` + home + `/herds.xml"/></outline></opml>`
	d.run("crawl", "--topic", "any", "--delay", "0s", "--seed", "http://plain.test",
		"--seeds", writeFile(t, "s.csv", table), "--seeds", writeFile(t, "s.opml", opml))
	labelled := func(labels ...string) string {
		args := []string{"articles"}
		for _, label := range labels {
			args = append(args, "--label", label)
		}
		return paths(decode[furrowv1.Article](t, d.run(args...)))
	}
	equal(t, "by country", labelled("Country=österreich"), hostA+"/a "+hostB+"/b "+hostC+"/c")
	equal(t, "by two labels", labelled("country=Österreich", "name=B"), hostB+"/b")
	equal(t, "of a seed that has moved", labelled("name=Old"), "http://www.moved.test/m")
	equal(t, "by the outer folder", labelled("folder=News"), "/cattle /wheat")
	equal(t, "by the inner folder", labelled("folder=News/Crops"), "/wheat")
	equal(t, "by the second folder", labelled("folder=Best"), "/cattle")
	contains(t, d.run("stream", "--changes", "--label", "name=A"), `"labels":{"country":"Österreich","name":"A"}`)
	contains(t, d.run("articles", "--site", "plain.test"), `"labels":{}`)
	contains(t, d.run("articles", "--format", "csv"), "country=Kenya; name=Old")
	equal(t, "found", strings.Count(d.run("search", "council", "--label", "country=Kenya"), "\n"), 1)
	equal(t, "a site's labels", fmt.Sprint(d.source("state.test").GetLabels()), "map[country:Österreich]")

	d.run("update", "--seeds", writeFile(t, "s.csv", "URL,Tier\nhttp://old.test,1\n"))
	equal(t, "by a new label", labelled("tier=1"), "http://www.moved.test/m")
	equal(t, "by one that it replaced", labelled("name=Old"), "")
	equal(t, "by another seed's", labelled("name=B"), hostB+"/b")
	stray := &settings{SeedLabels: []*furrowv1.SeedLabels{{Seed: hostC, Labels: map[string]string{"a": "b"}}}}
	_, err := d.UpdateCrawl(limited(t), &furrowv1.UpdateCrawlRequest{Name: "any", Settings: stray})
	hasCode(t, err, codes.InvalidArgument, "not among the crawl's seeds")
	d.run("update", "--reset", "seed-labels")
	equal(t, "after a reset", labelled("name=B"), "")
}

func TestOPMLHasAnEntryForEachSeedHostWithItsFeed(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		hostA + "/": links() + announcing("/feed", "/other"), hostA + "/1": story("One"),
		hostA + "/feed": feedOf("Feed of A", hostA+"/1"), hostA + "/other": feedOf("Other", hostA+"/gone"),
		hostB + "/": links(), hostB + "/sport": links(), hostC + "/": links(),
		"http://old.test/": redirect("http://moved.test/"), "http://moved.test/": links(),
	}))
	d.crawl(&settings{
		Seeds:      []string{hostA, hostB, hostB + "/sport", hostC, "http://old.test"},
		SeedLabels: []*furrowv1.SeedLabels{{Seed: hostB, Labels: map[string]string{"name": "B & Co", "folder": "Farms"}}},
	})
	d.run("sources", "block", "c.state.test")
	want := []string{
		`<outline text="moved.test" type="link" url="http://moved.test/">`,
		`<outline text="Feed of A" type="rss" xmlUrl="http://a.state.test/feed" htmlUrl="http://a.state.test/">`,
		`<outline text="Farms">`,
		`<outline text="B &amp; Co" type="link" url="http://b.state.test/">`,
	}
	if got := regexp.MustCompile(`<outline[^>]*>`).FindAllString(d.run("sources", "--opml"), -1); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASourceClaimsNoHealthOrVisitThatItLacks(t *testing.T) {
	w := serve(t, pages{"*": links()})
	d := startDaemon(t, w)
	watchSeeds(d, w, home+"/")
	eventually(t, "a visit is planned", func() bool { return d.source("farm.test").GetNextVisitAt() != nil })
	d.run("pause")
	d.run("update", "--seed", "http://new.test")
	equal(t, "never contacted", d.source("new.test").GetHealth(), furrowv1.SourceHealth_SOURCE_HEALTH_UNKNOWN)
	visited := d.source("farm.test")
	equal(t, "contacted", visited.GetHealth(), furrowv1.SourceHealth_SOURCE_HEALTH_HEALTHY)
	equal(t, "no next visit", visited.GetNextVisitAt() == nil && visited.GetWatchedPages()[0].GetNextVisitAt() == nil, true)
	d.run("sources", "remove", "new.test")
	equal(t, "a seed that was never tried leaves nothing", d.source("new.test") == nil, true)
}
