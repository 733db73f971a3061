package extract

import (
	"cmp"
	"strings"
)

const (
	// maxValues and maxValueBytes bound what is read of one property, since many may refer to one huge object.
	maxValues     = 50
	maxValueBytes = 4096
)

// metadata is what a page says about itself for machines.
type metadata struct {
	// tags holds the contents of meta elements by their name, property or itemprop, in lower case.
	tags map[string][]string
	// article and webPage are the JSON-LD objects that describe the page. Either may be nil.
	article, webPage object
	// work is any other dated object at the top of the JSON-LD, such as a recipe. It may be nil.
	work object
	byID map[string]object
	// types are those of all the outermost JSON-LD objects.
	types pageTypes
}

func readMetadata(o *outline) *metadata {
	m := &metadata{tags: make(map[string][]string, len(o.metas)), byID: map[string]object{}}
	for _, n := range o.metas {
		content, last := attr(n, "content"), ""
		for _, a := range n.Attr {
			isName := a.Key == "name" || a.Key == "property" || a.Key == "itemprop" || a.Key == "http-equiv"
			if isName && content != "" && a.Val != last {
				key, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(a.Val)), " ") // an itemprop may list several
				m.tags[key], last = append(m.tags[key], content), a.Val
			}
		}
	}
	for _, script := range o.jsonLD {
		value := decodeJSON(script)
		m.collect(value)
		m.types |= typesOf(value)
	}
	return m
}

func (m *metadata) collect(value any) {
	for _, item := range listOf(value) {
		o, ok := item.(object)
		if !ok {
			continue
		}
		if id, ok := o["@id"].(string); ok && len(o) > len(m.byID[id]) {
			m.byID[id] = o
		}
		isBetter := m.article == nil || m.article["datePublished"] == nil && o["datePublished"] != nil
		switch kind := strings.Join(stringsIn(o["@type"]), " "); {
		case isBetter && containsAny(kind, "Article", "Posting", "Report", "Review"):
			m.article = o
		case strings.Contains(kind, "Page") && m.webPage == nil:
			m.webPage = o
		case m.work == nil && o["datePublished"] != nil &&
			!containsAny(kind, "Image", "Comment", "WebSite", "Book", "Movie"):
			m.work = o
		}
		m.collect(o["@graph"])
		m.collect(o["mainEntity"])
	}
}

// values gives the texts of a JSON-LD property. Of an object, or of a reference to one, it takes the given field.
func (m *metadata) values(of object, property, field string) (all []string) {
	items := listOf(of[property])
	for _, item := range items[:min(len(items), maxValues)] {
		if o, ok := item.(object); ok {
			if id, _ := o["@id"].(string); o[field] == nil && m.byID[id] != nil {
				o = m.byID[id]
			}
			item = o[field]
		}
		for _, s := range stringsIn(item) {
			s = tidy(clip(s, maxValueBytes))
			if s != "" && len(all) < maxValues {
				all = append(all, s)
			}
		}
	}
	return all
}

func (m *metadata) value(of object, property, field string) string {
	return cmp.Or(m.values(of, property, field)...)
}

// tag gives the first of the named meta elements that has a value.
func (m *metadata) tag(names ...string) string {
	for _, name := range names {
		for _, content := range m.tags[name] {
			content = tidy(clip(content, maxValueBytes))
			if content != "" {
				return content
			}
		}
	}
	return ""
}

func (m *metadata) siteName() string {
	return cmp.Or(
		m.tag("og:site_name"),
		m.value(m.article, "publisher", "name"),
		m.value(m.webPage, "isPartOf", "name"),
		m.tag("application-name"),
	)
}

// claimsArticle is true if the page says that it is one. Many sites say so of every page.
func (m *metadata) claimsArticle() bool {
	return m.article != nil || m.tag("article:published_time") != ""
}
