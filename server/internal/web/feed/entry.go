package feed

import (
	"cmp"
	"encoding/xml"
	"net/url"
	"regexp"
	"strings"
)

const (
	maxFields    = 64
	maxBaseBytes = 2048
)

// xmlEntry gathers the elements of one item, entry or sitemap URL.
type xmlEntry struct {
	isAtom  bool
	base    string
	content string
	fields  map[string]field
	// depth counts the open elements inside the entry.
	depth    int
	inSource bool
	inAuthor bool
}

// field is the value of an element. Of several with one name, the first of the lowest rank is the entry's own.
type field struct {
	value string
	rank  int
}

func (e *xmlEntry) set(key, value string, element xml.Name) {
	rank := 2 * e.depth
	if element.Space != "" {
		rank++
	}
	old, exists := e.fields[key]
	if value != "" && !e.inSource && (exists && rank < old.rank || !exists && len(e.fields) < maxFields) {
		e.fields[key] = field{value, rank}
	}
}

func (e *xmlEntry) start(element xml.StartElement) {
	e.depth++
	switch element.Name.Local {
	case "source": // the feed that the entry was copied from
		e.inSource = true
	case "author":
		e.inAuthor = true
	case "link":
		rel, kind := attribute(element, "rel"), attribute(element, "type")
		if rel != "" && rel != "alternate" {
			return
		}
		key := "@page"
		if kind != "" && !strings.Contains(kind, "html") {
			key = "@file"
		}
		e.set(key, resolve(baseOf(element, e.base), attribute(element, "href")), element.Name)
	}
}

// end takes the text of an element, and the base that held inside it.
func (e *xmlEntry) end(name xml.Name, text, base string) {
	key := strings.ToLower(name.Local)
	switch {
	case isMedia(name), key == "name" && !e.inAuthor:
	case key == "link":
		e.set(key, resolve(base, text), name)
	default:
		e.set(key, text, name)
	}
	e.depth--
	e.inSource = e.inSource && key != "source"
	e.inAuthor = e.inAuthor && key != "author"
}

func (e *xmlEntry) entry() Entry {
	f := func(key string) string { return e.fields[key].value }
	updated := parseDate(f("updated"), f("modified"), f("lastmod"))
	published := parseDate(f("publication_date"), f("pubdate"), f("published"), f("issued"), f("date"), f("created"))
	id := cmp.Or(idAsURL(f("guid")), idAsURL(f("id")))
	return Entry{
		URL:     cmp.Or(f("loc"), f("origlink"), f("link"), f("@page"), id, f("@file")),
		Title:   plainText(f("title")),
		Author:  authorName(cmp.Or(f("name"), f("creator"), f("author"))),
		Summary: plainText(cmp.Or(f("description"), f("summary"), f("keywords"))),
		Content: e.content,
		Date:    cmp.Or(published, updated),
		Updated: updated,
	}
}

// isMedia is true of the extensions that have a loc, a title and a description of their own.
func isMedia(name xml.Name) bool {
	return name.Space == "image" || name.Space == "video" || name.Space == "media"
}

var mailbox = regexp.MustCompile(`^\S+@\S+(?:\s+\((.*)\))?$`)

// authorName drops the address from RSS's "ann@farm.test (Ann Lee)".
func authorName(author string) string {
	return mailbox.ReplaceAllString(plainText(author), "$1")
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return strings.TrimSpace(attr.Value)
		}
	}
	return ""
}

// baseOf applies an element's xml:base to the base around it.
func baseOf(element xml.StartElement, outer string) string {
	base := resolve(outer, attribute(element, "base"))
	if base == "" || len(base) > maxBaseBytes {
		return outer
	}
	return base
}

// resolve applies a base to a reference. The base may itself be relative to the document's URL.
func resolve(base, ref string) string {
	if base == "" || ref == "" {
		return ref
	}
	from, baseErr := url.Parse(base)
	to, refErr := url.Parse(ref)
	switch {
	case baseErr != nil || refErr != nil || to.IsAbs():
		return ref
	case from.IsAbs() || base[0] == '/' || ref[0] == '/':
		return from.ResolveReference(to).String()
	case to.Path == "":
		return from.EscapedPath() + ref
	}
	// net/url would put a slash before a relative base.
	path := from.EscapedPath()
	return path[:strings.LastIndexByte(path, '/')+1] + ref
}
