package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// order lists the paths that were asked for, and the whole URLs of other hosts.
func (w *web) order() string {
	var all []string
	for _, r := range w.requests("") {
		if !strings.HasSuffix(r.url, "/robots.txt") {
			all = append(all, strings.TrimPrefix(r.url, home))
		}
	}
	return strings.Join(all, " ")
}

// teasers makes a list from addresses and their anchors in turn.
func teasers(pairs ...string) string {
	list := "<!doctype html><ul>"
	for pair := range slices.Chunk(pairs, 2) {
		list += fmt.Sprintf(`<li><a href="%s">%s</a>`, pair[0], pair[1])
	}
	return list + "</ul>"
}

func onBees(key string) string { return retold("Notes on "+key, about(beeWords, key)) }

const beeTopic = "name: bees\nterms: [honey, hive]"

func TestGraphStrategiesFollowTheirKnownOrders(t *testing.T) {
	t.Parallel()
	tree := pages{"/": links("/a", "/b"), "/a": links("/c", "/d"), "/b": links("/e"), "/c": links("/f"), "*": links()}
	for strategy, c := range map[string]struct {
		site       pages
		seed, want string
	}{
		"bfs": {tree, "/", "/ /a /b /c /d /e /f"},
		"dfs": {tree, "/", "/ /a /c /f /d /b /e"},
		// Nothing links to the folders, and only one of those links to /x/hidden.
		"path-ascending": {pages{"/x/y/page": links("/other"), "/x/": links("/x/hidden"), "*": links()}, "/x/y/page", "/x/y/page /x/y/ /x/ / /other /x/hidden"},
		// Cash: a, b and c get 1/3. Then c has 1/2 and d 1/6, and c's 1/2 goes to e.
		"opic": {pages{"/": links("/a", "/b", "/c"), "/a": links("/c", "/d"), "/c": links("/e"), "*": links()}, "/", "/ /a /c /e /b /d"},
		// Over the floor that every page has, b gets a third of the seed's rank and d half of a's, which is more: a outranks the seed.
		"pagerank": {pages{"/": links("/a", "/b", "/c"), "/a": links("/c", "/d"), "/c": links("/e"), "*": links()}, "/", "/ /a /c /e /d /b"},
	} {
		t.Run(strategy, func(t *testing.T) {
			w := serve(t, c.site)
			startDaemon(t, w).crawl(&furrowv1.CrawlSettings{Seeds: []string{home + c.seed}, Strategy: &strategy})
			equal(t, "order", w.order(), c.want)
		})
	}
}

func TestBestFirstGoesByLikenessOfAnchorAndURL(t *testing.T) {
	w := serve(t, pages{
		"/":  teasers("/a", "Council meets", "/b", "Honey shown at county fair", "/honey", "Council meets", "/d", "Honey hive"),
		"/d": teasers("/e", "Hive"),
		"*":  links(),
	})
	startDaemon(t, w).crawl(&furrowv1.CrawlSettings{TopicFile: beeTopic, Strategy: new("best-first")})
	equal(t, "order", w.order(), "/ /d /e /honey /b /a")
}

func TestSemanticGoesByDistanceInWordNet(t *testing.T) {
	w := serve(t, pages{"/": teasers("/1", "Violin", "/2", "Longhorn", "/3", "Kine", "/4", "Cattle"), "*": links()})
	needsWordNet(t)
	startDaemon(t, w).crawl(&furrowv1.CrawlSettings{TopicFile: "terms: [cattle]", Strategy: new("semantic")})
	equal(t, "order", w.order(), "/ /4 /3 /2 /1")
}

// No anchor names the topic, so only learning can tell the two kinds of link apart.
func TestLearnersScoreWaitingLinksAgain(t *testing.T) {
	t.Parallel()
	for _, strategy := range []string{"focused", "naive-bayes"} {
		t.Run(strategy, func(t *testing.T) {
			site, pairs := pages{}, []string{}
			for i := range 20 {
				dull, good := fmt.Sprint("/p/", 2*i), fmt.Sprint("/p/", 2*i+1)
				site[dull], site[good] = story(dull), onBees(good)
				pairs = append(pairs, good, "Keeper checks frames again", dull, "Mayor opens bypass early")
			}
			site["/"] = teasers(pairs...)
			found := startDaemon(t, serve(t, site)).crawl(&furrowv1.CrawlSettings{TopicFile: beeTopic, Strategy: &strategy, MaxPages: new(int64(24))})
			equal(t, "hits, of which the page's own order would give 12", len(found), 20)
		})
	}
}

func TestSoftFocusTunnelsAndHardFocusDoesNot(t *testing.T) {
	site := pages{"/": onBees("seed") + links("/next", "/near/1", "/far/1"), "/next": onBees("next") + links("/last"), "/last": onBees("last")}
	for name, length := range map[string]int{"near": 5, "far": 6} {
		for i := 1; i <= length; i++ {
			site[fmt.Sprintf("/%s/%d", name, i)] = story(fmt.Sprint(name, i)) + links(fmt.Sprintf("/%s/%d", name, i+1))
		}
		site[fmt.Sprintf("/%s/%d", name, length+1)] = onBees(name)
	}
	d := startDaemon(t, serve(t, site))
	equal(t, "soft", paths(d.crawl(&furrowv1.CrawlSettings{TopicFile: beeTopic})), "/ /last /near/6 /next")
	d.explains("/far/7", "OUT_OF_FOCUS")
	equal(t, "hard", paths(d.crawl(&furrowv1.CrawlSettings{Name: "hard", TopicFile: beeTopic, Focus: furrowv1.Focus_FOCUS_HARD})), "/ /last /next")
}

// patienceWeb has good links on the home site, which is seeded first, and poor ones on hosts that are idle.
func patienceWeb(first any) pages {
	site, pairs := pages{"*": story("Dull")}, []string{}
	for i := range 4 {
		path := fmt.Sprint("/bees/", i)
		site[path] = onBees(path)
		pairs = append(pairs, path, fmt.Sprint("Honey from every hive ", i), fmt.Sprintf("http://idle%d.test/terms", i), "Terms of use")
	}
	site["/"], site["/bees/0"] = teasers(pairs...), first
	return site
}

func TestUnderABudgetAPoorLinkWaitsForARestingHost(t *testing.T) {
	w := serve(t, patienceWeb(onBees("first")))
	startDaemon(t, w).crawl(&furrowv1.CrawlSettings{
		TopicFile: beeTopic, Scope: furrowv1.Scope_SCOPE_WEB, MaxPages: new(int64(5)), Concurrency: new(int32(1)), Delay: durationpb.New(100 * time.Millisecond),
	})
	equal(t, "order", w.order(), "/ /bees/0 /bees/1 /bees/2 /bees/3")
}

func TestNothingWaitsWithoutABudgetOrForAHostInBackOff(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		first  any
		budget int64
		delay  time.Duration
	}{
		"no budget": {onBees("first"), 0, time.Hour},
		"back-off":  {reply(http.StatusTooManyRequests, "", "Retry-After", "600"), 100, 0},
	} {
		t.Run(name, func(t *testing.T) {
			site := patienceWeb(c.first)
			site["http://start.test/"] = strings.ReplaceAll(site["/"].(string), `"/`, `"`+home+"/")
			w := serve(t, site)
			startDaemon(t, w).begin(&furrowv1.CrawlSettings{
				Seeds: []string{"http://start.test/"}, TopicFile: beeTopic, Scope: furrowv1.Scope_SCOPE_WEB, MaxPages: &c.budget,
				Sites: []*furrowv1.SiteRule{{Domain: "farm.test", Delay: durationpb.New(c.delay)}},
			})
			eventually(t, "the poor links are fetched", func() bool { return len(w.requests("/terms")) == 4 })
		})
	}
}

func TestSeedsComeFromASearchService(t *testing.T) {
	t.Parallel()
	for kind, answer := range map[string]http.HandlerFunc{
		"SearXNG": reply(http.StatusOK, `{"results": [{"url": "http://farm.test/a"}, {"url": "javascript:0"}, {"url": "http://farm.test/b"}]}`, "Content-Type", "application/json"),
		"RSS": reply(http.StatusOK, `<rss version="2.0"><channel><item><link>http://farm.test/a</link></item><item><link>http://farm.test/b</link></item></channel></rss>`,
			"Content-Type", "application/rss+xml"),
	} {
		t.Run(kind, func(t *testing.T) {
			w := serve(t, pages{"/a": onBees("a"), "/b": onBees("b"), "*": answer})
			r := furrow(t, "crawl", "--keywords", "honey, hive & comb", "--seed-search", "http://search.test/find?q={query}", "--proxy", w.URL, "--delay", "0s")
			equal(t, "articles", paths(decode[furrowv1.Article](t, r.stdout)), "/a /b")
			equal(t, "first query", w.requests("search.test/find")[0].url, "http://search.test/find?q=honey%20hive%20%26%20comb")
		})
	}
}

func TestWithoutSeedsTheErrorSaysWhatToGive(t *testing.T) {
	w := serve(t, pages{"/empty?q=honey": reply(http.StatusOK, `{"results": []}`, "Content-Type", "application/json"), "*": reply(http.StatusForbidden, "")})
	crawl := func(more ...string) string {
		return fails(t, append([]string{"crawl", "--keywords", "honey", "--proxy", w.URL, "--delay", "0s"}, more...)...)
	}
	contains(t, crawl(), "--seed URL", "--seed-search")
	contains(t, crawl("--seed-search", home+"/find"), "--seed-search", "{query}")
	contains(t, crawl("--seed-search", home+"/empty?q={query}"), "--seed-search", "found nothing")
	contains(t, crawl("--seed-search", home+"/shut?q={query}"), "--seed-search", "403")
}

func TestATopicExcludesTermsAndLanguages(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/":       links("/plain", "/once", "/twice", "/head", "/german"),
		"/plain":  onBees("plain"),
		"/once":   retold("Once", about(beeWords, "once")+"<p>Some of it becomes mead, say the keepers.</p>"),
		"/twice":  retold("Twice", about(beeWords+" mead", "twice")),
		"/head":   retold("Mead returns", about(beeWords, "head")),
		"/german": strings.Replace(retold("Honey", "<p>Der Honey und die Hive sind nicht das, was wir von ihnen in der Stadt und auf dem Land erwartet haben.</p>"+about("der Honey und die Hive ist nicht", "de")), "lang=en", "lang=de", 1),
	}))
	equal(t, "unrestricted", paths(d.crawl(&furrowv1.CrawlSettings{Name: "all", TopicFile: beeTopic})), "/german /head /once /plain /twice")
	equal(t, "restricted", paths(d.crawl(&furrowv1.CrawlSettings{TopicFile: beeTopic + "\nexclude: [mead]\nlanguages: [en]"})), "/once /plain")
}
