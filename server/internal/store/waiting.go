package store

import (
	"cmp"
	"math"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/linklog"
)

// WaitingAmong lists a crawl's waiting URLs after an id, from no more than count rows of any crawl and as many entries
// of the log. It also returns the id to go on from, which wraps round.
func (r records) WaitingAmong(after int64, count int) (waiting []*URL, next int64, err error) {
	waiting, err = withLog(r, func(w *writer, index *linklog.Index) ([]*URL, error) {
		ids, err := collect(w.db, scanValue[int64], `SELECT id FROM urls WHERE id > ? ORDER BY id LIMIT ?`,
			after, count)
		if err != nil {
			return nil, err
		}
		entries := index.After(r.crawlID, after, count)
		for _, e := range entries {
			ids = append(ids, e.ID)
		}
		if slices.Sort(ids); len(ids) >= count {
			next = ids[count-1]
		}
		last := cmp.Or(next, math.MaxInt64)
		rows, err := collect(w.db, scanURL, selectURLs+`NOT INDEXED
			WHERE id > ? AND id <= ? AND crawl_id = ? AND reason = 1`, after, last, r.crawlID)
		if err != nil {
			return nil, err
		}
		logged, err := w.log.read(slices.DeleteFunc(entries, func(e linklog.Entry) bool { return e.ID > last }))
		return firstOf(count, byID, rows, logged), err
	})
	return waiting, next, err
}

// Place is where a URL stands in its queue.
type Place struct {
	Priority float64
	ID       int64
}

func byPlace(a, b Place) int {
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID, b.ID))
}

// FirstPlaces is BestWaiting for the first two, at the cost of reading only the indexes.
func (r records) FirstPlaces(origin string) ([]Place, error) {
	return r.bestPlaces(origin, 2)
}

func (r records) bestPlaces(origin string, limit int) ([]Place, error) {
	return withLog(r, func(w *writer, index *linklog.Index) ([]Place, error) {
		rows, err := collect(w.db, func(row scanner) (p Place, err error) {
			err = row.Scan(&p.Priority, &p.ID)
			return p, err
		}, `SELECT priority, id FROM urls INDEXED BY urls_waiting`+atOrigin+`
			AND reason = 1 ORDER BY priority DESC, id LIMIT ?`, r.crawlID, origin, limit)
		var logged []Place
		for _, e := range index.Best(r.crawlID, origin, limit) {
			logged = append(logged, Place{e.Priority, e.ID})
		}
		return firstOf(limit, byPlace, rows, logged), err
	})
}

// BestWaiting lists the first waiting URLs of an origin, in the order in which to fetch them.
func (r records) BestWaiting(origin string, limit int) ([]*URL, error) {
	places, err := r.bestPlaces(origin, limit)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(places))
	for i, place := range places {
		ids[i] = place.ID
	}
	return r.URLs(ids...)
}

// Head is a place in an origin's queue.
type Head struct {
	Origin string
	Place
}

// Heads lists one or two places in each of a crawl's queues, of which one is the first.
func (r records) Heads() ([]Head, error) {
	heads, err := withLog(r, func(w *writer, index *linklog.Index) (heads []Head, _ error) {
		for entries := range slices.Chunk(index.Heads(r.crawlID), 1000) {
			logged, err := w.log.read(entries)
			if err != nil {
				return nil, err
			}
			for _, u := range logged {
				heads = append(heads, Head{u.Location.Origin(), Place{u.Priority, u.ID}})
			}
		}
		return heads, nil
	})
	// The log came first, since URLs move only from there to rows.
	for head := (Head{}); err == nil; heads = append(heads, head) {
		if head, err = r.headAfter(head.Origin); head.Origin == "" {
			break
		}
	}
	return heads, err
}

// headAfter returns the first row of the queue that comes after an origin's, or the zero Head.
// The first comes after "".
func (r records) headAfter(origin string) (Head, error) {
	return first(read(r, func(row scanner) (h Head, err error) {
		err = row.Scan(&h.Origin, &h.Priority, &h.ID)
		return h, err
	}, `SELECT `+originOfURL+`, priority, id FROM urls INDEXED BY urls_waiting
		WHERE crawl_id = ?1 AND origin_key > ifnull(`+keyOfOrigin+`, '') AND reason = 1
		ORDER BY origin_key, priority DESC, id LIMIT 1`, r.crawlID, origin))
}

func (t *Tx) setPriority(crawlID int64, u *URL) {
	if t.isLogged(u) {
		t.appendRecord(crawlID, &linklog.Record{Kind: linklog.Rank, ID: u.ID, Priority: u.Priority})
	} else {
		t.run(`UPDATE OR FAIL urls SET priority = ? WHERE id = ?`, u.Priority, u.ID)
	}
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
