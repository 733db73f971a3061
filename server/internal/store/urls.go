package store

import (
	"encoding/json"
	"strconv"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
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
	return first(read(r, scanURL, selectURLs+atOrigin+` AND path = ?3`,
		r.crawlID, url.Origin(), url.Path+url.Query))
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
	if len(urls) == 0 {
		return nil, nil
	}
	wanted := make([]byte, 0, 100*len(urls)) // a JSON object of origins by path, whose keys may repeat
	for _, a := range urls {
		wanted = append(strconv.AppendQuote(append(wanted, ','), a.Path+a.Query), ':')
		wanted = strconv.AppendQuote(wanted, a.Origin())
	}
	return read(r, scanURL, `SELECT `+urlColumns+` FROM (SELECT key, value FROM json_each(?1)) wanted
		CROSS JOIN origins ON origins.crawl_id = ?2 AND origin = wanted.value
		CROSS JOIN urls ON urls.crawl_id = ?2 AND origin_key = origins.key AND path = wanted.key`,
		"{"+string(wanted[1:])+"}", r.crawlID)
}

// URL returns the URL that has an id, or nil.
func (r records) URL(id int64) (*URL, error) {
	return first(read(r, scanURL, selectURLs+`WHERE id = ?`, id))
}

// URLs returns the URLs that have these ids, in no set order.
func (r records) URLs(ids ...int64) ([]*URL, error) {
	return read(r, scanURL, selectURLs+`WHERE id IN (SELECT value FROM json_each(?))`, jsonList(ids))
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
	return read(r, scanURL, selectURLs+`NOT INDEXED
		WHERE id > ? AND crawl_id = ? AND reason IN (SELECT value FROM json_each(?))
		ORDER BY id LIMIT ?`, after, r.crawlID, jsonList(reasons), limit)
}

// jsonList passes a list of numbers as one parameter, for json_each.
func jsonList[T ~int32 | ~int64](list []T) string {
	text, _ := json.Marshal(append([]T{}, list...))
	return string(text)
}
