package siteprofile

import (
	"bytes"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// LeastPosts is how many posts must have been read before a site counts as known.
	LeastPosts = 5
	// The oldest patterns and templates give way to new ones, which is how a redesign is learnt.
	maxPatterns  = 64
	maxTemplates = 12
	// Two pages have the same template if they share this part of their tag paths. A post's own markup changes few of
	// them, while two templates of one site share its header and footer, which may be three quarters.
	sameTemplate = 0.87
	// A top-level page with fewer words in its name, such as /about, gets a different pattern from /oats-are-up.
	leastSlugWords = 3
)

// IsKnown is true once enough posts have been read to say that a page is unlike them.
func (p *Profile) IsKnown() bool { return p.Posts >= LeastPosts }

// LearnPost takes in a post, and reports whether the profile has changed.
func (p *Profile) LearnPost(post weburl.URL, layout []byte) (changed bool) {
	if !p.IsKnown() {
		p.Posts++
		changed = true
	}
	if !p.HasPattern(post) {
		p.Patterns = withLatest(p.Patterns, patternOf(post), maxPatterns)
		changed = true
	}
	if len(layout) > 0 && !HasTemplate(p.Templates, layout) {
		p.Templates = withLatest(p.Templates, layout, maxTemplates)
		changed = true
	}
	return changed
}

// Resembles reports whether a page has the URL pattern or the template of a known post.
// Either will do, so that neither a new section nor a redesign loses a post.
func (p *Profile) Resembles(page weburl.URL, layout []byte) bool {
	return p.HasPattern(page) || HasTemplate(p.Templates, layout)
}

// HasPattern reports whether a URL looks like that of a known post.
func (p *Profile) HasPattern(page weburl.URL) bool {
	return len(p.Patterns) > 0 && slices.Contains(p.Patterns, patternOf(page))
}

// HintsFor gives what helps in reading the page at a URL.
func (p *Profile) HintsFor(page weburl.URL) Hints {
	hints := Hints{Name: p.Name, Boilerplate: p.Boilerplate}
	if p.IsKnown() && p.HasPattern(page) {
		hints.Templates = p.Templates
	}
	return hints
}

// patternOf is a URL with "*" for its last segment, "#" for any other that has a digit, and only the names of its
// parameters: /2026/03/oats.html?page=2 gives /#/#/*.html?page.
func patternOf(page weburl.URL) string {
	plain, err := url.PathUnescape(page.Path)
	if err != nil {
		plain = page.Path
	}
	segments := strings.Split(strings.Trim(strings.TrimSuffix(plain, "index.html"), "/"), "/")
	last := len(segments) - 1
	for i, segment := range segments[:last] {
		if strings.ContainsAny(segment, "0123456789") {
			segments[i] = "#"
		}
	}
	segments[last] = namePattern(segments[last], last == 0)
	pattern := "/" + strings.Join(segments, "/")
	if query, _ := url.ParseQuery(strings.TrimPrefix(page.Query, "?")); len(query) > 0 {
		pattern += "?" + strings.Join(slices.Sorted(maps.Keys(query)), "&")
	}
	return strings.ToValidUTF8(pattern, "?")
}

func namePattern(name string, isAtTop bool) string {
	extension := path.Ext(name)
	if len(extension) > len(".shtml") || strings.ContainsAny(extension, "0123456789") { // a dot in a slug
		extension = ""
	}
	words := 1 + strings.Count(name, "-") + strings.Count(name, "_")
	if isAtTop && words >= leastSlugWords {
		return "*-*-*" + extension
	}
	return "*" + extension
}

// HasTemplate reports whether a layout is nearly the same as one of some others.
// A layout is a sorted sample of the hashes of a page's tag paths, in two bytes each.
func HasTemplate(templates [][]byte, layout []byte) bool {
	isSame := func(template []byte) bool { return similarity(template, layout) >= sameTemplate }
	return slices.ContainsFunc(templates, isSame)
}

// similarity is the Jaccard index of two layouts.
func similarity(a, b []byte) float64 {
	shared, all := 0, (len(a)+len(b))/2
	for len(a) >= 2 && len(b) >= 2 {
		order := bytes.Compare(a[:2], b[:2])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			a = a[2:]
		}
		if order >= 0 {
			b = b[2:]
		}
	}
	return float64(shared) / float64(max(all-shared, 1))
}
