// Package metadata reads what a page declares for machines: meta tags, JSON-LD, microdata and the names of its site.
package metadata

import (
	"cmp"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// maxValues bounds what is read of one property, since many may refer to one huge object.
const maxValues = 50

// Metadata is what a page says about itself for machines.
type Metadata struct {
	doc        *outline.Outline
	learntName string
	// Tags holds the contents of meta elements by their name, property or itemprop, in lower case.
	Tags map[string][]string
	// Article and WebPage are the JSON-LD objects that describe the page. Either may be nil.
	Article, WebPage Object
	// Work is any other dated object at the top of the JSON-LD, such as a recipe. It may be nil.
	Work Object
	byID map[string]Object
	// types are those of all the outermost JSON-LD objects.
	types Types
	// Locale is the declared language and region, such as "en-gb".
	Locale string
	Site   Site
}

// Read reads the metadata of an outline. learntName is what the crawl knows the site to be called, or "".
func Read(o *outline.Outline, learntName string) *Metadata {
	m := &Metadata{doc: o, learntName: learntName, Tags: make(map[string][]string, len(o.Metas)),
		byID: map[string]Object{}}
	for _, n := range o.Metas {
		content, last := outline.Attr(n, "content"), ""
		for _, a := range n.Attr {
			isName := a.Key == "name" || a.Key == "property" || a.Key == "itemprop" || a.Key == "http-equiv"
			if isName && content != "" && a.Val != last {
				key, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(a.Val)), " ") // an itemprop may list several
				m.Tags[key], last = append(m.Tags[key], content), a.Val
			}
		}
	}
	budget := MaxJSONCost
	for _, script := range o.JSONLD {
		cost := JSONCost(script)
		if cost > budget {
			continue
		}
		budget -= cost
		value := decodeJSON(script)
		m.collect(value)
		m.types |= typesOf(value)
	}
	m.Site, m.Locale = m.readSite(), m.readLocale()
	return m
}

func (m *Metadata) collect(value any) {
	for _, item := range ListOf(value) {
		o, ok := item.(Object)
		if !ok {
			continue
		}
		if id, ok := o["@id"].(string); ok && len(o) > len(m.byID[id]) {
			m.byID[id] = o
		}
		isBetter := m.Article == nil || m.Article["datePublished"] == nil && o["datePublished"] != nil
		switch kind := strings.Join(StringsIn(o["@type"]), " "); {
		case isBetter && textutil.ContainsAny(kind, "Article", "Posting", "Report", "Review"):
			m.Article = o
		case strings.Contains(kind, "Page") && m.WebPage == nil:
			m.WebPage = o
		case m.Work == nil && o["datePublished"] != nil &&
			!textutil.ContainsAny(kind, "Image", "Comment", "WebSite", "Book", "Movie"):
			m.Work = o
		}
		m.collect(o["@graph"])
		m.collect(o["mainEntity"])
	}
}

// Values gives the texts of a JSON-LD property. Of an object, or of a reference to one, it takes the given field.
func (m *Metadata) Values(of Object, property, field string) (all []string) {
	items := ListOf(of[property])
	for _, item := range items[:min(len(items), maxValues)] {
		if o, ok := item.(Object); ok {
			if id, _ := o["@id"].(string); o[field] == nil && m.byID[id] != nil {
				o = m.byID[id]
			}
			item = o[field]
		}
		for _, s := range StringsIn(item) {
			s = textutil.Tidy(textutil.Clip(s, textutil.MaxValue))
			if s != "" && len(all) < maxValues {
				all = append(all, s)
			}
		}
	}
	return all
}

// Value gives the first of Values, or "".
func (m *Metadata) Value(of Object, property, field string) string {
	return cmp.Or(m.Values(of, property, field)...)
}

// Tag gives the first of the named meta elements that has a value.
func (m *Metadata) Tag(names ...string) string {
	for _, name := range names {
		for _, content := range m.Tags[name] {
			content = textutil.Tidy(textutil.Clip(content, textutil.MaxValue))
			if content != "" {
				return content
			}
		}
	}
	return ""
}

// SiteName gives the name that the page declares for its site, or else the learnt one.
func (m *Metadata) SiteName() string {
	return cmp.Or(
		m.Tag("og:site_name"),
		m.Value(m.Article, "publisher", "name"),
		m.Value(m.WebPage, "isPartOf", "name"),
		m.Tag("application-name"),
		m.learntName,
	)
}

// ClaimsArticle is true if the page says that it is one. Many sites say so of every page.
func (m *Metadata) ClaimsArticle() bool {
	return m.Article != nil || m.Tag("article:published_time") != ""
}

// readLocale gives the language and region that the page declares.
func (m *Metadata) readLocale() string {
	declared := strings.TrimSpace(textutil.Clip(m.doc.Lang, textutil.MaxLabel))
	other := m.Tag("og:locale", "content-language", "dc.language", "language")
	if len(declared) == 2 && strings.HasPrefix(other, declared) {
		declared = other
	}
	locale := cmp.Or(declared, other, m.Value(m.Article, "inLanguage", "alternateName"))
	return strings.ToLower(strings.ReplaceAll(locale, "_", "-"))
}

// IsPaid is true if the page declares that its story is for subscribers.
func (m *Metadata) IsPaid() bool {
	isLocked := func(item any) bool {
		o, _ := item.(Object)
		free := o["isAccessibleForFree"]
		word, _ := free.(string)
		return free == false || strings.EqualFold(word, "false")
	}
	return isLocked(m.Article) || isLocked(m.WebPage) || slices.ContainsFunc(ListOf(m.Article["hasPart"]), isLocked) ||
		m.Tag("article:content_tier") == "locked" || strings.EqualFold(m.Tag("isaccessibleforfree"), "false")
}

// IsLive is true if the page declares that it is a live blog.
func (m *Metadata) IsLive() bool {
	const name = "LiveBlogPosting"
	return slices.Contains(StringsIn(m.Article["@type"]), name) || slices.Contains(m.doc.ItemTypes, name)
}
