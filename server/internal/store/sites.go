package store

import "time"

// Site counts what one registrable domain has given a crawl.
type Site struct {
	Name                string
	Articles, Downloads int64
}

// Sites lists the sites that have given a crawl an article or a download, the most downloads first.
func (s *Store) Sites(crawlID int64) ([]*Site, error) {
	return collect(s.readers, func(row scanner) (*Site, error) {
		site := &Site{}
		return site, row.Scan(&site.Name, &site.Articles, &site.Downloads)
	}, `SELECT site, articles, downloads FROM sites WHERE crawl_id = ? ORDER BY downloads DESC`, crawlID)
}

// AddToSite adds to a site's counts.
func (t *Tx) AddToSite(crawlID int64, site Site) {
	t.exec(`INSERT INTO sites VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET articles = articles + ?3, downloads = downloads + ?4`,
		crawlID, site.Name, site.Articles, site.Downloads)
}

// Hold is a host's request to be left alone.
type Hold struct {
	Host  string
	Until time.Time
}

// Holds lists the holds that are still in force.
func (s *Store) Holds(now time.Time) ([]*Hold, error) {
	return collect(s.readers, func(row scanner) (*Hold, error) {
		hold := &Hold{}
		return hold, row.Scan(&hold.Host, instant{&hold.Until})
	}, `SELECT host, until FROM holds WHERE until > ?`, instant{&now})
}

// SetHold records a hold, so that it outlasts a restart.
func (t *Tx) SetHold(hold Hold) {
	t.exec(`INSERT OR REPLACE INTO holds VALUES (?, ?)`, hold.Host, instant{&hold.Until})
}
