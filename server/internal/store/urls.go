package store

import (
	"database/sql"
	"slices"
	"strconv"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/linklog"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	urlColumns = `id, ` + originOfURL + `, path, depth, parent_id, reason, detail, redirects_to, priority, credit,
		attempts, published_at, lead_id, fresh, flags, evidence,
		(SELECT source FROM link_sources WHERE id = source1),
		(SELECT source FROM link_sources WHERE source2 AND id = source2),
		(SELECT source FROM link_sources WHERE source3 AND id = source3)`
	selectURLs = `SELECT ` + urlColumns + ` FROM urls `
)

func scanURL(row scanner) (*URL, error) {
	u := &URL{Stored: true, Candidate: &pluginv1.Candidate{}}
	var origin, path string
	var depth int32
	err := row.Scan(&u.ID, &origin, &path, &depth, &u.ParentID, &u.Reason, &u.Detail, location{&u.RedirectsTo},
		&u.Priority, &u.Credit, &u.Attempts, instant{&u.Published}, &u.LeadID, &u.Fresh, &u.Flags, blob{u.Candidate},
		linkSource{u, 0}, linkSource{u, 1}, linkSource{u, 2})
	u.Location.Scheme, u.Location.Host, _ = strings.Cut(origin, "://")
	query := strings.IndexByte(path+"?", '?')
	u.Location.Path, u.Location.Query = path[:query], path[query:]
	u.Candidate.Url, u.Candidate.Depth = origin+path, depth
	return u, err
}

// FindURL returns a crawl's record of a URL, or nil.
func (r records) FindURL(url weburl.URL) (*URL, error) {
	return first(r.FindURLs([]weburl.URL{url}))
}

// AsKnown normalises a URL that was parsed from raw. It restores raw's fragment if the crawl knows that part of the
// page as an entry of a feed.
func (r records) AsKnown(url weburl.URL, raw string) (weburl.URL, error) {
	url = url.Normalize()
	_, fragment, hasFragment := strings.Cut(raw, "#")
	if !hasFragment {
		return url, nil
	}
	part, err := r.FindURL(url.WithPart(fragment))
	if part == nil {
		return url, err
	}
	return part.Location, nil
}

// FindURLs returns a crawl's records of some URLs, in the same order. Unknown URLs are left out.
func (r records) FindURLs(urls []weburl.URL) ([]*URL, error) {
	rowsAt := func(db *sql.DB, urls []weburl.URL) ([]*URL, error) {
		wanted := make([]byte, 0, 100*len(urls)) // a JSON object of origins by path, whose keys may repeat
		for _, a := range urls {
			wanted = append(strconv.AppendQuote(append(wanted, ','), a.Path+a.Query), ':')
			wanted = strconv.AppendQuote(wanted, a.Origin())
		}
		return collect(db, scanURL, `SELECT `+urlColumns+` FROM (SELECT key, value FROM json_each(?1)) wanted
			CROSS JOIN origins ON origins.crawl_id = ?2 AND origin = wanted.value
			CROSS JOIN urls ON urls.crawl_id = ?2 AND origin_key = origins.key AND path = wanted.key`,
			"{"+string(wanted[1:])+"}", r.crawlID)
	}
	inLog := func(index *linklog.Index, url weburl.URL) (linklog.Entry, bool) { return index.ByURL(r.crawlID, url) }
	return lookUp(r, urls, inLog, rowsAt, func(u *URL) weburl.URL { return u.Location })
}

// URL returns the URL that has an id, or nil.
func (r records) URL(id int64) (*URL, error) {
	return first(r.URLs(id))
}

// URLs returns the URLs that have these ids, in the same order. Unknown ids are left out.
func (r records) URLs(ids ...int64) ([]*URL, error) {
	rowsOf := func(db *sql.DB, ids []int64) ([]*URL, error) {
		return collect(db, scanURL, `SELECT `+urlColumns+`
			FROM (SELECT value FROM json_each(?)) CROSS JOIN urls ON id = value`, jsonList(ids))
	}
	return lookUp(r, ids, (*linklog.Index).ByID, rowsOf, func(u *URL) int64 { return u.ID })
}

// lookUp finds URLs by a key, in the log and in rows, and keeps the keys' order. So must inRows.
func lookUp[K comparable](r records, keys []K, inLog func(*linklog.Index, K) (linklog.Entry, bool),
	inRows func(*sql.DB, []K) ([]*URL, error), keyOf func(*URL) K,
) ([]*URL, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	if !r.isSession() {
		if found, err := inRows(r.db, keys); err != nil || len(found) == len(keys) {
			return found, err
		}
	}
	return withLog(r, func(w *writer, index *linklog.Index) (found []*URL, _ error) {
		var entries []linklog.Entry
		others := make([]K, 0, len(keys))
		for _, key := range keys {
			if entry, isLogged := inLog(index, key); isLogged {
				entries = append(entries, entry)
			} else {
				others = append(others, key)
			}
		}
		logged, err := w.log.read(entries)
		if err != nil || len(others) == 0 {
			return logged, err
		}
		rows, err := inRows(w.db, others)
		for _, key := range keys {
			if len(logged) > 0 && keyOf(logged[0]) == key {
				found, logged = append(found, logged[0]), logged[1:]
			} else if len(rows) > 0 && keyOf(rows[0]) == key {
				found, rows = append(found, rows[0]), rows[1:]
			}
		}
		return found, err
	})
}

// Seeds lists a crawl's seeds, and the URLs that they redirect to.
func (s *Store) Seeds(crawlID int64) ([]*URL, error) {
	return collect(s.readers, scanURL, selectURLs+`INDEXED BY urls_seeds
		WHERE crawl_id = ? AND depth = 0 ORDER BY id`, crawlID)
}

// SeedsWith lists the first seeds that have one of the reasons.
func (s *Store) SeedsWith(crawlID int64, reasons []furrowv1.Reason, limit int) ([]*URL, error) {
	return collect(s.readers, scanURL, selectURLs+`INDEXED BY urls_seeds
		WHERE crawl_id = ? AND depth = 0 AND reason IN (SELECT value FROM json_each(?))
		ORDER BY id LIMIT ?`, crawlID, jsonList(reasons), limit)
}

// URLsAfter walks through a crawl's URLs that have one of the reasons, by id.
func (r records) URLsAfter(after int64, reasons []furrowv1.Reason, limit int) ([]*URL, error) {
	return withLog(r, func(w *writer, index *linklog.Index) ([]*URL, error) {
		found, err := collect(w.db, scanURL, selectURLs+`NOT INDEXED
			WHERE id > ? AND crawl_id = ? AND reason IN (SELECT value FROM json_each(?))
			ORDER BY id LIMIT ?`, after, r.crawlID, jsonList(reasons), limit)
		if err != nil || !slices.Contains(reasons, furrowv1.Reason_REASON_WAITING) {
			return found, err
		}
		logged, err := w.log.read(index.After(r.crawlID, after, limit))
		return firstOf(limit, byID, found, logged), err
	})
}

// firstOf merges two lists and cuts the result to a limit. A negative limit is none.
func firstOf[T any](limit int, compare func(a, b T) int, some, others []T) []T {
	all := slices.Concat(some, others)
	slices.SortFunc(all, compare)
	if limit >= 0 && limit < len(all) {
		return all[:limit]
	}
	return all
}

// jsonList passes a list of numbers as one parameter, for json_each.
func jsonList[T ~int32 | ~int64](list []T) string {
	text := append(make([]byte, 0, 2+16*len(list)), '[')
	for i, number := range list {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(number), 10)
	}
	return string(append(text, ']'))
}
