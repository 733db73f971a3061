package extract

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func TestPagePastALimitIsRefusedAndTheNextIsRead(t *testing.T) {
	const nodes, lines = "over 300000 elements", "over 100000 lines"
	extractor := New(&topic.Topic{})
	for name, c := range map[string]struct{ document, want string }{
		"rows":       {"<table>" + strings.Repeat("<tr><td>1<td>2<td>3", 50_000), nodes},
		"attributes": {strings.Repeat("<p a b c d e f g h i>", 31_000), nodes},
		"code":       {"<pre>" + strings.Repeat("a\n", 200_000), lines},
		"a fallback": {h1 + "<noscript>" + strings.Repeat("<p>", 300_000) + "</noscript>", nodes},
	} {
		_, err := extractor.Extract(t.Context(), sdk.Source{URL: address, HTML: []byte(c.document)})
		if !errors.Is(err, sdk.ErrPageTooLarge) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		equal(t, "after "+name, readAt(t, extractor, address, story).Text, text)
	}
}

func TestLongTableBelowTheLimitIsReadWhole(t *testing.T) {
	page := read(t, "<article>"+h1+prose+"<table>"+strings.Repeat("<tr><td>1<td>2<td>3", 40_000))
	equal(t, "rows", strings.Count(page.Text, "1 | 2 | 3"), 40_000)
}

func TestHugeValuesArePassedOverAndTheStoryIsRead(t *testing.T) {
	objects := strings.Repeat(`{"a":1},`, 200_000)
	page := read(t, jsonLD(`"author":"Bo Dale","a":[`+objects+"1]")+jsonLD(`"author":"Ann Lee"`)+
		story+`<a href="/`+strings.Repeat("a", 40_000)+`">Oats</a>`)
	equal(t, "text, authors and links", []any{page.Text, authors(page), len(page.Links)}, []any{text, "Ann Lee", 0})
	equal(t, "script data", dataIn("["+objects+"1]") == nil, true)
}

func TestMarkdownStopsRepeatingALongBase(t *testing.T) {
	base := `<base href="/` + strings.Repeat("a", 2000) + `/">`
	page := read(t, base+"<article>"+h1+prose+strings.Repeat(`<p>And so on, <a href="x">and on</a>.`, 5000))
	equal(t, "anchors", strings.Count(page.Markdown, "and on"), 5000)
	if size := len(page.Markdown); size < maxTargetBytes || size > maxTargetBytes+200_000 {
		t.Errorf("the Markdown has %d bytes", size)
	}
}

func TestOnlyLargePagesWaitForALargePage(t *testing.T) {
	extractor, large := New(&topic.Topic{}), story+strings.Repeat("<i></i>", largeTags)
	done, err := extractor.awaitTurn(t.Context(), []byte(large))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "a small page", readAt(t, extractor, address, story).Text, text)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = extractor.Extract(ended, sdk.Source{HTML: []byte(large)})
	equal(t, "a second large page gives up waiting", errors.Is(err, context.Canceled), true)
	done()
	equal(t, "in its turn", readAt(t, extractor, address, large).Text, text)
}
