package extract

import "testing"

func TestHeadlineLosesWhatSharesItsHeading(t *testing.T) {
	title := meta("og:title", headline)
	for name, heading := range map[string]string{
		"a marked kicker":      `<h1><span class="overline">Dry year</span><span hidden>: </span>` + headline + `</h1>`,
		"small print":          `<h1><small>Dry year</small><br>` + headline + `</h1>`,
		"a date":               `<h1>` + headline + ` <time>10 March</time></h1>`,
		"a label for readers":  `<h1><span class="sr-only">Headline:</span> ` + headline + `</h1>`,
		"an unmarked kicker":   title + `<h1><b>Dry year</b> ` + headline + `</h1>`,
		"the name of the site": title + `<h1>` + headline + ` | Hill Notes</h1>`,
	} {
		equal(t, name, read(t, heading+prose).Headline, headline)
	}
}

func TestHeadlineKeepsAKickerThatThePublisherCounts(t *testing.T) {
	page := read(t, jsonLD(`"headline":"Dry year: `+headline+`"`)+`<h1><span class="kicker">Dry year:</span> `+headline+`</h1>`+prose)
	equal(t, "headline", page.Headline, "Dry year: "+headline)
}

func TestShownHeadlineBeatsATitleForSearchEngines(t *testing.T) {
	const title = "Oat harvest 2026: early end after dry weather"
	equal(t, "headline", read(t, "<title>"+title+"</title>"+meta("og:title", title)+story).Headline, headline)
}

func TestPartMarkedAsTheHeadlineBeatsTheRestOfItsHeading(t *testing.T) {
	const heading = `<h1><span class="a1">Dry year</span> <span class="story__title">` + headline + `</span></h1>`
	equal(t, "alone", read(t, heading+prose).Headline, headline)
	equal(t, "kicker declared as the title", read(t, meta("og:title", "Dry year")+heading+prose).Headline, headline)
}
