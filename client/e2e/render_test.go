package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const shell = `<!doctype html><html lang=en><title>News</title><div id=root></div><noscript>Please enable JavaScript.</noscript><script src="/app.js"></script>`

// app fills a shell with the HTML that the site has under /api.
func app(more string) http.HandlerFunc {
	return reply(http.StatusOK, more+`;fetch("/api" + location.pathname).then(r => r.text()).then(html => root.innerHTML = html)`, "Content-Type", "text/javascript")
}

func rendering(mode furrowv1.Render) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{Render: mode, Timeout: durationpb.New(patience)}
}

func TestAClientRenderedArticleIsExtractedOnceRenderingIsOn(t *testing.T) {
	needsChromium(t)
	w := serve(t, pages{
		"/": links("/a", "http://plain.test/p"), "/a": shell, "/app.js": app(""), "/api/a": story("Filled in") + links("/b"),
		"/b": story("Static") + `<script>fetch("/ran")</script>`, "http://plain.test/p": story("Plain") + `<script>fetch("/ran")</script>`,
	})
	args := []string{"crawl", "--topic", "any", "--seed", home, "--scope", "web", "--delay", "0s", "--proxy", w.URL, "--db", filepath.Join(t.TempDir(), "x.db")}
	contains(t, furrow(t, args...).stderr, "1 page had no content without JavaScript", "--render auto")
	found := decode[furrowv1.Article](t, furrow(t, append(args, "--render", "auto", "--seed", "http://plain.test/p?2")...).stdout)
	equal(t, "articles", paths(found), "/a /b")
	equal(t, "headline", found[0].GetHeadline(), "Filled in")
	equal(t, "scripts run on the site that needs them", len(w.requests("farm.test/ran")), 1)
	equal(t, "scripts run elsewhere", len(w.requests("plain.test/ran")), 0)
}

func TestAllSixtyArticlesBehindLoadMoreAreFound(t *testing.T) {
	needsChromium(t)
	site := pages{"http://list.test/": `<!doctype html><h1>Latest</h1><ul id=list></ul><button onclick="more()">Load more</button><script>
		let page = 0;
		const more = () => page < 6 && fetch("/page/" + page++).then(r => r.text()).then(html => list.insertAdjacentHTML("beforeend", html));
		more()</script>`}
	for i := range 60 {
		path, batch := fmt.Sprint("/story/", i), fmt.Sprint("http://list.test/page/", i/10)
		before, _ := site[batch].(string)
		site[path], site[batch] = story(path), before+fmt.Sprintf(`<li><a href="%s">Story number %d of the day</a>`, home+path, i)
	}
	settings := rendering(furrowv1.Render_RENDER_NEVER)
	settings.Seeds, settings.Scope = []string{"http://list.test/"}, furrowv1.Scope_SCOPE_WEB
	settings.Sites = []*furrowv1.SiteRule{{Domain: "list.test", Render: furrowv1.Render_RENDER_ALWAYS}}
	equal(t, "articles", len(startDaemon(t, serve(t, site)).crawl(settings)), 60)
}

func TestAPagesRequestsMeetTheBlocklistRobotsAndTheGuard(t *testing.T) {
	needsChromium(t)
	var reached atomic.Bool
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	t.Cleanup(private.Close)
	w := serve(t, pages{
		"/":           shell + `<img src="/photo.png"><script src="http://ads.test/track.js"></script><script src="http://cdn.test/lib.js"></script>`,
		"/app.js":     app(`fetch("/secret/x"); fetch("/hop"); fetch("` + private.URL + `/inside"); fetch("/graph", {method: "POST", body: "q"})`),
		"/robots.txt": "User-agent: *\nDisallow: /secret", "/hop": redirect("http://www.ads.test/hop"), "/api/": story("Shown"),
	})
	settings := rendering(furrowv1.Render_RENDER_AUTO)
	settings.BlockedDomains, settings.Sites = []string{"ads.test"}, []*furrowv1.SiteRule{{Domain: "farm.test", Headers: map[string]string{"X-Key": "k"}}}
	equal(t, "articles", paths(startDaemon(t, w).crawl(settings)), "/")
	for part, want := range map[string]int{"ads.test": 0, "/secret": 0, "/inside": 0, "/photo": 0, "farm.test/hop": 1, "/graph": 1, "cdn.test/robots.txt": 1, "/lib.js": 1} {
		equal(t, "requests for "+part, len(w.requests(part)), want)
	}
	equal(t, "reached the private address", reached.Load(), false)
	equal(t, "keys", w.requests("/api/")[0].header.Get("X-Key")+","+w.requests("/lib.js")[0].header.Get("X-Key"), "k,")
}

func TestAHungTabCostsOneRetry(t *testing.T) {
	needsChromium(t)
	w := serve(t, pages{"/": shell, "/app.js": reply(http.StatusOK, "for (;;);", "Content-Type", "text/javascript")})
	d, settings := startDaemon(t, w), rendering(furrowv1.Render_RENDER_ALWAYS)
	settings.Timeout = durationpb.New(5 * time.Second)
	d.wait(d.begin(settings))
	d.explains("/", "RENDER_FAILED", "hung")
	equal(t, "order", w.order(), "/ /app.js /app.js")
}

func TestWithoutABrowserRenderingSaysHowToInstallOne(t *testing.T) {
	w := serve(t, pages{})
	for _, flag := range []string{"--render=auto", "--site-render=farm.test=always"} {
		contains(t, fails(t, "crawl", "--seed", home, "--proxy", w.URL, "--browser", "/no/such/browser", flag), "apt install chromium", "--browser")
	}
	equal(t, "requests", len(w.requests("")), 0)
}
