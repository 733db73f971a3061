package settings

import (
	"net/http"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// hidden stands for the part of a URL that may hold a key.
const hidden = "REDACTED"

// WithoutKey leaves only the origin of a search service's URL, since a key may be anywhere in the rest.
func WithoutKey(template string) string {
	url, err := weburl.ParseSeed(template)
	if err != nil {
		return hidden
	}
	return url.Origin() + "/" + hidden
}

// WithoutSecrets returns a copy that only names each secret, in the way that Replace understands.
func WithoutSecrets(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	s = store.WithoutCredentials(s)
	for _, rule := range s.GetSites() {
		rule.Withheld = withheld(rule)
	}
	if s.GetSeedSearch() != "" {
		s.SeedSearch = new(WithoutKey(s.GetSeedSearch()))
	}
	return s
}

// Replace returns the settings that take the place of the stored ones, if a request is the whole truth. It keeps the
// secrets that the request only names, and the stored form of whatever the request says in other words.
func Replace(stored, request *furrowv1.CrawlSettings) (*furrowv1.CrawlSettings, error) {
	request = proto.CloneOf(request)
	if search := request.GetSeedSearch(); strings.HasSuffix(search, hidden) {
		if stored.GetSeedSearch() == "" || WithoutKey(stored.GetSeedSearch()) != search {
			return nil, Invalid("seed_search", "the crawl has no such URL stored: give all of it")
		}
		request.SeedSearch = stored.SeedSearch
	}
	lacking, err := keepLogins(stored, request)
	if err != nil {
		return nil, err
	}
	s, err := Validate(request)
	if err != nil {
		return nil, err
	}
	s = Merge(&furrowv1.CrawlSettings{}, s)
	rules := rulesByDomain(s)
	for _, missing := range lacking {
		if rules[missing.GetDomain()] == nil {
			rules[missing.GetDomain()] = &furrowv1.SiteRule{Domain: missing.GetDomain()}
			s.Sites = append(s.Sites, rules[missing.GetDomain()])
		}
		rules[missing.GetDomain()].Withheld = Union(rules[missing.GetDomain()].GetWithheld(), missing.GetWithheld())
	}
	keepForms(stored, s)
	return s, nil
}

// keepLogins fills in the cookies and header fields that a request names as withheld.
// It returns those that the crawl has lacked since it was restored from a backup.
func keepLogins(stored, request *furrowv1.CrawlSettings) (lacking []*furrowv1.SiteRule, _ error) {
	storedRules := rulesByDomain(stored)
	for _, rule := range request.GetSites() {
		site, err := ParseDomain("sites.domain", rule.GetDomain())
		if err != nil {
			return nil, err
		}
		had := canonical(storedRules[site.Hostname()])
		for _, name := range rule.GetWithheld() {
			value, isHeader := had.GetHeaders()[http.CanonicalHeaderKey(name)]
			isNamed := func(other string) bool { return strings.EqualFold(name, other) }
			switch i := slices.IndexFunc(had.GetWithheld(), isNamed); {
			case i >= 0:
				missing := &furrowv1.SiteRule{Domain: site.Hostname(), Withheld: []string{had.GetWithheld()[i]}}
				lacking = append(lacking, missing)
			case name == withheldCookies && len(had.GetCookies()) > 0:
				rule.Cookies = append(rule.Cookies, had.GetCookies()...)
			case name == withheldCookies:
				return nil, Invalid("sites.cookies", "the crawl has none stored for %q: give them", rule.GetDomain())
			case isHeader:
				proto.Merge(rule, &furrowv1.SiteRule{Headers: map[string]string{name: value}})
			default: // the name is left out, since it may be a value that has lost its name
				return nil, Invalid("sites.headers",
					"the crawl has no such field stored for %q: give its name, a colon and its value", rule.GetDomain())
			}
		}
	}
	return lacking, nil
}

// keepForms keeps an age from moving on with the clock, and a topic from counting as new because of its form.
func keepForms(stored, s *furrowv1.CrawlSettings) {
	if s.GetSinceAge() != nil && stored.GetSince() != nil && proto.Equal(stored.GetSinceAge(), s.GetSinceAge()) {
		s.Since = stored.GetSince()
	}
	if strings.TrimRight(s.GetTopicFile(), "\r\n") == strings.TrimRight(stored.GetTopicFile(), "\r\n") {
		s.TopicFile = stored.GetTopicFile()
	}
	if slices.Equal(inOrder(s.GetKeywords()), inOrder(stored.GetKeywords())) {
		s.Keywords = stored.GetKeywords()
	}
}

// inOrder gives keywords trimmed, sorted and each once.
func inOrder(keywords []string) (words []string) {
	for _, keyword := range keywords {
		words = append(words, strings.TrimSpace(keyword))
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// SplitLabels parts labels into those of the given seeds and those of former ones, whose articles still carry them.
func SplitLabels(labels []*furrowv1.SeedLabels, seeds []string) (present, former []*furrowv1.SeedLabels) {
	isSeed := map[string]bool{}
	for _, seed := range seeds {
		isSeed[seed] = true
	}
	for _, entry := range labels {
		if isSeed[entry.GetSeed()] {
			present = append(present, entry)
		} else {
			former = append(former, entry)
		}
	}
	return present, former
}
