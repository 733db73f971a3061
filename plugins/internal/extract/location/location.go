// Package location resolves and compares URLs, and reads what their paths say about a page.
package location

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

var (
	strayPercent = regexp.MustCompile(`%([^[:xdigit:]]|.[^[:xdigit:]]|.?$)`)
	// dateArchive matches a path that ends in a year, a month or a day.
	dateArchive = regexp.MustCompile(`^(?:/\pL+)?/(?:19|20)\d\d(?:/\d\d?){0,2}(?:/page/\d+)?$`)
	datedPath   = regexp.MustCompile(`/(?:19|20)\d\d[/-](?:\d\d?|[a-z]{3,9})[/-].*\pL`)
)

// Location is a URL without what differs between the URLs of one page.
type Location struct {
	// Host has no prefix such as "www.".
	Host string
	// Path is in lower case, and ends in neither a slash nor an index file.
	Path  string
	Query url.Values
}

// Parse reads an absolute URL. It fails if that has no host.
func Parse(absolute string) (Location, bool) {
	u, err := url.Parse(absolute)
	if err != nil || u.Host == "" {
		return Location{}, false
	}
	l := Location{Host: strings.ToLower(u.Hostname()), Path: strings.ToLower(u.Path), Query: u.Query()}
	for _, prefix := range []string{"www.", "m.", "amp."} {
		l.Host = strings.TrimPrefix(l.Host, prefix)
	}
	for _, suffix := range []string{"/index.html", "/index.htm", "/index.php", "/"} {
		l.Path = strings.TrimSuffix(l.Path, suffix)
	}
	for name := range l.Query {
		if strings.HasPrefix(name, "utm_") || strings.HasSuffix(name, "clid") || name == "srsltid" || name == "ref" {
			delete(l.Query, name)
		}
	}
	return l, true
}

// Covers is true if the other is this location, perhaps with more parameters.
func (l Location) Covers(other Location) bool {
	for name := range l.Query {
		if l.Query.Get(name) != other.Query.Get(name) {
			return false
		}
	}
	return l.Host == other.Host && l.Path == other.Path && (l.Path != "" || len(l.Query) > 0 || len(other.Query) == 0)
}

func (l Location) segments() []string {
	return strings.Split(strings.TrimPrefix(l.Path, "/"), "/")
}

// hasFolder is true if any segment of the path but the last has one of the names.
func (l Location) hasFolder(names ...string) bool {
	segments := l.segments()
	return slices.ContainsFunc(segments[:len(segments)-1], func(s string) bool { return slices.Contains(names, s) })
}

// IsFrontPage is true of a site's root.
func (l Location) IsFrontPage() bool {
	return l.Host != "" && l.Path == "" && len(l.Query) == 0
}

// IsArchive is true of the usual URLs of the posts of one tag, author or month, and of a listing's later pages.
func (l Location) IsArchive() bool {
	segments := l.segments()
	if n := len(segments); n >= 2 {
		switch segments[n-2] {
		case "tag", "tags", "category", "categories", "author", "authors", "label":
			return l.SlugWords() < MinSlugWords
		case "page":
			return textutil.IsNumber(segments[n-1]) && l.SlugWords() < MinSlugWords
		}
	}
	if l.Path == "" {
		return slices.ContainsFunc([]string{"cat", "tag", "author", "paged", "s"}, l.Query.Has)
	}
	return dateArchive.MatchString(l.Path)
}

// MinSlugWords is the fewest words of a path segment that is made from a headline. A tag's or a person's name has
// fewer.
const MinSlugWords = 4

// SlugWords counts the words of the wordiest segment of the path.
func (l Location) SlugWords() (most int) {
	for _, segment := range l.segments() {
		most = max(most, 1+strings.Count(segment, "-")+strings.Count(segment, "_"))
	}
	return most
}

// IsPermalink is true of a path that files one piece under a date, or in a folder for posts.
func (l Location) IsPermalink() bool {
	inFolder := l.hasFolder("blog", "blogs", "news", "article", "articles", "post", "posts", "story", "stories")
	return !l.IsArchive() && (inFolder && l.SlugWords() > 2 || datedPath.MatchString(l.Path))
}

// IsInShop is true of the usual URLs of products.
func (l Location) IsInShop() bool {
	return l.hasFolder("product", "products", "shop", "store", "collection", "collections",
		"produkt", "produit", "producto")
}

// IsInForum is true of the usual URLs of a forum's threads.
func (l Location) IsInForum() bool {
	return textutil.HasAnyPrefix(l.Host, "forum.", "forums.") ||
		textutil.ContainsAny(l.Path, "/viewtopic.", "/showthread.") ||
		l.hasFolder("forum", "forums", "thread", "threads", "boards") ||
		l.hasFolder("discussion", "discussions", "questions", "comments")
}

// IsAboutPage is true of the usual URLs at which a company presents itself.
func (l Location) IsAboutPage() bool {
	names := []string{
		"about", "about-us", "contact", "services", "service", "solutions", "pricing", "features", "careers",
	}
	return slices.ContainsFunc(l.segments(), func(s string) bool { return slices.Contains(names, s) })
}

// Resolve makes a reference absolute, by a page's URL and the href of its base element.
// It gives "" for anything but a web URL.
func Resolve(page, baseHref, ref string) string {
	target, err := url.Parse(escapeStrayPercent(ref))
	if ref == "" || err != nil {
		return ""
	}
	if !target.IsAbs() {
		base, err := url.Parse(escapeStrayPercent(page))
		if err != nil {
			return ""
		}
		if declared, err := base.Parse(baseHref); err == nil {
			base = declared
		}
		target = base.ResolveReference(target)
	}
	if target.Scheme != "http" && target.Scheme != "https" {
		return ""
	}
	return target.String()
}

func escapeStrayPercent(ref string) string {
	if ref = strings.TrimSpace(ref); !strings.Contains(ref, "%") {
		return ref
	}
	return strayPercent.ReplaceAllString(ref, "%25$1")
}

// WithoutFragment cuts a link at its "#".
func WithoutFragment(href string) string {
	href, _, _ = strings.Cut(href, "#")
	return href
}
