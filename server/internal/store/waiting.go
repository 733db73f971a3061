package store

import (
	"cmp"
	"math"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// WaitingAmong lists a crawl's waiting URLs among the next count rows of
// any crawl after an id. It also returns the id to go on from, which wraps round.
func (r records) WaitingAmong(after int64, count int) (waiting []*URL, next int64, err error) {
	next, err = first(read(r, scanValue[int64],
		`SELECT id FROM urls WHERE id > ? ORDER BY id LIMIT 1 OFFSET ?`, after, count-1))
	if err == nil {
		waiting, err = read(r, scanURL, selectURLs+`NOT INDEXED
			WHERE id > ? AND id <= ? AND crawl_id = ? AND reason = 1`,
			after, cmp.Or(next, math.MaxInt64), r.crawlID)
	}
	return waiting, next, err
}

// BestWaiting lists the first waiting URLs of an origin, in the order in which to fetch them.
func (r records) BestWaiting(origin string, limit int) ([]*URL, error) {
	return read(r, scanURL, selectURLs+`INDEXED BY urls_waiting`+atOrigin+`
		AND reason = 1 ORDER BY priority DESC, id LIMIT ?`, r.crawlID, origin, limit)
}

// Place is where a URL stands in its queue.
type Place struct {
	Priority float64
	ID       int64
}

// FirstPlaces is BestWaiting for the first two, at the cost of reading only the index.
func (r records) FirstPlaces(origin string) ([]Place, error) {
	return read(r, func(row scanner) (p Place, err error) {
		err = row.Scan(&p.Priority, &p.ID)
		return p, err
	}, `SELECT priority, id FROM urls INDEXED BY urls_waiting`+atOrigin+`
		AND reason = 1 ORDER BY priority DESC, id LIMIT 2`, r.crawlID, origin)
}

// Head is the first place in an origin's queue.
type Head struct {
	Origin string
	Place
}

// NextQueue returns the head of the queue that comes after an origin's, or the zero Head. The first comes after "".
func (r records) NextQueue(after string) (Head, error) {
	return first(read(r, func(row scanner) (h Head, err error) {
		err = row.Scan(&h.Origin, &h.Priority, &h.ID)
		return h, err
	}, `SELECT `+originOfURL+`, priority, id FROM urls INDEXED BY urls_waiting
		WHERE crawl_id = ?1 AND origin_key > ifnull(`+keyOfOrigin+`, '') AND reason = 1
		ORDER BY origin_key, priority DESC, id LIMIT 1`, r.crawlID, after))
}

func (t *Tx) setPriority(u *URL) {
	t.run(`UPDATE OR FAIL urls SET priority = ? WHERE id = ?`, u.Priority, u.ID)
}

// Reopen puts URLs back in the frontier if they have any of the given reasons.
func (t *Tx) Reopen(crawlID int64, reasons []furrowv1.Reason) {
	const matching = ` crawl_id = ? AND reason IN (SELECT value FROM json_each(?))`
	// The tallies show when there is nothing to do, without a scan of every URL.
	args := []any{crawlID, jsonList(reasons)}
	if t.find(`SELECT 1 FROM tallies WHERE count > 0 AND`+matching, args, new(int)) {
		t.exec(`UPDATE urls SET reason = 1, detail = '', attempts = 0 WHERE`+matching, args...)
	}
}
