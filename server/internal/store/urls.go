package store

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/weburl"
)

// URL is an address as one crawl knows it.
type URL struct {
	// ID is zero until the address is saved.
	ID      int64
	Address weburl.URL
	// ParentID is the page that it was found on, and zero for a seed.
	ParentID int64
	Reason   furrowv1.Reason
	Detail   string
	Priority float64
	// Credit is what the page's links pass on under the strategies that go by the graph.
	Credit float64
	// Attempts counts the requests that failed for a passing cause.
	Attempts int
	// Published is the date of the article that was found there, if any.
	Published time.Time
	// LeadID is the listing or feed that first showed it, or zero. Fresh is true if that was on a later visit.
	LeadID int64
	Fresh  bool
	// Candidate holds its depth and the evidence for the scorer.
	Candidate *pluginv1.Candidate
}

// NewURL returns an unsaved address without evidence.
func NewURL(address weburl.URL, depth int32, parentID int64) *URL {
	return &URL{Address: address, ParentID: parentID, Candidate: &pluginv1.Candidate{Url: address.String(), Depth: depth}}
}

// Depth counts the links from a seed.
func (u *URL) Depth() int32 { return u.Candidate.GetDepth() }

// Waiting reports whether the address is in the frontier.
func (u *URL) Waiting() bool { return u.Reason == furrowv1.Reason_REASON_WAITING }

const (
	urlColumns = `id, origin, path, depth, parent_id, reason, detail, priority, credit, attempts, published_at, lead_id, fresh, evidence`
	selectURLs = `SELECT ` + urlColumns + ` FROM urls `
)

func scanURL(row scanner) (*URL, error) {
	u := &URL{Candidate: &pluginv1.Candidate{}}
	var origin, path string
	var depth int32
	err := row.Scan(&u.ID, &origin, &path, &depth, &u.ParentID, &u.Reason, &u.Detail, &u.Priority, &u.Credit, &u.Attempts,
		instant{&u.Published}, &u.LeadID, &u.Fresh, blob{u.Candidate})
	u.Address.Scheme, u.Address.Host, _ = strings.Cut(origin, "://")
	query := strings.IndexByte(path+"?", '?')
	u.Address.Path, u.Address.Query = path[:query], path[query:]
	u.Candidate.Url, u.Candidate.Depth = origin+path, depth
	return u, err
}

// changeable gives the columns that a later save may change.
func (t *Tx) changeable(args []any, u *URL) []any {
	url, depth := u.Candidate.GetUrl(), u.Depth()
	u.Candidate.Url, u.Candidate.Depth = "", 0 // they have columns of their own
	evidence, err := blob{u.Candidate}.Value()
	u.Candidate.Url, u.Candidate.Depth, t.err = url, depth, cmp.Or(t.err, err)
	published, _ := instant{&u.Published}.Value()
	return append(args, int64(depth), u.ParentID, int64(u.Reason), strings.ToValidUTF8(u.Detail, "\uFFFD"), u.Priority, u.Credit, int64(u.Attempts),
		published, u.LeadID, u.Fresh, evidence)
}

// SaveURL inserts or updates addresses, and fills in their IDs.
func (t *Tx) SaveURL(crawlID int64, urls ...*URL) {
	var fresh []*URL
	for _, u := range urls {
		if u.ID == 0 {
			fresh = append(fresh, u)
			continue
		}
		t.run(`UPDATE OR FAIL urls SET depth = ?, parent_id = ?, reason = ?, detail = ?, priority = ?, credit = ?, attempts = ?,
			published_at = ?, lead_id = ?, fresh = ?, evidence = ? WHERE id = ?`, append(t.changeable(nil, u), u.ID)...)
	}
	var lastID int64
	if len(fresh) > 0 {
		t.find(`SELECT coalesce(max(id), 0) FROM urls`, nil, &lastID)
	}
	args := make([]any, 0, 16*min(len(fresh), 8))
	for len(fresh) > 0 {
		count, statement := 1, insertURL
		if len(fresh) >= 8 {
			count, statement = 8, insertURL+twoMore+twoMore+twoMore+", "+urlValues
		}
		for _, u := range fresh[:count] {
			lastID++
			u.ID, args = lastID, append(t.changeable(args, u), lastID, crawlID, u.Address.Origin(), u.Address.Path+u.Address.Query, t.now.UnixMicro())
			t.added[tallyKey{crawlID, u.Reason}]++
		}
		t.run(statement, args...)
		fresh, args = fresh[count:], args[:0]
	}
}

// OR FAIL spares SQLite an undo log for the statement. A failure undoes the whole transaction anyway.
const (
	urlValues = `(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	twoMore   = ", " + urlValues + ", " + urlValues
	insertURL = `INSERT OR FAIL INTO urls (depth, parent_id, reason, detail, priority, credit, attempts, published_at, lead_id, fresh, evidence,
		id, crawl_id, origin, path, found_at) VALUES ` + urlValues
)

// SetPriority updates that alone.
func (t *Tx) SetPriority(u *URL) {
	t.run(`UPDATE OR FAIL urls SET priority = ? WHERE id = ?`, u.Priority, u.ID)
}

// FindURL returns a crawl's record of an address, or nil.
func (s *Store) FindURL(crawlID int64, address weburl.URL) (*URL, error) {
	return first(collect(s.writer, scanURL, selectURLs+`WHERE crawl_id = ? AND origin = ? AND path = ?`,
		crawlID, address.Origin(), address.Path+address.Query))
}

// FindURLs returns a crawl's records of those of the addresses that it knows.
func (s *Store) FindURLs(crawlID int64, addresses []weburl.URL) (map[weburl.URL]*URL, error) {
	if len(addresses) == 0 {
		return nil, nil
	}
	wanted := make([]byte, 0, 100*len(addresses)) // a JSON object of origins by path, whose keys may repeat
	for _, a := range addresses {
		wanted = append(strconv.AppendQuote(append(wanted, ','), a.Path+a.Query), ':')
		wanted = strconv.AppendQuote(wanted, a.Origin())
	}
	all, err := collect(s.writer, scanURL, `SELECT `+urlColumns+` FROM (SELECT key, value FROM json_each(?)) CROSS JOIN urls
		WHERE crawl_id = ? AND origin = value AND path = key`, "{"+string(wanted[1:])+"}", crawlID)
	found := make(map[weburl.URL]*URL, len(all))
	for _, u := range all {
		found[u.Address] = u
	}
	return found, err
}

// URL returns the address that has an id, or nil.
func (s *Store) URL(id int64) (*URL, error) {
	return first(collect(s.writer, scanURL, selectURLs+`WHERE id = ?`, id))
}

// URLs returns the addresses that have these ids, in no set order.
func (s *Store) URLs(ids ...int64) ([]*URL, error) {
	return collect(s.writer, scanURL, selectURLs+`WHERE id IN (SELECT value FROM json_each(?))`, jsonList(ids))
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
func (s *Store) URLsAfter(crawlID, after int64, reasons []furrowv1.Reason, limit int) ([]*URL, error) {
	return collect(s.writer, scanURL, selectURLs+`NOT INDEXED
		WHERE id > ? AND crawl_id = ? AND reason IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?`, after, crawlID, jsonList(reasons), limit)
}

// WaitingAmong lists a crawl's waiting addresses among the next count rows of
// any crawl after an id. It also returns the id to go on from, which wraps round.
func (s *Store) WaitingAmong(crawlID, after int64, count int) (waiting []*URL, next int64, err error) {
	next, err = first(collect(s.writer, scanValue[int64], `SELECT id FROM urls WHERE id > ? ORDER BY id LIMIT 1 OFFSET ?`, after, count-1))
	if err == nil {
		waiting, err = collect(s.writer, scanURL, selectURLs+`NOT INDEXED WHERE id > ? AND id <= ? AND crawl_id = ? AND reason = 1`,
			after, cmp.Or(next, math.MaxInt64), crawlID)
	}
	return waiting, next, err
}

// BestWaiting lists the first waiting addresses of an origin, in the order in which to fetch them.
func (s *Store) BestWaiting(crawlID int64, origin string, limit int) ([]*URL, error) {
	return collect(s.writer, scanURL, selectURLs+`INDEXED BY urls_waiting
		WHERE crawl_id = ? AND origin = ? AND reason = 1 ORDER BY priority DESC, id LIMIT ?`, crawlID, origin, limit)
}

// Place is where an address stands in its queue.
type Place struct {
	Priority float64
	ID       int64
}

// FirstPlaces is BestWaiting for the first two, at the cost of reading only the index.
func (s *Store) FirstPlaces(crawlID int64, origin string) ([]Place, error) {
	return collect(s.writer, func(row scanner) (p Place, err error) {
		err = row.Scan(&p.Priority, &p.ID)
		return p, err
	}, `SELECT priority, id FROM urls INDEXED BY urls_waiting WHERE crawl_id = ? AND origin = ? AND reason = 1 ORDER BY priority DESC, id LIMIT 2`, crawlID, origin)
}

// Head is the first place in an origin's queue.
type Head struct {
	Origin string
	Place
}

// NextQueue returns the head of the first queue whose origin sorts after the given one, or the zero Head.
func (s *Store) NextQueue(crawlID int64, after string) (Head, error) {
	return first(collect(s.writer, func(row scanner) (h Head, err error) {
		err = row.Scan(&h.Origin, &h.Priority, &h.ID)
		return h, err
	}, `SELECT origin, priority, id FROM urls INDEXED BY urls_waiting
		WHERE crawl_id = ? AND origin > ? AND reason = 1 ORDER BY origin, priority DESC, id LIMIT 1`, crawlID, after))
}

// Reopen puts the addresses that have one of the reasons back in the frontier.
func (t *Tx) Reopen(crawlID int64, reasons []furrowv1.Reason) {
	const matching = ` crawl_id = ? AND reason IN (SELECT value FROM json_each(?))`
	// The tallies spare a scan of every address when there is nothing to do.
	if args := []any{crawlID, jsonList(reasons)}; t.find(`SELECT 1 FROM tallies WHERE count > 0 AND`+matching, args, new(int)) {
		t.exec(`UPDATE urls SET reason = 1, detail = '', attempts = 0 WHERE`+matching, args...)
	}
}

// jsonList passes a list of numbers as one parameter, for json_each.
func jsonList[T ~int32 | ~int64](list []T) string {
	text, _ := json.Marshal(append([]T{}, list...))
	return string(text)
}
