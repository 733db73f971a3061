package store

import (
	"time"

	"github.com/cespare/xxhash/v2"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	writesPerGrowth = 50
	// A transaction removes up to this many rows of each kind, so that crawls are not held up.
	articlesAtOnce = 100
	urlsAtOnce     = 1000
	// expiredBytes is a little more than a row of expired takes.
	expiredBytes = 32
)

// NextGrowth is closed after a few more writes.
func (s *Store) NextGrowth() <-chan struct{} {
	return s.writer.growth.wait()
}

// NextCutoff moves a cutoff forward just far enough to cover a few more articles, requests, or URLs after an id.
// It is zero if fewer than that are left.
func (s *Store) NextCutoff(after time.Time, afterURL int64) (time.Time, error) {
	return first(collect(s.readers, func(row scanner) (cutoff time.Time, err error) {
		err = row.Scan(instant{&cutoff})
		return cutoff, err
	}, `SELECT min(at) + 1 FROM (
		SELECT (SELECT kept_since FROM verdicts WHERE crawl_id = crawls.id AND kept_since >= ?1
			ORDER BY kept_since LIMIT 1 OFFSET ?2) AS at FROM crawls
		UNION ALL SELECT (SELECT found_at FROM urls WHERE id > ?4 AND found_at >= ?1 ORDER BY id LIMIT 1 OFFSET ?3)
		UNION ALL SELECT (SELECT at FROM usage WHERE at >= ?1 ORDER BY id LIMIT 1 OFFSET ?3))`,
		after.UnixMicro(), articlesAtOnce/4, urlsAtOnce/4, afterURL))
}

// amongIDs is an SQL condition whose parameter is a jsonList.
const amongIDs = ` IN (SELECT value FROM json_each(?)) `

// CrawlsWithOldArticles lists which of the crawls have an article whose last event came before a time.
func (s *Store) CrawlsWithOldArticles(crawlIDs []int64, cutoff time.Time) ([]*Crawl, error) {
	return collect(s.readers, scanCrawl, selectCrawls+`WHERE id`+amongIDs+
		`AND EXISTS (SELECT 1 FROM verdicts WHERE crawl_id = crawls.id AND kept_since < ?)`,
		jsonList(crawlIDs), instant{&cutoff})
}

// RemoveOldRecords removes some of what was noted of crawls' requests before a time, and reports whether that was all.
func (t *Tx) RemoveOldRecords(crawlIDs []int64, cutoff time.Time) (done bool) {
	for _, crawlID := range crawlIDs {
		for _, table := range [...]string{"outcomes", "usage"} {
			oldAmongFirst := ` FROM ` + table + ` WHERE at < ?
				AND id IN (SELECT id FROM ` + table + ` WHERE crawl_id = ? ORDER BY id LIMIT ?)`
			if t.find(`SELECT 1`+oldAmongFirst, []any{instant{&cutoff}, crawlID, 1}, new(int)) {
				t.exec(`DELETE`+oldAmongFirst, instant{&cutoff}, crawlID, urlsAtOnce)
				return false
			}
		}
	}
	return true
}

// RemoveOldSites removes crawls' candidate sites that have not been visited since a time.
func (t *Tx) RemoveOldSites(crawlIDs []int64, cutoff time.Time) {
	t.exec(`DELETE FROM sites WHERE crawl_id`+amongIDs+
		`AND visited_at < ? AND articles = 0 AND vitals -> 'hosts' IS NULL AND status = ?`,
		jsonList(crawlIDs), instant{&cutoff}, furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE)
}

// RemoveOldState removes what belongs to no crawl, the holds and the notes of deletions, from before a time.
func (t *Tx) RemoveOldState(cutoff time.Time) {
	t.exec(`DELETE FROM holds WHERE until < ?`, instant{&cutoff})
	t.exec(`DELETE FROM deletions WHERE at < ?`, instant{&cutoff})
}

// RemoveOldArticles removes some of a crawl's articles whose last event came before a time, and lists their URLs.
func (t *Tx) RemoveOldArticles(crawlID int64, cutoff time.Time) (urlIDs []int64) {
	old := collectIn(t, func(row scanner) (*Article, error) {
		j := &Article{Story: &dedup.Story{}}
		var fingerprint []byte
		if err := row.Scan(&j.ID, &j.URLID, &j.Story.Canonical, &fingerprint); err != nil {
			return nil, err
		}
		return j, j.Story.UnmarshalBinary(fingerprint)
	}, `SELECT id, url_id, canonical, fingerprint FROM verdicts
		WHERE crawl_id = ? AND kept_since < ? ORDER BY kept_since LIMIT ?`,
		crawlID, instant{&cutoff}, articlesAtOnce)
	for _, j := range old {
		t.exec(`UPDATE floor SET seq = max(seq, coalesce((SELECT max(seq) FROM events WHERE verdict_id = ?), 0))`, j.ID)
		t.removeArticle(j.ID)
		t.exec(`DELETE FROM revisits WHERE url_id = ? AND NOT listing`, j.URLID)
		t.setDocument(j.URLID, nil)
		t.unindex(crawlID, j.ID, j.Story)
		urlIDs = append(urlIDs, j.URLID)
	}
	return urlIDs
}

// isRemovable is true in SQL of a URL that may be removed. It keeps seeds, the frontier of a crawl that can still
// run, and URLs with an article, a draft or a planned visit. It also keeps the newest URL, or its id would be reused.
const isRemovable = `depth > 0 AND id < (SELECT max(id) FROM urls)
	AND (reason NOT IN (1, 14) OR (SELECT state FROM crawls WHERE id = urls.crawl_id) = 4)
	AND NOT EXISTS (SELECT 1 FROM verdicts WHERE url_id = urls.id)
	AND NOT EXISTS (SELECT 1 FROM revisits WHERE url_id = urls.id AND due_at IS NOT NULL)`

// OldURLs looks at the next few URLs after an id that were found before a time, and lists the removable ones by crawl.
// It returns the id to go on from, which is unchanged once there are no more.
func (s *Store) OldURLs(after int64, cutoff time.Time) (byCrawl map[int64][]int64, next int64, _ error) {
	byCrawl, next = map[int64][]int64{}, after
	_, err := collect(s.readers, func(row scanner) (none struct{}, _ error) {
		var id, crawlID int64
		var foundAt time.Time
		var doneWith bool
		if err := row.Scan(&id, &crawlID, instant{&foundAt}, &doneWith); err != nil {
			return none, err
		}
		if !foundAt.Before(cutoff) {
			return none, errStopScan
		}
		next = id
		if doneWith {
			byCrawl[crawlID] = append(byCrawl[crawlID], id)
		}
		return none, nil
	}, `SELECT id, crawl_id, found_at, `+isRemovable+` FROM urls WHERE id > ? ORDER BY id LIMIT ?`, after, urlsAtOnce)
	return byCrawl, next, err
}

// RemoveURLs removes the given URLs if they pass isRemovable. A URL whose reason passes wasFetched is remembered by its
// hash, so that it is not fetched again. Any other may be found afresh.
func (t *Tx) RemoveURLs(crawlID int64, ids []int64, wasFetched func(furrowv1.Reason) bool) {
	type old struct {
		id     int64
		url    string
		reason furrowv1.Reason
	}
	batch := collectIn(t, func(row scanner) (u old, err error) {
		err = row.Scan(&u.id, &u.url, &u.reason)
		return u, err
	}, `SELECT id, origin || path, reason FROM full_urls urls
		WHERE id IN (SELECT value FROM json_each(?)) AND `+isRemovable, jsonList(ids))
	for _, u := range batch {
		if wasFetched(u.reason) {
			t.exec(`INSERT OR REPLACE INTO expired VALUES (?, ?, ?)`, crawlID, expiredHash(u.url), dayOf(t.now))
		}
		// A fetched URL still counts in the crawl's tallies after it is removed.
		if !wasFetched(u.reason) || u.reason == furrowv1.Reason_REASON_EXPIRED {
			t.count(tallyKey{crawlID, u.reason}, -1)
		}
		t.deleteURL(u.id)
	}
}

func (t *Tx) deleteURL(id int64) {
	for _, table := range [...]string{"links", "documents", "revisits"} {
		t.exec(`DELETE FROM `+table+` WHERE url_id = ?`, id)
	}
	t.exec(`DELETE FROM urls WHERE id = ?`, id)
	clear(t.origins)
}

func dayOf(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

func expiredHash(url string) int64 { return int64(xxhash.Sum64String(url)) }

// HasExpired reports whether retention has removed any URL that the crawl fetched.
func (r records) HasExpired() (bool, error) {
	return first(read(r, scanValue[bool], `SELECT true FROM expired WHERE crawl_id = ? LIMIT 1`, r.crawlID))
}

// Expired reports whether retention has removed this URL after the crawl fetched it.
func (r records) Expired(url weburl.URL) (bool, error) {
	return first(read(r, scanValue[bool],
		`SELECT true FROM expired WHERE crawl_id = ? AND hash = ?`, r.crawlID, expiredHash(url.String())))
}

// ForgetExpired drops crawls' hashes of URLs that were removed before a time, which may be zero,
// and then the oldest until the rest fit a size. A size of zero is no limit.
func (t *Tx) ForgetExpired(crawlIDs []int64, before time.Time, maxBytes int64) {
	const theirs = ` FROM expired WHERE crawl_id` + amongIDs
	ids := jsonList(crawlIDs)
	t.exec(`DELETE`+theirs+`AND day < ?`, ids, dayOf(before))
	if maxBytes > 0 {
		t.exec(`DELETE FROM expired WHERE (crawl_id, hash) IN (SELECT crawl_id, hash`+theirs+`ORDER BY day
			LIMIT max((SELECT count(*)`+theirs+`) - ?, 0))`, ids, ids, maxBytes/expiredBytes)
	}
}
