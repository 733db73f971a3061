package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// chooseFile fills the file input with a text in UTF-16, as a spreadsheet saves it.
func (b *tab) chooseFile(name, text string) {
	b.t.Helper()
	b.read(fmt.Sprintf(`(() => {
		const chosen = new DataTransfer();
		chosen.items.add(new File([Uint16Array.from("\uFEFF" + %q, c => c.charCodeAt(0))], %q));
		document.querySelector("[type=file]").files = chosen.files;
	})()`, text, name))
}

func TestSourcesAreAddedLabelledSortedAndRemoved(t *testing.T) {
	site := newsSite(3)
	site["http://irish.test/"], site["http://irish.test/one"] = links("/one"), story("Irish story")
	site["http://typed.test/"] = links()
	e := expose(t, serve(t, site))
	e.crawl("news", "--topic", "any")
	b := openTab(t, e.page, "/sources?crawl=news")
	b.keys("main summary", "\r")
	b.chooseFile("empty.csv", "Name,Country\r\n")
	b.enter("#add button")
	b.shows("#problem", "The file empty.csv holds no URL")
	b.keys("#add textarea", "http://typed.test,")
	b.chooseFile("sites.csv", "Our list\r\nURL,Country\r\nhttp://irish.test,Éire <b>west\r\n")
	b.enter("#add button")
	b.shows("#notice", "Added 2 sources. Resume")
	b.enter("#resume")
	b.shows("#state", "nothing is left to fetch · 4 articles")

	b.enter("#sort [href$=site]")
	equal(t, "by name", b.texts(".headline"), "farm.test|irish.test|typed.test")
	b.enter("#sort [href$=latest]")
	equal(t, "by the latest article", b.texts(".headline"), "irish.test|farm.test|typed.test")
	equal(t, "articles in each chart", b.read(`[...document.querySelectorAll(".bars")].map(chart =>
		[...chart.children].reduce((sum, bar) => sum + Number(bar.textContent.split(": ")[1]), 0))`), "1,3,0")

	for _, step := range [][2]string{{"Pin", "pinned"}, {"Drop", "dropped"}, {"Block", "blocked"}, {"Unblock", "seed"}} {
		b.enter(`[data-site="typed.test"] [value=` + step[0] + `]`)
		equal(t, "after "+step[0], b.texts(`[data-site="typed.test"] .badge`), step[1])
	}
	b.enter(`[data-site="typed.test"] .remove`)
	b.enter("#confirm")
	equal(t, "seeds", fmt.Sprint(e.status("news").GetSettings().GetSeeds()), "[http://farm.test/ http://irish.test/]")
	b.keys("main summary", "\r")
	b.keys("#add textarea", "ads.farm.test")
	b.enter("#add [value=Block]")
	b.keys(`[data-site="farm.test"] summary`, "\r")
	b.shows(`[data-site="farm.test"]`, "ads.farm.test is blocked")

	b.enter(".labels a")
	equal(t, "articles with the label", b.texts(".headline"), "Irish story")
	equal(t, "suggestions", b.read(`[...labels.options].map(o => o.value)`), "country=Éire <b>west")
	b.enter(".headline")
	equal(t, "its labels", b.texts(".labels a"), "country: Éire <b>west")
}

func TestTheDigestAndTheConsumersLagAreShown(t *testing.T) {
	site := farmSite()
	site["http://wire.test/copy"] = retold("Cattle prices rise", strings.Repeat(cattle, 3)+prose("c", 2))
	e := expose(t, serve(t, site))
	e.crawl("farm")
	e.cli("stream", "--consumer", "newsletter")
	b := openTab(t, e.page, "/progress?crawl=farm")
	b.shows("#consumers", "up to date")
	e.crawl("farm", "--seed", "http://wire.test/copy", "--seed", "http://wire.test/missing")
	b.shows("#consumers", "1 behind")
	b.shows("#warnings", "wire.test/missing")

	b.open("/articles?crawl=farm&query=headline:rise")
	b.enter("#digest")
	b.shows("#listing", "Stories 1 to 1 of 1 for “headline:rise”")
	equal(t, "digest", b.texts(".headline, .first"), "Cattle prices rise|farm.test")
	b.keys(".also summary", "\r")
	b.shows(".also", "wire.test")
	contains(t, b.fetches("#html"), "Cattle prices rise", `href="http://wire.test/copy"`)
	b.open("/digest?crawl=farm&to=2020-01-01")
	b.shows("#listing", "There are no stories")
}

func TestSourcesStayCurrentAndOneThatRedirectsIsRemoved(t *testing.T) {
	site, stories := withQuota(newsSite(2))
	site["http://old.test/"] = reply(http.StatusMovedPermanently, "", "Location", "http://new.test/")
	site["http://new.test/"] = links()
	e := expose(t, serve(t, site))
	e.crawl("news", "--topic", "any", "--seed", "http://old.test/", "--seed", home+"/dead",
		"--detach", "--timeout", "10m")
	b := openTab(t, e.page, "/sources?crawl=news")
	b.shows(`[data-site="farm.test"]`, "0 articles")
	stories.allow(2)
	b.shows(`[data-site="farm.test"]`, "2 articles")
	b.shows("#state", "Finished")
	b.shows(`[data-site="farm.test"]`, "One page cannot be read")

	b.enter("[name=find]", "https://www.new.test/news")
	equal(t, "found", b.texts(".headline"), "new.test")
	b.enter(".remove")
	equal(t, "seeds before the answer", len(e.status("news").GetSettings().GetSeeds()), 3)
	b.enter("#confirm")
	equal(t, "status", b.texts(".badge"), "dropped")
	b.keys("main summary", "\r")
	b.keys("#add textarea", "farm.test")
	b.enter("#add button")
	b.shows("#notice", "Added 0 sources. Known already")
	equal(t, "seeds", fmt.Sprint(e.status("news").GetSettings().GetSeeds()),
		"[http://farm.test/ http://farm.test/dead]")
}
