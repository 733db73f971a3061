package pubdate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// linkDates lists the dated links of a front page, which is fetched on 12 March 2026.
func linkDates(t *testing.T, markup string) string {
	t.Helper()
	markup = strings.NewReplacer(
		"OATS", `<a href="/oats">`+Headline+`</a>`, "RYE", `<a href="/rye">Rye is back on the hill farms</a>`,
	).Replace(markup)
	page, err := extract.New(&topic.Topic{}).Extract(t.Context(), sdk.Source{
		URL: "https://fieldpost.test/", HTML: []byte(markup), FetchedAt: time.Date(2026, 3, 12, 9, 0, 0, 0, time.UTC),
	})
	if err != nil {
		t.Fatal(err)
	}
	var dated []string
	for _, link := range page.Links {
		if !link.Published.IsZero() {
			dated = append(dated, link.URL+" "+link.Published.Format("01-02T15"))
		}
	}
	return strings.Join(dated, ", ")
}

func TestTeasersDateTheirLinks(t *testing.T) {
	const both = "/oats 03-10T00, /rye 03-02T00"
	for name, c := range map[string]struct{ markup, want string }{
		"time elements": {`<article><h2>OATS</h2><time datetime="2026-03-10T08:00:00Z">Tuesday</time></article>
			<article><time datetime="2026-03-02"></time><h2>RYE</h2></article>`, "/oats 03-10T08, /rye 03-02T00"},
		"every link of the story": {`<div><a href="/oats"><img></a><h2>OATS</h2><p><a href="/oats#more">10 March 2026</a>
			<a href="/author/ann">Ann Lee, our farming editor</a></div><div><h2>RYE</h2></div>`,
			"/oats 03-10T00, /oats 03-10T00, /oats#more 03-10T00"},
		"ages":        {`<div><h2>OATS</h2>2 days ago</div><div><h2>RYE</h2>10 days ago</div>`, both},
		"list items":  {`<ul><li>10 March 2026 OATS<li>RYE (2 March 2026)</ul>`, both},
		"table rows":  {`<table><tr><td>2026-03-10<td>OATS<tr><td>2026-03-02<td>RYE</table>`, both},
		"dates below": {`<div><h2>OATS</h2><p>10 March 2026<h2>RYE</h2><p>2 March 2026</div>`, both},
		"dates above": {`<dl><dt>10 March 2026<dd>OATS<dt>2 March 2026<dd>RYE</dl>`, both},
		"linked boxes": {`<a href="/oats"><h2>Oats are in</h2><p>10 March 2026</p></a>
			<a href="/rye"><p>2 March 2026</p><h2>Rye is back</h2></a>`, both},
		"a later change": {`<div><h2>OATS</h2><time class="updated" datetime="2026-03-11"></time>
			<p>10 March 2026</div><div><h2>RYE</h2>2 March 2026, updated 5 March 2026</div>`, both},
		"a neighbour's date": {`<div><h2>OATS</h2></div><div><h2>RYE</h2>2 March 2026</div>`, "/rye 03-02T00"},
		"today's date":       {`<div><p>12 March 2026</p><div><h2>OATS</h2></div><div><h2>RYE</h2></div></div>`, ""},
		"only a change": {`<div><h2>OATS</h2><time class="updated" datetime="2026-03-10">Tuesday</time></div>`,
			"/oats 03-10T00"},
		"a masthead": {`<div><h1><a href="/">The Field Post</a></h1>12 March 2026</div><h2>OATS</h2><h2>RYE</h2>`, ""},
		"other dates": {`<div><h2><a href="/flood">What the flood of 3 May 2019 taught us</a></h2></div>
			<div><h2>OATS</h2><p>The last field was cut on 9 March 2026.</div><div><h2>RYE</h2>1 June 2026</div>`, ""},
	} {
		Equal(t, name, linkDates(t, c.markup), c.want)
	}
}
