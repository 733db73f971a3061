package feed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"regexp"
	"strings"
)

var (
	rootElement = regexp.MustCompile(`(?i)<(?:\w+:)?(rss|rdf|feed|urlset|sitemapindex|html|head|body|title|div|p|script)[\s>]`)
	entryStart  = regexp.MustCompile(`<(?:item|entry|url|sitemap)[\s>]`)
	// controlReference matches the likes of "&#11;", which XML forbids even escaped.
	controlReference = regexp.MustCompile(`&#(?:0*(?:[12]?\d|3[01])|x0*1?[[:xdigit:]]);`)
)

func parseXML(body []byte) Document {
	// Searching for the root gets past the warnings that server scripts print before it.
	root := rootElement.FindSubmatchIndex(body[:min(len(body), 2048)])
	if root == nil {
		return Document{}
	}
	var reader xmlReader
	switch strings.ToLower(string(body[root[2]:root[3]])) {
	case "rss", "rdf", "feed":
		reader.doc.Kind = Feed
	case "urlset":
		reader.doc.Kind = Sitemap
	case "sitemapindex":
		reader.doc.Kind = SitemapIndex
	default:
		return Document{}
	}
	body = controlReference.ReplaceAll(withoutControls(body[root[0]:], "\t\n\r"), []byte(" "))
	// After a syntax error, reading starts again at the next entry.
	for !reader.full() {
		stopped, err := reader.read(body)
		body = body[max(1, stopped-1):]
		next := entryStart.FindIndex(body)
		if err == io.EOF || next == nil { //nolint:errorlint // the decoder returns io.EOF bare
			break
		}
		body = body[next[0]:]
	}
	return reader.doc
}

// xmlReader collects entries from a stream of tokens. It goes by local names,
// because sites get namespaces wrong more often than they reuse a name.
type xmlReader struct {
	doc Document
	// fields holds the first value of each element of the open entry, and is nil between entries.
	fields map[string]string
}

// full leaves room to pick the newest entries of a document that is over the limit.
func (r *xmlReader) full() bool {
	return len(r.doc.Entries) >= 4*MaxEntries
}

func (r *xmlReader) read(body []byte) (stopped int, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	defer r.closeEntry()
	var text []byte
	for !r.full() {
		token, err := decoder.RawToken()
		if err != nil {
			return int(decoder.InputOffset()), err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if !isInline(t.Name.Local) {
				text = text[:0]
			}
			r.start(t)
		case xml.CharData:
			text = append(text, t[:min(len(t), max(0, 8<<10-len(text)))]...)
		case xml.EndElement:
			if !isInline(t.Name.Local) {
				r.end(t.Name, string(bytes.TrimSpace(text)))
				text = text[:0]
			}
		}
	}
	return len(body), io.EOF
}

func isInline(name string) bool {
	switch name {
	case "b", "i", "em", "strong", "span", "a", "p", "br", "div":
		return true
	}
	return false
}

func (r *xmlReader) isEntry(name string) bool {
	if r.doc.Kind == Feed {
		return name == "item" || name == "entry"
	}
	return name == "url" || name == "sitemap"
}

func (r *xmlReader) start(element xml.StartElement) {
	if r.isEntry(element.Name.Local) {
		r.closeEntry()
		r.fields = map[string]string{}
		return
	}
	if element.Name.Local != "link" || r.doc.Kind != Feed {
		return
	}
	var href, rel string
	for _, attr := range element.Attr {
		switch attr.Name.Local {
		case "href":
			href = strings.TrimSpace(attr.Value)
		case "rel":
			rel = attr.Value
		}
	}
	if rel == "" || rel == "alternate" {
		r.set("href", href)
	}
}

func (r *xmlReader) end(name xml.Name, text string) {
	switch {
	case r.isEntry(name.Local):
		r.closeEntry()
	case name.Space == "image" || name.Space == "video" || name.Space == "media":
		// These have a loc, a title and a description of their own.
	case r.fields != nil:
		r.set(strings.ToLower(name.Local), text)
	case name.Local == "title" && r.doc.Title == "":
		r.doc.Title = plainText(text)
	}
}

func (r *xmlReader) set(field, value string) {
	if r.fields != nil && r.fields[field] == "" && len(r.fields) < 64 {
		r.fields[field] = value
	}
}

func (r *xmlReader) closeEntry() {
	f := r.fields
	if r.fields = nil; f == nil {
		return
	}
	url := cmp.Or(f["loc"], f["origlink"], f["link"], f["href"])
	if id := cmp.Or(f["guid"], f["id"]); url == "" && strings.HasPrefix(id, "http") {
		url = id
	}
	r.doc.Entries = append(r.doc.Entries, Entry{
		URL:     url,
		Title:   plainText(f["title"]),
		Summary: plainText(cmp.Or(f["description"], f["summary"], f["keywords"])),
		Date:    parseDate(cmp.Or(f["publication_date"], f["pubdate"], f["published"], f["date"], f["updated"], f["lastmod"])),
	})
}
