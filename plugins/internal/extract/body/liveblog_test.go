package body_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/sdk"
)

// entries fills in a format with an hour and a paragraph for each of three entries.
func entries(format string) (markup string) {
	for i, paragraph := range []string{Second, "The mill is shut for the day.", Third} {
		markup += fmt.Sprintf(format, 12-i, paragraph)
	}
	return markup
}

func TestLiveBlogKeepsEveryEntry(t *testing.T) {
	const top = H1 + "<p>" + First + "</p>"
	for name, document := range map[string]string{
		"articles with a clock": top + entries(`<article><time>%d:05</time><div><p>%s</p></div><footer><a href="#">Share</a></footer></article>`),
		"named live":            top + `<ol class="liveticker">` + entries(`<li><time>10 March, %d:05</time><p>%s</p></li>`) + "</ol>",
		"declared live":         Schema("LiveBlogPosting") + top + entries(`<div><div class="timestamp">%d:05</div><div><p>%s</p></div></div>`),
	} {
		page := Read(t, document)
		Equal(t, name, page.Text, Lines(First, Second, "The mill is shut for the day.", Third))
		Equal(t, name+" kind", page.Kind, sdk.KindArticle)
	}
}

func TestLiveBlogEntriesFromJSONLD(t *testing.T) {
	page := Read(t, Shell+`<script type="application/ld+json">{"@type":"LiveBlogPosting","headline":"`+Headline+`","liveBlogUpdate":[`+
		`{"articleBody":"`+First+`"},{"headline":"Yields are down","articleBody":"`+Second+`"}]}</script>`)
	Equal(t, "text", page.Text, Lines(First, "Yields are down", Second))
}

func TestTimedCommentsAndTeasersAreNoEntries(t *testing.T) {
	for name, below := range map[string]string{
		"comments": `<div class="comments">` + entries(`<article><time>%d:05</time><p>%s</p></article>`) + "</div>",
		"teasers":  entries(`<article><time>%d:05</time><h2><a href="/rye">Rye is late</a></h2><p>%s</p></article>`),
		"delivery": `<div class="delivery-news">` + entries(`<div><time>March %d</time><p>%s</p></div>`) + "</div>",
	} {
		Equal(t, name, Read(t, Story+below).Text, Text)
	}
}

func TestLiveEntriesInAPlainListAreAllKept(t *testing.T) {
	updates := []string{Second, "The mill is shut for the day.", Third, "Rain at last", Fourth, "We are back after lunch."}
	layouts := []string{
		`<li><time>%d:05</time> %s</li>`,
		`<li><time>%d:05</time><p>%s</p></li>`,
		`<li class="key-event"><time>%d:05</time><p>%s</p></li>`,
		`<li><strong>%d:05</strong> %s</li>`,
		`<li><span class="time">%d:05</span><div>%s</div></li>`,
		`<li><h3><a href="#%[1]d">%[1]d:05</a></h3><p>%[2]s</p></li>`,
		`<li><div><time>%d:05</time></div><div><p>%s</p><p>More on this as it comes.</p></div></li>`,
	}
	for _, head := range []string{"", Schema("LiveBlogPosting")} {
		for _, list := range []string{"<ul>", `<ul class="live">`} {
			for _, usual := range layouts {
				for _, other := range layouts {
					markup := list
					for i, update := range updates {
						markup += fmt.Sprintf([]string{usual, other, usual}[i%3], 17-i, update)
					}
					text := Read(t, head+"<article>"+H1+"<p>"+First+"</p>"+markup+"</ul></article>").Text
					for _, update := range append(updates, First) {
						if !strings.Contains(text, update) {
							t.Errorf("%.7s%s%s%s lacks %.20q", head, list, usual, other, update)
						}
					}
				}
			}
		}
	}
}
