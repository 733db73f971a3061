package extract

import (
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

// feedEntry wraps a feed's full text as the coordinator does.
func feedEntry(title, content string) string {
	return "<html><head><title>" + title + "</title></head><body><article><h1>" + title + "</h1>" + content + "</article></body></html>"
}

func TestFeedEntryIsTakenWhole(t *testing.T) {
	links := "<ul><li>" + anchor("/rye", "Rye is late") + "<li>" + anchor("/hay", "Hay is dear") + "</ul>"
	for _, c := range []struct{ name, title, content, want string }{
		{"paragraphs", headline, prose, text},
		{"bare lines", headline, first + "<br><br>" + second, lines(first, second)},
		{"a few words", headline, "Rain at last", "Rain at last"},
		{"no title", "", prose, text},
		{"a title with a dash", "Oats - Field Post", "<h2>" + headline + "</h2>" + prose, lines(headline, text)},
		{"short ends", headline, "<p>In brief</p>" + prose + links, lines("In brief", text, "Rye is late", "Hay is dear")},
		{"unlike boxes", headline, "<div>" + first + `</div><section class="toc"><div>` + prose + "</div></section><div>So be it</div>", lines(first, text, "So be it")},
		{"headings of any kind", headline, prose + "<h1>" + anchor("/rye", "Rye") + "</h1>" + prose + "<h2>Comments</h2><p>" + fourth, lines(text, "Rye", text, "Comments", fourth)},
		{"a caption and sharing", headline, `<figure><img src="a.jpg"><figcaption>A combine</figcaption></figure>` + prose + `<div class="share">Tell a friend</div>`, text},
	} {
		page := readPath(t, "/forum/7?page=2", feedEntry(c.title, c.content))
		equal(t, c.name, page.Text, c.want)
		equal(t, c.name+" headline", page.Headline, c.title)
		equal(t, c.name+" kind", page.Kind, sdk.KindArticle)
		equal(t, c.name+" uncertain", page.KindUncertain, false)
	}
}
