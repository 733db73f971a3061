package store

import "github.com/furrow/furrow/server/internal/web/weburl"

// Feed is a feed that a crawl has read.
type Feed struct {
	URL   weburl.URL
	Title string
	// FoundOn is the page that announced it, and zero for a seed.
	FoundOn weburl.URL
}

// Feeds lists a crawl's feeds that still exist, starting with the feeds that have led to most articles.
func (s *Store) Feeds(crawlID int64) ([]Feed, error) {
	return collect(s.readers, func(row scanner) (feed Feed, err error) {
		err = row.Scan(location{&feed.URL}, &feed.Title, location{&feed.FoundOn})
		return feed, err
	}, `SELECT u.origin || u.path, coalesce(history ->> 'title', ''), parent.origin || parent.path
		FROM revisits r INDEXED BY revisits_site CROSS JOIN full_urls u ON u.id = r.url_id
			LEFT JOIN full_urls parent ON parent.id = u.parent_id
		WHERE r.crawl_id = ? AND listing AND history ->> 'feed' AND history ->> 'absences' IS NULL
		ORDER BY leads DESC, url_id`, crawlID)
}
