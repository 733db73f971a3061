package extract

import (
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

const (
	brokenProse = first + "<br><br>" + second + "<br><br>" + third
	comment     = "What a year it has been, we had just the same on our side of the river and the wells are still low, so thank you for writing it all down."
)

// Each page tells the same story by Ann Lee on 10 March 2026, with no metadata at all.
func TestHandBuiltSitesAndBlogs(t *testing.T) {
	for name, document := range map[string]string{
		"tables and fonts": `<HTML><HEAD><TITLE>Valley Growers Association</TITLE></HEAD><BODY BGCOLOR=white><TABLE><TR><TD COLSPAN=2><IMG SRC=top.gif>
			<TR><TD WIDTH=120><A HREF=/>Home</A><BR><A HREF=n.htm>News</A><BR><A HREF=l.htm>Links</A>
			<TD><FONT SIZE=5><B>` + headline + `</B></FONT><BR><I>by Ann Lee, 10th March 2026</I><P><FONT FACE=Arial>` + first + `<P>` + second + `<P>` + third +
			`</FONT><TR><TD COLSPAN=2><FONT SIZE=1>Copyright 2026 Valley Growers Association. All rights reserved.</FONT></TABLE>`,
		"nothing but a body": `<title>` + headline + `</title><center><h2>` + headline + `</h2>Ann Lee<br>March 10, 2026</center><hr>` + brokenProse +
			`<hr><a href="index.html">Back to the index</a><br>Last modified: 2 April 2026`,
		"the site's name as h1 and title": `<title>Notes from the Hill</title><div id="top"><h1>Notes from the Hill</h1><p>Thoughts of a smallholder</p></div><div>` + menu +
			`</div><div id="main"><h2>` + headline + `</h2><p><small>Posted by Ann Lee on March 10, 2026</small></p>` + prose + `</div>`,
		"the site's name as h1 and in the title": `<title>Notes from the Hill: ` + headline + `</title><h1>Notes from the Hill</h1>` + menu +
			`<h3>` + headline + `</h3><p>10 March 2026 &middot; Ann Lee</p>` + prose,
		"a linked title under a day's heading": `<title>Hill Notes: ` + headline + `</title><div class="header"><h1><a href="/">Hill Notes</a></h1></div>
			<h2 class="date-header">Tuesday, 10 March 2026</h2><div class="post"><h3 class="post-title"><a href="/news/oats">` + headline + `</a></h3>
			<div class="post-body">` + brokenProse + `</div><div class="post-footer">Posted by <span class="fn">Ann Lee</span> at 09:15 <a href="#c">2 comments</a></div></div>
			<div id="comments"><h4>2 comments:</h4><p>` + comment + `</p><p>12 March 2026</p><p>` + comment + `</p></div>`,
		"unmarked comments": `<title>` + headline + `</title><div>` + h1 + `<p>By Ann Lee | 2026-03-10</p>` + prose + `<h3>3 Comments</h3>
			<p><b>Tom</b> said:</p><p>` + comment + `</p><p><b>Sue</b> said:</p><p>` + comment + `</p><h3>Leave a Reply</h3><p>Your email address will not be published.</p></div>`,
		"a static site generator": `<title>` + headline + ` · Hill Notes</title><header><a href="/">Hill Notes</a><nav>` + menu + `</nav></header><main>` + h1 +
			`<div>Mar 10, 2026 · 3 min read · Ann Lee</div>` + prose + `<p><a href="/a">← Lambing starts</a> <a href="/b">A new barn →</a></p></main><footer>Made with a text editor.</footer>`,
		"a headline in a styled box": `<title>News</title><div class="m">` + menu + `</div><div class="c"><div class="newstitle">` + headline + `</div>
			<div class="small">Author: Ann Lee &nbsp; Date: 10.03.2026</div><div class="t">` + brokenProse + `</div></div>`,
		"a signature at the end": `<title>Untitled Document</title><p><strong>` + headline + `</strong></p>` + prose + `<p>Written by Ann Lee</p><p>10 March 2026</p>`,
		"an entry's footer": `<title>` + headline + ` | Hill Notes</title><h1 class="site-title">Hill Notes</h1><div class="entry">` + h1 + prose +
			`<p>This entry was posted on March 10, 2026 by <a href="/u/ann">Ann Lee</a>. Bookmark the <a href="/news/oats">permalink</a>.</p></div>`,
		"today's date in the masthead": `<title>Valley Times</title><div>Friday, 25 December 2026</div><h2>` + headline + `</h2><p>By Ann Lee, Farm Correspondent</p>` +
			`<p>Published: 10 March 2026</p>` + prose + `<div><h3>Other news</h3><ul><li><a href="/1">Cattle sale moves to the new market</a> 1 May 2026<li><a href="/2">Show dates are set</a></ul></div>`,
		"a sidebar before the story": `<title>Valley Growers - News</title><table><tr><td><h2>About us</h2><p>We are a group of growers who meet on the first Monday of each month.</p>` + menu +
			`</td><td><h2>` + headline + `</h2><p>Ann Lee | 10 March 2026</p>` + prose + `</td></tr></table>`,
		"a section's name as h1": `<title>Latest News - Valley Growers</title>` + menu + `<h1>Latest News</h1><h2>` + headline + `</h2><p>10 March 2026 by Ann Lee</p>` + prose,
		"a box for each paragraph": `<title>Valley Growers</title><div>` + menu + `</div><div><div><span style="font-size:28px">` + headline + `</span></div><div>By: Ann Lee</div><div>March 10, 2026</div>` +
			`<div><span>` + first + `</span></div><div><br></div><div><span>` + second + `</span></div><div><span>` + third + `</span></div></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			page := read(t, document)
			equal(t, "kind", page.Kind, sdk.KindArticle)
			equal(t, "headline", page.Headline, headline)
			equal(t, "text", page.Text, text)
			equal(t, "authors", authors(page), "Ann Lee")
			equal(t, "date", published(page), "2026-03-10")
			equal(t, "language", page.Language, "en")
		})
	}
}

func TestSubheadingIsNotTakenForTheHeadline(t *testing.T) {
	equal(t, "under an h1", read(t, `<title>Valley Growers</title>`+h1+`<h2>What the growers saw in the fields</h2>`+prose).Headline, headline)
	equal(t, "under an h1 that is the title", read(t, `<title>`+headline+`</title>`+h1+`<h2>What the growers saw in the fields</h2>`+prose).Headline, headline)
	equal(t, "under a short h1", read(t, `<title>Dry oats</title><h1>Dry oats</h1><h2>What the growers saw</h2>`+prose+`<h2>What comes next</h2><p>`+fourth).Headline, "Dry oats")
}
