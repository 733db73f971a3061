package store

import (
	"time"

	"github.com/cespare/xxhash/v2"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/dedup"
	"github.com/furrow/furrow/server/internal/weburl"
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

// UsedBytes is the size of the database without its free pages and its write-ahead log.
func (s *Store) UsedBytes() (int64, error) {
	return first(collect(s.readers, scanValue[int64],
		`SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`))
}

// Shrink gives the free pages back to the file system.
func (s *Store) Shrink() error {
	return s.Update(func(t *Tx) {
		collectIn(t, func(scanner) (struct{}, error) { return struct{}{}, nil }, `PRAGMA incremental_vacuum`) // a row for each page
	})
}

// NextCutoff is a time a little after the given one: a few articles, addresses or requests date from in between.
// It is zero if there are not even a few left.
func (s *Store) NextCutoff(after time.Time) (time.Time, error) {
	return first(collect(s.readers, func(row scanner) (cutoff time.Time, err error) {
		err = row.Scan(instant{&cutoff})
		return cutoff, err
	}, `SELECT min(at) + 1 FROM (
			SELECT (SELECT kept_since FROM verdicts WHERE crawl_id = crawls.id AND kept_since >= ?1 ORDER BY kept_since LIMIT 1 OFFSET ?2) AS at FROM crawls
			UNION ALL SELECT (SELECT found_at FROM urls WHERE found_at >= ?1 ORDER BY id LIMIT 1 OFFSET ?3)
		UNION ALL SELECT (SELECT at FROM usage WHERE at >= ?1 ORDER BY id LIMIT 1 OFFSET ?3))`,
		after.UnixMicro(), articlesAtOnce/4, urlsAtOnce/4))
}

// Sweep is one pass of retention over a crawl.
type Sweep struct {
	CrawlID int64
	// Cutoff is the time from which things stay.
	Cutoff time.Time
	// Fetched tells the addresses that must not be fetched again from those that may be found afresh.
	Fetched func(furrowv1.Reason) bool

	after int64 // the last address that was looked at
}

// Remove takes the next step of a sweep, and reports whether it was the last. It spares the addresses that busy names.
func (t *Tx) Remove(sweep *Sweep, busy func(urlID int64) bool) (done bool) {
	crawlID, cutoff := sweep.CrawlID, instant{&sweep.Cutoff}
	if t.removeArticles(sweep) == articlesAtOnce || !t.removeURLs(sweep, busy) {
		return false
	}
	for _, table := range [...]string{"outcomes", "usage"} {
		t.exec(`DELETE FROM `+table+` WHERE at < ?2 AND id IN (SELECT id FROM `+table+` WHERE crawl_id = ?1 ORDER BY id LIMIT ?3)`, crawlID, cutoff, urlsAtOnce)
		if t.find(`SELECT 1 FROM `+table+` WHERE at < ?2 AND id = (SELECT min(id) FROM `+table+` WHERE crawl_id = ?1)`, []any{crawlID, cutoff}, new(int)) {
			return false
		}
	}
	t.exec(`DELETE FROM revisions WHERE crawl_id = ?1 AND number < (SELECT max(number) FROM revisions WHERE crawl_id = ?1 AND at < ?2)`, crawlID, cutoff)
	t.exec(`DELETE FROM sites WHERE crawl_id = ? AND visited_at < ? AND articles = 0 AND status = ?`, crawlID, cutoff, furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE)
	t.exec(`DELETE FROM holds WHERE until < ?`, cutoff)
	return true
}

func (t *Tx) removeArticles(sweep *Sweep) int {
	type article struct {
		Judged
		pageID int64
	}
	old := collectIn(t, func(row scanner) (*article, error) {
		j := &article{Judged: Judged{Story: &dedup.Story{}}}
		var fingerprint []byte
		if err := row.Scan(&j.ID, &j.URLID, &j.pageID, &j.Story.Canonical, &fingerprint); err != nil {
			return nil, err
		}
		return j, j.Story.UnmarshalBinary(fingerprint)
	}, `SELECT id, url_id, page_id, canonical, fingerprint FROM verdicts WHERE crawl_id = ? AND kept_since < ? ORDER BY kept_since LIMIT ?`,
		sweep.CrawlID, instant{&sweep.Cutoff}, articlesAtOnce)
	for _, j := range old {
		t.exec(`UPDATE floor SET seq = max(seq, coalesce((SELECT min(seq) FROM events WHERE verdict_id = ?), 0))`, j.ID)
		t.exec(`DELETE FROM events WHERE verdict_id = ?`, j.ID)
		t.exec(`DELETE FROM verdicts WHERE id = ?`, j.ID)
		t.exec(`DELETE FROM revisits WHERE url_id = ? AND NOT listing`, j.URLID)
		t.setDocument(j.URLID, nil)
		t.unindex(sweep.CrawlID, j.ID, j.Story)
		t.releasePage(j.pageID)
	}
	return len(old)
}

// removeURLs walks through the addresses in the order in which they were found. Seeds stay, and so do those
// with an article or a planned visit. The newest of all stays too, or its id would be used again.
func (t *Tx) removeURLs(sweep *Sweep, busy func(int64) bool) (done bool) {
	type old struct {
		id        int64
		url       string
		reason    furrowv1.Reason
		removable bool
	}
	batch := collectIn(t, func(row scanner) (u old, err error) {
		var foundAt time.Time
		if err = row.Scan(&u.id, &u.url, &u.reason, instant{&foundAt}, &u.removable); err == nil && !foundAt.Before(sweep.Cutoff) {
			err = errEnough
		}
		return u, err
	}, `SELECT id, origin || path, reason, found_at, crawl_id = ? AND depth > 0 AND id < (SELECT max(id) FROM urls)
			AND NOT EXISTS (SELECT 1 FROM verdicts WHERE url_id = urls.id)
			AND NOT EXISTS (SELECT 1 FROM revisits WHERE url_id = urls.id AND due_at IS NOT NULL)
		FROM urls WHERE id > ? ORDER BY id LIMIT ?`, sweep.CrawlID, sweep.after, urlsAtOnce)
	for _, u := range batch {
		if sweep.after = u.id; !u.removable || busy(u.id) {
			continue
		}
		if sweep.Fetched(u.reason) {
			t.exec(`INSERT OR REPLACE INTO expired VALUES (?, ?, ?)`, sweep.CrawlID, int64(xxhash.Sum64String(u.url)), dayOf(t.now))
		}
		// What came of a request stays in the crawl's figures.
		if !sweep.Fetched(u.reason) || u.reason == furrowv1.Reason_REASON_EXPIRED {
			t.exec(`UPDATE tallies SET count = count - 1 WHERE crawl_id = ? AND reason = ?`, sweep.CrawlID, u.reason)
		}
		for _, table := range [...]string{"links", "documents", "revisits"} {
			t.exec(`DELETE FROM `+table+` WHERE url_id = ?`, u.id)
		}
		t.exec(`DELETE FROM urls WHERE id = ?`, u.id)
	}
	return len(batch) < urlsAtOnce
}

func dayOf(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

// HasExpired reports whether retention has removed any address that the crawl fetched.
func (r records) HasExpired() (bool, error) {
	return first(read(r, scanValue[bool], `SELECT true FROM expired WHERE crawl_id = ? LIMIT 1`, r.crawlID))
}

// Expired reports whether the address is one of those.
func (r records) Expired(address weburl.URL) (bool, error) {
	return first(read(r, scanValue[bool], `SELECT true FROM expired WHERE crawl_id = ? AND hash = ?`, r.crawlID, int64(xxhash.Sum64String(address.String()))))
}

// ForgetExpired drops the hashes of addresses that were removed before a time, which may be zero,
// and then the oldest until the rest fit a size. A size of zero is no limit.
func (t *Tx) ForgetExpired(before time.Time, maxBytes int64) {
	t.exec(`DELETE FROM expired WHERE day < ?`, dayOf(before))
	if maxBytes > 0 {
		t.exec(`DELETE FROM expired WHERE (crawl_id, hash) IN (SELECT crawl_id, hash FROM expired ORDER BY day
			LIMIT max((SELECT count(*) FROM expired) - ?, 0))`, maxBytes/expiredBytes)
	}
}
