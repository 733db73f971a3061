package extract

import (
	"fmt"
	"strings"
	"testing"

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
