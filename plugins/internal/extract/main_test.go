package extract

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// The parts of one story, which the tests lay out in many ways.
const (
	address  = "https://www.fieldpost.test/news/oats"
	headline = "Oat harvest ends early after a dry summer"
	first    = "Growers in the valley finished the oat harvest three weeks early this year, after the driest summer that any of them can remember."
	second   = "Yields were a fifth below the average, but the grain came in so dry that hardly anybody had to pay for running the driers."
	third    = "Millers say that the quality is good, and they expect prices to hold until the first imports arrive in the spring."
	fourth   = "The co-operative will meet next month to decide whether to build a second reservoir on the hill above the village."

	h1    = "<h1>" + headline + "</h1>"
	prose = "<p>" + first + "</p><p>" + second + "</p><p>" + third + "</p>"
	story = "<article>" + h1 + prose + "</article>"
	text  = first + "\n" + second + "\n" + third
	menu  = `<a href="/">Home</a> | <a href="/news">News</a> | <a href="/prices">Prices</a> | <a href="/contact">Contact</a>`
)

func read(t testing.TB, document string) sdk.Page {
	return readAt(t, New(&topic.Topic{}), address, document)
}

func readAt(t testing.TB, extractor *Extractor, url, document string) sdk.Page {
	t.Helper()
	page, err := extractor.Extract(t.Context(), sdk.Source{URL: url, HTML: []byte(document), WantMarkdown: true})
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func lines(all ...string) string {
	return strings.Join(all, "\n")
}

func meta(name, content string) string {
	return `<meta property="` + name + `" content="` + content + `">`
}

func jsonLD(fields string) string {
	return `<script type="application/ld+json">{"@type":"NewsArticle",` + fields + `}</script>`
}

func published(page sdk.Page) string {
	switch {
	case page.Published.IsZero():
		return ""
	case page.PublishedTimeKnown:
		return page.Published.Format("2006-01-02 15:04")
	}
	return page.Published.Format(time.DateOnly)
}

func authors(page sdk.Page) string {
	return strings.Join(page.Authors, "; ")
}
