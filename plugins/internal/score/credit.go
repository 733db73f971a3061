package score

import (
	"maps"

	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// likely is the worth from which a new link counts as a hit to come.
	likely = 0.3
	// maxListings is how many listings can still be credited.
	maxListings = 5000
)

// credit teaches the model what listings and other pages without a story are worth. Such a page is credited at once
// with the likely hits that it was first to link to, and later with each unexpected hit. Its zero value is ready.
type credit struct {
	listings map[string]*listing
	// latest is the page whose links are being scored. It is assessed when the next outcome comes.
	latest    *listing
	latestURL string
}

type listing struct {
	features []feature
	// hits is the expected number of hits among its likely links, and count is the number of those links.
	hits  float64
	count int
	// foreseen holds its links that are already counted in hits.
	foreseen map[uint32]bool
}

// addLink notes a link's worth, and reports whether the link is new.
func (c *credit) addLink(link *sdk.Candidate, worth float64) bool {
	l, key := c.latest, hash(link.URL)
	if l == nil || link.Inlinks != 1 || len(link.Sightings) == 0 || link.Sightings[0].ParentURL != c.latestURL {
		return false
	}
	if _, again := l.foreseen[key]; again {
		return false
	}
	l.foreseen[key] = worth >= likely
	if worth >= likely {
		l.hits, l.count = l.hits+worth, l.count+1
	}
	return true
}

// addPage takes in a fetched page. Its features are nil unless it is a page without a story.
func (c *credit) addPage(m model, page *sdk.Candidate, features []feature, hit float64) {
	c.latest.assess(m)
	if len(page.Sightings) > 0 && hit >= likely {
		if parent := c.listings[page.Sightings[0].ParentURL]; parent != nil && !parent.foreseen[hash(page.URL)] {
			m.observe(parent.features, leadsOn, hit, 1)
		}
	}
	c.latest, c.latestURL = &listing{features: features, foreseen: map[uint32]bool{}}, page.URL
	if features != nil {
		if c.listings == nil || len(c.listings) >= maxListings {
			c.listings = map[string]*listing{}
		}
		c.listings[page.URL] = c.latest
	}
}

// assess teaches the model a listing's yield: its expected hits, over the requests for its links and for itself.
func (l *listing) assess(m model) {
	if l != nil && l.features != nil {
		m.observe(l.features, leadsOn, l.hits/float64(l.count+1), l.count+1)
		maps.DeleteFunc(l.foreseen, func(_ uint32, foreseen bool) bool { return !foreseen })
	}
}
