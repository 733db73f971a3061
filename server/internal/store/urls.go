package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/weburl"
)

// URL is an address as one crawl knows it.
type URL struct {
	// ID may be left zero, for SaveURL to fill in.
	ID int64
	// Stored is false until it has a row.
	Stored  bool
	Address weburl.URL
	// ParentID is the page that it was found on, and zero for a seed.
	ParentID int64
	Reason   furrowv1.Reason
	Detail   string
	// RedirectsTo is the target if Reason is REDIRECTED.
	RedirectsTo weburl.URL
	Priority    float64
	// Credit is what the page's links pass on under the strategies that go by the graph.
	Credit float64
	// Attempts counts the requests that failed in a way that is worth a retry.
	Attempts int
	// Published is the date of the article that was found there, if any.
	Published time.Time
	// LeadID is the listing or feed that first showed it, or zero. Fresh is true if that was on a later visit.
	LeadID int64
	Fresh  bool
	Flags  Flags
	// Candidate holds its depth and the evidence for the scorer.
	Candidate *pluginv1.Candidate

	// sourceID is the link source of its first sighting, or zero.
	sourceID int64
}

// NewURL returns an unsaved address without evidence.
func NewURL(address weburl.URL, depth int32, parentID int64) *URL {
	return &URL{Address: address, ParentID: parentID, Candidate: &pluginv1.Candidate{Url: address.String(), Depth: depth}}
}

// Clone returns a copy that can be changed apart from u. The two share their sightings, which never change.
func (u *URL) Clone() *URL {
	clone := *u
	clone.Candidate = evidenceOf(u.Candidate)
	clone.Candidate.Url = u.Candidate.GetUrl()
	clone.Candidate.Depth = u.Depth()
	return &clone
}

// SeenIn reports whether a link to the URL stood in one of the places.
func (u *URL) SeenIn(places ...furrowv1.LinkPlace) bool {
	return slices.ContainsFunc(u.Candidate.GetSightings(), func(s *pluginv1.Sighting) bool {
		return slices.Contains(places, s.GetPlace())
	})
}

// Depth counts the links from a seed.
func (u *URL) Depth() int32 { return u.Candidate.GetDepth() }

// Waiting reports whether the address is in the frontier.
func (u *URL) Waiting() bool { return u.Reason == furrowv1.Reason_REASON_WAITING }

const (
	urlColumns = `id, origin, path, depth, parent_id, reason, detail, redirects_to, priority, credit, attempts,
		published_at, lead_id, fresh, flags, evidence, source_id, (SELECT source FROM link_sources WHERE id = source_id)`
	selectURLs = `SELECT ` + urlColumns + ` FROM urls `
)

func scanURL(row scanner) (*URL, error) {
	u := &URL{Stored: true, Candidate: &pluginv1.Candidate{}}
	var origin, path string
	var depth int32
	err := row.Scan(&u.ID, &origin, &path, &depth, &u.ParentID, &u.Reason, &u.Detail, location{&u.RedirectsTo},
		&u.Priority, &u.Credit, &u.Attempts, instant{&u.Published}, &u.LeadID, &u.Fresh, &u.Flags, blob{u.Candidate},
		&u.sourceID, linkSource{u.Candidate})
	u.Address.Scheme, u.Address.Host, _ = strings.Cut(origin, "://")
	query := strings.IndexByte(path+"?", '?')
	u.Address.Path, u.Address.Query = path[:query], path[query:]
	u.Candidate.Url, u.Candidate.Depth = origin+path, depth
	return u, err
}

// changeable appends the columns that a later save may change.
func (t *Tx) changeable(args []any, u *URL) []any {
	evidence, err := blob{storedEvidence(u)}.Value()
	t.err = cmp.Or(t.err, err)
	published, _ := instant{&u.Published}.Value()
	redirectsTo, _ := location{&u.RedirectsTo}.Value()
	return append(args, int64(u.Depth()), u.ParentID, int64(u.Reason), strings.ToValidUTF8(u.Detail, "\uFFFD"), redirectsTo,
		u.Priority, u.Credit, int64(u.Attempts), published, u.LeadID, u.Fresh, int64(u.Flags), evidence)
}

// SaveURL inserts or updates URLs.
func (t *Tx) SaveURL(crawlID int64, urls ...*URL) {
	var added []*URL
	for _, u := range urls {
		if !u.Stored {
			if u.ID == 0 {
				u.ID = t.ids.url.Add(1)
			}
			added = append(added, u)
			continue
		}
		t.run(updateURL, append(t.changeable(nil, u), u.ID)...)
		if u.Depth() == 0 && u.RedirectsTo != (weburl.URL{}) {
			t.passOnLabels(crawlID, u)
		}
	}
	t.shareSource(added)
	for len(added) >= urlsPerInsert {
		t.insertURLs(crawlID, added[:urlsPerInsert], insertURLs)
		added = added[urlsPerInsert:]
	}
	for i := range added {
		t.insertURLs(crawlID, added[i:i+1], insertURL)
	}
}

func (t *Tx) insertURLs(crawlID int64, urls []*URL, statement string) {
	args := make([]any, 0, len(urls)*len(urlValues)/len("?, "))
	for _, u := range urls {
		u.Stored = true
		args = t.changeable(args, u)
		args = append(args, u.ID, crawlID, u.Address.Origin(), u.Address.Path+u.Address.Query, t.now.UnixMicro(), u.sourceID)
		t.count(tallyKey{crawlID, u.Reason}, 1)
	}
	t.run(statement, args...)
}

// OR FAIL spares SQLite an undo log for the statement. A failure undoes the whole write anyway.
const (
	updateURL = `UPDATE OR FAIL urls SET depth = ?, parent_id = ?, reason = ?, detail = ?, redirects_to = ?,
		priority = ?, credit = ?, attempts = ?, published_at = ?, lead_id = ?, fresh = ?, flags = ?,
		evidence = ? WHERE id = ?`
	urlValues = `(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	insertURL = `INSERT OR FAIL INTO urls (depth, parent_id, reason, detail, redirects_to, priority, credit, attempts,
		published_at, lead_id, fresh, flags, evidence, id, crawl_id, origin, path, found_at, source_id) VALUES ` + urlValues

	urlsPerInsert = 8
	twoMore       = ", " + urlValues + ", " + urlValues
	insertURLs    = insertURL + twoMore + twoMore + twoMore + ", " + urlValues
)

// FindURL returns a crawl's record of an address, or nil.
func (r records) FindURL(address weburl.URL) (*URL, error) {
	return first(read(r, scanURL, selectURLs+`WHERE crawl_id = ? AND origin = ? AND path = ?`,
		r.crawlID, address.Origin(), address.Path+address.Query))
}

// FindURLs returns a crawl's records of those of the URLs that it knows, in the same order.
func (r records) FindURLs(addresses []weburl.URL) ([]*URL, error) {
	if len(addresses) == 0 {
		return nil, nil
	}
	wanted := make([]byte, 0, 100*len(addresses)) // a JSON object of origins by path, whose keys may repeat
	for _, a := range addresses {
		wanted = append(strconv.AppendQuote(append(wanted, ','), a.Path+a.Query), ':')
		wanted = strconv.AppendQuote(wanted, a.Origin())
	}
	return read(r, scanURL, `SELECT `+urlColumns+` FROM (SELECT key, value FROM json_each(?)) CROSS JOIN urls
		WHERE crawl_id = ? AND origin = value AND path = key`, "{"+string(wanted[1:])+"}", r.crawlID)
}

// URL returns the address that has an id, or nil.
func (r records) URL(id int64) (*URL, error) {
	return first(read(r, scanURL, selectURLs+`WHERE id = ?`, id))
}

// URLs returns the addresses that have these ids, in no set order.
func (r records) URLs(ids ...int64) ([]*URL, error) {
	return read(r, scanURL, selectURLs+`WHERE id IN (SELECT value FROM json_each(?))`, jsonList(ids))
}

// Seeds lists a crawl's seeds, and the addresses that they redirect to.
func (s *Store) Seeds(crawlID int64) ([]*URL, error) {
	return collect(s.readers, scanURL, selectURLs+`INDEXED BY urls_seeds WHERE crawl_id = ? AND depth = 0 ORDER BY id`, crawlID)
}

// SeedsWith lists the first seeds that have one of the reasons.
func (s *Store) SeedsWith(crawlID int64, reasons []furrowv1.Reason, limit int) ([]*URL, error) {
	return collect(s.readers, scanURL, selectURLs+`INDEXED BY urls_seeds
		WHERE crawl_id = ? AND depth = 0 AND reason IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?`, crawlID, jsonList(reasons), limit)
}

// URLsAfter walks through a crawl's addresses that have one of the reasons, by id.
func (r records) URLsAfter(after int64, reasons []furrowv1.Reason, limit int) ([]*URL, error) {
	return read(r, scanURL, selectURLs+`NOT INDEXED
		WHERE id > ? AND crawl_id = ? AND reason IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?`, after, r.crawlID, jsonList(reasons), limit)
}

// jsonList passes a list of numbers as one parameter, for json_each.
func jsonList[T ~int32 | ~int64](list []T) string {
	text, _ := json.Marshal(append([]T{}, list...))
	return string(text)
}
