package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestRobotsIsFollowedThroughRedirectsAndAppliedToEveryHop(t *testing.T) {
	w := serve(t, pages{
		"/robots.txt": redirect("http://cdn.test/rules"), "http://cdn.test/rules": "User-agent: mybot\nDisallow: /paid" + noSitemap,
		"/": links("/paid/a", "/go", "/b"), "/go": redirect("/paid/c"), "/b": story("B"),
	})
	d := startDaemon(t, w)
	equal(t, "delivered", paths(d.crawl(&settings{UserAgent: new("MyBot/2")})), "/b")
	equal(t, "forbidden requests", len(w.requests("/paid")), 0)
	equal(t, "pages counted", d.get("any").GetProgress().GetPages(), 3)
	d.explains("/paid/c", "ROBOTS_DISALLOWED", "Disallow: /paid")
}

func TestRobotsThatFailsMeansWaitAndOneThatIsRefusedAllows(t *testing.T) {
	w := serve(t, pages{
		"/robots.txt": inTurn(reply(503, ""), "User-agent: *\nAllow: /"), "/": story("A"),
		"http://open.test/robots.txt": reply(403, "Disallow: /"), "http://open.test/": story("B"),
		"http://down.test/robots.txt": reply(500, ""), "http://down.test/": story("C"),
	})
	d := startDaemon(t, w)
	equal(t, "delivered", paths(d.crawl(&settings{Seeds: []string{home, "http://open.test", "http://down.test"}})), "/ http://open.test/")
	equal(t, "second request", w.requests(home)[1].url, home+"/robots.txt")
	equal(t, "requests to the host that is down", len(w.requests("down.test")), 3)
	d.explains("http://down.test/", "HOST_DOWN", "robots.txt", "HTTP 500")
}

func TestCrawlDelayIsObeyed(t *testing.T) {
	site := newsSite(2)
	site["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3"
	w := serve(t, site)
	equal(t, "articles", len(startDaemon(t, w).crawl(&settings{})), 2)
	equal(t, "spaced", shortestGap(w.requests("")) >= 300*time.Millisecond, true)
}

func TestNoindexAndNofollow(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/":       links("/meta", "/header", "/closed", "/theirs") + `<a rel="ugc nofollow" href="/rel">x</a><a rel=nofollow href="/both">x</a>`,
		"/meta":   story("Meta", `<meta name="Furrow" content="noindex">`) + links("/both"),
		"/header": reply(200, story("Header")+links("/hidden"), "X-Robots-Tag", "none"),
		"/closed": story("Closed", `<meta name=robots content="nofollow">`) + links("/hidden"),
		"/theirs": story("Theirs", `<meta name=otherbot content="noindex">`),
		"/hidden": story("Hidden"), "/rel": story("Rel"), "/both": story("Both"),
	}))
	equal(t, "delivered", paths(d.crawl(&settings{})), "/both /closed /rel /theirs") // within a site, one link's nofollow is a hint
	d.explains("/meta", "NOINDEX")
	d.explains("/hidden", "NOFOLLOW")
}

func TestRetryAfterHoldsTheWholeHostAlsoAcrossARestart(t *testing.T) {
	w := serve(t, pages{"/": links("/a", "/b"), "/a": inTurn(reply(429, "", "Retry-After", "3"), story("A")), "/b": story("B")})
	d := startDaemon(t, w)
	name := d.begin(&settings{})
	eventually(t, "the refusal is stored", func() bool { return d.get(name).GetProgress().GetPages() == 2 })
	d.stop(syscall.SIGKILL)
	d.start()
	equal(t, "articles", d.wait(name).GetProgress().GetArticles(), 2)
	equal(t, "held", shortestGap(w.requests("")[2:4]) >= 3*time.Second, true)
}

func TestRetryableFailuresGetThreeTriesAndRefusalsOne(t *testing.T) {
	hangUp := http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Length", "9999")
		_, _ = fmt.Fprint(out, "<p>Cut")
	})
	w := serve(t, pages{
		"/": links("/flaky", "/gone", "http://b.farm.test/broken"), "/flaky": inTurn(reply(502, ""), hangUp, story("A")),
		"/gone": reply(410, ""), "http://b.farm.test/broken": reply(500, ""),
	})
	d := startDaemon(t, w)
	equal(t, "delivered", paths(d.crawl(&settings{})), "/flaky")
	equal(t, "tries", fmt.Sprint(len(w.requests("/broken")), len(w.requests("/gone"))), "3 1")
	d.explains("http://b.farm.test/broken", "SERVER_ERROR", "HTTP 500")
	d.explains("/gone", "HTTP_ERROR", "HTTP 410")
}

func TestPrivateAddressNeedsTheOperatorsLeave(t *testing.T) {
	w := serve(t, pages{"*": story("Inside")})
	db := t.TempDir() + "/x.db"
	args := []string{"crawl", "--db", db, "--topic", "any", "--delay", "0s", "--seed", w.URL}
	contains(t, fails(t, args...), "private address", "--allow-private")
	equal(t, "requests", len(w.requests("")), 0)
	contains(t, furrow(t, append(args, "--allow-private")...).stdout, "Inside")
}

func TestRedirectToAPrivateAddressIsRefusedBehindAProxy(t *testing.T) {
	inside := serve(t, pages{"*": story("Inside")})
	w := alsoServe(t, pages{"/": links("/go"), "/go": redirect(inside.URL + "/admin")})
	d := startDaemon(t, w)
	d.crawl(&settings{Scope: furrowv1.Scope_SCOPE_WEB})
	d.explains(inside.URL+"/admin", "PRIVATE_ADDRESS", "private address")
	said := furrow(t, "explain", inside.URL+"/admin", "--server", d.address, "--format", "text").stdout
	contains(t, said, "--allow-private")
	equal(t, "requests", len(w.requests("127.0.0.1"))+len(inside.requests("")), 0)
}

func TestProxiesComeFromTheEnvironmentOrAFile(t *testing.T) {
	first, second := serve(t, newsSite(4)), alsoServe(t, newsSite(4))
	args := []string{"crawl", "--topic", "any", "--delay", "0s", "--seed", home}
	cmd := command(t, "furrow", args...)
	cmd.Env = append(cmd.Environ(), "HTTP_PROXY="+first.URL)
	equal(t, "articles", strings.Count(finish(cmd).stdout, "\n"), 4)
	furrow(t, append(args, "--proxies", writeFile(t, "proxies.txt", "# ours\r\n"+first.URL+"\r\n"+second.URL+"\r\n"))...)
	equal(t, "requests through each", fmt.Sprint(len(first.requests("")), len(second.requests(""))), "9 3")
}
