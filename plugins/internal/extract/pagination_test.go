package extract

import (
	"testing"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

const site = "https://www.fieldpost.test"

func readPath(t *testing.T, path, document string) sdk.Page {
	t.Helper()
	return readAt(t, New(&topic.Topic{}), site+path, document)
}

func anchor(href, label string) string {
	return `<a href="` + href + `">` + label + `</a> `
}

// storyAbove is the story with more markup at the end of its box.
func storyAbove(markup string) string {
	return "<article>" + h1 + "<div>" + prose + markup + "</div></article>"
}

func paginationOf(page sdk.Page) pagination {
	return pagination{page.PageNumber, page.NextPageURL, page.FirstPageURL}
}

func TestPagesOfAnArticleAreNumberedAndLinked(t *testing.T) {
	for _, paths := range [][3]string{
		{"/news/oat-harvest", "/news/oat-harvest/2", "/news/oat-harvest/3"},
		{"/2026/03/oats/", "/2026/03/oats/2/", "/2026/03/oats/3/"},
		{"/news/oats", "/news/oats/page/2", "/news/oats/page/3"},
		{"/news/oats", "/news/oats?page=2", "/news/oats?page=3"},
		{"/news/oats", "/news/oats?page=1", "/news/oats?page=2"},
		{"/?p=12", "/?p=12&page=2", "/?p=12&page=3"},
		{"/oats.html", "/oats_2.html", "/oats_3.html"},
		{"/oats.html", "/oats-seite-2.html", "/oats-seite-3.html"},
	} {
		one, two, three := anchor(paths[0], "1"), anchor(paths[1], "2"), anchor(paths[2], "3")
		for i, c := range []struct {
			pager string
			want  pagination
		}{
			{"1 " + two + three, pagination{1, site + paths[1], ""}},
			{one + "2 " + three, pagination{2, site + paths[2], site + paths[0]}},
			{one + two + "3", pagination{3, "", site + paths[0]}},
		} {
			page := readPath(t, paths[i], storyAbove("<p>Pages: "+c.pager+"</p>"))
			equal(t, paths[i], paginationOf(page), c.want)
			equal(t, paths[i]+" kind", page.Kind, sdk.KindArticle)
			equal(t, paths[i]+" text", page.Text, text)
		}
	}
}

func TestNextPageWithoutNumbers(t *testing.T) {
	for _, document := range []string{
		`<link rel="next" href="?page=2">` + story,
		storyAbove(anchor("?page=2", "Next page »")),
		storyAbove(anchor("?page=2", "次のページ")),
		storyAbove(`<a href="?page=2" aria-label="Next"><svg></svg></a>`),
	} {
		equal(t, document, read(t, document).NextPageURL, address+"?page=2")
	}
}

func TestShortLastPageIsStillAnArticle(t *testing.T) {
	document := menu + "<article>" + h1 + "<p>The mill opens on Monday.</p>" + anchor("/oat-harvest", "Previous page") + "</article>"
	page := readPath(t, "/oat-harvest/page/2", document)
	equal(t, "kind", page.Kind, sdk.KindArticle)
	equal(t, "pages", paginationOf(page), pagination{2, "", site + "/oat-harvest"})
}

func TestOtherPagersGiveNoNextPage(t *testing.T) {
	two := anchor("?page=2", "2")
	for _, c := range []struct{ name, path, document string }{
		{"next story", "/news/oats", `<link rel="next" href="/news/rye">` + storyAbove(anchor("/news/rye", "Next"))},
		{"next story by number", "/news/41", `<link rel="prev" href="/news/40"><link rel="next" href="/news/42">` + story},
		{"next story under a page's label", "/news/41", storyAbove(anchor("/news/42", "Next page"))},
		{"second post of that title", "/oat-harvest", storyAbove(`<a rel="next" href="/oat-harvest-2">Next</a>`)},
		{"next part of a series", "/oats-part-1", storyAbove(anchor("/oats-part-2", "Next"))},
		{"comments", "/oats", `<link rel="next" href="?page=2">` + story + `<div id="comments"><p>Well said.</p>` + two + "</div>"},
		{"comments by their URL", "/oats", storyAbove(anchor("/oats/comment-page-2/", "2") + anchor("?page=2#comments", "Next"))},
		{"sidebar", "/oats", story + "<aside><p>Prices</p>" + two + "</aside>"},
		{"listing", "/crops", post("/oats") + post("/rye") + two},
		{"doubtful listing", "/tag/oats", "<nav>" + repeated(menu+"%d", 6) + "</nav><h1>Oats</h1>" + prose + two},
		{"footnote", "/oats", storyAbove(anchor("#note-2", "2"))},
	} {
		equal(t, c.name, paginationOf(readPath(t, c.path, c.document)), pagination{})
	}
}
