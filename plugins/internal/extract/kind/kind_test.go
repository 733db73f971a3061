package kind_test

import (
	"testing"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func TestKindOfPage(t *testing.T) {
	const wire = "<p>The ministry raised its estimate of the oat crop to two million tonnes on Tuesday, traders said.</p>"
	headlines := Repeated(`<li><a href="/%d">Barley prices fall for another week running</a>`, 8)
	for _, c := range []struct {
		name, document string
		want           sdk.PageKind
	}{
		{"story", Story + "<ul>" + headlines, sdk.KindArticle},
		{"wire item", "<article>" + H1 + wire + "</article><ul>" + headlines, sdk.KindArticle},
		{"wire item with a date alone", H1 + "<p>10 March 2026</p>" + wire, sdk.KindArticle},
		{"wire item among headlines", Meta("og:type", "article") + Meta("og:title", Headline) + "<div>" + H1 + Prose + "</div><ul>" + headlines, sdk.KindArticle},
		{"headlines", "<h1>Crops</h1><ul>" + headlines, sdk.KindListing},
		{"headlines that claim to be an article", Meta("og:type", "article") + "<h1>Crops</h1><p>" + First + "</p><p>" + Second + "</p><ul>" + headlines, sdk.KindListing},
		{"a blog's front page", "<h1>Hill Notes</h1>" + Repeated(`<h2><a href="/%d">`+Headline+`</a></h2><p>`+First+`</p><p>`+Second+`</p>`, 5), sdk.KindListing},
		{"cards", Repeated(`<div><h3>`+Headline+`</h3><p>`+First+`</p><a href="/%d">Read more</a></div>`, 6), sdk.KindListing},
		{"error", "<h1>404 - Page not found</h1>" + Prose, sdk.KindOther},
		{"error by number", "<h1>404</h1>" + Prose, sdk.KindOther},
		{"cookie wall", "<h1>Field Post</h1><p>We use cookies to measure visits. " + First + "</p><p>" + Second, sdk.KindOther},
		{"empty", "", sdk.KindOther},
	} {
		Equal(t, c.name, Read(t, c.document).Kind, c.want)
	}
}

func TestNonLatinTitleIsNotTakenForAnErrorPage(t *testing.T) {
	for _, title := range []string{"Урожай овса собран рано", "燕麦の収穫が早く終わる", "حصاد الشوفان", "जई की फसल", "Συγκομιδή 404", "🌾🌾", "* * *"} {
		page := Read(t, "<title>"+title+"</title><h1>"+title+"</h1>"+Prose)
		Equal(t, title, page.Kind, sdk.KindArticle)
		Equal(t, title, page.Headline, title)
	}
}

func TestEmptyShellNeedsJavaScript(t *testing.T) {
	const script = `<script src="/app.js"></script>`
	for document, want := range map[string]bool{
		`<nav>` + Menu + `</nav><div id="root"></div>` + script:             true,
		Menu + `<noscript>Please turn on JavaScript.</noscript>` + script:   true,
		Story + `<noscript>Comments need JavaScript.</noscript>` + script:   false,
		`<h1>Opening hours</h1><p>Mondays from nine until noon.</p>` + Menu: false,
	} {
		Equal(t, document, Read(t, document).NeedsJavaScript, want)
	}
}

func kindAt(t *testing.T, path, document string) sdk.PageKind {
	t.Helper()
	return ReadAt(t, extract.New(&topic.Topic{}), "https://www.fieldpost.test"+path, document).Kind
}

func TestListingOfWholePostsIsNoArticle(t *testing.T) {
	claims := Meta("og:type", "article") + Meta("og:title", Headline) + JSONLD(`"datePublished":"2026-03-10"`)
	for name, document := range map[string]string{
		"one post":                       Post("/oats"),
		"three posts":                    Post("/oats") + Post("/rye") + Post("/barley"),
		"under the section's name":       "<h1>Crops</h1>" + Post("/oats"),
		"with the first post's metadata": claims + Post("/oats") + Post("/rye"),
		"linked by a query":              "<h1>Crops</h1>" + Post("/?p=12"),
		"with an h1 in the first post": `<div><h2><a href="/hay">Hay</a></h2><div class="entry">` + H1 + Prose + "</div></div>" +
			Repeated(`<div><h2><a href="/%d">Rye is late</a></h2><p>10 March 2026</p><div class="entry">`+Prose+"</div></div>", 3),
		"one teaser":                  `<h1>Oats</h1><div><h3><a href="/oats">` + Headline + `</a></h3><p>` + First + Second + ` […]</p></div>`,
		"named by the body's classes": `<body class="archive tag tag-oats"><h1>Oats</h1>` + Prose,
		"declared a collection":       Schema("CollectionPage") + Menu + "<h1>Oats</h1>" + Prose + "<footer>" + Fourth + Comment,
	} {
		Equal(t, name, kindAt(t, "/crops", document), sdk.KindListing)
	}
}

func TestArchiveURLWithPostTitlesIsAListing(t *testing.T) {
	document := `<div><h2>` + Headline + `</h2>` + Prose + `</div><h2><a href="/rye">Rye is late</a></h2>`
	for _, path := range []string{"/tag/oats/", "/author/ann-lee", "/2026/03/", "/crops/page/2/", "/?cat=3", "/"} {
		Equal(t, path, kindAt(t, path, document), sdk.KindListing)
	}
	for _, path := range []string{"/2026/03/oats/", "/category/oat-harvest-ends-early", "/?p=3"} {
		Equal(t, path, kindAt(t, path, document), sdk.KindArticle)
	}
}

func TestListingKeepsItsTitlesAndItsPager(t *testing.T) {
	var targets []string
	for _, l := range Read(t, Post("/oats")+Post("/rye")+`<nav class="pagination"><a href="/page/2">Older</a></nav>`).Links {
		targets = append(targets, l.URL)
	}
	Equal(t, "links", targets, []string{"/oats", "/rye", "/page/2"})
}

func TestTitleThatLinksToItsOwnPageIsAHeadline(t *testing.T) {
	for path, document := range map[string]string{
		"/oats/":                Post("http://fieldpost.test/oats"),
		"/oats?utm_source=mail": Post("/oats"),
		"/oats/amp/":            Post("/oats/"),
		"/oats/2/":              Post("/oats/"),
		"/?p=12":                `<link rel="canonical" href="/oats">` + Post("/oats"),
		"/link-to-a-report":     "<title>" + Headline + "</title>" + Post("https://ministry.test/report"),
	} {
		Equal(t, path, kindAt(t, path, document), sdk.KindArticle)
	}
}

func TestHeadlineMayLinkToAnotherURLOfItsStory(t *testing.T) {
	linked := `<nav>` + Menu + `</nav><h1><a href="/full/7314">` + Headline + `</a></h1><p>By Ann Lee</p>` + Prose
	named := "<title>" + Headline + " | Field Post</title>" + linked
	Equal(t, "under the story's title", kindAt(t, "/abstract/7314", named), sdk.KindArticle)
	Equal(t, "under another title", kindAt(t, "/arable", "<title>Arable</title>"+linked), sdk.KindListing)
	Equal(t, "at an archive's URL", kindAt(t, "/tag/oats", named), sdk.KindListing)
}

func TestAttachmentPageIsNoArticle(t *testing.T) {
	picture := `<h1>Combine at dusk</h1><p>By Ann Lee, 10 March 2026</p><img src="a.jpg">` + Prose
	for _, around := range []string{`<body class="single single-attachment postid-4">`, `<div class="post-4 type-attachment hentry">`} {
		Equal(t, around, kindAt(t, "/2026/03/10/oats/combine/", around+picture), sdk.KindOther)
	}
}

func TestShopForumAndSalesPagesAreNoArticles(t *testing.T) {
	const top = "<nav>" + Menu + "</nav><h1>Seed drill</h1>"
	pitch := `<div><h2>Why us</h2><p>Our engineers come to your farm within a day, in any weather and at any hour.</p>` +
		`<a href="/%d">Get a quote</a></div>`
	for _, c := range []struct{ name, path, document string }{
		{"declared product", "/drill", Schema("Product") + top + "<p>£900</p>" + Prose},
		{"product in microdata", "/drill", `<div itemtype="https://schema.org/Product">` + top + Prose + "<p>£900</p>"},
		{"basket", "/shop/drill", top + "<p>€900</p><button>In den Warenkorb</button>" + Prose},
		{"declared thread", "/t/7", Schema("DiscussionForumPosting") + Story},
		{"forum software", "/news/2026/03/10/oats", `<meta name="generator" content="phpBB 3">` + Meta("og:type", "article") + Story},
		{"small print", "/p", "<h1>Privacy statement</h1>" + Prose},
		{"thread", "/forum/viewtopic.php?t=7", Menu + H1 + "<p>10 March 2026</p>" + Prose},
		{"services", "/services/repairs", top + Repeated(pitch, 4)},
		{"static page", "/who-we-are", `<body class="page page-id-2">` + top + Prose},
	} {
		Equal(t, c.name, kindAt(t, c.path, c.document), sdk.KindOther)
	}
	grid := Repeated(`<div><a href="/%d">Seed drill with twelve rows</a><p>£900</p></div>`, 12)
	Equal(t, "collection", kindAt(t, "/drills", top+Prose+"<button>Sort by price</button>"+grid), sdk.KindListing)
}

func TestReviewOfAProductIsAnArticle(t *testing.T) {
	document := Schema("Product") + JSONLD(`"headline":"`+Headline+`"`) + Story + "<p>£900</p><button>Add to basket</button>"
	Equal(t, "kind", kindAt(t, "/reviews/drill", document), sdk.KindArticle)
}

func TestWallThatAnswersAsAPageIsNoArticle(t *testing.T) {
	for name, document := range map[string]string{
		"by its title": "<h1>Verifying you are human</h1>" + Prose,
		"robot check": "<h1>Sorry for the wait</h1><p>There has been unusual traffic from your network in the last hour, " +
			"and so we have had to slow things down.</p><p>Solve the captcha below and you will be sent on to the page at once.</p>",
		"consent": "<h1>Welcome to the Field Post</h1><p>Advertising pays for this paper. With your consent, our partners " +
			"store small files on this device to choose it for you.</p><p>Press Accept all to go on reading, or take out a subscription instead.</p>",
		"password": `<body class="single-post"><article>` + H1 + `<form class="post-password-form"><p>` + First + `</p></form></article>`,
	} {
		Equal(t, name, Read(t, document).Kind, sdk.KindOther)
	}
	report := H1 + "<p>By Ann Lee</p>" + Prose + "<p>Unusual traffic put a captcha before your browser, the mill said.</p>"
	Equal(t, "a story about walls", Read(t, report).Kind, sdk.KindArticle)
}

func TestVeryShortPostIsAnArticle(t *testing.T) {
	const flash = "The ban on oat exports is lifted."
	around := func(body string) string {
		return `<body class="single single-post"><nav>` + Menu + `</nav><article>` + H1 + body + `</article>` +
			Repeated(`<p><a href="/%d">Barley prices fall for another week running</a></p>`, 8)
	}
	page := Read(t, around("<p>"+flash+"</p>"))
	Equal(t, "kind", page.Kind, sdk.KindArticle)
	Equal(t, "text", page.Text, flash)
	if Read(t, around("<p>Loading the story...</p>")).Kind == sdk.KindArticle {
		t.Error("a placeholder is taken for a post")
	}
	const stub = "The ban on oat exports is lifted, more to follow…"
	Equal(t, "a stub that trails off", Read(t, around("<p>"+stub+"</p>")).Kind, sdk.KindArticle)
}

func TestFewWordsInAPostsBoxBeatTheTemplates(t *testing.T) {
	page := Read(t, `<body class="single-post"><main>`+H1+`
		<div class="entry-content"><p>First sheaves of the year</p></div>
		<section><h2>Have your say</h2><p>We never show your address to anybody.</p></section></main>`)
	Equal(t, "kind and text", []any{page.Kind, page.Text}, []any{sdk.KindArticle, "First sheaves of the year"})
}

func TestHeadlineAndPlainParagraphsAreAnArticleAnywhere(t *testing.T) {
	for _, path := range []string{"/", "/a", "/wiki/Oat", "/tag/oats", "/shop/news"} {
		Equal(t, path, kindAt(t, path, "<h1>Oats</h1>"+Prose), sdk.KindArticle)
	}
	Equal(t, "uncertain", Read(t, "<h1>Oats</h1>"+Prose).KindUncertain, false)
}

func TestWeakEvidenceIsUncertainAndKeepsTheText(t *testing.T) {
	page := ReadAt(t, extract.New(&topic.Topic{}), "https://fieldpost.test/tag/oats", "<nav>"+Menu+Menu+Menu+Menu+Menu+Menu+"</nav><h1>Oats</h1>"+Prose)
	Equal(t, "kind", page.Kind, sdk.KindListing)
	Equal(t, "uncertain", page.KindUncertain, true)
	Equal(t, "text", page.Text, Text)
	Equal(t, "a story", Read(t, Story).KindUncertain, false)
	Equal(t, "a listing", Read(t, Post("/oats")).KindUncertain, false)
}

func TestPlayersLineAboutJavaScriptCondemnsNoStory(t *testing.T) {
	const notice = "Please enable JavaScript to see the film. "
	for markup, want := range map[string]string{
		"<p>" + notice + First + "</p><p>" + Second + "</p>":    Lines(notice+First, Second),
		"<p>" + notice + "</p>" + Prose:                         Text,
		"<p>This video player requires JavaScript.</p>" + Prose: Text,
	} {
		page := Read(t, "<article>"+H1+markup+"</article>")
		Equal(t, markup, []any{page.Kind, page.Text}, []any{sdk.KindArticle, want})
	}
	wall := "<p>" + notice + "Your browser does not run the scripts that this site needs. Change its settings, and then load this page again, or try another one.</p>"
	Equal(t, "a wall", Read(t, "<article>"+H1+wall+"</article>").Kind, sdk.KindOther)
}
