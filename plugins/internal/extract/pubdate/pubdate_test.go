package pubdate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
)

func TestDatesAndTheirPrecision(t *testing.T) {
	for markup, want := range map[string]string{
		JSONLD(`"datePublished":"2026-03-10T11:00:00+05:30"`) + Meta("article:published_time", "2020-01-01"): "2026-03-10 05:30",
		Meta("article:published_time", "Tue, 10 Mar 2026 11:00:00 CDT"):                                      "2026-03-10 16:00",
		Meta("date", "2026-03-10"):                           "2026-03-10",
		`<time datetime="2026-03-10T11:00Z">Tuesday</time>`:  "2026-03-10 11:00",
		`<p>10. März 2026, 14:30 Uhr MEZ</p>`:                "2026-03-10 13:30",
		`<p>Publié le 10 mars 2026</p>`:                      "2026-03-10",
		`<p>Updated 12 March 2026</p><p>10 March 2026</p>`:   "2026-03-10",
		`<p>Updated 12 March 2026, posted 10 March 2026</p>`: "2026-03-10",
		`<p>10 March, 11:00</p>`:                             "",
		`<p>Two hours ago</p>`:                               "",
	} {
		Equal(t, markup, Published(Read(t, H1+markup+Prose)), want)
	}
}

func TestModifiedTime(t *testing.T) {
	want := time.Date(2026, 3, 12, 0, 0, 0, 0, time.UTC)
	for _, markup := range []string{
		JSONLD(`"datePublished":"2026-03-10","dateModified":"2026-03-12"`),
		`<p>Published 10 March 2026</p><p>Updated 12 March 2026</p>`,
		`<p>Published 10 March 2026 | Updated 12 March 2026</p>`,
		`<p><time datetime="2026-03-10">Tuesday</time>, updated <time datetime="2026-03-12">Thursday</time></p>`,
	} {
		page := Read(t, H1+markup+Prose)
		Equal(t, markup, page.Modified, want)
		Equal(t, markup, Published(page), "2026-03-10")
	}
}

func TestURLIsTheLastSourceOfADate(t *testing.T) {
	extractor, url := extract.New(&topic.Topic{}), "https://farm.test/2026/03/09/oats"
	bare, dated := ReadAt(t, extractor, url, Story), ReadAt(t, extractor, url, Meta("date", "2026-03-10")+Story)
	Equal(t, "without another", []any{Published(bare), bare.DatedByURL}, []any{"2026-03-09", true})
	Equal(t, "with another", []any{Published(dated), dated.DatedByURL}, []any{"2026-03-10", false})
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
		page := ReadLater(t, StoryURL, H1+markup+Prose)
		Equal(t, markup, Published(page), want)
		Equal(t, markup+" stays out of the text", page.Text, Text)
		Equal(t, markup+" gives way to a feed's date", page.DatedByURL, true)
		Equal(t, markup+" without the time of the fetch", Published(Read(t, H1+markup+Prose)), "")
	}
}

func TestExactDateBeatsARelativeOne(t *testing.T) {
	const age = `<p>3 days ago</p>`
	for _, document := range []string{
		Meta("date", "2026-03-02") + H1 + age + Prose,
		H1 + `<span class="date" title="2 March 2026">3 days ago</span>` + Prose,
		H1 + age + Prose + `<p>Published 2 March 2026</p>`,
	} {
		Equal(t, document, Published(ReadLater(t, StoryURL, document)), "2026-03-02")
	}
	Equal(t, "URL", Published(ReadLater(t, "https://farm.test/2026/03/02/oats", H1+age+Prose)), "2026-03-02")
}

func TestOtherAgesAreNotTheStorys(t *testing.T) {
	for _, document := range []string{
		H1 + `<p>The rain stopped 3 days ago.</p>` + Prose,
		Story + `<div class="comments"><time>3 days ago</time><p>` + Comment + `</p></div>`,
		Story + `<div><h3><a href="/barley">Barley prices fall for a third week</a></h3><p>3 days ago</p></div>`,
	} {
		Equal(t, document, Published(ReadLater(t, StoryURL, document)), "")
	}
}

func TestDatesInLessUsualPlaces(t *testing.T) {
	shares := strings.Repeat(`<div><a href="/share">Share</a></div>`, 9)
	for name, document := range map[string]string{
		"a year of two digits":  H1 + `<p>Ann Lee | 10.03.26</p>` + Prose,
		"inside the heading":    `<h1><span class="date">10.03.2026</span> ` + Headline + `</h1>` + Prose,
		"a calendar leaf":       H1 + `<div class="date"><div>10</div><div>Mar</div><div>2026</div></div>` + Prose,
		"a release's opening":   H1 + `<p>Leeds, 10 March 2026 – ` + Fourth + `</p>` + Prose,
		"labelled, well below":  H1 + "<div>" + Prose + "</div>" + shares + `<div>Veröffentlicht am 10. März 2026</div>`,
		"another type's":        `<script type="application/ld+json">{"@type":"Recipe","datePublished":"2026-03-10"}</script>` + Story,
		"a script's data":       Story + `<script>start({"publishedAt": "2026-03-10"})</script>`,
		"the canonical URL":     `<link rel="canonical" href="/2026/03/10/oats">` + Story,
		"against a vague tag":   Meta("date", "2026-05-01") + H1 + `<p>10 March 2026</p>` + Prose,
		"between two that jar":  JSONLD(`"datePublished":"2026-03-01"`) + Meta("article:published_time", "2026-03-10") + H1 + `<p>10 March 2026</p>` + Prose,
		"after a member's date": H1 + `<p>Joined: 1 May 2020</p><p>10 March 2026</p>` + Prose,
	} {
		Equal(t, name, Published(Read(t, document)), "2026-03-10")
	}
}

func TestScriptsWithSeveralDatesGiveNone(t *testing.T) {
	Equal(t, "date", Published(Read(t, Story+`<script>[{"publishedAt":"2026-03-10"},{"publishedAt":"2026-02-01"}]</script>`)), "")
}

func TestDayOfAChangeStandsInForAMissingDate(t *testing.T) {
	page := Read(t, H1+`<p>Updated 10 March 2026, 11:00</p>`+Prose)
	Equal(t, "published", Published(page), "2026-03-10")
	Equal(t, "modified", page.Modified, time.Date(2026, 3, 10, 11, 0, 0, 0, time.UTC))
	Equal(t, "gives way to a feed's date", page.DatedByURL, true)
}

func TestDayAndMonthFollowTheTextsLanguage(t *testing.T) {
	page := Read(t, `<html lang="en-US"><h1>La avena llega pronto</h1><p>10/03/2026</p><p>`+StoryIn["es"])
	Equal(t, "date", Published(page), "2026-03-10")
}

// widgets keeps what is on either side of it far apart.
var widgets = strings.Repeat(`<div><a href="/more">More stories</a></div>`, 30)

func TestDateFarFromTheStoryNeedsSomethingToBearItOut(t *testing.T) {
	const labels = `<div>Crops</div><div>Press office</div><div>Print</div>`
	for _, c := range []struct{ name, url, document, want string }{
		{"the URL's month", "https://farm.test/2026/03/oats", `<p>1 May 2026</p><p>10 March 2026</p>` + widgets + Story, "2026-03-10"},
		{"a label", StoryURL, Story + widgets + `<p>Posted 10 March 2026</p>`, "2026-03-10"},
		{"a time element", StoryURL, Story + widgets + `<time>10 March 2026</time>`, "2026-03-10"},
		{"a wiki's footer", StoryURL, Story + widgets + `<p>This page was last edited on 10 March 2026.</p>`, "2026-03-10"},
		{"above the headline", StoryURL, widgets + `<p>10 March 2026</p>` + labels + Story, "2026-03-10"},
		{"a masthead's", StoryURL, `<p>10 March 2026</p>` + labels + Story, ""},
		{"no label", StoryURL, Story + widgets + `<p>10 March 2026</p>`, ""},
		{"two labels", StoryURL, Story + widgets + `<p>Posted 10 March 2026</p><p>Posted 1 February 2026</p>`, ""},
	} {
		page := ReadLater(t, c.url, c.document)
		Equal(t, c.name, Published(page), c.want)
		Equal(t, c.name+" gives way to a feed's date", page.DatedByURL, c.want != "")
	}
}

func TestDateThatOpensAStandfirst(t *testing.T) {
	document := `<header>` + H1 + `<p class="standfirst">Mitteilung vom 10. März 2026 | ` + Fourth + Second + `</p></header>`
	Equal(t, "date", Published(Read(t, document+"<div>"+Prose+"</div>")), "2026-03-10")
}

func TestDateThatOpensAHeadline(t *testing.T) {
	page := Read(t, `<h1>10.03.2026 - `+Headline+`</h1>`+Prose)
	Equal(t, "headline and date", []string{page.Headline, Published(page)}, []string{Headline, "2026-03-10"})
}

func TestDateInTheFutureIsNoDateOfPublication(t *testing.T) {
	const byline = `<p class="date">10 March 2026</p>`
	for name, c := range map[string]struct{ path, above, want string }{
		"metadata":         {"/oats", Meta("article:published_time", "2027-03-10T09:00:00Z") + byline, "2026-03-10"},
		"JSON-LD":          {"/oats", JSONLD(`"datePublished":"2026-04-01","dateModified":"2026-05-01"`), ""},
		"a time element":   {"/oats", `<time datetime="2026-06-01">June</time>` + byline, "2026-03-10"},
		"the URL":          {"/2026/06/01/oats", "", ""},
		"tomorrow's paper": {"/oats", `<p class="date">14 March 2026</p>`, "2026-03-14"},
	} {
		page := ReadLater(t, Site+c.path, "<article>"+H1+c.above+Prose+"</article>")
		Equal(t, name, []any{Published(page), page.Modified.IsZero()}, []any{c.want, true})
	}
}

func TestDateOfAnEventDoesNotBeatTheBylines(t *testing.T) {
	const event = `<time datetime="2026-02-01T19:00">1 February 2026</time>`
	for _, byline := range []string{"<p>By Ann Lee, 10 March 2026</p>", `<p class="date">10 March 2026</p>`} {
		for _, markup := range []string{
			byline + "<p>The growers met on " + event + " in the hall of the old mill, as they do every year.</p>",
			`<div class="event-details">` + event + "</div>" + byline,
			"<p>When: " + event + "</p>" + byline,
			byline + `<p><time itemprop="startDate" datetime="2026-02-01">Sunday</time></p>`,
		} {
			Equal(t, markup, Published(ReadLater(t, StoryURL, "<article>"+H1+markup+Prose+"</article>")), "2026-03-10")
		}
	}
}

func TestTimeWithoutAZoneIsMarked(t *testing.T) {
	for stamp, want := range map[string]bool{"2026-03-10T09:00:00": true, "2026-03-10T09:00:00+01:00": false} {
		Equal(t, stamp, Read(t, Meta("article:published_time", stamp)+Story).ZoneUnknown, want)
	}
}
