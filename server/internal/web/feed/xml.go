package feed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strings"
)

// maxPreamble is how much may stand before the root, comments aside.
const maxPreamble = 64 << 10

var (
	// rootElement also matches the start of a comment, and what shows a document to be HTML.
	rootElement = regexp.MustCompile(
		`<(?i:!--|(?:\w+:)?(rss|rdf|feed|urlset|sitemapindex|html|head|body|title|div|p|script)[\s>])`)
	entryStart = regexp.MustCompile(`<(?:item|entry|url|sitemap)[\s>]`)
	// controlReference matches the likes of "&#11;", which XML forbids even escaped.
	controlReference = regexp.MustCompile(`&#(?:0*(?:[12]?\d|3[01])|x0*1?[[:xdigit:]]);`)
)

// findRoot gets past comments, and the warnings that server scripts print, to the root element.
func findRoot(body []byte) (name string, rest []byte) {
	for room := maxPreamble; room > 0; {
		match := rootElement.FindSubmatchIndex(body[:min(len(body), room)])
		if match == nil {
			break
		}
		if match[2] >= 0 {
			return strings.ToLower(string(body[match[2]:match[3]])), body[match[0]:]
		}
		room -= match[1]
		_, body, _ = bytes.Cut(body[match[1]:], []byte("-->"))
	}
	return "", nil
}

func parseXML(body []byte) Document {
	root, body := findRoot(body)
	var reader xmlReader
	switch root {
	case "rss", "rdf", "feed":
		reader.doc.Kind = Feed
	case "urlset":
		reader.doc.Kind = Sitemap
	case "sitemapindex":
		reader.doc.Kind = SitemapIndex
	default:
		return Document{}
	}
	body = controlReference.ReplaceAll(withoutControls(body, "\t\n\r"), []byte(" "))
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
	// base and author are the feed's, which its entries inherit.
	base, author string
	inAuthor     bool
	// entry and content are nil unless one is open.
	entry   *xmlEntry
	content *contentReader
	// innerBase is the base inside the element that was opened last.
	innerBase string
}

// full leaves room to pick the newest entries of a document that is over the limit.
func (r *xmlReader) full() bool {
	return len(r.doc.Entries) >= 4*maxEntries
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
		if r.readContent(token) {
			continue
		}
		switch t := token.(type) {
		case xml.StartElement:
			if !isInline(t.Name.Local) {
				text = text[:0]
				r.start(t)
			}
		case xml.CharData:
			text = append(text, t[:min(len(t), max(0, 16<<10-len(text)))]...)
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

// readContent takes the token if it lies inside an entry's content.
func (r *xmlReader) readContent(token xml.Token) bool {
	if r.content == nil {
		return false
	}
	end, isEnd := token.(xml.EndElement)
	if !isEnd || end.Name != r.content.element && !r.isEntry(end.Name.Local) {
		r.content.add(token)
		return true
	}
	r.entry.content = cmp.Or(r.entry.content, r.content.html())
	r.content = nil
	return false
}

func (r *xmlReader) start(element xml.StartElement) {
	switch name := element.Name.Local; {
	case r.isEntry(name):
		r.closeEntry()
		r.entry = &xmlEntry{isAtom: name == "entry", base: baseOf(element, r.base), fields: map[string]field{}}
	case r.doc.Kind != Feed && r.entry != nil:
		r.entry.depth++ // a sitemap's link elements name translations
	case r.entry != nil:
		r.entry.start(element)
		r.innerBase = baseOf(element, r.entry.base)
		r.content = newContentReader(element, r.entry.isAtom)
	case name == "feed" || name == "rss" || name == "RDF" || name == "channel":
		r.base = baseOf(element, r.base)
	case name == "author":
		r.inAuthor = true
	case name == "link" && slices.Contains([]string{"next", "prev-archive"}, attribute(element, "rel")):
		r.doc.Next = resolve(baseOf(element, r.base), attribute(element, "href"))
	}
}

func (r *xmlReader) end(name xml.Name, text string) {
	switch {
	case r.isEntry(name.Local):
		r.closeEntry()
	case r.entry != nil:
		r.entry.end(name, text, r.innerBase)
	case name.Local == "title" && !isMedia(name):
		r.doc.Title = cmp.Or(r.doc.Title, plainText(text))
	case name.Local == "name" && r.inAuthor:
		r.author = cmp.Or(r.author, plainText(text))
	case name.Local == "author":
		r.inAuthor = false
	}
}

// closeEntry drops content that is still open, since that is not the full text.
func (r *xmlReader) closeEntry() {
	if r.entry == nil {
		return
	}
	entry := r.entry.entry()
	if len(entry.Authors) == 0 {
		entry.Authors = withName(nil, r.author)
	}
	r.doc.Entries = append(r.doc.Entries, entry)
	r.entry, r.content = nil, nil
}
