package links_test

import (
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/sdk"
)

func TestLinksComeWithTheirContext(t *testing.T) {
	page := Read(t, `<link rel="alternate" type="application/rss+xml" href="/feed"><nav><a href="/crops?a=1&amp;b=2&copy=3">Crops</a><a href="#top">Top</a></nav>
		<article>`+H1+Prose+`<p>Last year the <a href="/rain" rel="nofollow">rain</a> came too late for everybody.</p></article>
		<aside><h2>Most read</h2><div><h3>Barley falls again</h3><a href="/barley">Read more</a></div><div><a href="/rye"><img alt="A field of rye"></a></div></aside>
		<footer><a href="/terms">Terms</a><a href="mailto:desk@fieldpost.test">Write</a></footer>`)
	Equal(t, "links", page.Links, []sdk.Link{
		{URL: "/feed", Place: sdk.PlaceFeed},
		{URL: "/crops?a=1&b=2&copy=3", Anchor: "Crops", Place: sdk.PlaceNavigation},
		{URL: "/rain", Anchor: "rain", Context: "Last year the came too late for everybody.", Place: sdk.PlaceBody, NoFollow: true},
		{URL: "/barley", Anchor: "Read more", Context: "Barley falls again", Heading: "Most read", Place: sdk.PlaceAside},
		{URL: "/rye", Anchor: "A field of rye", Context: "Most read Barley falls again", Heading: "Most read", Place: sdk.PlaceAside},
		{URL: "/terms", Anchor: "Terms", Place: sdk.PlaceFooter},
	})
}

func TestFramesAreLinks(t *testing.T) {
	Equal(t, "frameset", Read(t, `<frameset><frame src="menu.htm"><frame src="main.htm" title="News"></frameset>`).Links,
		[]sdk.Link{{URL: "menu.htm", Place: sdk.PlaceFrame}, {URL: "main.htm", Anchor: "News", Place: sdk.PlaceFrame}})
	Equal(t, "iframe", Read(t, Story+`<iframe src="/prices"></iframe>`).Links, []sdk.Link{{URL: "/prices", Place: sdk.PlaceFrame}})
}

func TestTranslationsAreLinks(t *testing.T) {
	page := Read(t, `<link rel="alternate" hreflang="de" title="Deutsch" href="/de/hafer">`+Story)
	Equal(t, "links", page.Links, []sdk.Link{{URL: "/de/hafer", Place: sdk.PlaceContent}})
}
