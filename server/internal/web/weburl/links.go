package weburl

import "strings"

// maxHrefBytes is far more than servers accept. Parsing a longer link could take minutes.
const maxHrefBytes = 32 << 10

// LinkResolver resolves the links of one page.
type LinkResolver struct {
	base, self URL
}

// NewLinkResolver takes a page's URL and the href of its base element, which may be empty.
func NewLinkResolver(page URL, baseHref string) LinkResolver {
	r := LinkResolver{base: page, self: page.Normalize()}
	if len(baseHref) <= maxHrefBytes {
		if named, err := page.Resolve(baseHref); err == nil {
			r.base = named
		}
	}
	return r
}

// Target gives a link's normalised URL. It reports false if the link leads to no web page, or to the page it is on.
func (r LinkResolver) Target(href string) (URL, bool) {
	if strings.HasPrefix(href, "#") || len(href) > maxHrefBytes {
		return URL{}, false
	}
	url, err := r.base.Resolve(href)
	if err != nil {
		return URL{}, false
	}
	url = url.Normalize()
	return url, url != r.self
}
