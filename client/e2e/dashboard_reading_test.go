package e2e

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestAnArticleIsReadAsTextWithItsReasonsAndCopies(t *testing.T) {
	site := farmSite()
	body := strings.Repeat(cattle, 3) + prose("c", 2)
	site["/plain"] = retold("Cattle prices rise", body, `<meta property="og:image" content="/herd.jpg">`)
	site["http://wire.test/copy"] = retold("Cattle prices rise", body)
	e := expose(t, serve(t, site))
	e.crawl("farm")
	e.crawl("farm", "--seed", "http://wire.test/copy")
	b := openTab(t, e.page, "/articles?crawl=farm")
	b.shows(".headline", markup)
	b.enter("[name=query]", "pwned")
	b.enter(".headline")
	equal(t, "headline", b.texts(".title"), markup)
	equal(t, "elements from the web", b.count("main img, main script"), "0")

	b.enter(".tabs [href^=articles]")
	b.press("/")
	b.leaves(func() { b.press("rise\r") })
	b.leaves(func() { b.press("j\r") })
	b.shows("#text", "livestock farming is paying again")
	b.shows("#why strong", "cattle")
	b.shows("#why table", "term: ")
	b.shows("#copies", "wire.test")
	b.shows("#similar", "=SUM")
	equal(t, "pictures before they are asked for", b.foreign.String(), "")
	b.expectsForeign = true
	b.enter("#pictures")
	equal(t, "pictures", b.foreign.String(), home+"/herd.jpg\n")

	b.open("/articles?crawl=farm&query=SUM")
	contains(t, b.fetches("#csv"), ",'=SUM(A1:A9) cattle,")
}

func TestFiltersArePagedExportedAndKeptInTheURL(t *testing.T) {
	site := newsSite(60)
	site["http://other.test/"] = links("/march", "/april")
	site["http://other.test/march"] = retold("March cattle", strings.Repeat(cattle, 3), published("2020-03-31T23:00:00Z"))
	site["http://other.test/april"] = story("April", published("2020-04-01T01:00:00Z"))
	e := expose(t, serve(t, site))
	e.crawl("news", "--topic", "any", "--seed", "http://other.test/")
	e.crawl("farm", "--seed", "http://other.test/")
	b := openTab(t, e.page, "/articles?crawl=news")

	for query, want := range map[string]int{"": 62, "headline:story": 60} {
		b.open("/articles?crawl=news&query=" + query)
		rows, err := csv.NewReader(strings.NewReader(b.fetches("#csv"))).ReadAll()
		check(t, err)
		seen := b.texts(".headline")
		for b.count("[rel=next]") == "1" {
			b.enter("[rel=next]")
			seen += "|" + b.texts(".headline")
		}
		var exported []string
		for _, row := range rows[1:] {
			exported = append(exported, row[1])
		}
		equal(t, "articles for "+query, len(exported), want)
		equal(t, "pages for "+query, seen, strings.Join(exported, "|"))
	}

	b.enter("[name=query]", "submarine")
	b.enter("#clear")
	b.keys("#filter summary", "\r")
	b.enter("[name=site]", "www.other.test")
	equal(t, "articles of a site", b.count(".headline"), "2")
	b.keys("[name=from]", "03312020")
	b.keys("[name=to]", "03312020")
	b.enter(".filters button")
	b.do(chromedp.Reload())
	equal(t, "articles of a day", b.texts(".headline"), "March cattle")
	exported := decode[furrowv1.Article](t, b.fetches("#jsonl"))
	equal(t, "exported", paths(exported), "http://other.test/march")

	b.open("/articles?crawl=farm")
	equal(t, "suggestions", b.read(`[...categories.options, ...sites.options].map(o => o.value)`), "Livestock,other.test")
	b.enter(".facts [href*=category]")
	equal(t, "articles of a category", b.texts(".headline"), "March cattle")
	b.enter("[name=category]", "Forestry")
	b.shows("#listing", "No article matches")
	b.open("/articles?crawl=farm&from=yesterday")
	b.shows("#problem", "From: write the day like")
}

func TestTheListStaysStillWhileArticlesComeAndGo(t *testing.T) {
	site, stories := withQuota(newsSite(4))
	e := expose(t, serve(t, site))
	e.crawl("news", "--topic", "any", "--detach", "--timeout", "10m")
	b := openTab(t, e.page, "/articles?crawl=news")
	b.shows("#listing", "The first will appear here")
	stories.allow(1)
	b.shows(".headline", "Story")

	b.press("j")
	place := `(e => e.innerText + e.getBoundingClientRect().y)(document.activeElement)`
	before := b.read(place)
	contains(t, before, "Story")
	stories.allow(2)
	b.shows("#arrivals", "Show 2 new articles")
	equal(t, "the focus and its place", b.read(place), before)
	b.enter("#arrivals")
	equal(t, "articles", b.count(".headline"), "3")

	b.enter("[name=query]", "story")
	stories.allow(1)
	b.shows("#arrivals", "Show 1 new article")
	b.enter("[name=query]")
	equal(t, "matches of the same search again", b.count(".headline"), "4")

	b.enter("[name=query]", "submarine")
	b.leaves(func() { b.read(`history.back()`) })
	b.until(`document.querySelector("[name=query]").value == "story"`)
	b.leaves(func() { b.keys("[name=query]", kb.Escape) })
	b.shows("#listing", "The latest first")

	e.cli("mark", "--irrelevant", home+"/story/002")
	b.shows(".retracted .headline", "/story/002")
}

func TestExplainNamesTheNearURLsThatWereMet(t *testing.T) {
	e := expose(t, serve(t, farmSite()))
	e.crawl("farm")
	b := openTab(t, e.page, "/explain?crawl=farm")
	for _, typed := range []string{
		"farm.test/plain", "https://farm.test/plain", "http://www.farm.test/plain", "www.farm.test/plain/?share=1",
	} {
		b.enter("#ask [name=url]", typed)
		equal(t, typed, b.texts("#explanation li"), home+"/plain: delivered · Read it")
		contains(t, e.cli("explain", typed, "--format", "text"), fmt.Sprintf("but it met %s/plain: delivered", home))
	}
	b.enter("#explanation [href^=article]")
	equal(t, "article", b.texts(".title"), "Cattle prices rise")
	b.open("/explain?crawl=farm")
	b.enter("#ask [name=url]", home+"/chess")
	b.shows("#verdict", "off topic")
	equal(t, "headline", b.texts(".title"), "A gambit")
	b.shows("#text", "checkmate")
	b.keys(".mark [value=on]", "\r")
	b.shows("#verdict", "delivered")
	b.enter("#ask [name=url]", home+"/elsewhere")
	b.shows("#explanation", "never met")
}

func TestTheLatestByPublicationComeFirstAndACopyIsFoundByItsSite(t *testing.T) {
	site, hrefs := pages{}, []string{}
	for i := range 27 {
		hrefs = append(hrefs, fmt.Sprint("/day", 1+i*10%27))
		site[hrefs[i]] = story(hrefs[i], published(fmt.Sprintf("2020-03-%02dT12:00:00Z", 1+i*10%27)))
	}
	const structure = "<h2>Prices</h2><ul><li>Calves are dearer this year</li><li>Cows are cheaper this year</li></ul>" +
		"<table><tr><th>Kind</th><th>Price</th></tr><tr><td>Calf</td><td>300</td></tr></table>"
	site["/"] = links(append(hrefs, "/wire")...)
	site["/wire"] = retold("Wired", prose("w", 6)+structure+prose("x", 3), published("2020-02-01T12:00:00Z"))
	site["http://wire.test/copy"] = site["/wire"]
	e := expose(t, serve(t, site))
	e.crawl("news", "--topic", "any")
	e.crawl("news", "--seed", "http://wire.test/copy")
	b := openTab(t, e.page, "/articles?crawl=news")
	b.enter("[rel=next]")
	equal(t, "the oldest", b.texts(".headline"), "/day2|/day1|Wired")
	b.enter("[rel=prev]")
	equal(t, "the latest", b.texts("li:first-child .headline"), "/day27")

	b.open("/articles?crawl=news&site=wire.test")
	b.shows(".facts", "a copy")
	b.enter(".headline")
	equal(t, "structure", b.texts("#text :is(h2, li:first-child, tr:first-child td)"),
		"Prices|Calves are dearer this year|Kind|Price")
}

func TestASavedSearchCountsItsNewArticlesAndHasAFeed(t *testing.T) {
	site := farmSite()
	site["/later"] = retold("Wool prices rise", about("wool sheep livestock farming shearing", "w"))
	e := expose(t, serve(t, site))
	e.crawl("farm")
	b := openTab(t, e.page, "/articles?crawl=farm&query=headline:rise")
	b.shows("#listing", "1 hit for")
	b.keys("#keep", "\r")
	b.enter("#save [name=name]", "Prices")
	e.crawl("farm", "--seed", home+"/later")
	b.enter(".tabs a")
	b.shows("#saved", "1 new")
	b.enter("#saved .open")
	equal(t, "hits", b.texts(".headline"), "Wool prices rise|Cattle prices rise")
	equal(t, "entries of the feed", strings.Count(b.fetches("#feed"), "<entry>"), 2)
}
