package store

import (
	"strconv"
	"strings"
)

// maxCachedOrigins bounds originKeys, which is emptied when it is full.
const maxCachedOrigins = 10_000

const (
	// originOfURL is the SQL for the origin of a row of urls.
	// The view full_urls has it too, but INDEXED BY does not work on a view.
	originOfURL = `(SELECT origin FROM origins o WHERE o.crawl_id = urls.crawl_id AND key = origin_key)`
	// keyOfOrigin takes a crawl's id and an origin as the first two parameters.
	keyOfOrigin = `(SELECT key FROM origins WHERE crawl_id = ?1 AND origin = ?2)`
	// atOrigin picks the rows of urls by the same two parameters.
	atOrigin = ` WHERE crawl_id = ?1 AND origin_key = ` + keyOfOrigin
)

// originKeys caches the table origins for the writer. It is cleared whenever a row may have gone.
type originKeys map[crawlOrigin]string

type crawlOrigin struct {
	crawlID      int64
	scheme, host string
}

// originKey gives the key of a new URL's origin, and adds the origin if that is new too.
func (t *Tx) originKey(crawlID int64, u *URL) string {
	origin := crawlOrigin{crawlID, u.Location.Scheme, u.Location.Host}
	key, isCached := t.origins[origin]
	if isCached {
		return key
	}
	if !t.find(`SELECT key FROM origins WHERE crawl_id = ? AND origin = ?`, []any{crawlID, u.Location.Origin()}, &key) {
		key = t.unusedOriginKey(crawlID, u.ID)
		t.run(`INSERT INTO origins VALUES (?, ?, ?)`, crawlID, u.Location.Origin(), key)
	}
	if len(t.origins) >= maxCachedOrigins {
		clear(t.origins)
	}
	// The strings are slices of a whole URL, which the cache would otherwise keep in memory.
	origin.scheme, origin.host = strings.Clone(origin.scheme), strings.Clone(origin.host)
	t.origins[origin] = key
	return key
}

// unusedOriginKey makes a key of a URL's id. A key can outlive its URL, whose id may be given out again on reopening.
func (t *Tx) unusedOriginKey(crawlID, urlID int64) string {
	key := strconv.FormatInt(urlID, 36)
	for t.find(`SELECT 1 FROM origins WHERE crawl_id = ? AND key = ?`, []any{crawlID, key}, new(int)) {
		key += "+"
	}
	return key
}
