package sources

import (
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// seedIndex holds a crawl's seeds by their site, and the feeds that go with them.
type seedIndex struct {
	db      *store.Store
	crawlID int64
	// bySite has each seed that redirects as the URL at which it ends.
	bySite map[string][]weburl.URL
	// feeds holds each feed by its URL, and by its host the best one that is there or else announced there.
	feeds map[string]store.Feed
}

func loadSeedIndex(db *store.Store, crawlID int64) (*seedIndex, error) {
	seeds, err := db.Seeds(crawlID)
	if err != nil {
		return nil, err
	}
	index := &seedIndex{db: db, crawlID: crawlID, bySite: map[string][]weburl.URL{}, feeds: map[string]store.Feed{}}
	ids := map[weburl.URL]int64{}
	for _, seed := range seeds {
		ids[seed.Location] = seed.ID
	}
	next := map[weburl.URL]weburl.URL{}
	for _, seed := range seeds {
		if seed.RedirectsTo != (weburl.URL{}) && ids[seed.RedirectsTo.Normalize()] != 0 {
			next[seed.Location] = seed.RedirectsTo.Normalize()
		}
	}
	for _, seed := range seeds {
		if isEnd(seed.Location, next, ids) {
			index.bySite[seed.Location.Site()] = append(index.bySite[seed.Location.Site()], seed.Location)
		}
	}
	feeds, err := db.Feeds(crawlID)
	for _, feed := range feeds {
		index.feeds[feed.URL.String()] = feed
		index.offer(feed, feed.URL)
	}
	for _, feed := range feeds {
		index.offer(feed, feed.FoundOn)
	}
	return index, err
}

// isEnd is true of a URL that redirects to no other, and of the first in a loop of redirects.
func isEnd(start weburl.URL, next map[weburl.URL]weburl.URL, ids map[weburl.URL]int64) bool {
	at, redirects := next[start]
	if !redirects {
		return true
	}
	for range maxHops {
		if at == start || ids[at] < ids[start] {
			break
		}
		at = next[at]
	}
	return at == start
}

const maxHops = 20

func (index *seedIndex) offer(feed store.Feed, place weburl.URL) {
	if _, taken := index.feeds[hostOf(place)]; !taken {
		index.feeds[hostOf(place)] = feed
	}
}

func hostOf(url weburl.URL) string {
	return strings.TrimPrefix(url.Host, "www.")
}

func (index *seedIndex) describe(site *store.Site) (seeds []*furrowv1.Seed, _ error) {
	for _, url := range index.bySite[site.Name] {
		labels, err := index.db.Labels(index.crawlID, url.String())
		if err != nil {
			return nil, err
		}
		seed := &furrowv1.Seed{Url: url.String(), Status: site.StatusOf(url.Hostname()), Labels: labels}
		feed, known := index.feeds[url.String()]
		if !known {
			feed, known = index.feeds[hostOf(url)]
		}
		if known {
			seed.FeedUrl, seed.FeedTitle = feed.URL.String(), feed.Title
		}
		seeds = append(seeds, seed)
	}
	return seeds, nil
}
