// Package extracttest holds the sample story and the helpers that the tests of the extractor's packages share.
package extracttest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/internal/extract"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// The parts of one story, which the tests lay out in many ways.
const (
	Site     = "https://www.fieldpost.test"
	StoryURL = Site + "/news/oats"
	Headline = "Oat harvest ends early after a dry summer"
	First    = "Growers in the valley finished the oat harvest three weeks early this year, after the driest summer that any of them can remember."
	Second   = "Yields were a fifth below the average, but the grain came in so dry that hardly anybody had to pay for running the driers."
	Third    = "Millers say that the quality is good, and they expect prices to hold until the first imports arrive in the spring."
	Fourth   = "The co-operative will meet next month to decide whether to build a second reservoir on the hill above the village."

	H1    = "<h1>" + Headline + "</h1>"
	Prose = "<p>" + First + "</p><p>" + Second + "</p><p>" + Third + "</p>"
	Story = "<article>" + H1 + Prose + "</article>"
	Text  = First + "\n" + Second + "\n" + Third
	Menu  = `<a href="/">Home</a> | <a href="/news">News</a> | <a href="/prices">Prices</a> | <a href="/contact">Contact</a>`
)

// Read extracts a document at StoryURL, with Markdown.
func Read(t testing.TB, document string) sdk.Page {
	return ReadAt(t, extract.New(&topic.Topic{}), StoryURL, document)
}

// ReadAt extracts a document at a URL, with Markdown.
func ReadAt(t testing.TB, extractor *extract.Extractor, url, document string) sdk.Page {
	t.Helper()
	page, err := extractor.Extract(t.Context(), sdk.Source{URL: url, HTML: []byte(document), WantMarkdown: true})
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// Equal fails the test unless two values are deeply equal.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// Lines joins the lines of a body.
func Lines(all ...string) string {
	return strings.Join(all, "\n")
}

// Meta makes a meta element.
func Meta(name, content string) string {
	return `<meta property="` + name + `" content="` + content + `">`
}

// Published formats a page's date, with its time if that is known.
func Published(page sdk.Page) string {
	switch {
	case page.Published.IsZero():
		return ""
	case page.PublishedTimeKnown:
		return page.Published.Format("2006-01-02 15:04")
	}
	return page.Published.Format(time.DateOnly)
}

// Authors joins a page's authors.
func Authors(page sdk.Page) string {
	return strings.Join(page.Authors, "; ")
}

// Repeated fills in a format for each number from 1 to count.
func Repeated(format string, count int) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i+1)
	}
	return all.String()
}

// JSONLD makes the script of a NewsArticle with the given fields.
func JSONLD(fields string) string {
	return `<script type="application/ld+json">{"@type":"NewsArticle",` + fields + `}</script>`
}

// Post is a whole post as a listing shows it, under a title that links to the given URL.
func Post(href string) string {
	return `<article><h2><a href="` + href + `">` + Headline + `</a></h2><p>By Ann Lee, 10 March 2026</p>` +
		`<div class="entry-content">` + Prose + `</div></article>`
}

// ReadLater reads a page that was fetched at noon on 13 March 2026.
func ReadLater(t *testing.T, url, document string) sdk.Page {
	t.Helper()
	source := sdk.Source{URL: url, HTML: []byte(document), FetchedAt: time.Date(2026, 3, 13, 12, 0, 0, 0, time.UTC)}
	page, err := extract.New(&topic.Topic{}).Extract(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// Quoted gives a string as JSON.
func Quoted(s string) string {
	encoded, _ := json.Marshal(s) // a string always encodes
	return string(encoded)
}

// The story without paragraphs, and a reader's comment on it.
const (
	BrokenProse = First + "<br><br>" + Second + "<br><br>" + Third
	Comment     = "What a year it has been, we had just the same on our side of the river and the wells are still low, so thank you for writing it all down."
)

// StoryIn holds the sample story in several languages.
var StoryIn = map[string]string{
	"en": First + " " + Second,
	"de": "Die Bauern im Tal haben die Haferernte in diesem Jahr drei Wochen früher beendet, nachdem der Sommer so trocken war wie noch nie zuvor. Die Mühlen sind mit der Qualität zufrieden.",
	"fr": "Les agriculteurs de la vallée ont terminé la récolte d'avoine avec trois semaines d'avance, après un été très sec. Les meuniers sont contents de la qualité et pensent que les prix vont tenir.",
	"es": "Los agricultores del valle terminaron la siega de la avena con tres semanas de adelanto, tras el verano más seco que recuerdan. Los molineros dicen que la calidad es buena y que los precios se mantendrán.",
	"pt": "Os agricultores do vale terminaram a colheita da aveia com três semanas de avanço, depois de um verão muito seco. Os moleiros dizem que a qualidade é boa e que os preços não vão descer.",
	"it": "Gli agricoltori della valle hanno finito il raccolto di avena con tre settimane di anticipo, dopo un'estate molto secca. I mugnai dicono che la qualità è buona e che i prezzi non scenderanno.",
	"nl": "De boeren in het dal zijn dit jaar drie weken eerder klaar met de oogst van de haver, na een zeer droge zomer. De molenaars zeggen dat de kwaliteit goed is en dat de prijzen niet zullen dalen.",
	"pl": "Rolnicy w dolinie zakończyli w tym roku żniwa trzy tygodnie wcześniej, ponieważ lato było wyjątkowo suche. Młynarze mówią, że jakość ziarna jest dobra, a ceny nie powinny spaść przed wiosną.",
	"el": "Οι αγρότες της κοιλάδας τελείωσαν φέτος τον θερισμό της βρώμης τρεις εβδομάδες νωρίτερα, μετά από ένα πολύ ξηρό καλοκαίρι.",
	"ja": "ことしの夏はとても雨が少なかったため、谷の農家はいつもより三週間も早くえん麦のとりいれをおえました。粉ひきの人たちは、できはよいとはなしています。",
}

// Structured is a story with a subheading, lists and a quotation.
const Structured = `<article>` + H1 + `<p>` + First + `</p><h2>What it means</h2><ul><li>Less <b>straw</b><li>More <a href="/dust">dust</a></ul>
	<ol><li>Cut<li>Bale</ol><blockquote><p>We have <em>never</em> seen the like.</p></blockquote><p>` + Second + `</p></article>`

// Flight makes the scripts in which Next.js sends its data.
func Flight(pieces ...string) (scripts string) {
	for _, piece := range pieces {
		scripts += "<script>self.__next_f.push([1," + Quoted(piece) + "])</script>"
	}
	return scripts
}

// Nuxt makes the script in which Nuxt sends its data.
func Nuxt(entries string) string {
	return `<script type="application/json">[["ShallowReactive",1],` + entries + "]</script>"
}

// Pages that show none of the story, and only its start.
const (
	Shell  = "<title>" + Headline + "</title><nav>" + Menu + `</nav><div id="root"></div>`
	Teaser = "<article>" + H1 + "<div><p>" + First + "</p><button>Show more</button></div></article>"
)

// Schema makes JSON-LD that declares a type.
func Schema(name string) string {
	return `<script type="application/ld+json">{"@graph":[{"@type":"` + name + `"}]}</script>`
}

// MarkdownOf gives the Markdown of some markup between two paragraphs of a story.
func MarkdownOf(t *testing.T, markup string) string {
	t.Helper()
	all := Read(t, "<article>"+H1+"<p>"+First+"</p>"+markup+"<p>"+Second+"</p></article>").Markdown
	return strings.Trim(strings.TrimSuffix(strings.TrimPrefix(all, First), Second), "\n")
}

// Anchor makes a link.
func Anchor(href, label string) string {
	return `<a href="` + href + `">` + label + `</a> `
}

// ReadPath extracts a document at a path of Site.
func ReadPath(t *testing.T, path, document string) sdk.Page {
	t.Helper()
	return ReadAt(t, extract.New(&topic.Topic{}), Site+path, document)
}

// StoryAbove is the story with more markup at the end of its box.
func StoryAbove(markup string) string {
	return "<article>" + H1 + "<div>" + Prose + markup + "</div></article>"
}
