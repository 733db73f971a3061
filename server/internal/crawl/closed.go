package crawl

import "github.com/furrow/furrow/server/internal/store"

// closedGeneration is how many addresses each of the two generations holds.
const closedGeneration = 50_000

// closedURLs remembers the addresses that another link cannot change, which
// spares a query for most links of most pages. The zero value is ready for use.
type closedURLs struct {
	recent, older map[string]closedURL
}

type closedURL struct {
	id    int64
	depth int32
}

func (c *closedURLs) get(url string) (closedURL, bool) {
	if known, ok := c.recent[url]; ok {
		return known, true
	}
	known, ok := c.older[url]
	if ok {
		c.set(url, known)
	}
	return known, ok
}

func (c *closedURLs) put(u *store.URL) {
	c.set(u.Candidate.GetUrl(), closedURL{id: u.ID, depth: u.Depth()})
}

func (c *closedURLs) set(url string, known closedURL) {
	if c.recent == nil || len(c.recent) >= closedGeneration {
		c.recent, c.older = map[string]closedURL{}, c.recent
	}
	c.recent[url] = known
}
