package store

import (
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Revisit is a page that may be visited again.
type Revisit struct {
	URLID        int64
	Origin, Site string
	// Listing is true of a page that is watched for links. Any other is an article, or has not been reached yet.
	Listing bool
	// DueAt is zero while no visit is planned.
	DueAt, VisitedAt time.Time
	// Leads counts the on-topic articles that it was the first to show.
	Leads int64
	History
}

// Hostname is that of the page's origin.
func (r *Revisit) Hostname() string {
	_, host, _ := strings.Cut(r.Origin, "://")
	return weburl.URL{Host: host}.Hostname()
}

// History is what the visits of a page have shown. Its JSON names are part of the file format.
type History struct {
	Title string `json:"title,omitzero"`
	Feed  bool   `json:"feed,omitzero"`
	// Anchor marks a seed or a front page, which is never given up. Promising marks any other listing worth a try.
	Anchor    bool `json:"anchor,omitzero"`
	Promising bool `json:"promising,omitzero"`
	// SafetyNet marks a site's main feed or one of its sitemaps, which is visited for as long as it is there.
	SafetyNet bool `json:"safety_net,omitzero"`
	// Detour is the URL that a seed redirected to on its last visit. It replaces the seed while the redirect lasts.
	Detour string `json:"detour,omitzero"`
	// Stub marks a page that is looked at only in case it grows into a story.
	Stub bool `json:"stub,omitzero"`
	// Cued is true from a sign that the page has changed until its next visit.
	Cued bool `json:"cued,omitzero"`
	// Stamps has a number for each of the newest entries of a feed or sitemap. Its upper half is a hash of the URL,
	// and its lower half a hash of the title, dates and text. Newest is the latest of the entries' dates.
	Stamps []uint64  `json:"stamps,omitzero"`
	Newest time.Time `json:"newest,omitzero"`

	ETag         string `json:"etag,omitzero"`
	LastModified string `json:"modified,omitzero"`
	// Unverified counts the answers in a row that only said "not modified".
	Unverified int `json:"unverified,omitzero"`
	// BadValidators is true once the page has changed while its validators have not.
	BadValidators bool `json:"lies,omitzero"`

	// Looks counts the later visits.
	// Failures counts the latest in a row that failed, and Absences those that found it gone.
	Looks    int `json:"looks,omitzero"`
	Failures int `json:"failures,omitzero"`
	Absences int `json:"absences,omitzero"`

	// Yield is the number of new on-topic links that appeared in Span. Both fade with time.
	Yield float64       `json:"yield,omitzero"`
	Span  time.Duration `json:"span,omitzero"`
	// SinceYield is how long it has been visited without a new one.
	SinceYield time.Duration `json:"drought,omitzero"`

	// Now and then an anchor has one URL of its origin fetched although it counts as a trap.
	// ProbedAt is when that last happened, and the next such URL is the first that sorts after ProbeAfter.
	ProbedAt   time.Time `json:"probed,omitzero"`
	ProbeAfter string    `json:"probe_after,omitzero"`
}

const selectRevisits = `SELECT url_id, origin, site, listing, due_at, visited_at, leads, history FROM revisits `

func scanRevisit(row scanner) (*Revisit, error) {
	r := &Revisit{}
	return r, row.Scan(&r.URLID, &r.Origin, &r.Site, &r.Listing,
		instant{&r.DueAt}, instant{&r.VisitedAt}, &r.Leads, record{&r.History})
}

// Revisit returns the record of a URL, or nil.
func (r records) Revisit(urlID int64) (*Revisit, error) {
	return first(read(r, scanRevisit, selectRevisits+`WHERE url_id = ?`, urlID))
}

// NextRevisit returns an origin's first listing if that is due by a time, or else whichever page is due first, or nil.
func (r records) NextRevisit(origin string, by time.Time) (*Revisit, error) {
	var firsts []*Revisit
	for _, listing := range [...]bool{true, false} {
		found, err := read(r, scanRevisit, selectRevisits+`INDEXED BY revisits_due
			WHERE crawl_id = ? AND origin = ? AND listing = ? AND due_at IS NOT NULL
			ORDER BY due_at LIMIT 1`, r.crawlID, origin, listing)
		if err != nil || len(found) > 0 && !found[0].DueAt.After(by) {
			return first(found, err)
		}
		firsts = append(firsts, found...)
	}
	slices.SortFunc(firsts, func(a, b *Revisit) int { return a.DueAt.Compare(b.DueAt) })
	return first(firsts, nil)
}

// FirstRevisits gives, for each origin that has a visit planned, a record with just the time of the first.
func (r records) FirstRevisits() ([]*Revisit, error) {
	return read(r, func(row scanner) (*Revisit, error) {
		visit := &Revisit{}
		return visit, row.Scan(&visit.Origin, instant{&visit.DueAt})
	}, `SELECT origin, min(due_at) FROM revisits INDEXED BY revisits_due
		WHERE crawl_id = ? AND due_at IS NOT NULL GROUP BY origin`, r.crawlID)
}

// WatchedPages lists a site's listings that have a visit planned, those with most leads first.
func (s *Store) WatchedPages(crawlID int64, site string) ([]*Revisit, error) {
	return collect(s.readers, scanRevisit, selectRevisits+`INDEXED BY revisits_site
		WHERE crawl_id = ? AND site = ? AND listing AND due_at IS NOT NULL ORDER BY leads DESC, url_id`, crawlID, site)
}

// saveRevisit inserts or replaces a record.
func (t *Tx) saveRevisit(crawlID int64, r *Revisit) {
	t.exec(`INSERT OR REPLACE INTO revisits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.URLID, crawlID, r.Origin, r.Site, r.Listing,
		instant{&r.DueAt}, instant{&r.VisitedAt}, r.Leads, record{&r.History})
}

func (t *Tx) deleteRevisit(urlID int64) {
	t.exec(`DELETE FROM revisits WHERE url_id = ?`, urlID)
}

// ReplanSite gives each of a site's listings the time that plan returns, and lists them.
func (t *Tx) ReplanSite(crawlID int64, site string, plan func(*Revisit) time.Time) []*Revisit {
	return t.replan(plan, `INDEXED BY revisits_site WHERE crawl_id = ? AND site = ? AND listing`, crawlID, site)
}

// ReplanAll gives each planned visit of a crawl the time that plan returns.
func (t *Tx) ReplanAll(crawlID int64, plan func(*Revisit) time.Time) {
	t.replan(plan, `WHERE crawl_id = ? AND due_at IS NOT NULL`, crawlID)
}

func (t *Tx) replan(plan func(*Revisit) time.Time, where string, args ...any) []*Revisit {
	all := collectIn(t, scanRevisit, selectRevisits+where, args...)
	for _, r := range all {
		r.DueAt = plan(r)
		t.exec(`UPDATE revisits SET due_at = ? WHERE url_id = ?`, instant{&r.DueAt}, r.URLID)
	}
	return all
}

// Anchor marks a listing so that it is never given up.
func (t *Tx) Anchor(urlID int64) {
	t.exec(`UPDATE revisits SET history = json_set(history, '$.anchor', json('true'))
		WHERE url_id = ? AND listing`, urlID)
}

// Unanchor stops the visits to a listing, until it proves useful again like any other listing.
func (t *Tx) Unanchor(urlID int64) {
	t.exec(`UPDATE revisits SET due_at = NULL, leads = 0, history = json_remove(history, '$.anchor', '$.promising')
		WHERE url_id = ? AND listing`, urlID)
}
