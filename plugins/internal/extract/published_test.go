package extract

import (
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// readLater reads a page that was fetched at noon on 13 March 2026.
func readLater(t *testing.T, url, document string) sdk.Page {
	t.Helper()
	source := sdk.Source{URL: url, HTML: []byte(document), FetchedAt: time.Date(2026, 3, 13, 12, 0, 0, 0, time.UTC)}
	page, err := New(&topic.Topic{}).Extract(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestRelativeDateCountsFromTheFetch(t *testing.T) {
	for markup, want := range map[string]string{
		`<p>By Ann Lee | 3 days ago</p>`:                   "2026-03-10",
		`<time>2 hours ago</time>`:                         "2026-03-13",
		`<p>Yesterday</p>`:                                 "2026-03-12",
		`<p>Published today</p>`:                           "2026-03-13",
		`<p>Updated 2 hours ago, published 3 days ago</p>`: "2026-03-10",
		`<div class="date">vor 3 Tagen</div>`:              "2026-03-10",
	} {
		page := readLater(t, address, h1+markup+prose)
		equal(t, markup, published(page), want)
		equal(t, markup+" stays out of the text", page.Text, text)
		equal(t, markup+" gives way to a feed's date", page.DatedByURL, true)
		equal(t, markup+" without the time of the fetch", published(read(t, h1+markup+prose)), "")
	}
}

func TestExactDateBeatsARelativeOne(t *testing.T) {
	const age = `<p>3 days ago</p>`
	for _, document := range []string{
		meta("date", "2026-03-02") + h1 + age + prose,
		h1 + `<span class="date" title="2 March 2026">3 days ago</span>` + prose,
		h1 + age + prose + `<p>Published 2 March 2026</p>`,
	} {
		equal(t, document, published(readLater(t, address, document)), "2026-03-02")
	}
	equal(t, "URL", published(readLater(t, "https://farm.test/2026/03/02/oats", h1+age+prose)), "2026-03-02")
}

func TestOtherAgesAreNotTheStorys(t *testing.T) {
	for _, document := range []string{
		h1 + `<p>The rain stopped 3 days ago.</p>` + prose,
		story + `<div class="comments"><time>3 days ago</time><p>` + comment + `</p></div>`,
		story + `<div><h3><a href="/barley">Barley prices fall for a third week</a></h3><p>3 days ago</p></div>`,
	} {
		equal(t, document, published(readLater(t, address, document)), "")
	}
}

func TestDatesInLessUsualPlaces(t *testing.T) {
	shares := strings.Repeat(`<div><a href="/share">Share</a></div>`, 9)
	for name, document := range map[string]string{
		"a year of two digits":  h1 + `<p>Ann Lee | 10.03.26</p>` + prose,
		"inside the heading":    `<h1><span class="date">10.03.2026</span> ` + headline + `</h1>` + prose,
		"a calendar leaf":       h1 + `<div class="date"><div>10</div><div>Mar</div><div>2026</div></div>` + prose,
		"a release's opening":   h1 + `<p>Leeds, 10 March 2026 – ` + fourth + `</p>` + prose,
		"labelled, well below":  h1 + "<div>" + prose + "</div>" + shares + `<div>Veröffentlicht am 10. März 2026</div>`,
		"another type's":        `<script type="application/ld+json">{"@type":"Recipe","datePublished":"2026-03-10"}</script>` + story,
		"a script's data":       story + `<script>start({"publishedAt": "2026-03-10"})</script>`,
		"the canonical URL":     `<link rel="canonical" href="/2026/03/10/oats">` + story,
		"against a vague tag":   meta("date", "2026-05-01") + h1 + `<p>10 March 2026</p>` + prose,
		"between two that jar":  jsonLD(`"datePublished":"2026-03-01"`) + meta("article:published_time", "2026-03-10") + h1 + `<p>10 March 2026</p>` + prose,
		"after a member's date": h1 + `<p>Joined: 1 May 2020</p><p>10 March 2026</p>` + prose,
	} {
		equal(t, name, published(read(t, document)), "2026-03-10")
	}
}

func TestScriptsWithSeveralDatesGiveNone(t *testing.T) {
	equal(t, "date", published(read(t, story+`<script>[{"publishedAt":"2026-03-10"},{"publishedAt":"2026-02-01"}]</script>`)), "")
}

func TestDayOfAChangeStandsInForAMissingDate(t *testing.T) {
	page := read(t, h1+`<p>Updated 10 March 2026, 11:00</p>`+prose)
	equal(t, "published", published(page), "2026-03-10")
	equal(t, "modified", page.Modified, time.Date(2026, 3, 10, 11, 0, 0, 0, time.UTC))
	equal(t, "gives way to a feed's date", page.DatedByURL, true)
}

func TestDayAndMonthFollowTheTextsLanguage(t *testing.T) {
	page := read(t, `<html lang="en-US"><h1>La avena llega pronto</h1><p>10/03/2026</p><p>`+storyIn["es"])
	equal(t, "date", published(page), "2026-03-10")
}

// widgets keeps what is on either side of it far apart.
var widgets = strings.Repeat(`<div><a href="/more">More stories</a></div>`, 30)

func TestDateFarFromTheStoryNeedsSomethingToBearItOut(t *testing.T) {
	const labels = `<div>Crops</div><div>Press office</div><div>Print</div>`
	for _, c := range []struct{ name, url, document, want string }{
		{"the URL's month", "https://farm.test/2026/03/oats", `<p>1 May 2026</p><p>10 March 2026</p>` + widgets + story, "2026-03-10"},
		{"a label", address, story + widgets + `<p>Posted 10 March 2026</p>`, "2026-03-10"},
		{"a time element", address, story + widgets + `<time>10 March 2026</time>`, "2026-03-10"},
		{"a wiki's footer", address, story + widgets + `<p>This page was last edited on 10 March 2026.</p>`, "2026-03-10"},
		{"above the headline", address, widgets + `<p>10 March 2026</p>` + labels + story, "2026-03-10"},
		{"a masthead's", address, `<p>10 March 2026</p>` + labels + story, ""},
		{"no label", address, story + widgets + `<p>10 March 2026</p>`, ""},
		{"two labels", address, story + widgets + `<p>Posted 10 March 2026</p><p>Posted 1 May 2026</p>`, ""},
	} {
		page := readLater(t, c.url, c.document)
		equal(t, c.name, published(page), c.want)
		equal(t, c.name+" gives way to a feed's date", page.DatedByURL, c.want != "")
	}
}

func TestDateThatOpensAStandfirst(t *testing.T) {
	document := `<header>` + h1 + `<p class="standfirst">Mitteilung vom 10. März 2026 | ` + fourth + second + `</p></header>`
	equal(t, "date", published(read(t, document+"<div>"+prose+"</div>")), "2026-03-10")
}

func TestDateThatOpensAHeadline(t *testing.T) {
	page := read(t, `<h1>10.03.2026 - `+headline+`</h1>`+prose)
	equal(t, "headline and date", []string{page.Headline, published(page)}, []string{headline, "2026-03-10"})
}
