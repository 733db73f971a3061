package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (e *exposed) status(name string) *furrowv1.Crawl {
	e.t.Helper()
	return decode[furrowv1.Crawl](e.t, e.cli("status", name))[0]
}

func TestNewCrawlNeverChangesAnother(t *testing.T) {
	e := expose(t, serve(t, farmSite()))
	e.crawl("agrarian", "--watch", "--detach")
	b := openTab(t, e.page, "/")
	b.enter(".top [href=new]")
	b.keys("[name=keywords]", "bees")
	b.enter("#new button")
	equal(t, "problem", b.texts("#problem"),
		"Sites to start from: the topic has none of its own: give at least one site to start from.")

	// The focus is on the field at fault, and what was typed is still there.
	b.until(`document.activeElement.name == "seeds" && document.querySelector("[name=keywords]").value == "bees"`)
	b.press(home + "/plain, " + home + "/a,b.html," + home + "/chess\tagrarian\t\t20")
	b.enter("[name=keywords]", kb.Backspace)
	b.shows("#problem", "exists already")
	b.enter("[name=name]", kb.Backspace)
	equal(t, "name", b.texts("h1"), "agrarian-2")
	equal(t, "forms and problems", b.count("#new, #problem"), "0")
	b.shows(".headline", "Cattle prices rise")

	first, second := e.status("agrarian"), e.status("agrarian-2").GetSettings()
	equal(t, "the first", fmt.Sprint(first.GetState(), first.GetSettings().GetMaxPages()), "CRAWL_STATE_RUNNING 0")
	equal(t, "the second", fmt.Sprint(second.GetSeeds(), second.GetMaxPages()),
		"[http://farm.test/plain http://farm.test/a,b.html http://farm.test/chess] 20")
}

func TestResumeAsksForAHigherLimit(t *testing.T) {
	e := expose(t, serve(t, newsSite(5)))
	e.crawl("news", "--topic", "any", "--max-pages", "2")
	b := openTab(t, e.page, "/articles?crawl=news")
	equal(t, "state", b.texts("#state"), "Finished: the budget of 2 pages is spent · 1 article")
	equal(t, "purpose", b.texts("#purpose"), "A single run · Topic: every article")
	b.enter("#resume")
	b.shows("main", "reached its limit")
	b.enter("[name=max_pages]", "1")
	b.shows("#problem", "reached too")
	equal(t, "the limit after a refusal", e.status("news").GetSettings().GetMaxPages(), int64(2))
	b.enter("[name=max_pages]", "50")
	b.shows("#state", "Finished: nothing is left to fetch · 5 articles")
	b.enter("#resume")
	b.shows("#notice", "No page was waiting")
	b.enter(".tabs [href^=progress]")
	equal(t, "banners on the next page", b.count("#notice, #problem"), "0")

	b.shows("#figures", "83%\nof pages gave an article")
	equal(t, "articles in the chart", b.read(`[...document.querySelectorAll("#articles-chart rect")]
		.reduce((sum, bar) => sum + Number(bar.textContent.split(": ")[1]), 0)`), "5")
	b.until(`document.querySelector("#harvest-chart rect") != null && cloud.naturalWidth > 0`)
	contains(t, b.fetches("#report"), "Furrow report: news")
}

func TestSettingsAreEditedAndACrawlIsDeleted(t *testing.T) {
	e := expose(t, serve(t, farmSite()))
	e.crawl("other")
	const name = "../a & <b>"
	e.crawl(name, "--keywords", "submarine", "--max-articles", "9")
	b := openTab(t, e.page, "/")
	b.enter("li:last-child .headline")
	equal(t, "name", b.texts("h1"), name)
	b.shows("#warnings", "look at the near misses under Review")
	b.enter("#state a")
	b.shows("#words", "no words to show")
	equal(t, "flags are named", strings.Contains(b.texts("body"), "--"), false)

	b.enter(".tabs [href^=settings]")
	equal(t, "keywords", b.read(`document.querySelector("[name=keywords]").value`), "submarine")
	e.cli("update", name, "--max-pages", "77") // behind the open form's back
	b.keys("[name=keywords]", "gambit, rook, checkmate")
	b.keys("[name=max_articles]", kb.Backspace)
	b.keys("[name=watch]", " ")
	b.enter("[name=min_revisit]", "soon")
	b.shows("#problem", "Least time between visits: expected a length of time")
	b.enter("[name=min_revisit]", "2d")
	b.shows("#notice", "Judge again")
	equal(t, "purpose", b.texts("#purpose"), "A watch · Topic: gambit, rook, checkmate")
	s := e.status(name).GetSettings()
	equal(t, "settings",
		fmt.Sprint(s.GetKeywords(), s.GetMaxPages(), s.GetMaxArticles(), s.GetWatch(), s.GetMinRevisit().AsDuration()),
		"[gambit rook checkmate] 77 0 true 48h0m0s")
	b.enter("#reclassify")
	b.shows("#notice", "1 came on topic")
	equal(t, "articles", b.texts(".headline"), "A gambit")

	left := b.another("/" + b.read(`document.querySelector(".tabs a").getAttribute("href")`))
	b.enter(".tabs [href^=settings]")
	b.enter("#stop")
	b.enter("#confirm")
	equal(t, "state", b.texts("#state"), "Stopped for good · 1 article")
	b.enter(".tabs [href^=settings]")
	b.enter("#delete")
	b.shows("main", "its 1 article,")
	contains(t, e.cli("crawls"), "CANCELLED")
	b.enter("#confirm")
	equal(t, "crawls", b.texts(".headline"), "other")
	left.shows("#outage", "may have been deleted")
	left.do(chromedp.Reload())
	left.shows("#problem", "There is no crawl named “"+name+"”")
	equal(t, "articles of a deleted crawl", left.count(".headline"), "0")
}

func TestADoubleClickOnPauseLeavesItPaused(t *testing.T) {
	e := expose(t, serve(t, farmSite()))
	e.crawl("farm", "--watch", "--detach")
	b := openTab(t, e.page, "/sources?crawl=farm")
	b.shows(".sources", "farm.test")
	var x, y float64
	middle := b.read(`(r => [r.x + r.width / 2, r.y + r.height / 2].join(" "))(pause.getBoundingClientRect())`)
	check(t, errOf(fmt.Sscan(middle, &x, &y)))
	b.leaves(func() { b.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2))) })
	b.shows("#state", "Paused")
	// However late the second click comes, there is no other button under it.
	equal(t, "button", b.read(fmt.Sprintf(`(e => e.id + " " + e.disabled)(document.elementFromPoint(%v, %v))`, x, y)),
		"pause true")
	equal(t, "state", e.status("farm").GetState(), furrowv1.CrawlState_CRAWL_STATE_PAUSED)
}

func TestTheReportsChartAgreesWithItsHeaderAndIsLegibleOnAPhone(t *testing.T) {
	e := expose(t, serve(t, endless()))
	e.crawl("news", "--topic", "any", "--detach", "--delay", "5ms", "--max-pages", "5000")
	eventually(t, "it is under way", func() bool { return e.status("news").GetProgress().GetPages() > 100 })
	b := openTab(t, e.page, "/progress?crawl=news")
	report := b.fetches("#report")
	e.cli("pause", "news")
	b.do(chromedp.Navigate("about:blank"), chromedp.EmulateViewport(390, 700))
	b.read(fmt.Sprintf(`document.write(%q)`, report))
	figures := strings.Split(b.texts("dl:first-of-type dd"), "|")
	equal(t, "the chart's end", b.texts(".plot .end"), figures[3]+" after "+figures[2]+" requests")
	equal(t, "the line's end", b.read(`(p => p.x + " " + Math.round(100 - p.y / 2) + "%")(
		[...document.querySelector("polyline:last-child").points].at(-1))`), "880 "+figures[3])
	equal(t, "the categories' sum", b.read(`document.querySelector(".bars .figure").innerText`), figures[0])
	b.until(`[...document.querySelectorAll(".plot span")].every(e => e.getBoundingClientRect().height >= 14)`)
}

func TestAWatchThatAFaultHasStoppedIsNotCalledRunning(t *testing.T) {
	plugin := newFlaky(t, "test-classifier")
	e := expose(t, serve(t, endless()), "--classifier", plugin.path("plugin"))
	e.crawl("news", "--topic", "any", "--watch", "--detach", "--delay", "200ms")
	b := openTab(t, e.page, "/articles?crawl=news")
	plugin.set("broken")
	plugin.kill()
	b.shows("#state", "Stopped by a fault: the next try is due")
	b.enter("#state a")
	b.shows("#warnings", "tries again by itself")
	b.enter("#pause")
	b.shows("#state", "Paused")
}
