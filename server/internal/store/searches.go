package store

import (
	"encoding/json"
	"fmt"

	"github.com/furrow/furrow/server/internal/web/forms"
)

// SiteSearch is the work on one site's search forms.
type SiteSearch struct {
	Site   string        `json:"-"`
	Prober *forms.Prober `json:"prober"`
	// ParentID is the page on which the first form was found, and Depth that of the queries.
	ParentID int64 `json:"parent"`
	Depth    int32 `json:"depth"`
}

// Clone returns a copy that can be changed apart from s.
func (s *SiteSearch) Clone() (*SiteSearch, error) {
	state, err := json.Marshal(s)
	if err != nil {
		return nil, fmt.Errorf("copy the searches of %s: %w", s.Site, err)
	}
	clone := &SiteSearch{Site: s.Site}
	return clone, json.Unmarshal(state, clone)
}

// SiteSearch returns a site's record, or nil.
func (r records) SiteSearch(site string) (*SiteSearch, error) {
	return first(read(r, func(row scanner) (*SiteSearch, error) {
		search := &SiteSearch{Site: site}
		return search, row.Scan(record{search})
	}, `SELECT state FROM searches WHERE crawl_id = ? AND site = ?`, r.crawlID, site))
}

func (t *Tx) saveSiteSearch(crawlID int64, search *SiteSearch) {
	t.exec(`INSERT OR REPLACE INTO searches VALUES (?, ?, ?)`, crawlID, search.Site, record{search})
}
