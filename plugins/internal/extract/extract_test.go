package extract_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// TestMain seeds the property tests. Pass -rapid.seed to try others.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestStorySurvivesAnyFurnitureAroundIt(t *testing.T) {
	furniture := rapid.SliceOfN(rapid.SampledFrom([]string{
		"<nav>" + Menu + "</nav>", "<div>" + Menu + "</div>", "<footer><p>" + Fourth + "</p></footer>", `<div class="comments"><p>` + Comment + "</p></div>",
		`<aside><h2>Most read</h2><a href="/x">Barley prices fall for another week running</a></aside>`, "<script>a<b</script>", "<!-- <h1>Old</h1> -->",
		"<div>", "</div>", "<span>", "</p>", "<font>", "<table><tr><td>", "<center>",
	}), 0, 12)
	extractor := extract.New(&topic.Topic{}) // one for all, so that each page meets the memory of the one before
	rapid.Check(t, func(r *rapid.T) {
		page := ReadAt(t, extractor, StoryURL, strings.Join(furniture.Draw(r, "before"), "")+Story+strings.Join(furniture.Draw(r, "after"), ""))
		if page.Kind != sdk.KindArticle || page.Headline != Headline || page.Text != Text {
			r.Fatalf("got kind %d, %q, %q", page.Kind, page.Headline, page.Text)
		}
	})
}

func TestSelectorsGoBeforeTheRules(t *testing.T) {
	extractor := extract.New(&topic.Topic{Selectors: map[string]topic.Selectors{
		"fieldpost.test": {Body: "table > tbody .x", Headline: "#t", Author: ".who", Date: "[data-day]", Remove: ".x .plug"},
	}})
	document := Story + `<div id="t"><div>Reservoir</div> <div>vote</div></div><i class="who">By Bo Ek</i><i data-day>2 May 2026</i>
		<table><tr><td class="x"><p>` + Fourth + `</p><p class="plug">` + Comment + `</p></table>`
	page := ReadAt(t, extractor, StoryURL, document)
	Equal(t, "chosen", []string{page.Headline, page.Text, Authors(page), Published(page)}, []string{"Reservoir vote", Fourth, "Bo Ek", "2026-05-02"})
	Equal(t, "another site", ReadAt(t, extractor, "https://other.test/", document).Headline, Headline)
	Equal(t, "nothing matches", ReadAt(t, extractor, StoryURL, Story).Text, Text)
}

// Each page tells the same story by Ann Lee on 10 March 2026, with no metadata at all.
func TestHandBuiltSitesAndBlogs(t *testing.T) {
	for name, document := range map[string]string{
		"tables and fonts": `<HTML><HEAD><TITLE>Valley Growers Association</TITLE></HEAD><BODY BGCOLOR=white><TABLE><TR><TD COLSPAN=2><IMG SRC=top.gif>
			<TR><TD WIDTH=120><A HREF=/>Home</A><BR><A HREF=n.htm>News</A><BR><A HREF=l.htm>Links</A>
			<TD><FONT SIZE=5><B>` + Headline + `</B></FONT><BR><I>by Ann Lee, 10th March 2026</I><P><FONT FACE=Arial>` + First + `<P>` + Second + `<P>` + Third +
			`</FONT><TR><TD COLSPAN=2><FONT SIZE=1>Copyright 2026 Valley Growers Association. All rights reserved.</FONT></TABLE>`,
		"nothing but a body": `<title>` + Headline + `</title><center><h2>` + Headline + `</h2>Ann Lee<br>March 10, 2026</center><hr>` + BrokenProse +
			`<hr><a href="index.html">Back to the index</a><br>Last modified: 2 April 2026`,
		"the site's name as h1 and title": `<title>Notes from the Hill</title><div id="top"><h1>Notes from the Hill</h1><p>Thoughts of a smallholder</p></div><div>` + Menu +
			`</div><div id="main"><h2>` + Headline + `</h2><p><small>Posted by Ann Lee on March 10, 2026</small></p>` + Prose + `</div>`,
		"the site's name as h1 and in the title": `<title>Notes from the Hill: ` + Headline + `</title><h1>Notes from the Hill</h1>` + Menu +
			`<h3>` + Headline + `</h3><p>10 March 2026 &middot; Ann Lee</p>` + Prose,
		"a linked title under a day's heading": `<title>Hill Notes: ` + Headline + `</title><div class="header"><h1><a href="/">Hill Notes</a></h1></div>
			<h2 class="date-header">Tuesday, 10 March 2026</h2><div class="post"><h3 class="post-title"><a href="/news/oats">` + Headline + `</a></h3>
			<div class="post-body">` + BrokenProse + `</div><div class="post-footer">Posted by <span class="fn">Ann Lee</span> at 09:15 <a href="#c">2 comments</a></div></div>
			<div id="comments"><h4>2 comments:</h4><p>` + Comment + `</p><p>12 March 2026</p><p>` + Comment + `</p></div>`,
		"unmarked comments": `<title>` + Headline + `</title><div>` + H1 + `<p>By Ann Lee | 2026-03-10</p>` + Prose + `<h3>3 Comments</h3>
			<p><b>Tom</b> said:</p><p>` + Comment + `</p><p><b>Sue</b> said:</p><p>` + Comment + `</p><h3>Leave a Reply</h3><p>Your email address will not be published.</p></div>`,
		"a static site generator": `<title>` + Headline + ` · Hill Notes</title><header><a href="/">Hill Notes</a><nav>` + Menu + `</nav></header><main>` + H1 +
			`<div>Mar 10, 2026 · 3 min read · Ann Lee</div>` + Prose + `<p><a href="/a">← Lambing starts</a> <a href="/b">A new barn →</a></p></main><footer>Made with a text editor.</footer>`,
		"a headline in a styled box": `<title>News</title><div class="m">` + Menu + `</div><div class="c"><div class="newstitle">` + Headline + `</div>
			<div class="small">Author: Ann Lee &nbsp; Date: 10.03.2026</div><div class="t">` + BrokenProse + `</div></div>`,
		"a signature at the end": `<title>Untitled Document</title><p><strong>` + Headline + `</strong></p>` + Prose + `<p>Written by Ann Lee</p><p>10 March 2026</p>`,
		"an entry's footer": `<title>` + Headline + ` | Hill Notes</title><h1 class="site-title">Hill Notes</h1><div class="entry">` + H1 + Prose +
			`<p>This entry was posted on March 10, 2026 by <a href="/u/ann">Ann Lee</a>. Bookmark the <a href="/news/oats">permalink</a>.</p></div>`,
		"today's date in the masthead": `<title>Valley Times</title><div>Friday, 25 December 2026</div><h2>` + Headline + `</h2><p>By Ann Lee, Farm Correspondent</p>` +
			`<p>Published: 10 March 2026</p>` + Prose + `<div><h3>Other news</h3><ul><li><a href="/1">Cattle sale moves to the new market</a> 1 May 2026<li><a href="/2">Show dates are set</a></ul></div>`,
		"a sidebar before the story": `<title>Valley Growers - News</title><table><tr><td><h2>About us</h2><p>We are a group of growers who meet on the first Monday of each month.</p>` + Menu +
			`</td><td><h2>` + Headline + `</h2><p>Ann Lee | 10 March 2026</p>` + Prose + `</td></tr></table>`,
		"a section's name as h1": `<title>Latest News - Valley Growers</title>` + Menu + `<h1>Latest News</h1><h2>` + Headline + `</h2><p>10 March 2026 by Ann Lee</p>` + Prose,
		"a box for each paragraph": `<title>Valley Growers</title><div>` + Menu + `</div><div><div><span style="font-size:28px">` + Headline + `</span></div><div>By: Ann Lee</div><div>March 10, 2026</div>` +
			`<div><span>` + First + `</span></div><div><br></div><div><span>` + Second + `</span></div><div><span>` + Third + `</span></div></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			page := Read(t, document)
			Equal(t, "kind", page.Kind, sdk.KindArticle)
			Equal(t, "headline", page.Headline, Headline)
			Equal(t, "text", page.Text, Text)
			Equal(t, "authors", Authors(page), "Ann Lee")
			Equal(t, "date", Published(page), "2026-03-10")
			Equal(t, "language", page.Language, "en")
		})
	}
}

func TestWhatACrawlHasLearntOfTheSiteIsUsed(t *testing.T) {
	const name, post = "Growers and Millers of the Upper Valley", "<p>" + Fourth + "</p><p>It opens at six.</p>"
	source := sdk.Source{
		URL:         Site + "/7",
		HTML:        []byte("<title>Oats | " + name + "</title><h1>" + name + "</h1><div>" + Prose + "</div><section><h2>Oats</h2><div>" + post + "</div></section>"),
		SiteName:    name,
		Boilerplate: []string{First, Second, Third},
	}
	page, err := extract.New(&topic.Topic{}).Extract(t.Context(), source)
	Equal(t, "page", []any{page.Headline, page.SiteName, page.Text, err}, []any{"Oats", name, Lines(Fourth, "It opens at six."), nil})
}
