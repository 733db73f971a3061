package extract

import (
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/internal/topic"
)

func TestHeadline(t *testing.T) {
	for name, document := range map[string]string{
		"the h1 that agrees":    meta("og:title", headline+" - Field Post") + `<h1>Markets and weather today</h1>` + story,
		"site name after a bar": `<title>` + headline + ` | Crops | Field Post</title>` + prose,
		"site name in front":    `<title>Field Post: ` + headline + `</title>` + prose,
		"escaped twice":         jsonLD(`"headline":"Oat&#32;harvest ends early after a dry summer"`) + prose,
		"beside a kicker":       meta("og:title", headline) + `<h1><span>Crops</span> <span>` + headline + `</span></h1>` + prose,
		"title cut short":       meta("og:title", "Oat harvest ends early after...") + story,
	} {
		equal(t, name, read(t, document).Headline, headline)
	}
}

func TestAuthorsAreNamesAlone(t *testing.T) {
	for byline, want := range map[string]string{
		"By Ann Lee and Bo Ek":                          "Ann Lee; Bo Ek",
		"By Ann Lee, Senior Farm Reporter":              "Ann Lee",
		"Ann Lee Arable Editor":                         "Ann Lee",
		"By Ann Lee, AP National Security Writer":       "Ann Lee",
		"Ann Lee, MS, RD":                               "Ann Lee",
		"Ann Lee | Twitter":                             "Ann Lee",
		"Ann Lee, Field Post":                           "Ann Lee",
		"By Ann Lee, in News, Crops":                    "Ann Lee",
		"By Ann Lee, March 10, 2026":                    "Ann Lee",
		"Von Jörg Müller und Eva Roth":                  "Jörg Müller; Eva Roth",
		"Di Smith":                                      "Di Smith",
		"김하늘 기자":                                        "김하늘",
		"<span>Ann Lee</span> <span>Bo van Ek</span>":   "Ann Lee; Bo van Ek",
		"<span>Ann</span> <span>Lee</span>":             "Ann Lee",
		`By <a href="/author/a">Ann Lee</a> 5 min read`: "Ann Lee",
	} {
		equal(t, byline, authors(read(t, h1+`<p class="byline">`+byline+`</p>`+prose)), want)
	}
}

func TestAuthorsFromMetadata(t *testing.T) {
	for document, want := range map[string]string{
		jsonLD(`"author":[{"name":"Ann Lee"},"Bo Ek"]`):                                    "Ann Lee; Bo Ek",
		jsonLD(`"author":{"@id":"#a"},"@graph":[{"@id":"#a","name":"Ann Lee"}]`):           "Ann Lee",
		jsonLD(`"author":"Field Post"`):                                                    "Field Post",
		meta("author", "Ann Lee") + meta("article:author", "https://social.test/ann"):      "Ann Lee",
		meta("author", "Ann Lee") + `<meta itemprop="author" content="(Image: Pictures)">`: "Ann Lee",
	} {
		equal(t, document, authors(read(t, document+story)), want)
	}
}

func TestPhrasesAreNotAuthors(t *testing.T) {
	for _, line := range []string{"By Monday it was all over.", "Harvest Report", "Crop News | 10 March 2026", "Tuesday Morning, 10 March 2026", "Photo by Ann Lee, 2026", "Des Moines, Iowa, March 10, 2026"} {
		equal(t, line, authors(read(t, h1+"<p>"+line+"</p>"+prose)), "")
	}
}

func TestDatesAndTheirPrecision(t *testing.T) {
	for markup, want := range map[string]string{
		jsonLD(`"datePublished":"2026-03-10T11:00:00+05:30"`) + meta("article:published_time", "2020-01-01"): "2026-03-10 05:30",
		meta("article:published_time", "Tue, 10 Mar 2026 11:00:00 CDT"):                                      "2026-03-10 16:00",
		meta("date", "2026-03-10"):                           "2026-03-10",
		`<time datetime="2026-03-10T11:00Z">Tuesday</time>`:  "2026-03-10 11:00",
		`<p>10. März 2026, 14:30 Uhr MEZ</p>`:                "2026-03-10 13:30",
		`<p>Publié le 10 mars 2026</p>`:                      "2026-03-10",
		`<p>Updated 12 March 2026</p><p>10 March 2026</p>`:   "2026-03-10",
		`<p>Updated 12 March 2026, posted 10 March 2026</p>`: "2026-03-10",
		`<p>10 March, 11:00</p>`:                             "",
		`<p>Two hours ago</p>`:                               "",
	} {
		equal(t, markup, published(read(t, h1+markup+prose)), want)
	}
}

func TestModifiedTime(t *testing.T) {
	want := time.Date(2026, 3, 12, 0, 0, 0, 0, time.UTC)
	for _, markup := range []string{
		jsonLD(`"datePublished":"2026-03-10","dateModified":"2026-03-12"`),
		`<p>Published 10 March 2026</p><p>Updated 12 March 2026</p>`,
		`<p>Published 10 March 2026 | Updated 12 March 2026</p>`,
		`<p><time datetime="2026-03-10">Tuesday</time>, updated <time datetime="2026-03-12">Thursday</time></p>`,
	} {
		page := read(t, h1+markup+prose)
		equal(t, markup, page.Modified, want)
		equal(t, markup, published(page), "2026-03-10")
	}
}

func TestURLIsTheLastSourceOfADate(t *testing.T) {
	extractor, url := New(&topic.Topic{}), "https://farm.test/2026/03/09/oats"
	bare, dated := readAt(t, extractor, url, story), readAt(t, extractor, url, meta("date", "2026-03-10")+story)
	equal(t, "without another", []any{published(bare), bare.DatedByURL}, []any{"2026-03-09", true})
	equal(t, "with another", []any{published(dated), dated.DatedByURL}, []any{"2026-03-10", false})
}

func TestSummaryIsThePublishersOnlyIfAboutTheStory(t *testing.T) {
	const own = "A dry summer brought the oat harvest forward and cut yields."
	equal(t, "own", read(t, meta("og:description", own)+story).Summary, own)
	equal(t, "slogan", read(t, meta("og:description", "Trusted journalism for rural people since 1921")+story).Summary, first+" "+second)
}

func TestThumbnail(t *testing.T) {
	const want = "https://www.fieldpost.test/news/oats.jpg"
	for _, markup := range []string{
		meta("og:image", "oats.jpg"),
		jsonLD(`"image":[{"url":"//www.fieldpost.test/news/oats.jpg"}]`),
		meta("og:image", "/site-logo.png") + `<img src="oats.jpg">`,
		`<img src="/t.gif" width="1" height="1"><img src="data:image/gif;base64,R0" data-src="oats.jpg">`,
		`<img src="/t.gif" style="display:none"><img src="/t.gif" style="width:1px;height:1px"><img src="oats.jpg">`,
		`<img srcset="oats.jpg 1200w,small.jpg 300w">`,
		`<img src="/blank.gif"><noscript><img src="oats.jpg"></noscript>`,
	} {
		equal(t, markup, read(t, h1+markup+prose).Thumbnail, want)
	}
	equal(t, "logo and pixel", read(t, `<img src="/logo.png">`+story+`<noscript><img src="/t?id=1" height="1" width="1"></noscript>`).Thumbnail, "")
}

func TestSiteName(t *testing.T) {
	for _, markup := range []string{
		meta("og:site_name", "Hill Notes"),
		jsonLD(`"publisher":{"name":"Hill Notes"}`),
		`<title>` + headline + ` | Crops | Hill Notes</title>`,
		`<title>Hill Notes: ` + headline + `</title>`,
	} {
		equal(t, markup, read(t, markup+story).SiteName, "Hill Notes")
	}
	equal(t, "none", read(t, `<title>`+headline+`</title>`+story).SiteName, "")
}

func TestSection(t *testing.T) {
	for _, markup := range []string{
		meta("article:section", "Crops"),
		jsonLD(`"articleSection":["Crops","Oats"]`),
		`<a rel="category tag" href="/c/crops">Crops</a>`,
		`<div class="breadcrumbs"><a href="/">Home</a> › <a href="/crops">Crops</a> › <a href="/news/oats">` + headline + `</a></div>`,
	} {
		equal(t, markup, read(t, markup+story).Section, "Crops")
	}
}

func TestTags(t *testing.T) {
	for _, markup := range []string{
		meta("article:tag", "oats") + meta("article:tag", "dry weather") + meta("article:tag", "Oats"),
		jsonLD(`"keywords":"oats, dry weather"`),
		`<a rel="tag" href="/t/1">oats</a> <a rel="tag" href="/t/2">dry weather</a>`,
	} {
		equal(t, markup, read(t, story+markup).Tags, []string{"oats", "dry weather"})
	}
}

func TestSelectorsGoBeforeTheRules(t *testing.T) {
	extractor := New(&topic.Topic{Selectors: map[string]topic.Selectors{
		"fieldpost.test": {Body: "table > tbody .x", Headline: "#t", Author: ".who", Date: "[data-day]", Remove: ".x .plug"},
	}})
	document := story + `<div id="t"><div>Reservoir</div> <div>vote</div></div><i class="who">By Bo Ek</i><i data-day>2 May 2026</i>
		<table><tr><td class="x"><p>` + fourth + `</p><p class="plug">` + comment + `</p></table>`
	page := readAt(t, extractor, address, document)
	equal(t, "chosen", []string{page.Headline, page.Text, authors(page), published(page)}, []string{"Reservoir vote", fourth, "Bo Ek", "2026-05-02"})
	equal(t, "another site", readAt(t, extractor, "https://other.test/", document).Headline, headline)
	equal(t, "nothing matches", readAt(t, extractor, address, story).Text, text)
}
