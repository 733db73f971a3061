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
	// names are those of Atom's authors and Dublin Core's creators.
	names, categories []string
	// depth counts the open elements inside the entry.
	depth    int
	inSource bool
	inAuthor bool
	// isRecording is true once an element has named a file of sound or film.
	isRecording bool
}

// field is the value of an element. If several have the same name, the first with the lowest rank is used.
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
	kind := attribute(element, "type")
	e.isRecording = e.isRecording || strings.HasPrefix(kind, "audio/") || strings.HasPrefix(kind, "video/")
	switch element.Name.Local {
	case "source": // the feed that the entry was copied from
		e.inSource = true
	case "author":
		e.inAuthor = true
	case "category":
		e.addCategory(cmp.Or(attribute(element, "label"), attribute(element, "term")))
	case "enclosure":
		e.set("@enclosure", resolve(baseOf(element, e.base), attribute(element, "url")), element.Name)
	case "link":
		rel := attribute(element, "rel")
		if rel == "enclosure" {
			e.set("@enclosure", resolve(baseOf(element, e.base), attribute(element, "href")), element.Name)
		}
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
	case name.Space == "media" && key == "description":
		e.set("@media", text, name)
	case isMedia(name), key == "name" && !e.inAuthor, e.inSource:
	case key == "name", key == "creator":
		e.names = withName(e.names, authorName(text))
	case key == "category", key == "subject":
		e.addCategory(text)
	case key == "link":
		e.set(key, resolve(base, text), name)
	default:
		e.set(key, text, name)
	}
	e.depth--
	e.inSource = e.inSource && key != "source"
	e.inAuthor = e.inAuthor && key != "author"
}

// addCategory leaves out the URLs by which some feeds name the type of their entries.
func (e *xmlEntry) addCategory(category string) {
	if !e.inSource && idAsURL(category) == "" {
		e.categories = withName(e.categories, plainText(category))
	}
}

func (e *xmlEntry) entry() Entry {
	f := func(key string) string { return e.fields[key].value }
	updated := parseDate(f("updated"), f("modified"), f("lastmod"))
	published := parseDate(f("publication_date"), f("pubdate"), f("published"), f("issued"), f("date"), f("created"))
	id := cmp.Or(idAsURL(f("guid")), idAsURL(f("id")))
	authors := e.names
	if len(authors) == 0 {
		authors = withName(nil, authorName(f("author")))
	}
	return Entry{
		URL:         cmp.Or(f("loc"), f("origlink"), f("link"), f("@page"), id, f("@file")),
		Title:       plainText(f("title")),
		ID:          cmp.Or(f("guid"), f("id")),
		Enclosure:   f("@enclosure"),
		IsRecording: e.isRecording || f("@media") != "" && cmp.Or(f("description"), f("summary")) == "",
		Authors:     authors,
		Categories:  e.categories,
		Description: asHTML(cmp.Or(f("description"), f("summary"), f("@media"))),
		Summary:     plainText(cmp.Or(f("description"), f("summary"), f("@media"), f("keywords"))),
		Content:     e.content,
		Date:        cmp.Or(published, updated),
		Updated:     updated,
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
