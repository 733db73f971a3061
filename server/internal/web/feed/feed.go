// Package feed reads the entries of feeds and sitemaps, as
// they are really served: with stray bytes, HTML entities and missing ends.
package feed

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
)

// maxEntries is how many entries are taken from one document: the limit of the sitemap protocol.
const maxEntries = 50_000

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
	// Next is the URL of the feed's page of older entries (RFC 5005), if it names one. It may be relative.
	Next string
}

// Entry is one link.
type Entry struct {
	// URL has any xml:base applied, and may still be relative to the document's URL.
	// It is empty for an entry of a feed that has no page, such as a podcast's episode.
	URL string
	// ID is the feed's own name for the entry. Enclosure is the URL of its recording or other file.
	ID, Enclosure string
	// IsRecording is true of an episode or a video, whose description is all the text that it has.
	IsRecording bool
	Title       string
	// Authors are those that the entry names, or else the feed's.
	Authors, Categories []string
	// Summary is one short line. Description is the same as HTML, not sanitised.
	Summary, Description string
	// Content is the full text as HTML, not sanitised. It is empty when the feed gives only a summary.
	Content string
	// Date is when the entry was published, or failing that updated. It is zero when the document gives neither.
	Date time.Time
	// Updated is zero unless the document says when the entry last changed.
	Updated time.Time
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
	doc.Entries = slices.DeleteFunc(doc.Entries, func(e Entry) bool {
		return e.URL == "" && (doc.Kind != Feed || e.Title == "")
	})
	slices.SortStableFunc(doc.Entries, func(a, b Entry) int { return b.Date.Compare(a.Date) })
	doc.Entries = doc.Entries[:min(len(doc.Entries), maxEntries)]
	return doc, doc.Kind != 0
}

// IsSitemap judges a document by its first bytes.
func IsSitemap(head []byte) bool {
	doc, _ := Parse(head)
	return doc.Kind == Sitemap || doc.Kind == SitemapIndex
}

func parseText(body []byte) Document {
	doc := Document{Kind: Sitemap}
	for line := range bytes.FieldsSeq(body) {
		if bytes.HasPrefix(line, []byte("http")) && len(doc.Entries) < maxEntries {
			doc.Entries = append(doc.Entries, Entry{URL: string(line)})
		}
	}
	return doc
}

// idAsURL gives an entry's ID if it is a web URL.
func idAsURL(id string) string {
	if strings.HasPrefix(id, "http://") || strings.HasPrefix(id, "https://") {
		return id
	}
	return ""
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

// maxNames bounds the authors and the categories of an entry.
const maxNames = 20

// withName adds an author or a category to a list, unless it is empty or there already.
func withName(names []string, name string) []string {
	if name == "" || len(names) >= maxNames || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

var tag = regexp.MustCompile(`</?[a-zA-Z][^>]*>?`)

// plainText reduces a title or summary, which may be escaped HTML, to one short line.
func plainText(s string) string {
	s = strings.ToValidUTF8(s[:min(len(s), 2000)], "")
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(s, " "))), " ")
}
