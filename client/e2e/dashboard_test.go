package e2e

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/furrow/furrow/client/internal/demoweb"
)

// cli runs a command against the coordinator.
func (e *exposed) cli(args ...string) string {
	e.t.Helper()
	return furrow(e.t, append(args, "--server", e.api)...).stdout
}

// crawl runs a crawl of the home site without delay.
func (e *exposed) crawl(name string, flags ...string) {
	e.t.Helper()
	e.cli(append([]string{"crawl", "--name", name, "--seed", home, "--delay", "0s"}, flags...)...)
}

func TestDashboardSignsInAndOutUnderAProxysPath(t *testing.T) {
	e := expose(t, serve(t, farmSite()), "--token", fullToken, "--read-token", readToken)
	e.crawl("farm", "--token", fullToken)
	target, err := url.Parse(e.page)
	check(t, err)
	proxy := httptest.NewServer(http.StripPrefix("/news", httputil.NewSingleHostReverseProxy(target)))
	t.Cleanup(proxy.Close)
	b := openTab(t, proxy.URL+"/news", "/articles?crawl=farm&query=rise")
	for _, wrong := range []string{"wrong", "“" + readToken + "”"} {
		b.enter("[name=token]", wrong)
		b.shows("#problem", "does not know that token")
	}
	b.enter("[name=token]", readToken)
	b.shows(".headline", "Cattle prices rise")
	b.shows("#read-only", "Read-only")
	contains(t, b.fetches("#feed"), "<feed", "Cattle prices rise")
	equal(t, "the API's answer to a session",
		b.read(`fetch("api/ListCrawls", {method: "POST", headers: {"Content-Type": "application/json"}}).then(r => r.status)`),
		"401")
	for _, page := range []string{"articles", "review", "sources", "settings"} {
		b.open("/" + page + "?crawl=farm")
		equal(t, "a reader's controls on "+page, b.count("#controls, main [method=post] button"), "0")
	}
	equal(t, "a reader's deletion", b.read(`fetch("delete?crawl=farm", {method: "POST"}).then(r => r.status)`), "403")

	other := b.another("/articles?crawl=farm")
	b.enter("#sign-out")
	other.shows("#outage", "signed out")
	b.open("/articles?crawl=farm")
	b.enter("[name=token]", fullToken)
	equal(t, "marks of a reader", b.count("#read-only"), "0")
	b.shows("#controls", "Resume")
}

func TestAnotherSiteCannotSendTheDashboardsForms(t *testing.T) {
	e := expose(t, serve(t, farmSite()))
	e.crawl("farm")
	const form = "application/x-www-form-urlencoded"
	actions := "sign-in sign-out theme new pause resume stop delete reclassify settings mark source add-sources " +
		"remove-seed save-search read-search delete-search"
	for action := range strings.FieldsSeq(actions) {
		line := "POST /" + action + "?crawl=farm"
		e.ask(http.StatusForbidden, line, "", "Content-Type", form, "Origin", "http://evil.test")
		e.ask(http.StatusForbidden, line, "", "Content-Type", form, "Sec-Fetch-Site", "same-site")
		e.ask(http.StatusForbidden, line, "", "Content-Type", form, "Host", "evil.test")
	}
	e.ask(http.StatusNotFound, "GET /delete?crawl=farm", "")
	contains(t, e.cli("crawls"), "farm")

	e.http.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		equal(t, "the next page", next.URL.String(), e.page+"/")
		return http.ErrUseLastResponse
	}
	for _, back := range []string{"//evil.test", "http://evil.test", `/\evil.test`, "javascript:alert(1)"} {
		e.ask(http.StatusSeeOther, "POST /theme", "back="+url.QueryEscape(back), "Content-Type", form)
	}
}

func TestSevenTabsStayAliveAndNoneClaimsAStateInAnOutage(t *testing.T) {
	site, _ := withQuota(newsSite(3))
	e := expose(t, serve(t, site))
	e.crawl("first", "--topic", "any", "--detach", "--timeout", "10m")
	tabs := []*tab{openTab(t, e.page, "/articles?crawl=first")}
	for range 6 {
		tabs = append(tabs, tabs[0].another("/articles?crawl=first"))
	}
	tabs[6].enter("#pause")
	for _, b := range tabs {
		b.shows("#state", "Paused")
	}
	b := tabs[0]
	b.enter("#resume")
	b.shows("#state", "Running")

	check(t, e.process.Process.Signal(syscall.SIGSTOP))
	t.Cleanup(func() { _ = e.process.Process.Signal(syscall.SIGCONT) })
	b.shows("#outage", "does not answer")
	b.shows("#state", "State unknown")
	check(t, e.process.Process.Signal(syscall.SIGCONT))
	b.shows("#state", "Running")
	b.until(`outage.hidden`)

	b.open("/settings?crawl=first")
	halt(e.process, syscall.SIGKILL)
	b.keys("[name=max_pages]", "77\r")
	b.shows("#state", "State unknown")
	b.keys("#pause", "\r")
	b.until(`!controls.ariaBusy`)
	b.keys(".tabs a", "\r")
	b.shows("#outage", "does not answer")
	equal(t, "what was typed", b.read(`document.querySelector("[name=max_pages]").value`), "77")
}

// TestEveryScreenFitsAPhone saves a picture of each if FURROW_SCREENSHOTS names a folder.
func TestEveryScreenFitsAPhone(t *testing.T) {
	t.Parallel()
	demo, err := demoweb.New(time.Now())
	check(t, err)
	w := &web{Server: httptest.NewServer(demo)}
	t.Cleanup(w.Close)
	e := expose(t, w, "--token", fullToken)
	e.cli("crawl", "--token", fullToken, "--name", "demo", "--seed", demoweb.Seed, "--scope", "web", "--delay", "500ms")
	e.cli("stream", "--token", fullToken, "--consumer", "newsletter")
	e.cli("update", "--token", fullToken, "demo", "--max-pages", "10")

	b := openTab(t, e.page, "/")
	look := func(name string) {
		for _, view := range []struct {
			width  int64
			scheme string
		}{{390, "light"}, {390, "dark"}, {1000, "dark"}, {1000, "light"}} {
			media := emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}},
			}
			check(t, errOf(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media)))
			b.do(chromedp.EmulateViewport(view.width, 640))
			equal(t, name+" is too wide",
				b.read(`[...document.querySelectorAll("html, .tabs")].some(e => e.scrollWidth > e.clientWidth)`), "false")
			if view.width < 500 {
				equal(t, name+" has buttons too small for a finger", b.read(`
					[...document.querySelectorAll("button, .button, summary, nav a")].filter(e => e.checkVisibility())
						.filter(e => Math.min(e.offsetWidth, e.offsetHeight) < 44).map(e => e.outerHTML)`), "")
			}
			if folder := os.Getenv("FURROW_SCREENSHOTS"); folder != "" {
				picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
				check(t, err)
				file := name + "-" + b.read("innerWidth") + "-" + view.scheme + ".png"
				check(t, os.WriteFile(filepath.Join(folder, file), picture, 0o600))
			}
		}
		equal(t, name+" has controls without a name or out of the keyboard's reach", b.read(`
			[...document.querySelectorAll("a, button, select, textarea, input:not([type=hidden])")]
				.filter(e => e.checkVisibility() && (e.tabIndex < 0 || !(e.innerText || e.ariaLabel || e.labels?.length)))
				.map(e => e.outerHTML)`), "")
	}
	look("sign-in")
	b.enter("[name=token]", fullToken)
	look("crawls")
	b.enter(".headline")
	look("stories")
	b.enter(".tabs [href^=articles]")
	look("articles")
	b.enter("[name=query]", "cattle")
	b.keys("#keep", "\r")
	b.enter("#save button")
	look("saved")
	b.enter(".tabs [href^=articles]")
	b.enter(".headline")
	look("article")
	b.open("/review?crawl=demo")
	b.keys(".headline", "n")
	b.shows(".facts", "marked off topic")
	look("review")
	b.enter("#taught")
	look("taught")
	b.enter(".subtabs [href^=marks]")
	b.enter(".headline")
	look("explain-article")
	for name, path := range map[string]string{
		"search": "articles?query=cattle&from=2020-01-01", "near-misses": "near-misses?", "marks": "marks?",
		"sources": "sources?", "progress": "progress?", "explain": "explain?url=" + url.QueryEscape(demoweb.Seed),
		"settings": "settings?", "resume": "settings?resume=1", "confirm": "confirm?", "new": "new?",
		"digest": "digest?days=7", "remove": "confirm?action=remove&seed=a.test",
	} {
		b.open("/" + path + "&crawl=demo")
		b.read(`document.querySelectorAll("details").forEach(e => e.open = true)`)
		equal(t, "problems on "+name, b.texts("#problem"), "")
		look(name)
	}
	b.open("/progress?crawl=demo")
	report := b.fetches("#report")
	b.do(chromedp.Navigate("about:blank"))
	b.read(fmt.Sprintf(`document.write(%q)`, report))
	look("report")
	b.open("/articles?crawl=gone")
	look("problem")

	paper := `getComputedStyle(document.body).backgroundColor`
	equal(t, "light", b.read(paper), "rgb(252, 252, 249)")
	b.enter("[name=theme][value=dark]")
	equal(t, "dark, by choice", b.read(paper), "rgb(23, 26, 21)")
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
