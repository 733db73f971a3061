package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// repeated fills in a format for each number from 1 to count.
func repeated(format string, count int) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i+1)
	}
	return all.String()
}

func TestKindOfPage(t *testing.T) {
	const wire = "<p>The ministry raised its estimate of the oat crop to two million tonnes on Tuesday, traders said.</p>"
	headlines := repeated(`<li><a href="/%d">Barley prices fall for another week running</a>`, 8)
	for _, c := range []struct {
		name, document string
		want           sdk.PageKind
	}{
		{"story", story + "<ul>" + headlines, sdk.KindArticle},
		{"wire item", "<article>" + h1 + wire + "</article><ul>" + headlines, sdk.KindArticle},
		{"wire item with a date alone", h1 + "<p>10 March 2026</p>" + wire, sdk.KindArticle},
		{"wire item among headlines", meta("og:type", "article") + meta("og:title", headline) + "<div>" + h1 + prose + "</div><ul>" + headlines, sdk.KindArticle},
		{"headlines", "<h1>Crops</h1><ul>" + headlines, sdk.KindListing},
		{"headlines that claim to be an article", meta("og:type", "article") + "<h1>Crops</h1><p>" + first + "</p><p>" + second + "</p><ul>" + headlines, sdk.KindListing},
		{"a blog's front page", "<h1>Hill Notes</h1>" + repeated(`<h2><a href="/%d">`+headline+`</a></h2><p>`+first+`</p><p>`+second+`</p>`, 5), sdk.KindListing},
		{"cards", repeated(`<div><h3>`+headline+`</h3><p>`+first+`</p><a href="/%d">Read more</a></div>`, 6), sdk.KindListing},
		{"error", "<h1>404 - Page not found</h1>" + prose, sdk.KindOther},
		{"error by number", "<h1>404</h1>" + prose, sdk.KindOther},
		{"cookie wall", "<h1>Field Post</h1><p>We use cookies to measure visits. " + first + "</p><p>" + second, sdk.KindOther},
		{"empty", "", sdk.KindOther},
	} {
		equal(t, c.name, read(t, c.document).Kind, c.want)
	}
}

func TestNonLatinTitleIsNotTakenForAnErrorPage(t *testing.T) {
	for _, title := range []string{"Урожай овса собран рано", "燕麦の収穫が早く終わる", "حصاد الشوفان", "जई की फसल", "Συγκομιδή 404", "🌾🌾", "* * *"} {
		page := read(t, "<title>"+title+"</title><h1>"+title+"</h1>"+prose)
		equal(t, title, page.Kind, sdk.KindArticle)
		equal(t, title, page.Headline, title)
	}
}

func TestPaywallTeaserIsPartial(t *testing.T) {
	for markup, want := range map[string]bool{
		`<div>Subscribe now to continue reading</div>`:    true,
		`<div class="paywall">Choose your plan</div>`:     true,
		jsonLD(`"isAccessibleForFree":false`):             true,
		jsonLD(`"isAccessibleForFree":{"odd":["shape"]}`): false,
		`<div>Subscribe to our newsletter</div>`:          false,
	} {
		equal(t, markup, read(t, story+markup).Partial, want)
	}
}

func TestEmptyShellNeedsJavaScript(t *testing.T) {
	const script = `<script src="/app.js"></script>`
	for document, want := range map[string]bool{
		`<nav>` + menu + `</nav><div id="root"></div>` + script:             true,
		menu + `<noscript>Please turn on JavaScript.</noscript>` + script:   true,
		story + `<noscript>Comments need JavaScript.</noscript>` + script:   false,
		`<h1>Opening hours</h1><p>Mondays from nine until noon.</p>` + menu: false,
	} {
		equal(t, document, read(t, document).NeedsJavaScript, want)
	}
}

func kindAt(t *testing.T, path, document string) sdk.PageKind {
	t.Helper()
	return readAt(t, New(&topic.Topic{}), "https://www.fieldpost.test"+path, document).Kind
}

// post is a whole post as a listing shows it, under a title that links to the given URL.
func post(href string) string {
	return `<article><h2><a href="` + href + `">` + headline + `</a></h2><p>By Ann Lee, 10 March 2026</p>` +
		`<div class="entry-content">` + prose + `</div></article>`
}

func schema(name string) string {
	return `<script type="application/ld+json">{"@graph":[{"@type":"` + name + `"}]}</script>`
}

func TestListingOfWholePostsIsNoArticle(t *testing.T) {
	claims := meta("og:type", "article") + meta("og:title", headline) + jsonLD(`"datePublished":"2026-03-10"`)
	for name, document := range map[string]string{
		"one post":                       post("/oats"),
		"three posts":                    post("/oats") + post("/rye") + post("/barley"),
		"under the section's name":       "<h1>Crops</h1>" + post("/oats"),
		"with the first post's metadata": claims + post("/oats") + post("/rye"),
		"linked by a query":              "<h1>Crops</h1>" + post("/?p=12"),
		"with an h1 in the first post": `<div><h2><a href="/hay">Hay</a></h2><div class="entry">` + h1 + prose + "</div></div>" +
			repeated(`<div><h2><a href="/%d">Rye is late</a></h2><p>10 March 2026</p><div class="entry">`+prose+"</div></div>", 3),
		"one teaser":                  `<h1>Oats</h1><div><h3><a href="/oats">` + headline + `</a></h3><p>` + first + second + ` […]</p></div>`,
		"named by the body's classes": `<body class="archive tag tag-oats"><h1>Oats</h1>` + prose,
		"declared a collection":       schema("CollectionPage") + menu + "<h1>Oats</h1>" + prose + "<footer>" + fourth + comment,
	} {
		equal(t, name, kindAt(t, "/crops", document), sdk.KindListing)
	}
}

func TestArchiveURLWithPostTitlesIsAListing(t *testing.T) {
	document := `<div><h2>` + headline + `</h2>` + prose + `</div><h2><a href="/rye">Rye is late</a></h2>`
	for _, path := range []string{"/tag/oats/", "/author/ann-lee", "/2026/03/", "/crops/page/2/", "/?cat=3", "/"} {
		equal(t, path, kindAt(t, path, document), sdk.KindListing)
	}
	for _, path := range []string{"/2026/03/oats/", "/category/oat-harvest-ends-early", "/?p=3"} {
		equal(t, path, kindAt(t, path, document), sdk.KindArticle)
	}
}

func TestListingKeepsItsTitlesAndItsPager(t *testing.T) {
	var targets []string
	for _, l := range read(t, post("/oats")+post("/rye")+`<nav class="pagination"><a href="/page/2">Older</a></nav>`).Links {
		targets = append(targets, l.URL)
	}
	equal(t, "links", targets, []string{"/oats", "/rye", "/page/2"})
}

func TestTitleThatLinksToItsOwnPageIsAHeadline(t *testing.T) {
	for path, document := range map[string]string{
		"/oats/":                post("http://fieldpost.test/oats"),
		"/oats?utm_source=mail": post("/oats"),
		"/oats/amp/":            post("/oats/"),
		"/oats/2/":              post("/oats/"),
		"/?p=12":                `<link rel="canonical" href="/oats">` + post("/oats"),
		"/link-to-a-report":     "<title>" + headline + "</title>" + post("https://ministry.test/report"),
	} {
		equal(t, path, kindAt(t, path, document), sdk.KindArticle)
	}
}

func TestHeadlineMayLinkToAnotherURLOfItsStory(t *testing.T) {
	linked := `<nav>` + menu + `</nav><h1><a href="/full/7314">` + headline + `</a></h1><p>By Ann Lee</p>` + prose
	named := "<title>" + headline + " | Field Post</title>" + linked
	equal(t, "under the story's title", kindAt(t, "/abstract/7314", named), sdk.KindArticle)
	equal(t, "under another title", kindAt(t, "/arable", "<title>Arable</title>"+linked), sdk.KindListing)
	equal(t, "at an archive's URL", kindAt(t, "/tag/oats", named), sdk.KindListing)
}

func TestAttachmentPageIsNoArticle(t *testing.T) {
	picture := `<h1>Combine at dusk</h1><p>By Ann Lee, 10 March 2026</p><img src="a.jpg">` + prose
	for _, around := range []string{`<body class="single single-attachment postid-4">`, `<div class="post-4 type-attachment hentry">`} {
		equal(t, around, kindAt(t, "/2026/03/10/oats/combine/", around+picture), sdk.KindOther)
	}
}

func TestShopForumAndSalesPagesAreNoArticles(t *testing.T) {
	const top = "<nav>" + menu + "</nav><h1>Seed drill</h1>"
	pitch := `<div><h2>Why us</h2><p>Our engineers come to your farm within a day, in any weather and at any hour.</p>` +
		`<a href="/%d">Get a quote</a></div>`
	for _, c := range []struct{ name, path, document string }{
		{"declared product", "/drill", schema("Product") + top + "<p>£900</p>" + prose},
		{"product in microdata", "/drill", `<div itemtype="https://schema.org/Product">` + top + prose + "<p>£900</p>"},
		{"basket", "/shop/drill", top + "<p>€900</p><button>In den Warenkorb</button>" + prose},
		{"declared thread", "/t/7", schema("DiscussionForumPosting") + story},
		{"forum software", "/news/2026/03/10/oats", `<meta name="generator" content="phpBB 3">` + meta("og:type", "article") + story},
		{"small print", "/p", "<h1>Privacy statement</h1>" + prose},
		{"thread", "/forum/viewtopic.php?t=7", menu + h1 + "<p>10 March 2026</p>" + prose},
		{"services", "/services/repairs", top + repeated(pitch, 4)},
		{"static page", "/who-we-are", `<body class="page page-id-2">` + top + prose},
	} {
		equal(t, c.name, kindAt(t, c.path, c.document), sdk.KindOther)
	}
	grid := repeated(`<div><a href="/%d">Seed drill with twelve rows</a><p>£900</p></div>`, 12)
	equal(t, "collection", kindAt(t, "/drills", top+prose+"<button>Sort by price</button>"+grid), sdk.KindListing)
}

func TestReviewOfAProductIsAnArticle(t *testing.T) {
	document := schema("Product") + jsonLD(`"headline":"`+headline+`"`) + story + "<p>£900</p><button>Add to basket</button>"
	equal(t, "kind", kindAt(t, "/reviews/drill", document), sdk.KindArticle)
}

func TestWallThatAnswersAsAPageIsNoArticle(t *testing.T) {
	for name, document := range map[string]string{
		"by its title": "<h1>Verifying you are human</h1>" + prose,
		"robot check": "<h1>Sorry for the wait</h1><p>There has been unusual traffic from your network in the last hour, " +
			"and so we have had to slow things down.</p><p>Solve the captcha below and you will be sent on to the page at once.</p>",
		"consent": "<h1>Welcome to the Field Post</h1><p>Advertising pays for this paper. With your consent, our partners " +
			"store small files on this device to choose it for you.</p><p>Press Accept all to go on reading, or take out a subscription instead.</p>",
		"password": `<body class="single-post"><article>` + h1 + `<form class="post-password-form"><p>` + first + `</p></form></article>`,
	} {
		equal(t, name, read(t, document).Kind, sdk.KindOther)
	}
	report := h1 + "<p>By Ann Lee</p>" + prose + "<p>Unusual traffic put a captcha before your browser, the mill said.</p>"
	equal(t, "a story about walls", read(t, report).Kind, sdk.KindArticle)
}

func TestVeryShortPostIsAnArticle(t *testing.T) {
	const flash = "The ban on oat exports is lifted."
	around := func(body string) string {
		return `<body class="single single-post"><nav>` + menu + `</nav><article>` + h1 + body + `</article>` +
			repeated(`<p><a href="/%d">Barley prices fall for another week running</a></p>`, 8)
	}
	page := read(t, around("<p>"+flash+"</p>"))
	equal(t, "kind", page.Kind, sdk.KindArticle)
	equal(t, "text", page.Text, flash)
	if read(t, around("<p>Loading the story...</p>")).Kind == sdk.KindArticle {
		t.Error("a placeholder is taken for a post")
	}
	const stub = "The ban on oat exports is lifted, more to follow…"
	equal(t, "a stub that trails off", read(t, around("<p>"+stub+"</p>")).Kind, sdk.KindArticle)
}

func TestFewWordsInAPostsBoxBeatTheTemplates(t *testing.T) {
	page := read(t, `<body class="single-post"><main>`+h1+`
		<div class="entry-content"><p>First sheaves of the year</p></div>
		<section><h2>Have your say</h2><p>We never show your address to anybody.</p></section></main>`)
	equal(t, "kind and text", []any{page.Kind, page.Text}, []any{sdk.KindArticle, "First sheaves of the year"})
}

func TestHeadlineAndPlainParagraphsAreAnArticleAnywhere(t *testing.T) {
	for _, path := range []string{"/", "/a", "/wiki/Oat", "/tag/oats", "/shop/news"} {
		equal(t, path, kindAt(t, path, "<h1>Oats</h1>"+prose), sdk.KindArticle)
	}
	equal(t, "uncertain", read(t, "<h1>Oats</h1>"+prose).KindUncertain, false)
}

func TestWeakEvidenceIsUncertainAndKeepsTheText(t *testing.T) {
	page := readAt(t, New(&topic.Topic{}), "https://fieldpost.test/tag/oats", "<nav>"+menu+menu+menu+menu+menu+menu+"</nav><h1>Oats</h1>"+prose)
	equal(t, "kind", page.Kind, sdk.KindListing)
	equal(t, "uncertain", page.KindUncertain, true)
	equal(t, "text", page.Text, text)
	equal(t, "a story", read(t, story).KindUncertain, false)
	equal(t, "a listing", read(t, post("/oats")).KindUncertain, false)
}
