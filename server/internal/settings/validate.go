package settings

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

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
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
	maxFormRequests = 10_000
	maxHeaders      = 50
	maxURLBytes     = 64 << 10
	// MaxConcurrency is the most requests that a crawl may have under way.
	MaxConcurrency = 4096
	// MaxBodyBytes is the highest size limit that a crawl may set.
	MaxBodyBytes = 256 << 20
	century      = 100 * 365 * 24 * time.Hour
)

// QueryPlaceholder stands for the query in seed_search.
const QueryPlaceholder = "{query}"

// Validate checks the fields that are set, and returns a copy with URLs and domains in their normal form.
func Validate(settings *furrowv1.CrawlSettings) (*furrowv1.CrawlSettings, error) {
	s := proto.CloneOf(cmp.Or(settings, &furrowv1.CrawlSettings{}))
	s.Keywords = slices.DeleteFunc(s.Keywords, func(word string) bool { return strings.TrimSpace(word) == "" })
	if len(s.GetKeywords()) == 0 && len(settings.GetKeywords()) > 0 {
		return nil, Invalid("keywords", "all are blank")
	}
	return s, cmp.Or(
		CheckName("name", s.GetName()),
		checkTopic(s),
		NormalizeSeeds(s.GetSeeds()),
		normalizeLabels(s),
		Check(furrowv1.Scope_name[int32(s.GetScope())] != "", "scope", "must be SCOPE_SEEDS or SCOPE_WEB"),
		Check(furrowv1.Focus_name[int32(s.GetFocus())] != "", "focus", "must be FOCUS_SOFT or FOCUS_HARD"),
		CheckName("strategy", s.GetStrategy()),
		checkSearch(s.GetSeedSearch()),
		inRange("max_pages", s.MaxPages, 0, math.MaxInt64),
		inRange("max_depth", s.MaxDepth, 0, math.MaxInt32),
		inRange("max_articles", s.MaxArticles, 0, math.MaxInt64),
		inRange("max_articles_per_site", s.MaxArticlesPerSite, 0, math.MaxInt64),
		inRange("concurrency", s.Concurrency, 0, MaxConcurrency),
		inRange("max_page_bytes", s.MaxPageBytes, 1, MaxBodyBytes),
		inRange("max_sitemap_bytes", s.MaxSitemapBytes, 1, MaxBodyBytes),
		inRange("max_links", s.MaxLinks, 1, 1_000_000),
		inRange("max_url_length", s.MaxUrlLength, 1, maxURLBytes),
		CheckDuration("max_time", s.GetMaxTime(), 0),
		CheckDuration("delay", s.GetDelay(), 0),
		CheckDuration("timeout", s.GetTimeout(), time.Millisecond),
		CheckDuration("min_revisit", s.GetMinRevisit(), time.Millisecond),
		CheckDuration("max_revisit", s.GetMaxRevisit(), time.Millisecond),
		Check(furrowv1.Revisit_name[int32(s.GetRevisit())] != "",
			"revisit", "must be REVISIT_ADAPTIVE or REVISIT_UNIFORM"),
		checkRender("render", s.GetRender()),
		inRange("max_form_requests", s.MaxFormRequests, 1, maxFormRequests),
		CheckDuration("max_sitemap_age", s.GetMaxSitemapAge(), 0),
		CheckTime("since", s.GetSince()),
		CheckDuration("since", s.GetSinceAge(), 0),
		Check(s.UserAgent == nil || isUserAgent(s.GetUserAgent()),
			"user_agent", "must be one line of up to 1000 bytes"),
		checkPatterns("include", s.GetInclude()),
		checkPatterns("exclude", s.GetExclude()),
		normalizeBlocked(s.GetBlockedDomains()),
		normalizeSites(s),
	)
}

// CheckName checks the name of a crawl or a consumer.
func CheckName(field, name string) error {
	isClean := name == strings.TrimSpace(name) && !strings.ContainsFunc(name, unicode.IsControl)
	const problem = "must be up to %d characters, with no control characters and no space at either end"
	return Check(isClean && utf8.RuneCountInString(name) <= maxNameLength, field, problem, maxNameLength)
}

// CheckDuration checks a duration that may be unset.
func CheckDuration(field string, d *durationpb.Duration, least time.Duration) error {
	isInRange := d == nil || d.IsValid() && d.AsDuration() >= least && d.AsDuration() <= century
	return Check(isInRange, field, "must be from %v to 100 years", least)
}

// CheckTime checks a time that may be unset.
func CheckTime(field string, t *timestamppb.Timestamp) error {
	return Check(t == nil || t.IsValid(), field, "must be a time in the years 1 to 9999")
}

func inRange[T int32 | int64](field string, value *T, least, most T) error {
	if value != nil && *value < least {
		return Invalid(field, "must be at least %d, not %d", least, *value)
	}
	return Check(value == nil || *value <= most, field, "must be at most %d", most)
}

func isUserAgent(text string) bool {
	return strings.TrimSpace(text) != "" && len(text) <= maxItemBytes && httpguts.ValidHeaderFieldValue(text)
}

func checkList(field string, list []string) error {
	tooLong := slices.ContainsFunc(list, func(item string) bool { return len(item) > maxItemBytes })
	const problem = "takes up to %d entries of up to %d bytes each"
	return Check(len(list) <= maxListItems && !tooLong, field, problem, maxListItems, maxItemBytes)
}

func checkTopic(s *furrowv1.CrawlSettings) error {
	given := min(len(s.GetTopic()), 1) + min(len(s.GetTopicFile()), 1) + min(len(s.GetKeywords()), 1)
	hasOther := s.GetTopic() != "" || s.GetTopicFile() != ""
	return cmp.Or(
		Check(given <= 1, "topic", "give only one of topic, topic_file and keywords"),
		Check(s.GetAbout() == "" || !hasOther, "about", "goes alone or with keywords; a topic file has its own"),
		Check(len(s.GetAbout()) <= maxItemBytes, "about", "takes a sentence of up to %d bytes", maxItemBytes),
		Check(!strings.ContainsAny(s.GetTopic(), "/\\.\n"),
			"topic", "must name a built-in topic; send a file's content as topic_file"),
		CheckName("topic", s.GetTopic()),
		Check(len(s.GetTopicFile()) <= maxTopicBytes, "topic_file", "is larger than %d MiB", maxTopicBytes>>20),
		checkList("keywords", s.GetKeywords()),
		checkKeywords(s.GetKeywords()),
		CheckQuery("match", s.GetMatch()),
		CheckQuery("also", s.GetAlso()),
	)
}

// CheckQuery checks the syntax of a query. An empty query is valid.
func CheckQuery(field, text string) error {
	_, err := query.Parse(text)
	return Check(text == "" || err == nil, field, "%v", err)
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

func checkRender(field string, render furrowv1.Render) error {
	return Check(furrowv1.Render_name[int32(render)] != "", field, "must be RENDER_NEVER, RENDER_AUTO or RENDER_ALWAYS")
}
