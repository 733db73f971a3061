package pagination_test

import (
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/extract/pagination"
	"github.com/furrow/furrow/plugins/sdk"
)

func paginationOf(page sdk.Page) pagination.Pages {
	return pagination.Pages{page.PageNumber, page.NextPageURL, page.FirstPageURL}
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
		one, two, three := Anchor(paths[0], "1"), Anchor(paths[1], "2"), Anchor(paths[2], "3")
		for i, c := range []struct {
			pager string
			want  pagination.Pages
		}{
			{"1 " + two + three, pagination.Pages{1, Site + paths[1], ""}},
			{one + "2 " + three, pagination.Pages{2, Site + paths[2], Site + paths[0]}},
			{one + two + "3", pagination.Pages{3, "", Site + paths[0]}},
		} {
			page := ReadPath(t, paths[i], StoryAbove("<p>Pages: "+c.pager+"</p>"))
			Equal(t, paths[i], paginationOf(page), c.want)
			Equal(t, paths[i]+" kind", page.Kind, sdk.KindArticle)
			Equal(t, paths[i]+" text", page.Text, Text)
		}
	}
}

func TestNextPageWithoutNumbers(t *testing.T) {
	for _, document := range []string{
		`<link rel="next" href="?page=2">` + Story,
		StoryAbove(Anchor("?page=2", "Next page »")),
		StoryAbove(Anchor("?page=2", "次のページ")),
		StoryAbove(`<a href="?page=2" aria-label="Next"><svg></svg></a>`),
	} {
		Equal(t, document, Read(t, document).NextPageURL, StoryURL+"?page=2")
	}
}

func TestShortLastPageIsStillAnArticle(t *testing.T) {
	document := Menu + "<article>" + H1 + "<p>The mill opens on Monday.</p>" + Anchor("/oat-harvest", "Previous page") + "</article>"
	page := ReadPath(t, "/oat-harvest/page/2", document)
	Equal(t, "kind", page.Kind, sdk.KindArticle)
	Equal(t, "pages", paginationOf(page), pagination.Pages{2, "", Site + "/oat-harvest"})
}

func TestOtherPagersGiveNoNextPage(t *testing.T) {
	two := Anchor("?page=2", "2")
	for _, c := range []struct{ name, path, document string }{
		{"next story", "/news/oats", `<link rel="next" href="/news/rye">` + StoryAbove(Anchor("/news/rye", "Next"))},
		{"next story by number", "/news/41", `<link rel="prev" href="/news/40"><link rel="next" href="/news/42">` + Story},
		{"next story under a page's label", "/news/41", StoryAbove(Anchor("/news/42", "Next page"))},
		{"second post of that title", "/oat-harvest", StoryAbove(`<a rel="next" href="/oat-harvest-2">Next</a>`)},
		{"next part of a series", "/oats-part-1", StoryAbove(Anchor("/oats-part-2", "Next"))},
		{"comments", "/oats", `<link rel="next" href="?page=2">` + Story + `<div id="comments"><p>Well said.</p>` + two + "</div>"},
		{"comments by their URL", "/oats", StoryAbove(Anchor("/oats/comment-page-2/", "2") + Anchor("?page=2#comments", "Next"))},
		{"sidebar", "/oats", Story + "<aside><p>Prices</p>" + two + "</aside>"},
		{"listing", "/crops", Post("/oats") + Post("/rye") + two},
		{"doubtful listing", "/tag/oats", "<nav>" + Repeated(Menu+"%d", 6) + "</nav><h1>Oats</h1>" + Prose + two},
		{"footnote", "/oats", StoryAbove(Anchor("#note-2", "2"))},
	} {
		Equal(t, c.name, paginationOf(ReadPath(t, c.path, c.document)), pagination.Pages{})
	}
}
