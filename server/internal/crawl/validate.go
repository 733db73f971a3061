package crawl

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/weburl"
)

// The limits of a request, all well above real use.
const (
	maxNameLength   = 100
	maxSeeds        = 100_000
	maxBlocked      = 1_000_000
	maxListItems    = 1000 // keywords and patterns
	maxItemBytes    = 1000
	maxSiteRules    = 10_000
	maxTopicBytes   = 4 << 20
	maxConcurrency  = 4096
	maxFormRequests = 10_000
	maxHeaders      = 50
	maxURLBytes     = 64 << 10
	// MaxBodyBytes is the highest size limit that a crawl may set.
	MaxBodyBytes = 256 << 20
	century      = 100 * 365 * 24 * time.Hour
)

// validate checks the fields that are set, and returns a copy with addresses and domains in their normal form.
func validate(settings *furrowv1.CrawlSettings) (*furrowv1.CrawlSettings, error) {
	s := proto.CloneOf(cmp.Or(settings, &furrowv1.CrawlSettings{}))
	s.Keywords = slices.DeleteFunc(s.Keywords, func(word string) bool { return strings.TrimSpace(word) == "" })
	if len(s.GetKeywords()) == 0 && len(settings.GetKeywords()) > 0 {
		return nil, Invalid("keywords", "all are blank")
	}
	return s, cmp.Or(
		CheckName("name", s.GetName()),
		checkTopic(s),
		normalizeSeeds(s.GetSeeds()),
		check(furrowv1.Scope_name[int32(s.GetScope())] != "", "scope", "must be SCOPE_SEEDS or SCOPE_WEB"),
		check(furrowv1.Focus_name[int32(s.GetFocus())] != "", "focus", "must be FOCUS_SOFT or FOCUS_HARD"),
		CheckName("strategy", s.GetStrategy()),
		checkSearch(s.GetSeedSearch()),
		inRange("max_pages", s.MaxPages, 0, math.MaxInt64),
		inRange("max_depth", s.MaxDepth, 0, math.MaxInt32),
		inRange("max_articles", s.MaxArticles, 0, math.MaxInt64),
		inRange("max_articles_per_site", s.MaxArticlesPerSite, 0, math.MaxInt64),
		inRange("concurrency", s.Concurrency, 0, maxConcurrency),
		inRange("max_page_bytes", s.MaxPageBytes, 1, MaxBodyBytes),
		inRange("max_sitemap_bytes", s.MaxSitemapBytes, 1, MaxBodyBytes),
		inRange("max_links", s.MaxLinks, 1, 1_000_000),
		inRange("max_url_length", s.MaxUrlLength, 1, maxURLBytes),
		CheckDuration("max_time", s.GetMaxTime(), 0),
		CheckDuration("delay", s.GetDelay(), 0),
		CheckDuration("timeout", s.GetTimeout(), time.Millisecond),
		CheckDuration("min_revisit", s.GetMinRevisit(), time.Millisecond),
		CheckDuration("max_revisit", s.GetMaxRevisit(), time.Millisecond),
		check(furrowv1.Revisit_name[int32(s.GetRevisit())] != "", "revisit", "must be REVISIT_ADAPTIVE or REVISIT_UNIFORM"),
		checkRender("render", s.GetRender()),
		inRange("max_form_requests", s.MaxFormRequests, 1, maxFormRequests),
		CheckDuration("max_sitemap_age", s.GetMaxSitemapAge(), 0),
		CheckTime("since", s.GetSince()),
		check(s.UserAgent == nil || isUserAgent(s.GetUserAgent()), "user_agent", "must be one line of up to 1000 bytes"),
		checkPatterns("include", s.GetInclude()),
		checkPatterns("exclude", s.GetExclude()),
		normalizeBlocked(s.GetBlockedDomains()),
		normalizeSites(s.GetSites()),
	)
}

func check(holds bool, field, format string, args ...any) error {
	if holds {
		return nil
	}
	return Invalid(field, format, args...)
}

// CheckName checks the name of a crawl or a consumer.
func CheckName(field, name string) error {
	sound := utf8.RuneCountInString(name) <= maxNameLength && name == strings.TrimSpace(name) && !strings.ContainsFunc(name, unicode.IsControl)
	return check(sound, field, "must be up to %d characters, with no control characters and no space at either end", maxNameLength)
}

// CheckDuration checks a duration that may be unset.
func CheckDuration(field string, d *durationpb.Duration, least time.Duration) error {
	return check(d == nil || d.IsValid() && d.AsDuration() >= least && d.AsDuration() <= century, field, "must be from %v to 100 years", least)
}

// CheckTime checks a time that may be unset.
func CheckTime(field string, t *timestamppb.Timestamp) error {
	return check(t == nil || t.IsValid(), field, "must be a time in the years 1 to 9999")
}

func inRange[T int32 | int64](field string, value *T, least, most T) error {
	if value != nil && *value < least {
		return Invalid(field, "must be at least %d, not %d", least, *value)
	}
	return check(value == nil || *value <= most, field, "must be at most %d", most)
}

func isUserAgent(text string) bool {
	return strings.TrimSpace(text) != "" && len(text) <= maxItemBytes && httpguts.ValidHeaderFieldValue(text)
}

func checkList(field string, list []string) error {
	tooLong := slices.ContainsFunc(list, func(item string) bool { return len(item) > maxItemBytes })
	return check(len(list) <= maxListItems && !tooLong, field, "takes up to %d entries of up to %d bytes each", maxListItems, maxItemBytes)
}

func checkTopic(s *furrowv1.CrawlSettings) error {
	given := min(len(s.GetTopic()), 1) + min(len(s.GetTopicFile()), 1) + min(len(s.GetKeywords()), 1)
	return cmp.Or(
		check(given <= 1, "topic", "give only one of topic, topic_file and keywords"),
		check(!strings.ContainsAny(s.GetTopic(), "/\\.\n"), "topic", "must name a built-in topic; send a file's content as topic_file"),
		CheckName("topic", s.GetTopic()),
		check(len(s.GetTopicFile()) <= maxTopicBytes, "topic_file", "is larger than %d MiB", maxTopicBytes>>20),
		checkList("keywords", s.GetKeywords()),
	)
}

func checkPatterns(field string, patterns []string) error {
	if err := checkList(field, patterns); err != nil {
		return err
	}
	for _, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return Invalid(field, "%q is not a regular expression (RE2): %v", pattern, err)
		}
	}
	return nil
}

// ParseAddress reads an address that a client sent.
func ParseAddress(field, raw string) (weburl.URL, error) {
	if len(raw) > maxURLBytes {
		return weburl.URL{}, Invalid(field, "an address is longer than %d bytes", maxURLBytes)
	}
	address, err := weburl.ParseSeed(raw)
	return address, check(err == nil, field, "%.200q: %v; write it like https://example.com/news", raw, err)
}

func normalizeSeeds(seeds []string) error {
	if len(seeds) > maxSeeds {
		return Invalid("seeds", "takes up to %d addresses", maxSeeds)
	}
	for i, raw := range seeds {
		address, err := ParseAddress("seeds", raw)
		if err != nil {
			return err
		}
		seeds[i] = address.Normalize().String()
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
		if address, err := weburl.Parse(text); err == nil {
			return address, nil
		}
	}
	return weburl.URL{}, Invalid(field, "%.200q is not a domain; write it like example.com", raw)
}

func normalizeBlocked(domains []string) error {
	if len(domains) > maxBlocked {
		return Invalid("blocked_domains", "takes up to %d domains", maxBlocked)
	}
	for i, raw := range domains {
		address, err := ParseDomain("blocked_domains", raw)
		if err != nil {
			return err
		}
		domains[i] = address.Hostname()
	}
	return nil
}

func normalizeSites(rules []*furrowv1.SiteRule) error {
	if len(rules) > maxSiteRules {
		return Invalid("sites", "takes up to %d rules", maxSiteRules)
	}
	for _, rule := range rules {
		address, err := ParseDomain("sites.domain", rule.GetDomain())
		err = cmp.Or(err, CheckDuration("sites.delay", rule.GetDelay(), 0),
			checkPatterns("sites.include", rule.GetInclude()), checkPatterns("sites.exclude", rule.GetExclude()),
			checkRender("sites.render", rule.GetRender()), checkHeaders(rule.GetHeaders()), checkCookies(address, rule.GetCookies()))
		if err != nil {
			return err
		}
		rule.Domain = address.Hostname()
	}
	return nil
}

func checkRender(field string, render furrowv1.Render) error {
	return check(furrowv1.Render_name[int32(render)] != "", field, "must be RENDER_NEVER, RENDER_AUTO or RENDER_ALWAYS")
}

// checkHeaders and checkCookies quote nothing, since anything there may be a secret.
func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		ours := slices.Contains([]string{"host", "connection", "content-length", "transfer-encoding", "proxy-authorization"}, strings.ToLower(name))
		if ours || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || len(value) > maxURLBytes {
			return Invalid("sites.headers", "each must be one line with a name such as Authorization, and none that the connection itself needs")
		}
	}
	return check(len(headers) <= maxHeaders, "sites.headers", "takes up to %d fields", maxHeaders)
}

func checkCookies(site weburl.URL, cookies []*furrowv1.Cookie) error {
	for _, c := range cookies {
		host, err := ParseDomain("", c.GetDomain())
		if err != nil || !slices.Contains(slices.Collect(host.Domains), site.Hostname()) || c.GetName() == "" {
			return Invalid("sites.cookies", "each needs a name, and a domain within %s", site.Hostname())
		}
		c.Domain = host.Host
	}
	return check(len(cookies) <= maxListItems, "sites.cookies", "takes up to %d", maxListItems)
}
