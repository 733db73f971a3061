package extract

import "testing"

func TestHeadingThatLinksToTheFrontPageIsNoHeadline(t *testing.T) {
	const name = "Notes from a small hill farm in the north"
	const masthead = `<title>Oats › ` + name + `</title><h1><a href="/">` + name + `</a></h1>`
	for _, heading := range []string{"<h1>Oats</h1>", "<h2>Oats</h2>"} {
		equal(t, heading, read(t, masthead+heading+prose).Headline, "Oats")
	}
}

func TestSubheadingDoesNotDisplaceADeclaredHeadline(t *testing.T) {
	head := meta("og:type", "article") + meta("og:title", "Small mercies")
	document := `<h1>Small mercies</h1><div>` + menu + `</div><h2>` + headline + `</h2>` + prose
	equal(t, "declared", read(t, head+document).Headline, "Small mercies")
	equal(t, "undeclared", read(t, document).Headline, headline)
}

func TestSiteNameJoinedToATitleWithoutSpaces(t *testing.T) {
	const want = "今年燕麦收割提前三周结束"
	equal(t, "headline", read(t, `<title>`+want+`_田野网</title><div>`+want+`</div>`+prose).Headline, want)
}
