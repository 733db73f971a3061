package settings

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// ParseURL reads a URL that a client sent.
func ParseURL(field, raw string) (weburl.URL, error) {
	if len(raw) > maxURLBytes {
		return weburl.URL{}, Invalid(field, "a URL is longer than %d bytes", maxURLBytes)
	}
	url, err := weburl.ParseSeed(raw)
	return url, Check(err == nil, field, "%.200q: %v; write it like https://example.com/news", raw, err)
}

// NormalizeSeeds checks seeds, and puts them in their normal form.
func NormalizeSeeds(seeds []string) error {
	if len(seeds) > maxSeeds {
		return Invalid("seeds", "takes up to %d URLs", maxSeeds)
	}
	for i, raw := range seeds {
		url, err := ParseURL("seeds", raw)
		if err != nil {
			return err
		}
		seeds[i] = url.Normalize().String()
	}
	return nil
}

// ParseDomain reads a domain, which may also be given as "*.domain" or as a URL.
func ParseDomain(field, raw string) (weburl.URL, error) {
	text := strings.TrimLeft(strings.TrimSpace(raw), "*.")
	if !strings.Contains(text, "://") {
		text = "https://" + text + "/"
	}
	if len(text) <= maxItemBytes {
		if url, err := weburl.Parse(text); err == nil {
			return url, nil
		}
	}
	return weburl.URL{}, Invalid(field, "%.200q is not a domain; write it like example.com", raw)
}

func normalizeBlocked(domains []string) error {
	if len(domains) > maxBlocked {
		return Invalid("blocked_domains", "takes up to %d domains", maxBlocked)
	}
	for i, raw := range domains {
		url, err := ParseDomain("blocked_domains", raw)
		if err != nil {
			return err
		}
		domains[i] = url.Hostname()
	}
	return nil
}

// normalizeSites checks the site rules. It drops the fields that only the coordinator may set, and then any empty rule.
func normalizeSites(s *furrowv1.CrawlSettings) error {
	if len(s.GetSites()) > maxSiteRules {
		return Invalid("sites", "takes up to %d rules", maxSiteRules)
	}
	for _, rule := range s.GetSites() {
		url, err := ParseDomain("sites.domain", rule.GetDomain())
		err = cmp.Or(err, CheckDuration("sites.delay", rule.GetDelay(), 0),
			checkPatterns("sites.include", rule.GetInclude()), checkPatterns("sites.exclude", rule.GetExclude()),
			checkRender("sites.render", rule.GetRender()), checkHeaders(rule.GetHeaders()),
			checkCookies(url, rule.GetCookies()))
		if err != nil {
			return err
		}
		rule.Domain, rule.Withheld = url.Hostname(), nil
	}
	s.Sites = slices.DeleteFunc(s.GetSites(), isEmpty)
	return nil
}

// checkHeaders and checkCookies quote nothing, since anything there may be a secret.
func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		reserved := []string{"host", "connection", "content-length", "transfer-encoding", "proxy-authorization"}
		isValid := httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
		if !isValid || len(value) > maxURLBytes || slices.Contains(reserved, strings.ToLower(name)) {
			return Invalid("sites.headers",
				"each must be one line with a name such as Authorization, and none that the connection itself needs")
		}
	}
	return Check(len(headers) <= maxHeaders, "sites.headers", "takes up to %d fields", maxHeaders)
}

func checkCookies(site weburl.URL, cookies []*furrowv1.Cookie) error {
	for _, c := range cookies {
		host, err := ParseDomain("", c.GetDomain())
		if err != nil || !slices.Contains(slices.Collect(host.Domains), site.Hostname()) || c.GetName() == "" {
			return Invalid("sites.cookies", "each needs a name, and a domain within %s", site.Hostname())
		}
		c.Domain = host.Host
	}
	return Check(len(cookies) <= maxListItems, "sites.cookies", "takes up to %d", maxListItems)
}

func checkSearch(template string) error {
	if template == "" {
		return nil
	}
	_, err := ParseURL("seed_search", strings.ReplaceAll(template, QueryPlaceholder, "x"))
	return cmp.Or(err, Check(strings.Contains(template, QueryPlaceholder), "seed_search",
		"must hold %[1]s, as in https://search.example/search?format=json&q=%[1]s", QueryPlaceholder))
}
