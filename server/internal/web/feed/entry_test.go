package feed

import (
	"strings"
	"testing"
	"time"
)

func onlyEntry(t *testing.T, body string) Entry {
	t.Helper()
	doc, _ := Parse([]byte(body))
	if len(doc.Entries) != 1 {
		t.Fatalf("got %d entries from %.200s", len(doc.Entries), body)
	}
	return doc.Entries[0]
}

func atom(inner string) string {
	return `<feed><entry>` + inner + `<link href="/a"/></entry></feed>`
}

func rss(inner string) string {
	return `<rss><channel><item>` + inner + `<link>/a</link></item></channel></rss>`
}

func jsonFeed(item string) string {
	return `{"version":"https://jsonfeed.org/version/1.1","items":[{` + item + `}]}`
}

func TestXMLBaseIsObeyed(t *testing.T) {
	for _, c := range []struct{ feed, entry, link, href, want string }{
		{"http://farm.test/news/", "", "", "hay", "http://farm.test/news/hay"},
		{"http://farm.test/news/", "2026/", "07/index", "hay", "http://farm.test/news/2026/07/hay"},
		{"http://farm.test/news/", "http://mill.test/x/", "", "../hay", "http://mill.test/hay"},
		{"http://farm.test/", "", "", "http://mill.test/hay", "http://mill.test/hay"},
		{"/news/", "", "", "hay", "/news/hay"},
		{"../news/", "2026/", "", "hay?p=1", "../news/2026/hay?p=1"},
		{"news/", "", "", "/hay", "/hay"},
	} {
		body := `<feed xml:base="` + c.feed + `"><entry xml:base="` + c.entry + `"><link xml:base="` + c.link +
			`" href="` + c.href + `"/></entry></feed>`
		if got := onlyEntry(t, body).URL; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	doc, _ := Parse([]byte(`<rss><channel xml:base="/n/"><item xml:base="x/"><link>a</link><title>1 < 2</title></item>
		<item><link>b</link></item></channel></rss>`))
	if got := describe(doc); got != "/n/x/a; /n/b" {
		t.Errorf("the channel's base outlasts a broken item, and the item's does not: got %s", got)
	}
}

func TestContentIsTheFullTextAsHTML(t *testing.T) {
	long := strings.Repeat("<p>Hay is in.</p>", 2000)
	for body, want := range map[string]string{
		rss(`<content:encoded><![CDATA[` + long + `]]></content:encoded>`):                   long,
		rss(`<content:encoded>&lt;p>R &amp;amp; D&lt;/p></content:encoded>`):                 "<p>R &amp; D</p>",
		rss(`<description>Teaser</description><media:content url="/v">Clip</media:content>`): "",
		atom(`<summary>Teaser</summary><content type="text/html" src="/full"/>`):             "",
		atom(`<content type="image/png">iVBOR</content>`):                                    "",

		atom("<content>1 &lt;b> 2\n\nMore</content>"):           "<p>1 &lt;b&gt; 2</p><p>More</p>",
		atom(`<content type="html">&lt;p>Hay&lt;/p></content>`): "<p>Hay</p>",
		atom(`<content type="xhtml"><x:div xmlns:x="x"><x:h2 id="a&amp;b">1 &lt; 2</x:h2><br/>` +
			`<link href="/css"/></x:div></content>`): `<div><h2 id="a&amp;b">1 &lt; 2</h2><br>` +
			`<link href="/css"></link></div>`,
		`<rss><item><link>/a</link><content:encoded>Cut sh`:                     "",
		jsonFeed(`"url":"/a","content_html":"<p>Hay</p>","content_text":"Hay"`): "<p>Hay</p>",
		jsonFeed(`"url":"/a","content_text":"1 < 2"`):                           "<p>1 &lt; 2</p>",
		jsonFeed(`"url":"/a","summary":"Teaser"`):                               "",
	} {
		if got := onlyEntry(t, body); got.Content != want || got.URL != "/a" {
			t.Errorf("%.200s: got %s with %.200q", body, got.URL, got.Content)
		}
	}
}

func TestAuthors(t *testing.T) {
	for _, body := range []string{
		rss(`<author>ann@farm.test (Ann Lee)</author>`),
		rss(`<author>desk@farm.test</author><dc:creator>Ann Lee</dc:creator>`),
		atom(`<contributor><name>Bo</name></contributor><author><name>Ann Lee</name><uri>/ann</uri></author>`),
		`<feed><author><name>Ann Lee</name></author><entry><link href="/a"/></entry></feed>`,
		jsonFeed(`"url":"/a","authors":[{"name":"Ann Lee"}]`),
		jsonFeed(`"url":"/a","author":{"name":"Ann Lee"}`),
	} {
		if got := strings.Join(onlyEntry(t, body).Authors, ";"); got != "Ann Lee" {
			t.Errorf("%s: got %q", body, got)
		}
	}
}

func TestPublishedAndUpdatedAreKeptApart(t *testing.T) {
	const first, second = "2026-03-02T09:00:00Z", "2026-03-04T10:00:00Z"
	for _, body := range []string{
		atom(`<updated>` + second + `</updated><published>` + first + `</published>`),
		atom(`<modified>` + second + `</modified><issued>` + first + `</issued>`),
		rss(`<dcterms:modified>` + second + `</dcterms:modified><dcterms:created>` + first + `</dcterms:created>`),
		rss(`<pubDate>soon</pubDate><dc:date>` + first + `</dc:date><atom:updated>` + second + `</atom:updated>`),
		jsonFeed(`"url":"/a","date_published":"` + first + `","date_modified":"` + second + `"`),
	} {
		got := onlyEntry(t, body)
		if got.Date.Format(time.RFC3339) != first || got.Updated.Format(time.RFC3339) != second {
			t.Errorf("%s: got %v and %v", body, got.Date, got.Updated)
		}
	}
}

func TestAnEntrysOwnLinkAndTitleWin(t *testing.T) {
	for _, other := range []string{
		`<source><title>Blog</title><link href="/blog"/><updated>2026-03-02T09:00:00Z</updated></source>`,
		`<link rel="alternate" type="application/pdf" href="/a.pdf"/>`,
		`<link rel="enclosure" href="/a.mp3"/><itunes:title>Episode 4</itunes:title>`,
		`<enclosure><title>Sound</title><link href="/a.mp3"/></enclosure>`,
	} {
		if got := onlyEntry(t, atom(other+`<title>Hay</title>`)); got.URL != "/a" || got.Title != "Hay" || !got.Date.IsZero() {
			t.Errorf("%s: got %+v", other, got)
		}
	}
}

func TestAJSONItemsIDServesAsItsURL(t *testing.T) {
	got := onlyEntry(t, jsonFeed(`"id":"https://farm.test/a"},{"id":"httpd-notes"`)).URL
	if got != "https://farm.test/a" {
		t.Errorf("got %s", got)
	}
}

func TestAPreambleDoesNotHideAFeed(t *testing.T) {
	for _, preamble := range []string{
		`<?xml version="1.0"?><!-- For a <title> or a <p>, see <feed > -->`,
		"<!--" + strings.Repeat("Licence. ", 20_000) + "-->",
		strings.Repeat("<b>Notice</b>: undefined index<br />\n", 200),
	} {
		if got := onlyEntry(t, preamble+rss("")).URL; got != "/a" {
			t.Errorf("%.40s: got %s", preamble, got)
		}
	}
	if _, isFeed := Parse([]byte(`<!-- <rss > --><html><body>`)); isFeed {
		t.Error("a comment made a page a feed")
	}
}

func TestAnEntryNamesItsAuthorsAndCategories(t *testing.T) {
	for _, body := range []string{
		`<rss><item><link>/a</link><dc:creator>Ann Lee</dc:creator><dc:creator>Bo Ek</dc:creator>` +
			`<category>Oats</category><category>Paid</category><category>Oats</category></item></rss>`,
		atom(`<author><name>Ann Lee</name></author><author><name>Bo Ek</name></author><category term="http://a.test/kind#post"/>` +
			`<category term="o" label="Oats"/><category term="Paid"/><source><category term="Other"/></source>`),
		`{"version":"https://jsonfeed.org/version/1.1","items":[{"url":"/a","tags":["Oats","Paid"],` +
			`"authors":[{"name":"Ann Lee"},{"name":"Bo Ek"}]}]}`,
	} {
		entry := onlyEntry(t, body)
		if got := strings.Join(append(entry.Authors, entry.Categories...), ";"); got != "Ann Lee;Bo Ek;Oats;Paid" {
			t.Errorf("%s: got %s", body, got)
		}
	}
}

func TestAFeedNamesItsNextPage(t *testing.T) {
	for _, body := range []string{
		`<rss><channel><atom:link rel="self" href="/1"/><atom:link rel="next" href="/2"/></channel></rss>`,
		`<feed><link rel="prev-archive" href="/2"/><entry><link rel="next" href="/post"/></entry></feed>`,
		`{"version":"https://jsonfeed.org/version/1.1","next_url":"/2"}`,
	} {
		if doc, _ := Parse([]byte(body)); doc.Next != "/2" {
			t.Errorf("%s: got %q", body, doc.Next)
		}
	}
}
