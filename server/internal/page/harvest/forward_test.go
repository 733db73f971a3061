package harvest

import (
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func at(t *testing.T, raw string) weburl.URL {
	t.Helper()
	pageURL, err := weburl.Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	return pageURL
}

func TestWhichPagesOnlyForward(t *testing.T) {
	const story = "http://paper.test/oats?a=1&b=2"
	const wrapper = "http://links.test/out?url=http%3A%2F%2Fpaper.test%2Foats%3Fa%3D1%26b%3D2"
	for name, test := range map[string]struct{ url, html, want string }{
		"replace":     {html: `<script>window.location.replace("` + story + `");</script><p>One moment`, want: story},
		"href":        {html: `<script>location.href = '` + story + `'</script>`, want: story},
		"escaped":     {html: `<script>opener=null; location.replace("http:\/\/paper.test\/oats?a=1\u0026b=2")</script>`, want: story},
		"a function":  {html: `<script>go("` + story + `")</script><noscript><meta http-equiv=refresh content="0;url=` + story + `"></noscript>`, want: story},
		"a parameter": {url: wrapper, html: `<p>You are leaving. <a href="http://paper.test/oats?a=1&amp;b=2">Go on</a>`, want: story},

		"a parameter that the page ignores": {url: wrapper, html: `<p>Not found`},
		"a condition":                       {html: `<script>if (!window.fetch) location.href = "/old-browser";</script>`},
		"a URL that is put together":        {html: `<script>location.href = "/find?q=" + words;</script>`},
		"an application":                    {html: `<script src="app.js"></script><script>location.href = "/start";</script>`},
		"an apology":                        {html: `<script>start()</script><noscript><meta http-equiv=refresh content="0;url=/nojs"></noscript>`},
		"a page with a story":               {html: `<script>location.href = "/next";</script><p>` + strings.Repeat("Oats are up. ", 50)},
	} {
		pageURL := at(t, "http://links.test/x")
		if test.url != "" {
			pageURL = at(t, test.url)
		}
		if got := forwardOf(pageURL, []byte(test.html)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAnEntrysWrapperIsTakenOff(t *testing.T) {
	for raw, want := range map[string]string{
		"http://alerts.test/go?s=1&url=http://paper.test/oats": "http://paper.test/oats",
		"http://paper.test/oats?from=http://alerts.test/":      "http://paper.test/oats?from=http://alerts.test/",
		"http://paper.test/view?url=http://www.paper.test/a":   "http://paper.test/view?url=http://www.paper.test/a",
	} {
		if got := unwrap(at(t, raw)).String(); got != want {
			t.Errorf("%s: got %s", raw, got)
		}
	}
}

func TestWhichPagesAreCopiesOfTheirCanonicalURL(t *testing.T) {
	for _, test := range []struct {
		url, canonical, html string
		want                 bool
	}{
		{"http://a.test/oats/amp/", "/oats/", "", true},
		{"http://amp.a.test/oats", "http://a.test/oats", "", true},
		{"http://a.test/oats?view=print", "/oats", "", true},
		{"http://a.test/v/7", "/oats", `<html ⚡ lang="en">`, true},
		{"http://a.test/oats/amp/", "/oats/amp/", "<html amp>", false},
		{"http://a.test/oats/amp/", "/", "<html amp>", false},
		{"http://a.test/printers-close", "https://a.test/printers-close", "<html>", false},
	} {
		got := copiedURL(at(t, test.url), &furrowv1.Page{CanonicalUrl: test.canonical}, []byte(test.html))
		if isCopy := got != (weburl.URL{}); isCopy != test.want {
			t.Errorf("%s with %s: got %v", test.url, test.canonical, got)
		}
	}
}
