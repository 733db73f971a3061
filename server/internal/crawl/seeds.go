package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
)

const (
	// The first query has the best few terms together. The others have one each.
	termsInQuery  = 4
	singleQueries = 3
	seedsPerQuery = 20
)

// findSeeds gives a new crawl that has no seeds those of a search, or else the topic's own.
func (m *Manager) findSeeds(
	ctx context.Context, given *furrowv1.CrawlSettings, plugins *pluginset.Set,
) (seeds []string, requests int64, err error) {
	switch topic := plugins.Topic(); {
	case given.GetSeedSearch() != "":
		terms := topic.GetSearchTerms()
		if len(terms) == 0 {
			terms = given.GetKeywords()
		}
		search := &seedSearch{harvester: m.Harvester(plugins, m.db.Now), settings: settings.WithDefaults(given)}
		seeds, err = search.find(ctx, terms)
		requests = search.requests
	case len(topic.GetSeeds()) > 0:
		seeds = slices.Clone(topic.GetSeeds())
	default:
		err = settings.InvalidFor(furrowv1.Cause_CAUSE_NO_SEEDS, "seeds", "the topic has none of its own")
	}
	err = cmp.Or(err, settings.NormalizeSeeds(seeds))
	return settings.Union(seeds), requests, err
}

// seedSearch asks the user's search service. That is the use of an API and no crawling, so robots.txt
// has no say; but the requests keep the delay, pass the address guard and count against the page budget.
type seedSearch struct {
	harvester *harvest.Harvester
	settings  *furrowv1.CrawlSettings
	requests  int64
}

func (s *seedSearch) find(ctx context.Context, terms []string) (seeds []string, _ error) {
	if len(terms) == 0 {
		return nil, settings.InvalidFor(furrowv1.Cause_CAUSE_NO_SEARCH_TERMS, "seed_search",
			"the topic has no terms to search for")
	}
	together := strings.Join(terms[:min(len(terms), termsInQuery)], " ")
	queries := settings.Union([]string{together}, terms[:min(len(terms), singleQueries)])
	problem := errors.New("the service found nothing for " + strings.Join(queries, ", "))
	for _, query := range queries {
		escaped := strings.ReplaceAll(url.QueryEscape(query), "+", "%20")
		raw := strings.ReplaceAll(s.settings.GetSeedSearch(), settings.QueryPlaceholder, escaped)
		target, err := settings.ParseURL("seed_search", raw)
		if err != nil {
			return nil, err
		}
		j := job.Job{URL: target, Settings: job.NewSettings(s.settings)}
		results, err := s.harvester.Search(ctx, j, func() bool { return s.mayAsk(ctx) })
		if err != nil {
			problem = err
			break
		}
		seeds = append(seeds, results[:min(len(results), seedsPerQuery)]...)
	}
	if len(seeds) == 0 {
		return nil, cmp.Or(ctx.Err(), settings.Invalid("seed_search", "%v", problem))
	}
	return seeds, nil
}

// mayAsk counts a request, and waits until it may be made. Searching may take up to half of the budget.
func (s *seedSearch) mayAsk(ctx context.Context) bool {
	if limit := s.settings.GetMaxPages(); limit > 0 && s.requests >= (limit+1)/2 {
		return false
	}
	s.requests++
	if s.requests == 1 {
		return true
	}
	select {
	case <-time.After(s.settings.GetDelay().AsDuration()):
		return true
	case <-ctx.Done():
		return false
	}
}
