package extract

import (
	"fmt"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

// entries fills in a format with an hour and a paragraph for each of three entries.
func entries(format string) (markup string) {
	for i, paragraph := range []string{second, "The mill is shut for the day.", third} {
		markup += fmt.Sprintf(format, 12-i, paragraph)
	}
	return markup
}

func TestLiveBlogKeepsEveryEntry(t *testing.T) {
	const top = h1 + "<p>" + first + "</p>"
	for name, document := range map[string]string{
		"articles with a clock": top + entries(`<article><time>%d:05</time><div><p>%s</p></div><footer><a href="#">Share</a></footer></article>`),
		"named live":            top + `<ol class="liveticker">` + entries(`<li><time>10 March, %d:05</time><p>%s</p></li>`) + "</ol>",
		"declared live":         schema("LiveBlogPosting") + top + entries(`<div><div class="timestamp">%d:05</div><div><p>%s</p></div></div>`),
	} {
		page := read(t, document)
		equal(t, name, page.Text, lines(first, second, "The mill is shut for the day.", third))
		equal(t, name+" kind", page.Kind, sdk.KindArticle)
	}
}

func TestLiveBlogEntriesFromJSONLD(t *testing.T) {
	page := read(t, shell+`<script type="application/ld+json">{"@type":"LiveBlogPosting","headline":"`+headline+`","liveBlogUpdate":[`+
		`{"articleBody":"`+first+`"},{"headline":"Yields are down","articleBody":"`+second+`"}]}</script>`)
	equal(t, "text", page.Text, lines(first, "Yields are down", second))
}

func TestTimedCommentsAndTeasersAreNoEntries(t *testing.T) {
	for name, below := range map[string]string{
		"comments": `<div class="comments">` + entries(`<article><time>%d:05</time><p>%s</p></article>`) + "</div>",
		"teasers":  entries(`<article><time>%d:05</time><h2><a href="/rye">Rye is late</a></h2><p>%s</p></article>`),
		"delivery": `<div class="delivery-news">` + entries(`<div><time>March %d</time><p>%s</p></div>`) + "</div>",
	} {
		equal(t, name, read(t, story+below).Text, text)
	}
}
