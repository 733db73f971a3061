package job

import (
	"cmp"
	"iter"
	"maps"
	"net/http"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Settings is a crawl's settings, with their defaults, arranged for look-up. It never changes, so jobs can share it.
type Settings struct {
	*furrowv1.CrawlSettings
	blocked map[string]bool
	sites   map[string]*furrowv1.SiteRule
	// plain holds the sites that have an http seed.
	plain map[string]bool
}

// NewSettings takes settings that have been validated.
func NewSettings(settings *furrowv1.CrawlSettings) *Settings {
	s := &Settings{
		CrawlSettings: settings,
		blocked:       map[string]bool{},
		sites:         map[string]*furrowv1.SiteRule{},
		plain:         map[string]bool{},
	}
	for _, domain := range settings.GetBlockedDomains() {
		s.blocked[domain] = true
	}
	for _, rule := range settings.GetSites() {
		s.sites[rule.GetDomain()] = rule
	}
	for _, seed := range settings.GetSeeds() {
		if url, err := weburl.Parse(seed); err == nil && url.Scheme == "http" && len(s.sites) > 0 {
			s.plain[url.Site()] = true
		}
	}
	return s
}

// Blocks reports whether a URL is on a blocked domain.
func (s *Settings) Blocks(url weburl.URL) bool {
	if len(s.blocked) > 0 {
		for domain := range url.Domains {
			if s.blocked[domain] {
				return true
			}
		}
	}
	return false
}

// rules yields the rules that cover a URL, the most specific first.
func (s *Settings) rules(url weburl.URL) iter.Seq[*furrowv1.SiteRule] {
	return func(yield func(*furrowv1.SiteRule) bool) {
		for domain := range url.Domains {
			if rule := s.sites[domain]; rule != nil && !yield(rule) {
				return
			}
		}
	}
}

// RenderOf is the setting for a URL.
func (s *Settings) RenderOf(url weburl.URL) furrowv1.Render {
	for rule := range s.rules(url) {
		if rule.GetRender() != furrowv1.Render_RENDER_UNSPECIFIED {
			return rule.GetRender()
		}
	}
	return s.GetRender()
}

// MayRender reports whether a crawl with these settings needs a browser.
func MayRender(settings *furrowv1.CrawlSettings) bool {
	renders := func(rule *furrowv1.SiteRule) bool { return rule.GetRender() > furrowv1.Render_RENDER_NEVER }
	return settings.GetRender() > furrowv1.Render_RENDER_NEVER || slices.ContainsFunc(settings.GetSites(), renders)
}

// WithAccount adds the user's header fields for a URL. One link to http must not send a token in the clear.
func (s *Settings) WithAccount(url weburl.URL, header http.Header) http.Header {
	if len(s.sites) == 0 || url.Scheme == "http" && !s.plain[url.Site()] {
		return header
	}
	all := http.Header{}
	maps.Copy(all, header)
	for _, rule := range slices.Backward(slices.Collect(s.rules(url))) { // the most specific has the last word
		for name, value := range rule.GetHeaders() {
			all.Set(name, value)
		}
	}
	return all
}

// AccountCookies yields the user's cookies for a URL's site, each with the URL that would have set it.
func (s *Settings) AccountCookies(url weburl.URL) iter.Seq2[weburl.URL, *http.Cookie] {
	return func(yield func(weburl.URL, *http.Cookie) bool) {
		for _, rule := range s.GetSites() {
			for _, c := range rule.GetCookies() {
				setter := weburl.URL{Scheme: "https", Host: c.GetDomain(), Path: "/"}
				cookie := &http.Cookie{
					Name: c.GetName(), Value: c.GetValue(), Path: cmp.Or(c.GetPath(), "/"),
					Secure: c.GetSecure(), HttpOnly: c.GetHttpOnly(),
				}
				if c.GetIncludeSubdomains() {
					cookie.Domain = c.GetDomain()
				}
				if c.GetExpiresAt() != nil {
					cookie.Expires = c.GetExpiresAt().AsTime()
				}
				if setter.Site() == url.Site() && !yield(setter, cookie) {
					return
				}
			}
		}
	}
}

// HasAccount reports whether the user has given cookies or header fields for a URL's site.
func (s *Settings) HasAccount(url weburl.URL) bool {
	for range s.AccountCookies(url) {
		return true
	}
	return len(s.WithAccount(url, nil)) > 0
}
