package headline_test

import (
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
)

func TestHeadline(t *testing.T) {
	for name, document := range map[string]string{
		"the h1 that agrees":    Meta("og:title", Headline+" - Field Post") + `<h1>Markets and weather today</h1>` + Story,
		"site name after a bar": `<title>` + Headline + ` | Crops | Field Post</title>` + Prose,
		"site name in front":    `<title>Field Post: ` + Headline + `</title>` + Prose,
		"escaped twice":         JSONLD(`"headline":"Oat&#32;harvest ends early after a dry summer"`) + Prose,
		"beside a kicker":       Meta("og:title", Headline) + `<h1><span>Crops</span> <span>` + Headline + `</span></h1>` + Prose,
		"title cut short":       Meta("og:title", "Oat harvest ends early after...") + Story,
	} {
		Equal(t, name, Read(t, document).Headline, Headline)
	}
}

func TestHeadingThatLinksToTheFrontPageIsNoHeadline(t *testing.T) {
	const name = "Notes from a small hill farm in the north"
	const masthead = `<title>Oats › ` + name + `</title><h1><a href="/">` + name + `</a></h1>`
	for _, heading := range []string{"<h1>Oats</h1>", "<h2>Oats</h2>"} {
		Equal(t, heading, Read(t, masthead+heading+Prose).Headline, "Oats")
	}
}

func TestSubheadingDoesNotDisplaceADeclaredHeadline(t *testing.T) {
	head := Meta("og:type", "article") + Meta("og:title", "Small mercies")
	document := `<h1>Small mercies</h1><div>` + Menu + `</div><h2>` + Headline + `</h2>` + Prose
	Equal(t, "declared", Read(t, head+document).Headline, "Small mercies")
	Equal(t, "undeclared", Read(t, document).Headline, Headline)
}

func TestSiteNameJoinedToATitleWithoutSpaces(t *testing.T) {
	const want = "今年燕麦收割提前三周结束"
	Equal(t, "headline", Read(t, `<title>`+want+`_田野网</title><div>`+want+`</div>`+Prose).Headline, want)
}

func TestHeadlineLosesWhatSharesItsHeading(t *testing.T) {
	title := Meta("og:title", Headline)
	for name, heading := range map[string]string{
		"a marked kicker":      `<h1><span class="overline">Dry year</span><span hidden>: </span>` + Headline + `</h1>`,
		"small print":          `<h1><small>Dry year</small><br>` + Headline + `</h1>`,
		"a date":               `<h1>` + Headline + ` <time>10 March</time></h1>`,
		"a label for readers":  `<h1><span class="sr-only">Headline:</span> ` + Headline + `</h1>`,
		"an unmarked kicker":   title + `<h1><b>Dry year</b> ` + Headline + `</h1>`,
		"the name of the site": title + `<h1>` + Headline + ` | Hill Notes</h1>`,
	} {
		Equal(t, name, Read(t, heading+Prose).Headline, Headline)
	}
}

func TestHeadlineKeepsAKickerThatThePublisherCounts(t *testing.T) {
	page := Read(t, JSONLD(`"headline":"Dry year: `+Headline+`"`)+`<h1><span class="kicker">Dry year:</span> `+Headline+`</h1>`+Prose)
	Equal(t, "headline", page.Headline, "Dry year: "+Headline)
}

func TestShownHeadlineBeatsATitleForSearchEngines(t *testing.T) {
	const title = "Oat harvest 2026: early end after dry weather"
	Equal(t, "headline", Read(t, "<title>"+title+"</title>"+Meta("og:title", title)+Story).Headline, Headline)
}

func TestPartMarkedAsTheHeadlineBeatsTheRestOfItsHeading(t *testing.T) {
	const heading = `<h1><span class="a1">Dry year</span> <span class="story__title">` + Headline + `</span></h1>`
	Equal(t, "alone", Read(t, heading+Prose).Headline, Headline)
	Equal(t, "kicker declared as the title", Read(t, Meta("og:title", "Dry year")+heading+Prose).Headline, Headline)
}

func TestSubheadingIsNotTakenForTheHeadline(t *testing.T) {
	Equal(t, "under an h1", Read(t, `<title>Valley Growers</title>`+H1+`<h2>What the growers saw in the fields</h2>`+Prose).Headline, Headline)
	Equal(t, "under an h1 that is the title", Read(t, `<title>`+Headline+`</title>`+H1+`<h2>What the growers saw in the fields</h2>`+Prose).Headline, Headline)
	Equal(t, "under a short h1", Read(t, `<title>Dry oats</title><h1>Dry oats</h1><h2>What the growers saw</h2>`+Prose+`<h2>What comes next</h2><p>`+Fourth).Headline, "Dry oats")
}

func TestSiteNameComesOffEvenIfItIsTheLongerPart(t *testing.T) {
	const name = "Growers and Millers of the Upper Valley"
	for what, c := range map[string]struct{ path, title, markup string }{
		"a heading":       {"/7", "Oats are in | " + name, "<h2>Oats are in</h2>"},
		"a dash":          {"/7", "Oats are in - " + name, "<h2>Oats are in</h2>"},
		"the name first":  {"/7", name + " | Oats are in", "<h2>Oats are in</h2>"},
		"the slug":        {"/oats-are-in", "Oats are in | " + name, ""},
		"the logo":        {"/7", "Oats are in | " + name, `<a href="/"><img alt="` + name + `"></a>`},
		"the name as h1":  {"/oats-are-in", "Oats are in | " + name, "<h1>" + name + "</h1><h2>Oats are in</h2>"},
		"a slogan":        {"/7", "Oats are in | " + name + " - News since 1904", "<h2>Oats are in</h2>"},
		"a declared name": {"/7", "Oats are in - " + name + " - News", Meta("og:site_name", name+" - News")},
	} {
		Equal(t, what, ReadPath(t, c.path, "<title>"+c.title+"</title>"+c.markup+Prose).Headline, "Oats are in")
	}
}
