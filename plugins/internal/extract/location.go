package extract

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	// dateArchive matches a path that ends in a year, a month or a day.
	dateArchive = regexp.MustCompile(`^(?:/\pL+)?/(?:19|20)\d\d(?:/\d\d?){0,2}(?:/page/\d+)?$`)
	datedPath   = regexp.MustCompile(`/(?:19|20)\d\d[/-](?:\d\d?|[a-z]{3,9})[/-].*\pL`)
)

// location is a URL without what differs between the URLs of one page.
type location struct {
	// host has no prefix such as "www.".
	host string
	// path is in lower case, and ends in neither a slash nor an index file.
	path  string
	query url.Values
}

// locate resolves a reference against the page. It fails for anything but a web address.
func (p *page) locate(ref string) (location, bool) {
	u, err := url.Parse(p.absolute(ref))
	if err != nil || u.Host == "" {
		return location{}, false
	}
	l := location{host: strings.ToLower(u.Hostname()), path: strings.ToLower(u.Path), query: u.Query()}
	for _, prefix := range []string{"www.", "m.", "amp."} {
		l.host = strings.TrimPrefix(l.host, prefix)
	}
	for _, suffix := range []string{"/index.html", "/index.htm", "/index.php", "/"} {
		l.path = strings.TrimSuffix(l.path, suffix)
	}
	for name := range l.query {
		if strings.HasPrefix(name, "utm_") || strings.HasSuffix(name, "clid") || name == "srsltid" || name == "ref" {
			delete(l.query, name)
		}
	}
	return l, true
}

// covers is true if the other is this location, perhaps with more parameters.
func (l location) covers(other location) bool {
	for name := range l.query {
		if l.query.Get(name) != other.query.Get(name) {
			return false
		}
	}
	return l.host == other.host && l.path == other.path && (l.path != "" || len(l.query) > 0 || len(other.query) == 0)
}

// isOwn is true of the page's URL, of its canonical URL, and of the story of which it is a copy or a later page.
func (p *page) isOwn(target location) bool {
	if target.covers(p.location) {
		return true
	}
	if rest, found := strings.CutPrefix(p.location.path, target.path+"/"); found && target.path != "" {
		if rest == "amp" || rest == "print" || isNumber(rest) || strings.HasPrefix(rest, "comment-page-") {
			return true
		}
	}
	canonical, ok := p.locate(p.canonical)
	return ok && target.covers(canonical)
}

func (l location) segments() []string {
	return strings.Split(strings.TrimPrefix(l.path, "/"), "/")
}

// hasFolder is true if any segment of the path but the last has one of the names.
func (l location) hasFolder(names ...string) bool {
	segments := l.segments()
	return slices.ContainsFunc(segments[:len(segments)-1], func(s string) bool { return slices.Contains(names, s) })
}

func (l location) isFrontPage() bool {
	return l.host != "" && l.path == "" && len(l.query) == 0
}

// isArchive is true of the usual URLs of the posts of one tag, author or month, and of a listing's later pages.
func (l location) isArchive() bool {
	segments := l.segments()
	if n := len(segments); n >= 2 {
		switch segments[n-2] {
		case "tag", "tags", "category", "categories", "author", "authors", "label":
			return l.slugWords() < leastSlugWords
		case "page":
			return isNumber(segments[n-1]) && l.slugWords() < leastSlugWords
		}
	}
	if l.path == "" {
		return slices.ContainsFunc([]string{"cat", "tag", "author", "paged", "s"}, l.query.Has)
	}
	return dateArchive.MatchString(l.path)
}

// leastSlugWords is the fewest words of a path segment that is made from a headline, and not from a name.
const leastSlugWords = 4

// slugWords counts the words of the wordiest segment of the path.
func (l location) slugWords() (most int) {
	for _, segment := range l.segments() {
		most = max(most, 1+strings.Count(segment, "-")+strings.Count(segment, "_"))
	}
	return most
}

// isPermalink is true of a path that files one piece under a date, or in a folder for posts.
func (l location) isPermalink() bool {
	inFolder := l.hasFolder("blog", "blogs", "news", "article", "articles", "post", "posts", "story", "stories")
	return !l.isArchive() && (inFolder && l.slugWords() > 2 || datedPath.MatchString(l.path))
}

func (l location) isInShop() bool {
	return l.hasFolder("product", "products", "shop", "store", "collection", "collections",
		"produkt", "produit", "producto")
}

func (l location) isInForum() bool {
	return hasAnyPrefix(l.host, "forum.", "forums.") || containsAny(l.path, "/viewtopic.", "/showthread.") ||
		l.hasFolder("forum", "forums", "thread", "threads", "boards") ||
		l.hasFolder("discussion", "discussions", "questions", "comments")
}

func (l location) isAboutTheFirm() bool {
	names := []string{
		"about", "about-us", "contact", "services", "service", "solutions", "pricing", "features", "careers",
	}
	return slices.ContainsFunc(l.segments(), func(s string) bool { return slices.Contains(names, s) })
}

func isNumber(s string) bool {
	return s != "" && strings.Trim(s, "0123456789") == ""
}
