package extract

import (
	"slices"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

func TestLinksComeWithTheirContext(t *testing.T) {
	page := read(t, `<link rel="alternate" type="application/rss+xml" href="/feed"><nav><a href="/crops?a=1&amp;b=2&copy=3">Crops</a><a href="#top">Top</a></nav>
		<article>`+h1+prose+`<p>Last year the <a href="/rain" rel="nofollow">rain</a> came too late for everybody.</p></article>
		<aside><h2>Most read</h2><div><h3>Barley falls again</h3><a href="/barley">Read more</a></div><div><a href="/rye"><img alt="A field of rye"></a></div></aside>
		<footer><a href="/terms">Terms</a><a href="mailto:desk@fieldpost.test">Write</a></footer>`)
	equal(t, "links", page.Links, []sdk.Link{
		{URL: "/feed", Place: sdk.PlaceFeed},
		{URL: "/crops?a=1&b=2&copy=3", Anchor: "Crops", Place: sdk.PlaceNavigation},
		{URL: "/rain", Anchor: "rain", Context: "Last year the came too late for everybody.", Place: sdk.PlaceBody, NoFollow: true},
		{URL: "/barley", Anchor: "Read more", Context: "Barley falls again", Heading: "Most read", Place: sdk.PlaceAside},
		{URL: "/rye", Anchor: "A field of rye", Context: "Most read Barley falls again", Heading: "Most read", Place: sdk.PlaceAside},
		{URL: "/terms", Anchor: "Terms", Place: sdk.PlaceFooter},
	})
}

func TestFramesAreLinks(t *testing.T) {
	equal(t, "frameset", read(t, `<frameset><frame src="menu.htm"><frame src="main.htm" title="News"></frameset>`).Links,
		[]sdk.Link{{URL: "menu.htm", Place: sdk.PlaceFrame}, {URL: "main.htm", Anchor: "News", Place: sdk.PlaceFrame}})
	equal(t, "iframe", read(t, story+`<iframe src="/prices"></iframe>`).Links, []sdk.Link{{URL: "/prices", Place: sdk.PlaceFrame}})
}

func TestTagPathsTellTemplatesApart(t *testing.T) {
	one, another := read(t, string(newsPage(1))).TagPaths, read(t, string(newsPage(2))).TagPaths
	equal(t, "paths of one template", one, another)
	common := slices.DeleteFunc(read(t, "<table><tr><td>"+menu+"<td>"+story).TagPaths, func(path uint32) bool { return !slices.Contains(one, path) })
	equal(t, "paths shared with another template (html, head and body)", len(common), 3)
	equal(t, "paths of a varied page", len(read(t, repeated("<x-%d></x-%[1]d>", 2000)).TagPaths), maxTagPaths)
}
