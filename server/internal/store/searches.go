package store

import "github.com/furrow/furrow/server/internal/forms"

// SiteSearch is the work on one site's search forms.
type SiteSearch struct {
	Prober *forms.Prober `json:"prober"`
	// ParentID is the page on which the first form was found, and Depth that of the queries.
	ParentID int64 `json:"parent"`
	Depth    int32 `json:"depth"`
}

// SiteSearch returns a site's record, or nil.
func (s *Store) SiteSearch(crawlID int64, site string) (*SiteSearch, error) {
	return first(collect(s.writer, func(row scanner) (*SiteSearch, error) {
		search := &SiteSearch{}
		return search, row.Scan(record{search})
	}, `SELECT state FROM searches WHERE crawl_id = ? AND site = ?`, crawlID, site))
}

// SaveSiteSearch inserts or replaces a site's record.
func (t *Tx) SaveSiteSearch(crawlID int64, site string, search *SiteSearch) {
	t.exec(`INSERT OR REPLACE INTO searches VALUES (?, ?, ?)`, crawlID, site, record{search})
}
