package feed

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func describe(doc Document) string {
	var out []string
	for _, e := range doc.Entries {
		date := ""
		if !e.Date.IsZero() {
			date = e.Date.Format("01-02 15:04")
		}
		out = append(out, strings.TrimRight(fmt.Sprintf("%s|%s|%s", e.URL, e.Title, date), "|"))
	}
	return strings.Join(out, "; ")
}

var documents = map[string]struct {
	body string
	kind Kind
	want string
}{
	"RSS, newest first": {`<?xml version="1.0" encoding="ISO-8859-1"?><rss><channel><title>News</title><image><url>/logo</url></image>
		<item><title>Old</title><link>/a</link><pubDate>Mon, 2 Mar 2026 09:00:00 GMT</pubDate></item>
		<item><title><![CDATA[New <b>rye</b>]]></title><link> /b </link><pubDate>Tue, 03 Mar 2026 09:00:00 CDT</pubDate></item></channel></rss>`,
		Feed, "/b|New rye|03-03 14:00; /a|Old|03-02 09:00"},
	"RSS with stray bytes and entities": {"\n\uFEFF<b>Warning</b>: x\n<rss><item><title>Oats\x0b&#11; &amp; rye&nbsp;&eacute; & co</title><link>/a?x=1&y=2</link></item></rss>",
		Feed, "/a?x=1&y=2|Oats & rye é & co"},
	"RSS with a syntax error in one item": {`<rss><item><link>/a</link><title>1 < 2</title></item><item><link>/b</link></item></rss>`, Feed, "/a; /b"},
	"RSS cut short":                       {`<rss><item><link>/a</link></item><item><link>/b</link><title>Unfin`, Feed, "/a; /b"},
	"RSS with a guid and a self link":     {`<rss><item><atom:link rel="self" href="/feed"/><guid>http://farm.test/a</guid></item></rss>`, Feed, "http://farm.test/a"},
	"RDF":                                 {`<rdf:RDF><item rdf:about="/a"><link>/a</link><dc:date>2026-03-02T09:00:00+01:00</dc:date></item></rdf:RDF>`, Feed, "/a||03-02 08:00"},
	"Atom": {`<feed xmlns="http://www.w3.org/2005/Atom"><entry><title type="xhtml"><div>Wool <b>up</b></div></title><link rel="enclosure" href="/a.mp3"/><link href="/a"/>
		<updated>2026-03-04T00:00:00Z</updated><published>2026-03-02T09:00:00Z</published></entry></feed>`, Feed, "/a|Wool up|03-02 09:00"},
	"JSON Feed": {`{"version":"https://jsonfeed.org/version/1.1","items":[{"id":1,"url":"/a","title":"Hay","date_published":"2026-03-02T09:00:00Z"}]}`, Feed, "/a|Hay|03-02 09:00"},
	"news sitemap": {`<urlset><url><image:image><image:loc>/i.jpg</image:loc><image:title>Photo</image:title></image:image><loc>/a</loc><lastmod>2026-03-09</lastmod>
		<news:news><news:publication_date>2026-03-02T09:00Z</news:publication_date><news:title>Lambs</news:title></news:news></url></urlset>`, Sitemap, "/a|Lambs|03-02 09:00"},
	"sitemap index": {`<sitemapindex><sitemap><loc>/s1.xml</loc></sitemap><sitemap><loc>/s2.xml</loc><lastmod>2026-03-02</lastmod></sitemap></sitemapindex>`, SitemapIndex, "/s2.xml||03-02 00:00; /s1.xml"},
	"text sitemap":  {"http://farm.test/a\r\n\r\nhttp://farm.test/b", Sitemap, "http://farm.test/a; http://farm.test/b"},
	"HTML":          {`<!doctype html><html><body><feed>x</feed>`, 0, ""},
	"other JSON":    {`{"items":[{"url":"/a"}]}`, 0, ""},
}

func TestParse(t *testing.T) {
	for name, c := range documents {
		t.Run(name, func(t *testing.T) {
			doc, ok := Parse([]byte(c.body))
			if got := describe(doc); doc.Kind != c.kind || ok != (c.kind != 0) || got != c.want {
				t.Errorf("got kind %d with %q, want kind %d with %q", doc.Kind, got, c.kind, c.want)
			}
		})
	}
}

func TestPlaceholderDatesAreNoDates(t *testing.T) {
	for _, s := range []string{"0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 00:00:00 +0000", "yesterday", ""} {
		if got := parseDate(s); !got.IsZero() {
			t.Errorf("parseDate(%q) = %v", s, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range documents {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		doc, _ := Parse([]byte(strings.ToValidUTF8(body, "?")))
		last := time.Date(2300, 1, 1, 0, 0, 0, 0, time.UTC)
		for _, e := range doc.Entries {
			if e.URL == "" || e.Date.After(last) || !utf8.ValidString(e.Title+e.Summary+doc.Title) {
				t.Fatalf("bad entry %+v", e)
			}
			last = e.Date
		}
	})
}
