package store

import (
	"iter"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Usage is the record of one request.
type Usage struct {
	Cost
	// URL is empty once retention has removed the URL.
	URL string
	At  time.Time
	// Reason is unspecified for a later visit, or a try that is to be repeated.
	Reason furrowv1.Reason
	// Delivered is true if the request brought an article that is delivered now, whatever came of it at first.
	Delivered bool
	id        int64
}

// AddUsage records a request.
func (t *Tx) AddUsage(crawlID, urlID int64, reason furrowv1.Reason, c Cost) {
	t.run(`INSERT INTO usage VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		crawlID, urlID, t.now.UnixMicro(), int64(reason), int64(c.Elapsed), int64(c.CPU), c.Sent, c.Received, c.Memory)
}

// UsagePeaks gives a crawl's highest costs, and the number of its records.
func (s *Store) UsagePeaks(crawlID int64) (peaks Peaks, records int64, err error) {
	_, err = collect(s.readers, func(row scanner) (struct{}, error) {
		return struct{}{}, row.Scan(&peaks.Elapsed, &peaks.CPU, &peaks.Network, &peaks.Memory, &records)
	}, `SELECT max(elapsed), max(cpu), max(sent + received), max(memory), count(*)
		FROM usage WHERE crawl_id = ? GROUP BY crawl_id`, crawlID)
	return peaks, records, err
}

// Usage yields a crawl's records, the oldest first. An error ends it.
func (s *Store) Usage(crawlID int64) iter.Seq2[Usage, error] {
	return inSteps(0, func(u Usage) int64 { return u.id }, func(after int64) ([]Usage, error) {
		return collect(s.readers, func(row scanner) (u Usage, err error) {
			err = row.Scan(&u.id, &u.URL, instant{&u.At}, &u.Reason,
				&u.Elapsed, &u.CPU, &u.Sent, &u.Received, &u.Memory, &u.Delivered)
			return u, err
		}, `SELECT r.id, coalesce(u.origin || u.path, ''), r.at, r.reason, elapsed, cpu, sent, received, memory,
				u.reason IS 2 AND r.reason IN (2, 3, 4, 5, 14)
			FROM usage r LEFT JOIN full_urls u ON u.id = r.url_id
			WHERE r.crawl_id = ? AND r.id > ? ORDER BY r.id LIMIT 1000`, crawlID, after)
	})
}
