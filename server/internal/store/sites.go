package store

import (
	"cmp"
	"strings"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Site is what one crawl knows of a registrable domain.
type Site struct {
	Name                       string
	Status                     furrowv1.SourceStatus
	Health                     furrowv1.SourceHealth
	Pages, Articles, Downloads int64
	VisitedAt                  time.Time
	SiteStats
}

// SiteStats are the figures from which a site's health is judged. Their JSON names are part of the file format.
type SiteStats struct {
	// Home is the origin at which the site was first visited.
	Home          string    `json:"home"`
	FirstVisitAt  time.Time `json:"first_visit,omitzero"`
	LastArticleAt time.Time `json:"last_article,omitzero"`
	// FreshArticles counts the articles that appeared while the site was watched.
	FreshArticles int64 `json:"fresh,omitzero"`
	// Texts counts its articles on any topic, and UsualLength is their running mean size in bytes.
	// ShortRun counts how many of the latest, in a row, were far shorter.
	Texts       int64 `json:"texts,omitzero"`
	UsualLength int64 `json:"length,omitzero"`
	ShortRun    int   `json:"short,omitzero"`
	// NeedsRendering is true once a page of it has had its content only after its scripts were run.
	NeedsRendering bool `json:"render,omitzero"`
	// FalseCanonicals counts its latest pages in a row whose canonical URLs did not have their stories.
	FalseCanonicals int `json:"false_canonicals,omitzero"`
	// Failure is why the site cannot be read. FailingID is the page at fault, or zero if it is the host.
	Failure   string `json:"failure,omitzero"`
	FailingID int64  `json:"failing,omitzero"`
	// ReadSeedID is the seed that was read last, unless that has failed since.
	ReadSeedID int64 `json:"read_seed,omitzero"`
	// Challenged is true if that failure is a check for bots.
	Challenged bool `json:"challenged,omitzero"`
	// Hosts holds the status that the user gave to single hosts. Each also applies to the host's subdomains.
	Hosts map[string]furrowv1.SourceStatus `json:"hosts,omitempty"`
}

// Watched reports whether the site's listings are visited again.
func (s *Site) Watched() bool {
	return s.Watches("")
}

// Watches is Watched for one of the site's hosts.
func (s *Site) Watches(host string) bool {
	status := s.StatusOf(host)
	return status == furrowv1.SourceStatus_SOURCE_STATUS_SEED || status == furrowv1.SourceStatus_SOURCE_STATUS_PINNED ||
		status == furrowv1.SourceStatus_SOURCE_STATUS_DISCOVERED
}

// StatusOf gives a host the most specific status that covers it. A block holds for all below it.
func (s *Site) StatusOf(host string) (status furrowv1.SourceStatus) {
	const blocked = furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED
	for ; host != "" && s.Status != blocked; _, host, _ = strings.Cut(host, ".") {
		if s.Hosts[host] == blocked {
			return blocked
		}
		status = cmp.Or(status, s.Hosts[host])
	}
	return cmp.Or(status, s.Status)
}

// BlockedDomains lists the site if it is blocked, and those of its hosts that are.
func (s *Site) BlockedDomains() (domains []string) {
	if s.Status == furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED {
		domains = append(domains, s.Name)
	}
	for host, status := range s.Hosts {
		if status == furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED {
			domains = append(domains, host)
		}
	}
	return domains
}

const selectSites = `SELECT site, status, health, pages, articles, downloads, visited_at, vitals FROM sites `

func scanSite(row scanner) (*Site, error) {
	s := &Site{}
	return s, row.Scan(&s.Name, &s.Status, &s.Health, &s.Pages, &s.Articles, &s.Downloads,
		instant{&s.VisitedAt}, record{&s.SiteStats})
}

// Site returns a crawl's record of a site, which is that of an unvisited candidate if there is none.
func (r records) Site(name string) (*Site, error) {
	site, err := first(read(r, scanSite, selectSites+`WHERE crawl_id = ? AND site = ?`, r.crawlID, name))
	if site == nil {
		site = &Site{
			Name:   name,
			Status: furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE,
			Health: furrowv1.SourceHealth_SOURCE_HEALTH_HEALTHY,
		}
	}
	return site, err
}

// Sites lists a crawl's sites whose names come after the given one. A negative limit is none.
func (s *Store) Sites(crawlID int64, after string, limit int) ([]*Site, error) {
	return collect(s.readers, scanSite,
		selectSites+`WHERE crawl_id = ? AND site > ? ORDER BY site LIMIT ?`, crawlID, after, limit)
}

// SitesOfNote lists the sites that are blocked, have hosts with a status,
// need rendering or have given at least a number of articles. A negative number turns the last condition off.
func (s *Store) SitesOfNote(crawlID, articles int64) ([]*Site, error) {
	return collect(s.readers, scanSite, selectSites+`WHERE crawl_id = ?1
		AND (status = ?2 OR vitals -> 'hosts' IS NOT NULL OR ?3 >= 0 AND articles >= ?3 OR vitals ->> 'render')`,
		crawlID, furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED, articles)
}

// FlaggedSites lists the watched sites that are not healthy.
func (s *Store) FlaggedSites(crawlID int64, limit int) ([]*Site, error) {
	return collect(s.readers, scanSite, selectSites+`INDEXED BY sites_flagged
		WHERE crawl_id = ? AND health > 1 AND status IN (2, 3, 4) ORDER BY site LIMIT ?`, crawlID, limit)
}

// CountFlagged counts the watched sites that have one kind of trouble.
func (s *Store) CountFlagged(crawlID int64, health furrowv1.SourceHealth) (int64, error) {
	return first(collect(s.readers, scanValue[int64], `SELECT count(*) FROM sites INDEXED BY sites_flagged
		WHERE crawl_id = ? AND health > 1 AND status IN (2, 3, 4) AND health = ?`, crawlID, health))
}

// SitesWithDownloads lists the sites that have had most downloads dropped.
func (s *Store) SitesWithDownloads(crawlID int64, limit int) ([]*Site, error) {
	return collect(s.readers, scanSite,
		selectSites+`WHERE crawl_id = ? AND downloads > 0 ORDER BY downloads DESC LIMIT ?`, crawlID, limit)
}

// SaveSite inserts or replaces a site.
func (t *Tx) SaveSite(crawlID int64, s *Site) {
	t.exec(`INSERT OR REPLACE INTO sites VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		crawlID, s.Name, int64(s.Status), int64(s.Health), s.Pages, s.Articles, s.Downloads,
		instant{&s.VisitedAt}, record{&s.SiteStats})
}

// ForgetUnvisitedSite removes a dropped site of which nothing else is known, such as that of a mistyped seed.
func (t *Tx) ForgetUnvisitedSite(crawlID int64, name string) {
	t.exec(`DELETE FROM sites
		WHERE crawl_id = ? AND site = ? AND status = ? AND pages = 0 AND vitals -> 'hosts' IS NULL`,
		crawlID, name, furrowv1.SourceStatus_SOURCE_STATUS_DROPPED)
}
