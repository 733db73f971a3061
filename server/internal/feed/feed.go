// Package feed reads the links, titles and dates of feeds and sitemaps, as
// they are really served: with stray bytes, HTML entities and missing ends.
package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
)

// MaxEntries is how many entries are taken from one document: the limit of the sitemap protocol.
const MaxEntries = 50_000

// Kind says what a document's entries are.
type Kind int

// The kinds of document.
const (
	Feed         Kind = iota + 1 // RSS, Atom or JSON Feed
	Sitemap                      // entries are pages
	SitemapIndex                 // entries are sitemaps
)

// Document is a parsed feed or sitemap.
type Document struct {
	Kind  Kind
	Title string
	// Entries come the newest first, and the undated last.
	Entries []Entry
}

// Entry is one link.
type Entry struct {
	// URL is as the document wrote it.
	URL     string
	Title   string
	Summary string
	// Date is zero when the document gives none.
	Date time.Time
}

// Parse reads a document in UTF-8, and reports whether it is a feed or a sitemap at all.
func Parse(body []byte) (Document, bool) {
	var doc Document
	switch body = bytes.TrimLeftFunc(body, func(r rune) bool { return r <= ' ' || r == '\uFEFF' }); {
	case bytes.HasPrefix(body, []byte("{")):
		doc = parseJSON(body)
	case bytes.HasPrefix(body, []byte("http://")), bytes.HasPrefix(body, []byte("https://")):
		doc = parseText(body)
	default:
		doc = parseXML(body)
	}
	doc.Entries = slices.DeleteFunc(doc.Entries, func(e Entry) bool { return e.URL == "" })
	slices.SortStableFunc(doc.Entries, func(a, b Entry) int { return b.Date.Compare(a.Date) })
	doc.Entries = doc.Entries[:min(len(doc.Entries), MaxEntries)]
	return doc, doc.Kind != 0
}

func parseText(body []byte) Document {
	doc := Document{Kind: Sitemap}
	for line := range bytes.FieldsSeq(body) {
		if bytes.HasPrefix(line, []byte("http")) && len(doc.Entries) < MaxEntries {
			doc.Entries = append(doc.Entries, Entry{URL: string(line)})
		}
	}
	return doc
}

func parseJSON(body []byte) Document {
	var feed struct {
		Version, Title string
		Items          []struct {
			URL, Title, Summary string
			ExternalURL         string `json:"external_url"`
			Published           string `json:"date_published"`
			Modified            string `json:"date_modified"`
		}
	}
	// A field of the wrong type is an error that leaves the others filled in.
	_ = json.Unmarshal(withoutControls(body, ""), &feed)
	if !strings.Contains(feed.Version, "jsonfeed.org") {
		return Document{}
	}
	doc := Document{Kind: Feed, Title: plainText(feed.Title)}
	for _, item := range feed.Items {
		doc.Entries = append(doc.Entries, Entry{
			URL:     cmp.Or(item.URL, item.ExternalURL),
			Title:   plainText(item.Title),
			Summary: plainText(item.Summary),
			Date:    parseDate(cmp.Or(item.Published, item.Modified)),
		})
	}
	return doc
}

// withoutControls turns the characters that XML and JSON forbid into spaces, but for those in keep.
func withoutControls(body []byte, keep string) []byte {
	return bytes.Map(func(r rune) rune {
		if r < ' ' && !strings.ContainsRune(keep, r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, body)
}

var tag = regexp.MustCompile(`</?[a-zA-Z][^>]*>?`)

// plainText reduces a title or summary, which may be escaped HTML, to one short line.
func plainText(s string) string {
	s = strings.ToValidUTF8(s[:min(len(s), 2000)], "")
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(s, " "))), " ")
}
