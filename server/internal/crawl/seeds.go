package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/server/internal/harvest"
	"github.com/furrow/furrow/server/internal/job"
)

const (
	queryPlaceholder = "{query}"
	// The first query has the best few terms together. The others have one each.
	termsInQuery  = 4
	singleQueries = 3
	seedsPerQuery = 20
)

func checkSearch(template string) error {
	if template == "" {
		return nil
	}
	_, err := ParseAddress("seed_search", strings.ReplaceAll(template, queryPlaceholder, "x"))
	return cmp.Or(err, check(strings.Contains(template, queryPlaceholder), "seed_search",
		"must hold %[1]s, as in https://search.example/search?format=json&q=%[1]s", queryPlaceholder))
}

// findSeeds gives a new crawl that has no seeds those of a search, or else the topic's own.
func (m *Manager) findSeeds(ctx context.Context, c *change) (err error) {
	switch topic := c.plugins.topic(); {
	case len(c.to.GetSeeds()) > 0:
		return nil
	case c.to.GetSeedSearch() != "":
		terms := topic.GetSearchTerms()
		if len(terms) == 0 {
			terms = c.to.GetKeywords()
		}
		c.to.Seeds, err = m.search(ctx, c, terms)
	case len(topic.GetSeeds()) > 0:
		c.to.Seeds = slices.Clone(topic.GetSeeds())
	default:
		err = Invalid("seeds", "the topic has none of its own: give --seed URL or --seeds FILE, or a search service as --seed-search URL-TEMPLATE")
	}
	err = cmp.Or(err, normalizeSeeds(c.to.GetSeeds()))
	c.to.Seeds = union(c.to.GetSeeds())
	return err
}

// search asks the user's search service. That is the use of an API and no
// crawling, so robots.txt has no say; but the requests keep the delay, pass the
// address guard and count against the page budget.
func (m *Manager) search(ctx context.Context, c *change, terms []string) (seeds []string, _ error) {
	if len(terms) == 0 {
		return nil, Invalid("seed_search", "the topic has no terms to search for: give --keywords")
	}
	settings := withDefaults(c.to)
	queries := union([]string{strings.Join(terms[:min(len(terms), termsInQuery)], " ")}, terms[:min(len(terms), singleQueries)])
	harvester := &harvest.Harvester{Fetcher: m.Fetcher, Extractor: c.plugins[extractorSlot], Classifier: c.plugins[classifierSlot]}
	mayAsk := func() bool {
		// Searching may take up to half of the budget.
		if limit := settings.GetMaxPages(); limit > 0 && c.record.Requests >= (limit+1)/2 {
			return false
		}
		if c.record.Requests++; c.record.Requests == 1 {
			return true
		}
		select {
		case <-time.After(settings.GetDelay().AsDuration()):
			return true
		case <-ctx.Done():
			return false
		}
	}
	problem := errors.New("the service found nothing for " + strings.Join(queries, ", "))
	for _, query := range queries {
		address, err := ParseAddress("seed_search", strings.ReplaceAll(settings.GetSeedSearch(), queryPlaceholder, strings.ReplaceAll(url.QueryEscape(query), "+", "%20")))
		if err != nil {
			return nil, err
		}
		results, err := harvester.Search(ctx, job.Job{URL: address, Settings: job.NewSettings(settings)}, mayAsk)
		if err != nil {
			problem = err
			break
		}
		seeds = append(seeds, results[:min(len(results), seedsPerQuery)]...)
	}
	if len(seeds) == 0 {
		return nil, cmp.Or(ctx.Err(), Invalid("seed_search", "%v", problem))
	}
	return seeds, nil
}
