package extract_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func TestPagePastALimitIsRefusedAndTheNextIsRead(t *testing.T) {
	const nodes, lines = "over 300000 elements", "over 100000 lines"
	extractor := extract.New(&topic.Topic{})
	for name, c := range map[string]struct{ document, want string }{
		"rows":       {"<table>" + strings.Repeat("<tr><td>1<td>2<td>3", 50_000), nodes},
		"attributes": {strings.Repeat("<p a b c d e f g h i>", 31_000), nodes},
		"code":       {"<pre>" + strings.Repeat("a\n", 200_000), lines},
		"a fallback": {H1 + "<noscript>" + strings.Repeat("<p>", 300_000) + "</noscript>", nodes},
	} {
		_, err := extractor.Extract(t.Context(), sdk.Source{URL: StoryURL, HTML: []byte(c.document)})
		if !errors.Is(err, sdk.ErrPageTooLarge) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		Equal(t, "after "+name, ReadAt(t, extractor, StoryURL, Story).Text, Text)
	}
}

func TestLongTableBelowTheLimitIsReadWhole(t *testing.T) {
	page := Read(t, "<article>"+H1+Prose+"<table>"+strings.Repeat("<tr><td>1<td>2<td>3", 40_000))
	Equal(t, "rows", strings.Count(page.Text, "1 | 2 | 3"), 40_000)
}

func TestHugeValuesArePassedOverAndTheStoryIsRead(t *testing.T) {
	objects := strings.Repeat(`{"a":1},`, 200_000)
	page := Read(t, JSONLD(`"author":"Bo Dale","a":[`+objects+"1]")+JSONLD(`"author":"Ann Lee"`)+
		Story+`<a href="/`+strings.Repeat("a", 40_000)+`">Oats</a>`)
	Equal(t, "text, authors and links", []any{page.Text, Authors(page), len(page.Links)}, []any{Text, "Ann Lee", 0})
}
