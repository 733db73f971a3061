package e2e

import (
	"strings"
	"testing"
)

func TestOneKeyMarksAnArticleInTheListAndWhileReading(t *testing.T) {
	site := farmSite() // with the other two on crops, so that the mark does not teach them away too
	site["/markup"] = retold("Wheat harvest", about("wheat barley harvest crop fertilizer", "a"))
	site["/formula"] = retold("Barley harvest", about("wheat barley harvest crop irrigation", "b"))
	e := expose(t, serve(t, site))
	e.crawl("farm")
	b := openTab(t, e.page, "/articles?crawl=farm&query=rise")
	b.keys(".headline", "n")
	b.shows("li:focus-within output", "Marked off topic. 0 articles joined the archive, and 1 left it.")
	b.shows("#state", "2 articles")
	b.shows(".retracted", "Take back")
	b.shows(".standing", "marked off topic")
	b.press("u")
	b.shows("#state", "3 articles")
	b.until(`!document.querySelector(".retracted")`)

	b.enter(".headline")
	b.press("n")
	b.shows("#left-out", "not in the archive")
	b.shows("#why", "Why it was left out")
	b.shows("output", "See which")
	b.enter("output a")
	equal(t, "what left", b.texts("#left a"), "Cattle prices rise")
	b.enter("#left a")
	b.shows("#left-out", "not in the archive")
	equal(t, "its mark", b.texts(".mark [aria-pressed=true]"), "Off topic")

	b.enter(".tabs [href^=review]")
	b.enter(".subtabs [href^=marks]")
	equal(t, "marks", b.texts(".headline"), "Cattle prices rise")
	b.press("ju")
	b.shows("output", "Mark taken back. 1 article joined")
}

func TestTheReviewQueueAndNearMissesTeachTheTopic(t *testing.T) {
	site := farmSite()
	site["/gone"] = retold("The council meets", prose("e", 12)+"<p>One member keeps cattle.</p>")
	e := expose(t, serve(t, site))
	e.crawl("farm")
	b := openTab(t, e.page, "/near-misses?crawl=farm")
	equal(t, "the nearest miss", b.texts("li:first-child .headline"), "The council meets")
	b.enter(".headline")
	b.shows("#text", "One member keeps cattle")
	b.shows("#why", "Why it was left out")

	b.enter(".tabs [href^=review]")
	b.until(`document.activeElement.matches(".headline")`)
	keys := ""
	for headline := range strings.SplitSeq(b.texts(".headline"), "|") {
		if headline == "A gambit" || strings.HasPrefix(headline, "=SUM") {
			keys += "n"
		} else {
			keys += "y"
		}
	}
	batch := b.texts(".headline")
	b.press(keys[:2]) // faster than they are answered
	b.enter("li:focus-within .headline")
	b.enter("#back")
	equal(t, "the batch", b.texts(".headline"), batch)
	b.shows("li:first-child .facts", "marked")
	b.until(`document.activeElement.matches("li:nth-child(3) .headline")`)
	b.press(keys[2:])
	b.shows("li:last-child output", "archive")
	b.enter("#taught")
	equal(t, "joined", b.texts("#joined a"), "The council meets")
	equal(t, "left", b.texts("#left a"), "=SUM(A1:A9) cattle")
	b.enter(".subtabs [href^=marks]")
	equal(t, "marks", b.count(".headline"), "5")
	b.enter(".subtabs [href^=review]")
	b.shows("#listing", "no unmarked article")
}

func TestAMarkGivesTheNearMissesTheirNewPercentages(t *testing.T) {
	site := pages{"/": links("/plain", "/a", "/b"), "/plain": farmSite()["/plain"]}
	for _, name := range []string{"a", "b"} {
		site["/"+name] = retold("Chess "+name, about("gambit rook checkmate", name)+"<p>One member keeps cattle.</p>")
	}
	e := expose(t, serve(t, site))
	e.crawl("farm")
	b := openTab(t, e.page, "/near-misses?crawl=farm")
	const other = "li:last-child .standing"
	before := b.texts(other)
	b.press("jn")
	b.shows("li:first-child .standing", "marked off topic")
	eventually(t, "the percentage is no longer "+before, func() bool { return b.texts(other) != before })
	after := b.texts(other)
	b.enter(".subtabs [href^=review]")
	b.shows(".facts", strings.TrimPrefix(after, "left out, "))
}
